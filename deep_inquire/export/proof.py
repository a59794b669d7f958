"""What a citation opens: the claim's verdict, and the passages or figures that it rests on."""

import re
from collections.abc import Sequence
from html import escape

from deep_inquire.blocks.building import is_web_link
from deep_inquire.blocks.naming import statement
from deep_inquire.export.formulas import mathml
from deep_inquire.facts.passages import blocks_of
from deep_inquire.text.sites import site_of
from deep_inquire.text.tables import markdown_cells
from deep_inquire.types.blocks import Span
from deep_inquire.types.claims import Claim
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report

_METHODS = {
    "figure": "its figures match the evidence",
    "quotation": "an exact quotation",
    "judge": "by the model as judge",
}


class Proofs:
    def __init__(self, report: Report) -> None:
        self._claims = {claim.key: claim for claim in report.claims if claim.key}
        self._keys = {citation.number: citation.keys for citation in report.citations}
        self._passages = {passage.key: passage for passage in report.evidence}
        self._figures = {figure.key: figure for figure in report.figures}
        self._figures_by_id = {figure.id: figure for figure in report.figures}

    def html(self, span: Span, number: int | None) -> str:
        """Of a citation's `number`, or else of a mark."""
        claim = self._claims.get(span.claim)
        keys = [key for key in span.keys if key in self._keys.get(number or 0, ())]
        if claim and number is None:
            keys = list(claim.evidence)
        support = claim.support if claim else ()
        shown = [_passage(self._passages[key], support) for key in keys if key in self._passages]
        shown += [self._figure(self._figures[key]) for key in keys if key in self._figures]
        return (_verdict(claim) if claim else "") + "".join(shown)

    def _figure(self, figure: Figure, within: tuple[str, ...] = ()) -> str:
        period = figure.period
        days = (period.start, period.end) if period and period.dated else ()
        facts = {
            "Exact value": f"{figure.value:,f} {figure.unit}",
            "Period": " to ".join(str(day) for day in days if day) or (period and period.label),
            "Origin": "structured data" if figure.origin == "structured" else figure.origin,
            "XBRL tag": figure.tag,
            "Filed": figure.filed and f"{figure.filed} {figure.accession}",
            "Confirmed by": ", ".join(figure.confirmed_by),
            "Note": figure.note,
        }
        rows = "".join(f"<dt>{k}</dt><dd>{escape(str(v))}</dd>" for k, v in facts.items() if v)
        inputs = "".join(
            self._figure(self._figures_by_id[name], (*within, figure.id))
            for name in figure.inputs
            if name in self._figures_by_id and name not in within
        )
        formula = mathml(figure.latex) if figure.latex else escape(figure.formula)
        source = f"Form {figure.form}" if figure.form else site_of(figure.url)
        more = f"<h5>Inputs</h5>{inputs}" if inputs else f"<p>{link(source, figure.url)}</p>"
        return (
            f'<section class="figure"><h4>{escape(statement(figure))}</h4>'
            f"{formula}<dl>{rows}</dl>{more}</section>"
        )


def link(text: str, url: str) -> str:
    if not is_web_link(url):
        return escape(text)
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{escape(text)}</a>'


def _verdict(claim: Claim) -> str:
    how = claim.reason.rstrip(".") or _METHODS.get(claim.method, "")
    return (
        f'<p class="verdict {escape(claim.verdict)}"><b>{escape(claim.verdict.capitalize())}</b>'
        f"{f': {escape(how)}' if how else ''} · {escape(claim.confidence)} confidence</p>"
    )


def _passage(passage: Passage, support: Sequence[str]) -> str:
    facts = (
        site_of(passage.url),
        passage.page and f"p. {passage.page}",
        passage.heading != passage.title and passage.heading,
        passage.published,
    )
    where = " · ".join(escape(str(fact)) for fact in facts if fact)
    parts = [
        _table(block, support, captioned=bool(passage.table))
        if isinstance(block, Table)
        else f"<p>{_highlighted(block.text.strip(), support)}</p>"
        for block in blocks_of(passage)
    ]
    return (
        f'<section class="passage"><h4>{link(passage.title or passage.url, passage.url)}</h4>'
        f'<p class="where">{where}</p>{"".join(parts)}</section>'
    )


def _table(table: Table, support: Sequence[str], *, captioned: bool) -> str:
    quoted = {tuple(filter(None, markdown_cells(words))) for words in support}
    rows = ["<tr>" + "".join(f"<th>{escape(cell)}</th>" for cell in table.header) + "</tr>"]
    for cells in table.rows:
        own = cells if tuple(filter(None, cells)) in quoted else support
        rows.append("<tr>" + "".join(f"<td>{_highlighted(c, own)}</td>" for c in cells) + "</tr>")
    caption = f"<p>{escape(' '.join(table.caption))}</p>" if captioned and table.caption else ""
    return f'{caption}<div class="wide"><table>{"".join(rows)}</table></div>'


def _highlighted(text: str, support: Sequence[str]) -> str:
    phrases = sorted((words.split() for words in support if words.strip()), key=len, reverse=True)
    if not phrases:
        return escape(text)
    any_phrase = "|".join(r"\s+".join(map(re.escape, words)) for words in phrases)
    pieces = re.split(rf"(?<![\d,.])({any_phrase})(?!\d)", text)
    return "".join(
        f"<mark>{escape(p)}</mark>" if n % 2 else escape(p) for n, p in enumerate(pieces)
    )
