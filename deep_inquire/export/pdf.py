"""A report as PDF, through Typst. All text goes in as string literals, so none of it is code."""

import re
from collections.abc import Iterable, Sequence
from importlib.resources import files

import typst

from deep_inquire.blocks.layout import in_lists, is_numeric, plain_text
from deep_inquire.errors import RunError
from deep_inquire.export.charts import svg
from deep_inquire.export.formulas import typst_math
from deep_inquire.export.formulas import typst_string as quoted
from deep_inquire.export.masthead import byline, language_of
from deep_inquire.types.blocks import Line, ReportBlock, Span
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
    source = f"{template}\n#show: report.with({arguments})\n\n{_blocks(report.blocks)}"
    return _compile(source, "pdf")


def png(chart: ReportBlock) -> bytes:
    return _compile(f"#set page(width: 17cm, height: auto, margin: 2pt)\n{_group([chart])}", "png")


def _compile(source: str, format: str) -> bytes:
    made = typst.compile(source.encode("utf-8", "replace"), format=format, ppi=200.0)  # type: ignore[call-overload]
    assert isinstance(made, bytes)
    return made


def _blocks(blocks: Iterable[ReportBlock]) -> str:
    return "\n\n".join(map(_group, in_lists(blocks)))


def _group(group: Sequence[ReportBlock]) -> str:
    block = group[0]
    match block.kind:
        case "heading":
            return f"#heading(level: {max(1, block.level - 1)})[{_line(block.line)}]"
        case "paragraph":
            return _line(block.line)
        case "note":
            return f"#aside[{_line(block.line)}]"
        case "item" | "source":
            listed = ", ".join(f"[{_line(item.line)}]" for item in group)
            return f"#enum(start: {block.number}, {listed})" if block.number else f"#list({listed})"
        case "table":
            columns = range(len(block.header))
            align = "".join("right, " if is_numeric(block, n) else "left, " for n in columns)
            top = ", ".join(f"[{_line(cell)}]" for cell in block.header)
            cells = "".join(f"[{_line(cell)}], " for row in block.rows for cell in row)
            grid = (
                f"#table(columns: {len(columns)}, align: ({align}), table.header({top}), {cells})"
            )
            return f"#strong[{_line(block.line)}]\n{grid}"
        case "code":
            return f"#aside(raw(block: true, {quoted(block.text)}))"
        case "formula":
            return typst_math(block.text)
        case "chart":
            return f'#image(bytes({quoted(svg(block))}), format: "svg", width: 100%)'


def _line(line: Line) -> str:
    return "".join(f"#{_span(span)};" for span in line)


def _span(span: Span) -> str:
    text = quoted(plain_text(span))
    styles = {
        "raw": span.code,
        "emph": span.italic,
        "strong": span.bold,
        "citation": bool(span.keys),
        "unverified": span.warns,
        "labelled": bool(span.mark) and not span.warns,
    }
    for style in filter(styles.get, styles):
        text = f"{style}({text})"
    return f"link({quoted(span.href)}, {text})" if span.href else text
