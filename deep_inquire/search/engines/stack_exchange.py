"""Answers on Stack Overflow, through the Stack Exchange API. Its pages turn robots away."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from typing import Any

from deep_inquire.net.formats.fields import count, dig, html_text, records, text
from deep_inquire.search.engine import Busy, Engine, Search, json_or_none
from deep_inquire.types.evidence import Hit

_THROTTLED = 502
_WAIT_ASKED = re.compile(r"available in (\d+) seconds")


class StackExchange(Engine):
    label = "Stack Exchange"
    key_setting = "stack_exchange_api_key"
    bad_key = "`key`"
    per_second = 5
    burst = 5
    per_day = 150  # of its 300 requests, a search makes two

    def search(self, search: Search) -> list[Hit]:
        questions = self._get(
            search,
            "search/advanced",
            q=search.text,
            sort="relevance",
            answers=1,
            pagesize=5,
            fromdate=_timestamp(search.since, time.min),
            todate=_timestamp(search.until, time.max),
        )
        titles = {
            number: html_text(question.get("title"))
            for question in questions
            if (number := count(question.get("question_id")))
        }
        if not titles:
            return []
        path = f"questions/{';'.join(map(str, titles))}/answers"
        answers = self._get(search, path, sort="votes", pagesize=100, filter="withbody")
        # A question's own text is what did not work, so it is no evidence.
        return [
            Hit(
                url=f"https://stackoverflow.com/a/{text(answer.get('answer_id'))}",
                title=title,
                snippet=html_text(answer.get("body")),
                kind="thread",
                author=html_text(dig(answer, "owner", "display_name")),
                published=_date(count(answer.get("creation_date"))),
                engagement=count(answer.get("score")),
                readable=False,
            )
            for number, title in titles.items()
            for answer in _best([one for one in answers if one.get("question_id") == number])
        ]

    def _get(self, search: Search, path: str, **params: object) -> list[Mapping[str, Any]]:
        url = f"{self.settings.stack_exchange_base_url}/2.3/{path}"
        params |= {"site": "stackoverflow", "key": self.key or None}
        response = self.send(search, url, params=params)
        if dig(json_or_none(response), "error_id") == _THROTTLED:
            asked = _WAIT_ASKED.search(reason := self.complaint(response))
            raise Busy(f"has throttled us: {reason}", int(asked[1]) if asked else 60)
        reply = self.read(response)
        if backoff := count(reply.get("backoff")):
            self.rate.pause(backoff, "has asked us to back off")
        return records(reply, "items")


def _best(by_votes: list[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """The one with most votes, and the accepted one, unless they were voted down."""
    chosen = (one for rank, one in enumerate(by_votes) if not rank or one.get("is_accepted"))
    return [answer for answer in chosen if answer.get("score", 0) >= 0]


def _timestamp(day: date | None, moment: time) -> int | None:
    return int(datetime.combine(day, moment, UTC).timestamp()) if day else None


def _date(timestamp: int | None) -> date | None:
    return datetime.fromtimestamp(timestamp, UTC).date() if timestamp else None
