"""Markdown that was never blocks: a model's sentence, or a report that the store has as text alone.

Raw HTML and images are never parsed, so whatever the text holds stays text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from deep_inquire.blocks.building import is_web_link
from deep_inquire.text.keys import KEY, WRITTEN
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Line, Mark, ReportBlock, Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_CITED = re.compile(rf"((?:{WRITTEN}[ ,]{{0,2}})*{WRITTEN})")
_BRACKETED = re.compile(r"(\[(?:\d+|unverified|unchecked|inference|advice)\])")
_MATH = re.compile(r"\$\$([^\n]+)\$\$")


def model_line(text: str) -> Line:
    """Of text that the gate has cleaned, and that cites by key."""
    spans = [Span(text)]
    if "*" in text or "_" in text:
        spans = list(_spans(_tree(_emphasis().parseInline(text)), Span()))
    return tuple(
        Span(keys=tuple(KEY.findall(part))) if place % 2 else replace(span, text=part)
        for span in spans
        # Emphasis that ran over several sentences leaves half of its stars in each.
        for place, part in enumerate(_CITED.split(span.text.replace("**", "")))
        if part
    )


def stored_blocks(text: str, cited: Mapping[int, Sequence[str]]) -> list[ReportBlock]:
    """`cited` has the keys behind each number. Which claim a sentence makes is not known."""
    tree = _tree(_commonmark().parse(strip_controls(text)))
    return list(_Stored(cited).blocks(tree.children, ReportBlock(kind="paragraph")))


def _tree(tokens: Sequence[Any]) -> SyntaxTreeNode:
    from markdown_it.tree import SyntaxTreeNode  # late, since most sentences have no markup

    return SyntaxTreeNode(tokens)


@cache
def _emphasis() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("emphasis")


@cache
def _commonmark() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    # A link that it refused would show a file's path. Only links to the web keep their address.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


def _spans(node: SyntaxTreeNode, style: Span) -> Iterator[Span]:
    match node.type:
        case "text":
            yield replace(style, text=node.content)
        case "code_inline":
            yield replace(style, text=node.content, code=True)
        case "softbreak" | "hardbreak":
            yield replace(style, text=" ")
        case "strong":
            style = replace(style, bold=True)
        case "em":
            style = replace(style, italic=True)
        case "link" if is_web_link(url := str(node.attrs["href"])):
            style = replace(style, href=url)
    for child in node.children:
        yield from _spans(child, style)


class _Stored:
    def __init__(self, cited: Mapping[int, Sequence[str]]) -> None:
        self._cited = cited

    def blocks(self, nodes: Sequence[SyntaxTreeNode], like: ReportBlock) -> Iterator[ReportBlock]:
        """A paragraph is set `like` that of the list or the quotation around it."""
        for node in nodes:
            match node.type:
                case "heading":
                    yield ReportBlock(kind="heading", line=self._line(node), level=int(node.tag[1]))
                case "paragraph" if formula := _MATH.fullmatch(node.children[0].content):
                    yield ReportBlock(kind="formula", text=formula[1])
                case "paragraph":
                    yield replace(like, line=self._line(node))
                case "blockquote":
                    yield from self.blocks(node.children, ReportBlock(kind="note"))
                case "bullet_list" | "ordered_list":
                    for item in node.children:
                        number = int(item.info) if item.info else None
                        level = like.level + (like.kind == "item")
                        inner = ReportBlock(kind="item", level=level, number=number)
                        yield from self.blocks(item.children, inner)
                case "table":
                    rows = [row for part in node.children for row in part.children]
                    header, *body = (tuple(map(self._line, row.children)) for row in rows)
                    yield ReportBlock(kind="table", header=header, rows=tuple(body))
                case "fence" | "code_block":
                    yield ReportBlock(kind="code", text=node.content.rstrip("\n"))

    def _line(self, node: SyntaxTreeNode) -> Line:
        return tuple(
            self._bracketed(part) if place % 2 else replace(span, text=part)
            for span in _spans(node, Span())
            for place, part in enumerate(_BRACKETED.split(span.text))
            if part
        )

    def _bracketed(self, text: str) -> Span:
        if not (inside := text[1:-1]).isdecimal():
            return Span(mark=cast(Mark, inside))
        keys = tuple(self._cited.get(int(inside), ()))
        return Span(keys=keys, numbers=(int(inside),)) if keys else Span(text)
