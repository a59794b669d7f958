"""Repositories on GitHub."""

from deep_inquire.net.formats.fields import count, day, dig, records, text
from deep_inquire.search.engine import Busy, Engine, Search
from deep_inquire.types.evidence import Hit


class GitHub(Engine):
    label = "GitHub"
    key_setting = "github_token"
    per_second = 10 / 60
    burst = 5

    def can_widen(self, search: Search) -> bool:
        return True

    def search(self, search: Search) -> list[Hit]:
        if not (words := search.all_of(200)):
            return []
        # READMEs come second, since long lists of links hold almost any words.
        params = {"q": words + " in:name,description,topics,readme" * search.wider, "per_page": 5}
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        url = f"{self.settings.github_base_url}/search/repositories"
        response = self.send(search, url, params=params, headers=headers)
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
