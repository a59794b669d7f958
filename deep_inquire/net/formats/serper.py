"""Serper's replies, which are also what `ArticleProcessor` takes."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from deep_inquire.net.formats.fields import count, day, dig, records, text
from deep_inquire.types.evidence import Hit

REPLY_KEYS = frozenset({"searchParameters", "organic", "news", "answerBox", "knowledgeGraph"})


def searched_for(reply: Mapping[str, Any]) -> str:
    return text(dig(reply, "searchParameters", "q"))


def parse_reply(reply: Mapping[str, Any]) -> list[Hit]:
    """The answer box, the knowledge graph, and the organic, scholar or news results."""
    hits = _boxes(reply)
    for kind in ("organic", "news"):
        hits += [parse_result(item, n, kind) for n, item in enumerate(records(reply, kind), 1)]
    return [hit for hit in hits if hit.url]


def parse_result(item: Mapping[str, Any], position: int, kind: str = "organic") -> Hit:
    return Hit(
        url=text(item.get("link") or item.get("url")),
        title=text(item.get("title")),
        snippet=text(item.get("snippet")),
        kind="paper" if "publicationInfo" in item else kind,
        position=count(item.get("position")) or position,
        publisher=text(item.get("source")),
        author=text(item.get("publicationInfo")).partition(" - ")[0],
        published=day(item.get("date") or item.get("year")),
        engagement=count(item.get("citedBy")),
    )


def _boxes(reply: Mapping[str, Any]) -> list[Hit]:
    box, graph = reply.get("answerBox"), reply.get("knowledgeGraph")
    title, answer, extract = (text(dig(box, key)) for key in ("title", "answer", "snippet"))
    answer = f"{title}: {answer}" if title and answer else answer
    subject, attributes = text(dig(graph, "title")), dig(graph, "attributes")
    facts = [text(dig(graph, "description"))]
    if isinstance(attributes, Mapping):
        facts += [f"{subject}, {text(name)}: {text(value)}" for name, value in attributes.items()]
    graph_link = dig(graph, "descriptionLink") or dig(graph, "website")
    # A box that names no page is cited to the search that showed it.
    search_page = "https://www.google.com/search?" + urlencode({"q": searched_for(reply)})
    return [
        Hit(
            url=text(link) or search_page,
            title=heading,
            snippet=" ".join(_as_sentence(part) for part in parts if part),
            kind=kind,
            position=1,
            readable=bool(text(link)),
        )
        for kind, link, heading, parts in (
            ("answer_box", dig(box, "link"), title, [answer, extract]),
            ("knowledge_graph", graph_link, subject, facts),
        )
        if any(parts)
    ]


def _as_sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?", "…", "。")) else f"{words}."
