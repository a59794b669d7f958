"""JATS, the XML of PubMed Central and of most journals."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree

from deep_inquire.facts.publications import stated, year_in
from deep_inquire.processor.extract.document import Document, Unreadable, one_line
from deep_inquire.processor.extract.html.tree import parse_html, tree_blocks
from deep_inquire.types.documents import Block, Heading, Paragraph
from deep_inquire.types.publications import Author, Publication

_AS_HTML = {
    **dict.fromkeys(("sec", "abstract", "caption", "table-wrap", "fig", "fn", "app"), "div"),
    **dict.fromkeys(("disp-formula", "disp-quote", "boxed-text", "def-item", "body"), "div"),
    **{name: name for name in ("p", "table", "thead", "tbody", "tr", "th", "td", "sup", "sub")},
    "list-item": "li",
    "preformat": "pre",
    "break": "br",
    "strike": "del",
}
_RETRACTED_BY = ("retraction-forward",)
# The issue's year is the one cited. The others, such as PubMed's, only stand in for it.
_DATES = ("ppub", "print", "collection", "epub-ppub", "epub", "pub", "publication", "electronic")


def read_jats(text: str) -> Document:
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8", remove_comments=True)
    try:
        root = etree.fromstring(text.strip().encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"its XML is broken: {error.msg}") from error
    for entity in root.iter(etree.Entity):  # such as &ndash;, from a DTD that is not fetched
        entity.tail = unescape(entity.text) + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, etree.PI, "object-id", with_tail=False)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    articles = root.xpath("descendant-or-self::article[front]")
    if len(articles) != 1:
        raise Unreadable(f"it holds {len(articles)} JATS articles: give each a file of its own")
    record = _record(articles[0].find("front"))
    blocks: list[Block] = [Heading(record.title)] * bool(record.title)
    blocks += [Paragraph(record.byline)] * bool(record.authors)
    for part in articles[0].xpath("front/article-meta/abstract|body|back/app-group|floats-group"):
        blocks += [Heading("Abstract", 2)] * (part.tag == "abstract" and part.find("title") is None)
        blocks += _blocks(part)
    return Document(title=record.title, blocks=tuple(blocks), publication=record)


def _record(front: Any) -> Publication:
    def field(path: str) -> str:
        return one_line(front.xpath(f"string({path})"))

    dated = (
        f"article-meta/pub-date[@pub-type='{kind}' or @publication-format='{kind}'"
        f" or @date-type='{kind}']/year"
        for kind in _DATES
    )
    journal = field("journal-meta//journal-title")
    is_preprint = "preprint" in field("article-meta//article-version").lower() or bool(
        front.xpath("article-meta/pub-date[@pub-type='preprint' or @date-type='preprint']")
        and not field("article-meta/volume")
    )
    last_page = field("article-meta/lpage")
    related = front.xpath("article-meta/related-article/@related-article-type")
    return stated(
        title=field("article-meta/title-group/article-title"),
        authors=tuple(_authors(front)),
        year=year_in(next(filter(None, map(field, (*dated, "article-meta/pub-date/year"))), "")),
        kind="article-journal" if journal and not is_preprint else "",
        venue=journal,
        volume=field("article-meta/volume"),
        issue=field("article-meta/issue"),
        pages=f"{field('article-meta/fpage') or field('article-meta/elocation-id')}-{last_page}",
        doi=field("article-meta/article-id[@pub-id-type='doi']"),
        preprint=is_preprint,
        retracted=any(kind in _RETRACTED_BY for kind in related),
    )


def _authors(front: Any) -> Iterator[Author]:
    path = "article-meta/contrib-group/contrib[@contrib-type='author' or not(@contrib-type)]"
    for person in front.xpath(path):
        if body := "".join(person.xpath("collab/text()|collab/italic/text()")).strip():
            yield Author(body)
        elif names := person.xpath("name|string-name|name-alternatives/name"):
            parts = (names[0].findtext(tag) or "" for tag in ("surname", "given-names", "suffix"))
            family, given, generation = parts
            yield Author(family or "".join(names[0].itertext()), given * bool(family), generation)


def _blocks(part: Any) -> Iterator[Block]:
    for source in part.xpath(".//alternatives[math]/tex-math"):
        source.text = ""
    # A reference's number would run into the figure before it.
    for mark in part.xpath(".//xref[@ref-type='bibr'][not(parent::sup)]"):
        before = mark.xpath("string(preceding-sibling::node()[1])")
        if (mark.text or "").isdecimal() and before[-1:].isalnum():
            mark.text = f" ({mark.text})"
    names = {}
    for element in part.iter(etree.Element):
        if element.tag == "title" and element.getparent().tag in ("sec", "abstract", "app"):
            depth = sum(1 for _ in element.iterancestors("sec", "abstract", "app"))
            names[element] = f"h{min(6, depth + 1)}"
        else:
            names[element] = _AS_HTML.get(element.tag, "div" if element.tag == "title" else "span")
    for element, name in names.items():
        element.tag = name
    part.tail = ""
    yield from tree_blocks(parse_html(etree.tostring(part, encoding="unicode", method="html")))
