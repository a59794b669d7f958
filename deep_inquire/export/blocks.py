"""A report's Markdown as plain blocks, which each format then sets in its own way.

Raw HTML and images are never parsed, so whatever the text holds stays text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from deep_inquire.export.charts import Chart, charts_of
from deep_inquire.generator.language import in_every_language
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.runs import Report

_MARK = re.compile(r"(\[(?:\d+|unverified|unchecked|inference|advice)\])")
_MATH = re.compile(r"\$\$([^\n]+)\$\$")
_NUMERIC = re.compile(r"[-−(]?(?:[A-Z]{3} |[$€£¥] ?)?\(?[\d.,]+\)? ?(?:%|x|[a-z]+ion)?|[—–-]?")


@dataclass(frozen=True)
class Span:
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    href: str = ""
    cites: int | None = None
    mark: str = ""  # unverified, unchecked, inference or advice

    @property
    def warns(self) -> bool:
        return self.mark in ("unverified", "unchecked")


Line = tuple[Span, ...]


@dataclass(frozen=True)
class Heading:
    level: int
    line: Line


@dataclass(frozen=True)
class Paragraph:
    line: Line


@dataclass(frozen=True)
class Quote:
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Items:
    start: int | None  # None for bullets
    items: tuple[tuple["Block", ...], ...]


@dataclass(frozen=True)
class Table:
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]

    def is_numeric(self, column: int) -> bool:
        return all(_NUMERIC.fullmatch(text_of(row[column])) for row in self.rows)


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Math:
    latex: str


Block = Heading | Paragraph | Quote | Items | Table | Code | Math | Chart


def text_of(line: Line) -> str:
    return "".join(span.text for span in line)


def is_safe_link(url: str) -> bool:
    return url.lower().startswith(("http://", "https://", "file://"))


def blocks_of(report: Report) -> list[Block]:
    """With a chart of each series at the head of the report's figures."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.validateLink = is_safe_link  # type: ignore[method-assign]
    tree = SyntaxTreeNode(parser.parse(strip_controls(report.markdown)))
    blocks = list(_Reader({citation.number for citation in report.citations}).blocks(tree.children))
    headings = in_every_language("figures")
    for index, block in enumerate(blocks, 1):
        if isinstance(block, Heading) and text_of(block.line) in headings:
            return [*blocks[:index], *charts_of(report.figures), *blocks[index:]]
    return blocks


@dataclass(frozen=True)
class _Reader:
    cited: set[int]

    def blocks(self, nodes: Sequence[SyntaxTreeNode]) -> Iterator[Block]:
        for node in nodes:
            match node.type:
                case "heading":
                    yield Heading(int(node.tag[1]), self._line(node))
                case "paragraph" if formula := _MATH.fullmatch(node.children[0].content):
                    yield Math(formula[1])
                case "paragraph":
                    yield Paragraph(self._line(node))
                case "blockquote":
                    yield Quote(tuple(self.blocks(node.children)))
                case "bullet_list" | "ordered_list":
                    start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                    items = (tuple(self.blocks(item.children)) for item in node.children)
                    yield Items(start, tuple(items))
                case "table":
                    rows = [row for part in node.children for row in part.children]
                    header, *body = (tuple(map(self._line, row.children)) for row in rows)
                    yield Table(header, tuple(body))
                case "fence" | "code_block":
                    yield Code(node.content.rstrip("\n"))

    def _line(self, node: SyntaxTreeNode) -> Line:
        return tuple(self._spans(node, Span("")))

    def _spans(self, node: SyntaxTreeNode, style: Span) -> Iterator[Span]:
        match node.type:
            case "text":
                for part in filter(None, _MARK.split(node.content)):
                    yield self._marked(replace(style, text=part))
            case "code_inline":
                yield replace(style, text=node.content, code=True)
            case "softbreak" | "hardbreak":
                yield replace(style, text=" ")
            case "strong":
                style = replace(style, bold=True)
            case "em":
                style = replace(style, italic=True)
            case "link":
                style = replace(style, href=str(node.attrs["href"]))
        for child in node.children:
            yield from self._spans(child, style)

    def _marked(self, span: Span) -> Span:
        if span.href or not _MARK.fullmatch(span.text):
            return span
        if not (inside := span.text[1:-1]).isdecimal():
            return replace(span, mark=inside)
        return replace(span, cites=int(inside)) if int(inside) in self.cited else span
