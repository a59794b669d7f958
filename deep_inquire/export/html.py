"""A report as HTML with no script: a figure or a citation is a button that opens its evidence."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from deep_inquire.blocks.layout import in_lists, is_numeric
from deep_inquire.export.charts import svg
from deep_inquire.export.formulas import mathml
from deep_inquire.export.masthead import byline, language_of
from deep_inquire.export.proof import Proofs, link
from deep_inquire.generator.language import choose_language
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.runs import Report

STYLESHEET = files("deep_inquire.export") / "report.css"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# A line must not break before a citation, or between it and the stop after it.
_CITATIONS = re.compile(r' ?(?:<button class="cite"[^>]*>\d+</button>){1,6}[.,;:。，；]?')


def html_page(report: Report) -> bytes:
    title = escape(report.question)
    return (
        f'<!doctype html>\n<html lang="{language_of(report)}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{title}</title><style>{STYLESHEET.read_text('utf-8')}</style></head>\n"
        f'<body class="export"><header><h1>{title}</h1>'
        f'<p class="where">{escape(byline(report))}</p>'
        f'</header>\n<main class="report">{html_body(report)}</main></body></html>\n'
    ).encode("utf-8", "replace")


def html_body(report: Report) -> str:
    writer = _Writer(Proofs(report))
    body = writer.blocks(block for block in report.blocks if block.part != "appendix")
    if appendix := writer.blocks(block for block in report.blocks if block.part == "appendix"):
        title = escape(choose_language("", language_of(report))("appendix"))
        body += f'<details class="appendix"><summary>{title}</summary>{appendix}</details>\n'
    panels = "".join(
        f'<aside popover id="{name}" class="proof" aria-label="Evidence"><button class="close" '
        f'popovertarget="{name}" popovertargetaction="hide">Close</button>{content}</aside>\n'
        for content, name in writer.panels.items()
    )
    return body + panels


class _Writer:
    def __init__(self, proofs: Proofs) -> None:
        self._proofs = proofs
        self.panels: dict[str, str] = {}

    def blocks(self, blocks: Iterable[ReportBlock]) -> str:
        return "".join(f"{self._group(group)}\n" for group in in_lists(blocks))

    def _group(self, group: Sequence[ReportBlock]) -> str:
        block = group[0]
        match block.kind:
            case "heading":
                return f"<h{block.level}>{self._line(block.line)}</h{block.level}>"
            case "paragraph":
                return f"<p>{self._line(block.line)}</p>"
            case "note":
                return f"<blockquote><p>{self._line(block.line)}</p></blockquote>"
            case "item" | "source":
                listed = "".join(f"<li><p>{self._line(item.line)}</p></li>" for item in group)
                start = block.number
                return f'<ol start="{start}">{listed}</ol>' if start else f"<ul>{listed}</ul>"
            case "table":
                return self._table(block)
            case "code":
                return f"<pre>{escape(block.text)}</pre>"
            case "formula":
                return f'<div class="wide">{mathml(block.text)}</div>'
            case "chart":
                return f'<figure class="wide">{svg(block)}</figure>'

    def _table(self, table: ReportBlock) -> str:
        styles = [' class="number"' * is_numeric(table, n) for n in range(len(table.header))]

        def row(cells: Sequence[Line], tag: str) -> str:
            pairs = zip(cells, styles, strict=True)
            return (
                f"<tr>{''.join(f'<{tag}{s}>{self._line(cell)}</{tag}>' for cell, s in pairs)}</tr>"
            )

        title = f"<caption>{self._line(table.line)}</caption>" if table.line else ""
        rows = row(table.header, "th") + "".join(row(cells, "td") for cells in table.rows)
        return f'<div class="wide"><table>{title}{rows}</table></div>'

    def _line(self, line: Line) -> str:
        return _CITATIONS.sub(r'<span class="tight">\g<0></span>', "".join(map(self._span, line)))

    def _span(self, span: Span) -> str:
        if span.numbers:
            return "".join(
                self._button("cite", str(n), f"Source {n}", span, n) for n in span.numbers
            )
        if span.warns:
            return self._button(span.mark, f"⚠ {span.mark}", f"Why this is {span.mark}", span)
        if span.mark:
            return f'<span class="label">{span.mark}</span>'
        text = link(span.text, span.href)
        if not span.href:
            text = _DATE.sub(r'<span class="tight">\g<0></span>', text)
        for tag, wanted in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
            text = f"<{tag}>{text}</{tag}>" if wanted else text
        return text

    def _button(
        self, style: str, text: str, label: str, span: Span, number: int | None = None
    ) -> str:
        content = self._proofs.html(span, number) or "<p>No evidence bears this sentence out.</p>"
        name = self.panels.setdefault(content, f"proof-{len(self.panels) + 1}")
        return (
            f'<button class="{style}" popovertarget="{name}" aria-label="{label}">{text}</button>'
        )
