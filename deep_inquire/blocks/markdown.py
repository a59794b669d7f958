"""Blocks as Markdown, in which their text stays text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote

from deep_inquire.blocks.layout import citation_text
from deep_inquire.text.safety import IN_TAG, strip_controls
from deep_inquire.types.blocks import Line, ReportBlock, Span

_ACTIVE = re.compile(
    rf"[\\`*|\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?={IN_TAG})|&(?=#?\w+;)|~(?=~)|(?<=\$)\$|\$(?=\$)"
)
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>=]|[+-](?![\d$€£]))|(?:\[\w+\])+(?=:))")
_LISTED = ("item", "source")


def markdown(blocks: Iterable[ReportBlock]) -> str:
    """It ends with an empty line, so that more can follow. A chart has no form here."""
    parts = []
    for kind, run in groupby(blocks, lambda block: block.kind):
        parts.append(("\n" if kind in _LISTED else "\n\n").join(filter(None, map(_block, run))))
    return "".join(f"{part}\n\n" for part in parts if part)


def _block(block: ReportBlock) -> str:
    words = _BLOCK_START.sub(r"\g<0>\\", inline(block.line))
    match block.kind:
        case "heading":
            return f"{'#' * block.level} {words}"
        case "paragraph":
            return words
        case "note":
            return f"> {words}"
        case "item" | "source":
            marker = "-" if block.number is None else f"{block.number}."
            return f"{'   ' * block.level}{marker} {words}"
        case "table":
            rule = "|" + " --- |" * len(block.header)
            rows = "\n".join((_row(block.header), rule, *map(_row, block.rows)))
            title = inline(tuple(replace(span, bold=not span.keys) for span in block.line))
            return f"{title}\n\n{rows}" if title else rows
        case "code":
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", block.text)), default=0))
            return f"{fence}\n{block.text}\n{fence}"
        case "formula":
            return f"$${block.text}$$"
        case "chart":
            return ""


def _row(cells: Sequence[Line]) -> str:
    return "| " + " | ".join(map(inline, cells)) + " |"


def inline(line: Line) -> str:
    written = ""
    for (is_bracketed, *_), spans in groupby(line, _style):
        run = list(spans)
        text = "".join(map(_bracketed, run)) if is_bracketed else _styled(run)
        # Straight before a bracket, "[3]" would begin a link; after "!", a link is an image.
        joins = written[-1:] + text[:1] == "](" or (written.endswith("!") and run[0].href)
        written += f" {text}" if joins else text
    return written.strip()


def _style(span: Span) -> tuple[object, ...]:
    if span.mark or span.numbers or (span.keys and not span.text):
        return (True,)
    return False, span.bold, span.italic, span.code, span.href, span.change


def _bracketed(span: Span) -> str:
    cited = [_ACTIVE.sub(r"\\\g<0>", citation_text(*pair)) for pair in span.cited]
    return "".join(f"[{name}]" for name in cited or span.keys or (span.mark,))


def _styled(run: Sequence[Span]) -> str:
    style, whole = run[0], "".join(span.text for span in run)
    # Emphasis cannot open between a word and a comma.
    if style.change and (stop := re.match(r"[,;:.)”]+", whole)):
        rest = _styled([replace(style, text=whole[stop.end() :])])
        return stop[0] * (style.change == "added") + rest
    if not (words := whole.strip()):
        return whole
    text = f"`{words.replace('`', '')}`" if style.code else _ACTIVE.sub(r"\\\g<0>", words)
    around = "**" * (style.bold or style.change == "added") + "*" * style.italic
    around += "~~" * (style.change == "removed")
    text = f"{around}{text}{around[::-1]}"
    if url := quote(strip_controls(style.href), safe="%/:?#@!&=+,;~"):
        text = f"<{url}>" if words == style.href else f"[{text}]({url})"
    before, _, after = whole.partition(words)
    return before + text + after
