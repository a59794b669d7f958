"""Repositories on GitHub."""

from deep_inquire.net.formats.fields import count, day, dig, records, text
from deep_inquire.search.engine import Busy, Engine, Search
from deep_inquire.types.evidence import Hit

_MOST_WORDS = 4  # every one of them must be in a repository's name or description


class GitHub(Engine):
    label = "GitHub"
    key_setting = "github_token"
    per_second = 10 / 60
    burst = 5

    def search(self, search: Search) -> list[Hit]:
        params = {"q": " ".join(search.text.split()[:_MOST_WORDS])[:256], "per_page": 5}
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        url = f"{self.settings.github_base_url}/search/repositories"
        response = self.send(search, url, params=params, headers=headers)
        if response.status == 403 and "rate limit" in self.complaint(response).lower():
            raise Busy("is limiting our rate of searches", response.retry_after or 60)
        reply = self.read(response)
        if reply.get("incomplete_results") and not reply.get("items"):
            raise Busy("gave up on the search before it found anything")
        return [
            Hit(
                url=text(item.get("html_url")),
                title=text(item.get("full_name")),
                snippet=text(item.get("description")),
                kind="repository",
                author=text(dig(item, "owner", "login")),
                published=day(item.get("pushed_at")),
                engagement=count(item.get("stargazers_count")),
            )
            for item in records(reply, "items")
        ]
