"""What a page says about itself: title, author, date, links, and rules for robots."""

import copy
import datetime
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urldefrag, urljoin

from lxml.html import HtmlElement
from trafilatura.metadata import extract_metadata

from deep_inquire.processor.extract.document import Document, Link, one_line, parse_date
from deep_inquire.processor.extract.html.byline import in_page_order, own_part
from deep_inquire.processor.extract.papers.citation_tags import tagged_publication
from deep_inquire.types.documents import Block, Paragraph, Table

_SPONSORED = re.compile(
    r"(?:sponsored|paid|partner|promoted|branded) (?:content|post|article|story|program)"
    r"|advertorial|(?:sponsored|paid for|paid for and posted) by .{1,50}|sponsored",
    re.IGNORECASE,
)
_CONTENT_LINKS = "//a[@href][not(ancestor::nav|ancestor::footer|ancestor::aside)]"


def page_details(tree: HtmlElement, url: str) -> Document:
    meta: dict[str, list[str]] = {}
    for tag in tree.iter("meta"):
        name = (tag.get("name") or tag.get("property") or "").lower()
        meta.setdefault(name, []).append(one_line(tag.get("content")))
    # A date guessed from the prose would pass for the day of publication.
    dates = {"extensive_search": False, "original_date": True}
    own = own_part(tree)
    found = extract_metadata(copy.deepcopy(own), date_config=dates)
    base = next((_absolute(url, href) for href in tree.xpath("//base/@href")), "") or url
    canonical = tree.xpath("//link[@rel='canonical']/@href")
    robots = " ".join(meta.get("robots", []) + meta.get("deepinquire", [])).lower()
    cited_date = meta.get("citation_publication_date") or meta.get("citation_date") or [""]
    return Document(
        title=one_line(meta.get("citation_title", [found.title])[0] or tree.findtext(".//title")),
        author=_authors(meta) or one_line(found.author),
        date=parse_date(cited_date[0])
        or _stated_date(tree)
        or in_page_order(parse_date(found.date), own),
        publication=tagged_publication(meta, _authors(meta)),
        links=() if re.search(r"\b(?:nofollow|none)\b(?<!:none)", robots) else _links(tree, base),
        noindex=bool(re.search(r"\b(?:noindex|none)\b(?<!:none)", robots)),
        canonical=_absolute(base, canonical[0]) if canonical else "",
        publisher=_publisher(tree) or one_line(found.sitename),
        sponsored=_is_sponsored(tree, meta),
    )


def structured_blocks(tree: HtmlElement) -> list[Block]:
    """A product's offer and a paper's abstract, which pages often keep outside their prose."""
    abstracts = map(one_line, tree.xpath("//meta[@name='citation_abstract']/@content"))
    blocks: list[Block] = [Paragraph(abstract) for abstract in abstracts if abstract]
    for item in _linked_data(tree):
        if item.get("@type") == "Product":
            offer, rating = _first(item.get("offers")), _first(item.get("aggregateRating"))
            price = _name(offer.get("price") or offer.get("lowPrice"))
            facts = {
                "Brand": _name(item.get("brand")),
                "Price": price and f"{price} {_name(offer.get('priceCurrency'))}".strip(),
                "Availability": _name(offer.get("availability")).rpartition("/")[2],
                "Rating": _name(rating.get("ratingValue")),
            }
            if rows := tuple((name, value) for name, value in facts.items() if value):
                blocks.append(Table(("Product", _name(item)), rows))
    return blocks


def _authors(meta: dict[str, list[str]]) -> str:
    """A paper's page repeats an author for each of their institutions."""
    tags = next(filter(None, map(meta.get, ("citation_author", "citation_authors"))), [])
    names = (name.strip() for tag in tags for name in tag.split(";"))
    return "; ".join(dict.fromkeys(filter(None, names)))


def _stated_date(tree: HtmlElement) -> datetime.date | None:
    """An article's own date in its linked data, where its comments have theirs too."""
    items = (one for one in _linked_data(tree) if "comment" in one)
    return next(filter(None, (parse_date(_name(one.get("datePublished"))) for one in items)), None)


def _links(tree: HtmlElement, base: str) -> tuple[Link, ...]:
    links: dict[str, Link] = {}
    for anchor in tree.xpath(_CONTENT_LINKS):
        url = _absolute(base, anchor.get("href"))
        if url and url != base and not re.search("nofollow|sponsored", anchor.get("rel", "")):
            text = one_line(anchor.text_content())
            if url not in links or not links[url].text:
                links[url] = Link(url, text)
    return tuple(links.values())


def _absolute(base: str, href: str) -> str:
    """The address, if it is on the web. A page must not point us at a local file."""
    try:
        url = urldefrag(urljoin(base, one_line(href))).url
    except ValueError:
        return ""
    return url if re.match("https?://", url, re.IGNORECASE) else ""


def _publisher(tree: HtmlElement) -> str:
    """A portal names the outlet whose article it carries as the provider."""
    items = list(_linked_data(tree))
    names = (_name(item.get(role)) for role in ("provider", "publisher") for item in items)
    return next(filter(None, names), "")


def _is_sponsored(tree: HtmlElement, meta: dict[str, list[str]]) -> bool:
    if any(item.get("@type") == "AdvertiserContentArticle" for item in _linked_data(tree)):
        return True
    # Only labels by the headline count: most pages have a sponsored box somewhere.
    near = "(//h1)[1]/preceding::text()[normalize-space()][not(ancestor::nav)][position() < 3]"
    below = "(//h1)[1]/following::text()[normalize-space()][position() < 3]"
    labels = [*meta.get("article:section", []), *tree.xpath(near), *tree.xpath(below)]
    return any(_SPONSORED.fullmatch(one_line(label)) for label in labels)


def _linked_data(tree: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in tree.xpath("//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue  # it only adds to what the page shows
        items = data.get("@graph", data) if isinstance(data, dict) else data
        yield from (
            i for i in (items if isinstance(items, list) else [items]) if isinstance(i, dict)
        )


def _first(value: Any) -> dict[str, Any]:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def _name(value: Any) -> str:
    value = _first(value).get("name", value)
    return one_line(str(value)) if isinstance(value, str | int | float) else ""
