"""Markdown and plain text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from deep_inquire.processor.extract import limits
from deep_inquire.processor.extract.document import (
    Document,
    Link,
    Unreadable,
    join_lines,
    one_line,
    parse_date,
    printable,
)
from deep_inquire.processor.extract.grids import grid_blocks, is_figure
from deep_inquire.processor.extract.marks import Piece, cell_text, joined, raised
from deep_inquire.processor.extract.numbered import with_clause_titles
from deep_inquire.types.documents import Block, Heading, Identity, Paragraph

_PARSER = MarkdownIt("commonmark", {"maxNesting": limits.MARKDOWN_DEPTH + 2}).enable(
    ["table", "strikethrough"]
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*\n", re.DOTALL)
_NOTE_MARK = re.compile(r"\[\^(\w{1,20})\]:?")
_TAG = re.compile(r"<(/?)(\w+)")
_STRUCK = ("s", "del", "strike")
_ALIGNMENTS = {"sup": "superscript", "sub": "subscript"}
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")
_MARKDOWN_SIGN = re.compile(r"\A\s*# \S|^ *\|? *:?-{3,}:? *\|", re.MULTILINE)


def read_markdown(text: str) -> Document:
    details = {}
    if front := _FRONT_MATTER.match(text):
        fields = re.findall(r"^(\w+):[ \t]*(.+)", front[1], re.MULTILINE)
        details = {name.lower(): one_line(value).strip("\"'[]") for name, value in fields}
        text = text[front.end() :]
    # To CommonMark, a short footnote is the definition of a link, and shows nothing.
    tokens = _PARSER.parse(re.sub(r"(?m)^(?=\[\^\w+\]:)", "\n\\\\", text))
    if any(token.level > limits.MARKDOWN_DEPTH for token in tokens):
        raise Unreadable(f"it is nested deeper than the limit of {limits.MARKDOWN_DEPTH} levels")
    blocks = tuple(_blocks(tokens))
    first_heading = next((block.text for block in blocks[:3] if isinstance(block, Heading)), "")
    return Document(
        title=details.get("title") or first_heading,
        author=details.get("author", ""),
        date=parse_date(details.get("date")),
        identity=Identity(version=details.get("version", "")),
        blocks=blocks,
        links=tuple(link for token in tokens for link in _links(token.children or [])),
    )


def read_plain_text(text: str) -> Document:
    if _MARKDOWN_SIGN.search(text):
        return read_markdown(text)
    groups = [part.strip("\n").split("\n") for part in re.split(r"\n\s*\n", text) if part.strip()]
    blocks = with_clause_titles([block for lines in groups for block in _plain_blocks(lines)])
    first = blocks[0] if len(blocks) > 1 else None
    if isinstance(first, Paragraph) and re.fullmatch(r"[^-*•].{0,98}[^.:,;。]", first.text):
        return Document(title=first.text, blocks=(Heading(first.text), *blocks[1:]))
    return Document(title=first.text if isinstance(first, Heading) else "", blocks=tuple(blocks))


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    grid: list[list[str]] = []
    marker = ""
    for index, token in enumerate(tokens):
        opener = tokens[index - 1]
        if token.type == "tr_open":
            grid.append([])
        elif token.type == "table_close":
            yield from grid_blocks(grid, header_rows=1)
            grid = []
        elif token.type == "list_item_open":
            marker = f"{token.info}. " if token.info else "- "
        elif token.type in ("fence", "code_block") and token.content.strip():
            yield Paragraph(printable(token.content).strip("\n"))
        elif token.type == "html_block":
            from deep_inquire.processor.extract.html.tree import parse_html, tree_blocks

            yield from tree_blocks(parse_html(token.content))
        elif token.type == "inline":
            text = _inline_text(token.children or [])
            if grid:
                grid[-1].append(text)
            elif text and opener.type == "heading_open":
                yield Heading(text, int(opener.tag[1]))
            elif text:
                yield Paragraph(marker + text)
            marker = ""


def _inline_text(tokens: Sequence[Token]) -> str:
    lines: list[list[Piece]] = [[]]
    is_struck, alignment = False, ""
    for token in tokens:
        html = _TAG.match(token.content) if token.type == "html_inline" else None
        tag, opens = (html[2].lower(), not html[1]) if html else (token.tag, token.nesting > 0)
        if token.type == "softbreak":
            lines[-1].append(Piece("\n"))
        elif tag in ("br", "p", "div", "li"):
            lines.append([])
        elif tag in _STRUCK:
            is_struck = opens
        elif tag in _ALIGNMENTS:
            alignment = _ALIGNMENTS[tag] if opens else ""
        elif token.type == "code_inline" and not is_struck:
            lines[-1].append(Piece(token.content))
        elif token.type != "html_inline" and not is_struck:
            text = _NOTE_MARK.sub(lambda mark: raised(mark[1]), token.content)
            lines[-1].append(Piece(text, alignment))
    return cell_text(join_lines(joined(line).split("\n")) for line in lines)


def _links(tokens: Sequence[Token]) -> Iterator[Link]:
    for token, following in pairwise(tokens):
        if token.type == "link_open" and re.match("https?://", url := str(token.attrs["href"])):
            yield Link(url, one_line(following.content))


def _plain_blocks(lines: list[str]) -> Iterator[Block]:
    if len(lines) > 1 and re.fullmatch(r"\s*([-=~])\1{2,}\s*", lines[1]) and "  " not in lines[0]:
        yield Heading(one_line(lines[0]), 1 if "=" in lines[1] else 2)
        lines = lines[2:]
    grid = [[one_line(cell) for cell in re.split(r"\t| {2,}", line.strip())] for line in lines]
    if len(grid) > 1 and len({len(row) for row in grid}) == 1 and any(map(is_figure, grid[-1][1:])):
        yield from grid_blocks(grid)
        return
    # A line is wrapped if the next one's first word would not have fitted on it.
    width = max((len(line.rstrip()) for line in lines), default=0)
    paragraphs: list[list[str]] = []
    for line in lines:
        previous = paragraphs[-1][-1].rstrip() if paragraphs else ""
        is_full = 50 < width < len(previous) + len(line.split()[0]) + 8
        runs_on = line.lstrip()[:1].islower() and not previous.endswith((".", "?", "!"))
        if previous and (is_full or runs_on) and not _LIST_ITEM.match(line):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    yield from map(Paragraph, filter(None, map(join_lines, paragraphs)))
