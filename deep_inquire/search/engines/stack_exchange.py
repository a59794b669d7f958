"""Questions on Stack Overflow, through the Stack Exchange API."""

from datetime import UTC, date, datetime, time

from deep_inquire.net.formats.fields import count, dig, html_text, records, text
from deep_inquire.search.engine import Busy, Engine, Search, json_or_none
from deep_inquire.types.evidence import Hit

_THROTTLED = 502


class StackExchange(Engine):
    label = "Stack Exchange"
    key_setting = "stack_exchange_api_key"
    per_second = 5
    burst = 5
    per_day = 300

    def search(self, search: Search) -> list[Hit]:
        params = {
            "q": search.text,
            "site": "stackoverflow",
            "sort": "relevance",
            "pagesize": 5,
            "filter": "withbody",
            "fromdate": _timestamp(search.since, time.min),
            "todate": _timestamp(search.until, time.max),
            "key": self.key or None,
        }
        url = f"{self.settings.stack_exchange_base_url}/2.3/search/advanced"
        response = self.send(search, url, params=params)
        if dig(json_or_none(response), "error_id") == _THROTTLED:
            raise Busy(f"has throttled us: {self.complaint(response)}", wait=60)
        reply = self.read(response)
        if backoff := count(reply.get("backoff")):
            self.rate.pause(backoff)
        return [
            Hit(
                url=text(item.get("link")),
                title=html_text(item.get("title")),
                snippet=html_text(item.get("body")),
                kind="thread",
                author=html_text(dig(item, "owner", "display_name")),
                published=_date(count(item.get("creation_date"))),
                engagement=count(item.get("score")),
            )
            for item in records(reply, "items")
        ]


def _timestamp(day: date | None, moment: time) -> int | None:
    return int(datetime.combine(day, moment, UTC).timestamp()) if day else None


def _date(timestamp: int | None) -> date | None:
    return datetime.fromtimestamp(timestamp, UTC).date() if timestamp else None
