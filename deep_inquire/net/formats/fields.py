"""Fields of outside replies, any of which may be absent, null or of the wrong type."""

import html
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from deep_inquire.text.safety import defuse

_INLINE_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|mark|su[bp])\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_AGO = re.compile(r"(\d{1,3}|an?)\s*(sec|min|h|d|w|mo|y)[a-z]* ago")
_DAYS_IN = {"sec": 1 / 86400, "min": 1 / 1440, "h": 1 / 24, "d": 1, "w": 7, "mo": 30, "y": 365}
_DATE_FORMATS = ("%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%b %Y", "%Y年%m月%d日", "%Y")


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def records(value: Any, *keys: str) -> list[Mapping[str, Any]]:
    """The objects in the list at `keys`."""
    found = dig(value, *keys)
    return [item for item in found if isinstance(item, Mapping)] if isinstance(found, list) else []


def text(value: Any) -> str:
    """One safe line."""
    return " ".join(defuse(str(value)).split()) if isinstance(value, str | int | float) else ""


def html_text(value: Any) -> str:
    """One safe line, from a field that holds HTML."""
    return text(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", text(value)))))


def names(values: Iterable[Any]) -> str:
    return "; ".join(filter(None, map(text, values)))


def count(value: Any) -> int | None:
    return max(0, value) if type(value) is int and value < 2**63 else None


def day(value: Any) -> date | None:
    """The date in an ISO, RFC 822, written ("Mar 3, 2025") or relative ("2 days ago") field."""
    written = text(value)
    if ago := _AGO.match(written.lower()):
        amount = int(ago[1]) if ago[1].isdigit() else 1
        return (datetime.now(UTC) - timedelta(days=amount * _DAYS_IN[ago[2]])).date()
    for pattern, part in (("%Y-%m-%d", written[:10]), *((p, written) for p in _DATE_FORMATS)):
        try:
            return datetime.strptime(part, pattern).date()
        except ValueError:
            continue
    try:
        return parsedate_to_datetime(written).date()
    except (ValueError, OverflowError):
        return None
