"""A report's blocks, drawn on a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.table import Table
from rich.text import Text

from deep_inquire.blocks.layout import in_lists, is_numeric, plain_text
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Line, ReportBlock, Span

_WIDEST = 110


def print_blocks(blocks: Iterable[ReportBlock]) -> None:
    console = Console(highlight=False)
    # A terminal draws no chart and no LaTeX. Their figures and formulas are in tables too.
    for group in in_lists(block for block in blocks if block.kind not in ("chart", "formula")):
        with console.capture() as captured:
            console.print(_drawn(group), width=min(console.width, _WIDEST))
        print("\n".join(row.rstrip() for row in captured.get().splitlines()) + "\n", flush=True)


def _drawn(group: Sequence[ReportBlock]) -> RenderableType:
    block = group[0]
    match block.kind:
        case "item" | "source":
            return _list(group)
        case "table":
            return Group(*[_text(block.line, "bold")] * bool(block.line), _table(block))
        case "code":
            return Padding(Text(strip_controls(block.text), "cyan"), (0, 2))
        case "heading":
            return _text(block.line, "bold underline" if block.level == 2 else "bold")
    return _text(block.line, "dim" if block.kind == "note" else "")


def _list(items: Sequence[ReportBlock]) -> Table:
    listed = Table.grid(padding=(0, 1))
    listed.add_column(justify="right")
    listed.add_column(overflow="fold")
    for item in items:
        text = _text(item.line)
        # Addresses are spelt out, since many terminals cannot open a link.
        for url in (span.href for span in item.line if span.href and item.kind == "source"):
            text.append(f"\n{strip_controls(url)}", "dim")
        listed.add_row("•" if item.number is None else f"{item.number}.", text)
    return listed


def _table(block: ReportBlock) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, cell in enumerate(block.header):
        side = is_numeric(block, column)
        table.add_column(_text(cell), justify="right" if side else "left", overflow="fold")
    for row in block.rows:
        table.add_row(*map(_text, row))
    return table


def _text(line: Line, style: str = "") -> Text:
    pieces = ((strip_controls(plain_text(span)), _style(span)) for span in line)
    return Text.assemble(*pieces, style=style)


def _style(span: Span) -> Style:
    colours = {"yellow": span.warns, "green": span.change == "added", "cyan": span.code}
    colours |= {"red": span.change == "removed", "blue": bool(span.keys)}
    return Style(
        bold=span.bold or span.warns or None,
        italic=span.italic or None,
        strike=span.change == "removed" or None,
        underline=span.change == "added" or None,
        color=next(filter(colours.get, colours), None),
        link=strip_controls(span.href) or None,
    )
