"""The last seven days of posts on X."""

from deep_inquire.net.formats.fields import count, day, dig, html_text, records, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, EngineError, Search
from deep_inquire.types.evidence import Hit

_MOST_WORDS = 4  # every one of them must be in a post


class X(Engine):
    label = "X"
    needs = key_setting = "x_bearer_token"
    burst = 3
    per_day = 50  # each search is paid for

    def search(self, search: Search) -> list[Hit]:
        params = {
            "query": " ".join([*search.text.split()[:_MOST_WORDS], "-is:retweet"]),
            "max_results": RESULTS_A_SEARCH,
            "tweet.fields": "created_at,public_metrics",
            "expansions": "author_id",
        }
        url = f"{self.settings.x_base_url}/2/tweets/search/recent"
        headers = {"Authorization": f"Bearer {self.key}"}
        reply = self.read(self.send(search, url, params=params, headers=headers))
        if reply.get("errors") and not reply.get("data"):
            raise EngineError("answered with an error")
        users = {u.get("id"): text(u.get("username")) for u in records(reply, "includes", "users")}
        return [
            Hit(
                url=f"https://x.com/i/status/{text(post.get('id'))}",
                title=f"Post by @{user}" if (user := users.get(post.get("author_id"))) else "Post",
                snippet=html_text(post.get("text")),
                kind="post",
                author=user or "",
                published=day(post.get("created_at")),
                engagement=count(dig(post, "public_metrics", "like_count")),
                readable=False,
            )
            for post in records(reply, "data")
        ]
