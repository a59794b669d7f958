"""A report as HTML, in which each figure and each citation is a button that opens its card."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from deep_inquire.blocks.building import lines_of
from deep_inquire.blocks.layout import citation_text, in_lists, is_numeric
from deep_inquire.blocks.places import Place, Places
from deep_inquire.export.cards.card import anchor, link
from deep_inquire.export.cards.deck import Aim, Deck
from deep_inquire.export.cards.embedded import Embedded
from deep_inquire.export.cards.originals import is_file
from deep_inquire.export.charts import svg
from deep_inquire.export.formulas import mathml
from deep_inquire.export.masthead import byline, language_of
from deep_inquire.generator.language import choose_language
from deep_inquire.types.blocks import Line, ReportBlock, Span
from deep_inquire.types.runs import Report
from deep_inquire.types.writing import Citation

STYLESHEET = files("deep_inquire.export") / "report.css"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# A line must not break before a citation, or between it and the stop after it.
_CITATIONS = re.compile(r' ?(?:<button class="cite"[^>]*>\d+</button>){1,6}[.,;:。，；]?')
_CHANGES = {"added": "ins", "removed": "del", "": ""}


def html_page(report: Report) -> bytes:
    """One file with no script, which holds every card."""
    title, deck = escape(report.question), Embedded()
    body = html_body(report, deck)
    return (
        f'<!doctype html>\n<html lang="{escape(language_of(report))}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{title}</title><style>{STYLESHEET.read_text('utf-8')}</style></head>\n"
        f'<body class="export"><header><h1 dir="auto">{title}</h1>'
        f'<p class="where">{escape(byline(report))}</p></header>\n'
        f'<main class="report">{body}</main>\n{deck.html(report)}</body></html>\n'
    ).encode("utf-8", "replace")


def html_body(report: Report, deck: Deck) -> str:
    """One element for each block or list, and one for the appendix."""
    writer = _Writer(report, deck)
    body = writer.blocks(block for block in report.blocks if block.part != "appendix")
    if appendix := writer.blocks(block for block in report.blocks if block.part == "appendix"):
        title = escape(choose_language("", language_of(report))("appendix"))
        body += f'<details class="appendix"><summary>{title}</summary>{appendix}</details>\n'
    return body


class _Writer:
    def __init__(self, report: Report, deck: Deck) -> None:
        self._deck = deck
        self._voice = f'lang="{escape(language_of(report))}" dir="auto"'
        self._citations = {citation.number: citation for citation in report.citations}
        self._keys = {number: set(one.keys) for number, one in self._citations.items()}
        self._places = Places(report.evidence, report.figures)
        body = (one for block in report.blocks if block.part == "body" for one in lines_of(block))
        self._cited = {key for one in body for span in one for key in span.keys}
        self._passages = {passage.key: passage for passage in report.evidence}

    def blocks(self, blocks: Iterable[ReportBlock]) -> str:
        return "".join(f"{self._group(group)}\n" for group in in_lists(blocks))

    def _group(self, group: Sequence[ReportBlock]) -> str:
        block, voice = group[0], self._voice
        match block.kind:
            case "heading":
                return f"<h{block.level} {voice}>{self._line(block.line)}</h{block.level}>"
            case "paragraph":
                return f"<p {voice}>{self._line(block.line)}</p>"
            case "note":
                return f"<blockquote {voice}><p>{self._line(block.line)}</p></blockquote>"
            case "item" | "source":
                tag = "ul" if block.number is None else "ol"
                return f"<{tag}>{''.join(map(self._item, group))}</{tag}>"
            case "table":
                return self._table(block)
            case "code":
                return f'<pre dir="ltr">{escape(block.text)}</pre>'
            case "formula":
                return f'<div class="wide">{mathml(block.text)}</div>'
            case "chart":
                cited = self._line(tuple(span for span in block.line if span.keys))
                return f'<figure class="chart"><div class="wide">{svg(block)}</div>{cited}</figure>'

    def _item(self, item: ReportBlock) -> str:
        words = self._source(item) if item.kind == "source" else self._line(item.line)
        number = "" if item.number is None else f' value="{item.number}"'
        depth = f' class="depth-{min(item.level, 3)}"' if item.level else ""
        return f"<li{number}{depth} {self._voice}>{words}</li>"

    def _source(self, entry: ReportBlock) -> str:
        """A file's name opens it, where there is a server to do so."""
        citation = self._citations.get(entry.number or 0)
        if citation and entry.line and self._places.of(citation.keys):
            keys = self._first_cited(citation).keys
            passage = next((self._passages[key] for key in keys if key in self._passages), None)
            if passage and is_file(passage) and (address := self._deck.file_address(passage)):
                return anchor(entry.line[0].text, address) + self._line(entry.line[1:])
        return self._line(entry.line)

    def _first_cited(self, citation: Citation) -> Place:
        behind = self._places.behind(citation)
        own = self._places.in_work(citation.work)
        cited = (one for one in own if one.copy == behind.copy and self._cited & {*one.keys})
        return next(cited, behind)

    def _table(self, table: ReportBlock) -> str:
        styles = [_column_style(table, column) for column in range(len(table.header))]

        def row(cells: Sequence[Line], tag: str) -> str:
            pairs = zip(cells, styles, strict=True)
            drawn = "".join(f"<{tag}{style}>{self._line(cell)}</{tag}>" for cell, style in pairs)
            return f"<tr>{drawn}</tr>"

        # The title stands outside what scrolls, since it may hold the citation.
        title = f'<p class="title">{self._line(table.line)}</p>' if table.line else ""
        head = f"<thead>{row(table.header, 'th')}</thead>"
        body = f"<tbody>{''.join(row(cells, 'td') for cells in table.rows)}</tbody>"
        return (
            f'<div class="table" {self._voice}>{title}'
            f'<div class="wide"><table>{head}{body}</table></div></div>'
        )

    def _line(self, line: Line) -> str:
        return _CITATIONS.sub(r'<span class="tight">\g<0></span>', "".join(map(self._span, line)))

    def _span(self, span: Span) -> str:
        if span.numbers:
            return "".join(self._citation(span, *cited) for cited in span.cited)
        if span.warns:
            why = f"Why this is {span.mark}"
            return self._button(span.mark, f"⚠ {span.mark}", Aim(claim=span.claim), why)
        if span.mark:
            return f'<span class="label">{span.mark}</span>'
        text = link(span.text, span.href)
        if span.keys:
            text = self._button("named", text, Aim(claim=span.claim, keys=span.keys))
        elif span.trace is not None:
            text = self._button("value", text, Aim(claim=span.claim, trace=span.trace))
        elif not span.href:
            text = _DATE.sub(r'<span class="tight">\g<0></span>', text)
        styles = ("code" * span.code, "em" * span.italic, "strong" * span.bold)
        for tag in filter(None, (*styles, _CHANGES[span.change])):
            text = f"<{tag}>{text}</{tag}>"
        return text

    def _citation(self, span: Span, number: int, locator: str) -> str:
        keys = tuple(key for key in span.keys if key in self._keys.get(number, ()))
        aim = Aim(claim=span.claim, keys=keys or span.keys)
        shown = escape(citation_text(number, locator))
        return self._button("cite", shown, aim, f"Source {shown}")

    def _button(self, style: str, html: str, aim: Aim, label: str = "") -> str:
        if aim == Aim():  # a mark of a run that was stored as text alone
            return f'<span class="{style}">{html}</span>'
        named = label and f' aria-label="{label}"'
        return f'<button class="{style}" {self._deck.opens(aim)}{named}>{html}</button>'


def _column_style(table: ReportBlock, column: int) -> str:
    spans = [span for row in table.rows for span in row[column] if span.text.strip() or span.keys]
    if spans and column == len(table.header) - 1 and all(span.numbers for span in spans):
        return ' class="cites"'
    return ' class="number"' * is_numeric(table, column)
