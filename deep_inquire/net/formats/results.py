"""Search results as a caller gives them: a plain list, or a reply of Serper's or Tavily's."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from deep_inquire.errors import UsageError
from deep_inquire.net.formats.fields import text
from deep_inquire.net.formats.serper import REPLY_KEYS, parse_reply, parse_result, searched_for
from deep_inquire.types.evidence import Hit


def read_results(results: object) -> tuple[list[Hit], str]:
    """The hits, and what was searched for if the results say."""
    items = [results] if isinstance(results, Mapping) else results
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise UsageError(f"results must be a dict or a list of them, not {type(results).__name__}")
    hits, queries = [], []
    for position, item in enumerate(items, 1):
        if not isinstance(item, Mapping):
            raise UsageError(f"Result {position} must be a dict, not {type(item).__name__}")
        if REPLY_KEYS & item.keys():
            hits += parse_reply(item)
            queries.append(searched_for(item))
        elif "statusCode" in item:
            raise UsageError(f"Result {position} is an error from Serper: {item.get('message')}")
        else:
            is_list = isinstance(item.get("results"), list)
            hits += read_results(item["results"])[0] if is_list else [_hit(item, position)]
            queries.append(text(item.get("query")))
    if any(hit.title or hit.snippet for hit in hits) and not any(hit.url for hit in hits):
        raise UsageError("No result has a `link` or a `url`")
    return hits, " ".join(dict.fromkeys(filter(None, queries)))


def _hit(item: Mapping[str, Any], position: int) -> Hit:
    tavilys = {"snippet": item.get("content"), "date": item.get("published_date")}
    hit = parse_result({**tavilys, **item}, position)
    return replace(hit, readable=item.get("readable") is not False)
