"""Choosing a model from a server's list, and looking up its price."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from fnmatch import fnmatch
from functools import cache
from importlib.resources import files
from typing import Any

from deep_inquire.llm.errors import ModelError
from deep_inquire.llm.meter import Price

_NOTICE = timedelta(days=30)  # a model this near its end is a last resort


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("deep_inquire.llm") / f"{name}.toml").read_text(encoding="utf-8"))


def family(model: str) -> str:
    """A model's name without a router's prefix or a snapshot's date."""
    return re.sub(r"-\d{4}-?\d\d-?\d\d$", "", model.rpartition("/")[2].lower())


def price_of(model: str, own_prices: Mapping[str, Price]) -> Price | None:
    for prices in (own_prices, table("models")["prices"]):
        if price := prices.get(model) or prices.get(family(model)):
            return price[0], price[1]
    return None


def pick_model(listed: Sequence[Mapping[str, Any]], today: date) -> str:
    known = table("models")
    ends: dict[str, date] = {
        entry["id"]: end
        for entry in listed
        if (end := _shutdown(entry)) > today
        and not any(fnmatch(family(entry["id"]), form) for form in known["not_for_chat"])
    }
    if not ends:
        raise ModelError("The server lists no chat model that is in service. Set LLM_MODEL_NAME")

    def rank(name: str) -> tuple[bool, int]:
        place = next(i for i, form in enumerate(known["preferred"]) if fnmatch(family(name), form))
        return ends[name] <= today + _NOTICE, place

    # Among equals, the later name is usually the later version.
    return min(sorted(ends, key=family, reverse=True), key=rank)


def _shutdown(entry: Mapping[str, Any]) -> date:
    given = entry.get("shutdown_date")
    if isinstance(given, int) and 0 < given < 2**35:
        return datetime.fromtimestamp(given, UTC).date()
    try:
        return date.fromisoformat(str(given)[:10])
    except ValueError:
        known: date = table("models")["shutdown"].get(family(entry["id"]), date.max)
        return known
