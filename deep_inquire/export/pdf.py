"""A report as PDF, through Typst. All text goes in as string literals, so none of it is code."""

import re
from collections.abc import Iterable
from importlib.resources import files

import typst

from deep_inquire.errors import RunError
from deep_inquire.export import blocks as b
from deep_inquire.export.charts import Chart, svg
from deep_inquire.export.formulas import typst_math
from deep_inquire.export.formulas import typst_string as quoted
from deep_inquire.export.masthead import byline, language_of
from deep_inquire.types.runs import Report

_CJK_TEXT = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
_CJK_FONT = re.compile(
    r"CJK|Han |PingFang|Hiragino|YaHei|Sim(Sun|Hei)|WenQuanYi|Yu Gothic|Fallback"
)


def pdf(report: Report) -> bytes:
    needs_font = _CJK_TEXT.search(report.question + report.markdown)
    if needs_font and not any(map(_CJK_FONT.search, typst.Fonts().families())):
        raise RunError(
            "No installed font has this report's Chinese, Japanese or Korean characters. "
            "Install Noto Sans CJK, or export it as html or docx."
        )
    template = (files("deep_inquire.export") / "report.typ").read_text("utf-8")
    arguments = ", ".join(map(quoted, (report.question, byline(report), language_of(report))))
    source = f"{template}\n#show: report.with({arguments})\n\n{_blocks(b.blocks_of(report))}"
    return _compile(source, "pdf")


def png(chart: Chart) -> bytes:
    return _compile(f"#set page(width: 17cm, height: auto, margin: 2pt)\n{_block(chart)}", "png")


def _compile(source: str, format: str) -> bytes:
    made = typst.compile(source.encode("utf-8", "replace"), format=format, ppi=200.0)  # type: ignore[call-overload]
    assert isinstance(made, bytes)
    return made


def _blocks(blocks: Iterable[b.Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: b.Block) -> str:
    match block:
        case b.Heading(level, line):
            return f"#heading(level: {max(1, level - 1)})[{_line(line)}]"
        case b.Paragraph(line):
            return _line(line)
        case b.Quote(inner):
            return f"#aside[{_blocks(inner)}]"
        case b.Items(start, items):
            listed = ", ".join(f"[{_blocks(item)}]" for item in items)
            return f"#list({listed})" if start is None else f"#enum(start: {start}, {listed})"
        case b.Table(header, rows):
            columns = range(len(header))
            align = "".join("right, " if block.is_numeric(n) else "left, " for n in columns)
            top = ", ".join(f"[{_line(cell)}]" for cell in header)
            cells = "".join(f"[{_line(cell)}], " for row in rows for cell in row)
            return f"#table(columns: {len(header)}, align: ({align}), table.header({top}), {cells})"
        case b.Code(text):
            return f"#aside(raw(block: true, {quoted(text)}))"
        case b.Math(latex):
            return typst_math(latex)
        case Chart():
            return f'#image(bytes({quoted(svg(block))}), format: "svg", width: 100%)'


def _line(line: b.Line) -> str:
    return "".join(f"#{_span(span)};" for span in line)


def _span(span: b.Span) -> str:
    text = quoted(span.text)
    styles = {
        "raw": span.code,
        "emph": span.italic,
        "strong": span.bold,
        "citation": span.cites is not None,
        "unverified": span.warns,
        "labelled": bool(span.mark) and not span.warns,
    }
    for style in filter(styles.get, styles):
        text = f"{style}({text})"
    return f"link({quoted(span.href)}, {text})" if span.href else text
