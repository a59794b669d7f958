"""Web pages: trafilatura finds the main text, and a plain walk of the page stands in for it."""

import copy
import re
from collections.abc import Iterable
from dataclasses import replace

import trafilatura
from lxml.html import HtmlElement

from deep_inquire.processor.extract.document import Document, one_line
from deep_inquire.processor.extract.html.details import page_details, structured_blocks
from deep_inquire.processor.extract.html.styles import as_seen, drop
from deep_inquire.processor.extract.html.tree import (
    Tags,
    is_data_table,
    parse_markup,
    table_blocks,
    tree_blocks,
)
from deep_inquire.processor.extract.html.xbrl import read_identity, read_tags
from deep_inquire.types.documents import Block, Paragraph

_FURNITURE = "//nav|//aside|//footer|//header[not(ancestor::article|ancestor::main)]|//button"
_POSTS = (
    "//*[contains(@itemtype, 'schema.org/Answer') or contains(@itemtype, 'schema.org/Question')"
    " or contains(@itemtype, 'DiscussionForumPosting')]"
    "|//*[@class][re:test(@class, '(^| )(postbody|post-?text|js-post-body|message-body|cooked"
    "|comment-body|commtext|post[-_]message|forum-post)( |$)')]"
)
_REGEX = {"re": "http://exslt.org/regular-expressions"}
_STAND_IN = re.compile(r"⟦(\d+)⟧")
_ASKS_FOR_SCRIPTS = re.compile(
    r"(?:enable|requires?|turn on|need)\W+(?:\w+\W+){0,3}javascript", re.I
)


def read_html(text: str, url: str) -> Document:
    tree = parse_markup(text)
    tags, identity = read_tags(tree), read_identity(tree)
    as_seen(tree)
    details = page_details(tree, url)
    described = structured_blocks(tree)
    has_scripts = tree.find(".//script") is not None
    drop(tree.xpath("//script|//style|//template|//svg"))
    blocks = _main_blocks(tree, tags)
    body = " ".join(block.markdown for block in blocks)
    blocks += [block for block in described if block.markdown[:80] not in body]
    is_shell = len(body) < 40 or (len(body) < 300 and bool(_ASKS_FOR_SCRIPTS.search(body)))
    return replace(
        details, identity=identity, blocks=tuple(blocks), needs_javascript=has_scripts and is_shell
    )


def _main_blocks(tree: HtmlElement, tags: Tags) -> list[Block]:
    # Filings and saved reports have no site around them, so there is nothing to cut away.
    if not tags and _has_site_around_it(tree):
        article = _article_blocks(copy.deepcopy(tree))
        posts = _post_blocks(tree)
        if blocks := max(article, posts, key=_length):
            return blocks
    drop(tree.xpath(_FURNITURE))
    return list(tree_blocks(tree, tags))


def _has_site_around_it(tree: HtmlElement) -> bool:
    links = len(tree.xpath("//a[@href and not(starts-with(@href, '#'))]"))
    parts = "//nav|//aside|//footer|//article|//main|//form|//div[@class]"
    is_filing = "SECURITIES AND EXCHANGE COMMISSION" in one_line(tree.text_content()[:20_000])
    return not is_filing and (links > 2 or bool(tree.xpath(parts)))


def _article_blocks(tree: HtmlElement) -> list[Block]:
    """Tables and code pass through trafilatura as numbered paragraphs, or it would reflow them."""
    kept: list[list[Block]] = []
    for element in list(tree.iter("table", "pre")):
        if element.tag == "pre" or is_data_table(element):
            blocks = table_blocks(element) if element.tag == "table" else [*tree_blocks(element)]
            words = one_line(" ".join(element.itertext()))[:1000]
            element.clear(keep_tail=True)
            element.tag, element.text = "p", f"⟦{len(kept)}⟧ {words}"
            kept.append(blocks)
    for figure in tree.xpath("//figure[figcaption]"):
        caption = one_line(figure.find("figcaption").text_content())
        if _describes_data(caption) or _STAND_IN.search(figure.text_content()):
            figure.tag = "div"
            figure.attrib.clear()
            figure.find("figcaption").attrib.clear()
            figure.find("figcaption").tag = "p"
    found = trafilatura.bare_extraction(tree, include_comments=False, with_metadata=False)
    if found is None or isinstance(found, dict):
        return []
    blocks = []
    for block in tree_blocks(found.body):
        numbers = [n for n in map(int, _STAND_IN.findall(block.markdown)) if n < len(kept)]
        if numbers and (before := _STAND_IN.split(block.markdown)[0].strip("-#| \n")):
            blocks.append(Paragraph(before))
        blocks += [inner for number in numbers for inner in kept[number]] if numbers else [block]
    return blocks


def _describes_data(caption: str) -> bool:
    """Captions of charts and diagrams are evidence. Those of photographs carry a credit."""
    credit = r"photo|foto|getty|image|credit|reuters|\bAP\b|\bAFP\b|©|courtesy|\w/\w"
    return bool(re.match(r"(?:Fig|Chart|Table|Exhibit|图|図)", caption)) or not re.search(
        credit, caption, re.I
    )


def _post_blocks(tree: HtmlElement) -> list[Block]:
    """Every post of a thread, where an article extractor would keep only the longest."""
    posts = set(found := tree.xpath(_POSTS, namespaces=_REGEX))
    outermost = [post for post in found if posts.isdisjoint(post.iterancestors())]
    if len(found) < 2 or tree.xpath("//meta[@property='article:published_time']"):
        return []
    return [block for post in outermost for block in tree_blocks(post)]


def _length(blocks: Iterable[Block]) -> int:
    return sum(len(block.markdown) for block in blocks)
