"""The last seven days of posts on X."""

from datetime import UTC, datetime, timedelta

from deep_inquire.net.formats.fields import count, day, dig, html_text, records, text
from deep_inquire.search.engine import RESULTS_A_SEARCH, Engine, EngineError, Search
from deep_inquire.types.evidence import Hit

_REACH = timedelta(days=7)


class X(Engine):
    label = "X"
    needs = key_setting = "x_bearer_token"
    no_credit = "UsageCapExceeded"
    burst = 3
    per_day = 50  # each search is paid for

    def search(self, search: Search) -> list[Hit]:
        today = datetime.now(UTC).date()
        since, until = search.since, search.until
        if until and until <= today - _REACH:
            raise EngineError("was not asked, as it searches only the last seven days")
        if not (words := search.all_of(500)):
            return []
        # The authors are not asked for: each costs twice as much as a post.
        params = {
            "query": f"{words} -is:retweet",
            "max_results": RESULTS_A_SEARCH,
            "tweet.fields": "created_at,public_metrics",
            "start_time": f"{since}T00:00:00Z" if since and since > today - _REACH else None,
            "end_time": f"{until}T23:59:59Z" if until and until < today else None,
        }
        url = f"{self.settings.x_base_url}/2/tweets/search/recent"
        headers = {"Authorization": f"Bearer {self.key}"}
        response = self.send(search, url, params=params, headers=headers)
        reply = self.read(response)
        if reply.get("errors") and not reply.get("data"):
            raise EngineError(f"answered with an error: {self.complaint(response)}")
        return [
            Hit(
                url=f"https://x.com/i/status/{text(post.get('id'))}",
                title="Post on X",
                snippet=html_text(post.get("text")),
                kind="post",
                published=day(post.get("created_at")),
                engagement=count(dig(post, "public_metrics", "like_count")),
                readable=False,
            )
            for post in records(reply, "data")
        ]
