"""A report as HTML with no script: a citation is a button that opens its evidence."""

import re
from collections.abc import Iterable
from html import escape
from importlib.resources import files

from deep_inquire.export import blocks as b
from deep_inquire.export.charts import Chart, svg
from deep_inquire.export.formulas import mathml
from deep_inquire.export.masthead import byline, language_of
from deep_inquire.export.proof import Proofs, link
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
    body = writer.blocks(b.blocks_of(report))
    panels = "".join(
        f'<aside popover id="{name}" class="proof" aria-label="Evidence"><button class="close" '
        f'popovertarget="{name}" popovertargetaction="hide">Close</button>{content}</aside>\n'
        for content, name in writer.panels.items()
    )
    return body + panels


class _Writer:
    def __init__(self, proofs: Proofs) -> None:
        self._proofs = proofs
        self._sentence = ""  # the words since the last citation but one
        self._cited = False
        self.panels: dict[str, str] = {}

    def blocks(self, blocks: Iterable[b.Block]) -> str:
        return "".join(f"{self._block(block)}\n" for block in blocks)

    def _block(self, block: b.Block) -> str:
        self._sentence = ""
        match block:
            case b.Heading(level, line):
                return f"<h{max(2, level)}>{self._line(line)}</h{max(2, level)}>"
            case b.Paragraph(line):
                return f"<p>{self._line(line)}</p>"
            case b.Quote(inner):
                return f"<blockquote>{self.blocks(inner)}</blockquote>"
            case b.Items(start, items):
                listed = "".join(f"<li>{self.blocks(item)}</li>" for item in items)
                return (
                    f"<ul>{listed}</ul>" if start is None else f'<ol start="{start}">{listed}</ol>'
                )
            case b.Table():
                return self._table(block)
            case b.Code(text):
                return f"<pre>{escape(text)}</pre>"
            case b.Math(latex):
                return f'<div class="wide">{mathml(latex)}</div>'
            case Chart():
                return f'<figure class="wide">{svg(block)}</figure>'

    def _table(self, table: b.Table) -> str:
        styles = [' class="number"' * table.is_numeric(n) for n in range(len(table.header))]

        def row(cells: tuple[b.Line, ...], tag: str) -> str:
            self._sentence = ""
            written = ""
            for cell, style in zip(cells, styles, strict=True):
                written += f"<{tag}{style}>{self._line(cell)}</{tag}>"
                self._sentence += " "
            return f"<tr>{written}</tr>"

        rows = row(table.header, "th") + "".join(row(cells, "td") for cells in table.rows)
        return f'<div class="wide"><table>{rows}</table></div>'

    def _line(self, line: b.Line) -> str:
        return _CITATIONS.sub(r'<span class="tight">\g<0></span>', "".join(map(self._span, line)))

    def _span(self, span: b.Span) -> str:
        if span.cites is not None:
            return self._button("cite", str(span.cites), f"Source {span.cites}", span.cites)
        if span.warns:
            return self._button(span.mark, f"⚠ {span.mark}", f"Why this is {span.mark}", None)
        if span.mark:
            return f'<span class="label">{span.mark}</span>'
        if self._cited and any(character.isalnum() for character in span.text):
            self._sentence, self._cited = "", False
        self._sentence += span.text
        text = link(span.text, span.href)
        if not span.href:
            text = _DATE.sub(r'<span class="tight">\g<0></span>', text)
        for tag, wanted in (("code", span.code), ("em", span.italic), ("strong", span.bold)):
            text = f"<{tag}>{text}</{tag}>" if wanted else text
        return text

    def _button(self, style: str, text: str, label: str, number: int | None) -> str:
        self._cited = True
        content = self._proofs.html(self._proofs.claim_before(self._sentence, number), number)
        content = content or "<p>No evidence bears this sentence out.</p>"
        name = self.panels.setdefault(content, f"proof-{len(self.panels) + 1}")
        return (
            f'<button class="{style}" popovertarget="{name}" aria-label="{label}">{text}</button>'
        )
