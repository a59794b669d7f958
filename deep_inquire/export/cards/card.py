"""A card: a claim's verdict, and the cells, sentences and formulas that it rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from html import escape
from typing import TypeVar

from deep_inquire.blocks.anchors import address_of
from deep_inquire.blocks.building import is_web_link, shorten
from deep_inquire.blocks.claims import side_key
from deep_inquire.blocks.naming import capital, subject_of
from deep_inquire.blocks.places import passage_around, where_in, without_paths
from deep_inquire.export.cards.deck import Aim, Deck
from deep_inquire.export.cards.excerpts import HIT, excerpt, whole
from deep_inquire.export.cards.marks import InTable, marks_of
from deep_inquire.export.cards.originals import Originals, is_file, kind_of
from deep_inquire.export.cards.pictures import Pictures
from deep_inquire.export.formulas import mathml
from deep_inquire.text.numbers import format_figure
from deep_inquire.text.sites import site_of
from deep_inquire.types.claims import Claim, Position, Trace
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Spot
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report

_METHODS = {
    "figure": "its figures match the evidence",
    "quotation": "an exact quotation",
    "judge": "by the model as judge",
}
Item = TypeVar("Item")


class Cards:
    def __init__(self, report: Report, deck: Deck) -> None:
        self._deck, self._originals = deck, Originals()
        self._pictures = Pictures(self._originals, deck)
        self._read_on = report.created.date() if report.created else None
        self._claims = {claim.key: claim for claim in report.claims if claim.key}
        self._sides = {side_key(side): side for one in report.conflicts for side in one.positions}
        self._passages = {passage.key: passage for passage in report.evidence}
        self._by_digest = {passage.digest: passage for passage in report.evidence}
        self._by_url = {passage.url: passage for passage in report.evidence}
        self._figures = {figure.key: figure for figure in report.figures}
        self._figures_by_id = {figure.id: figure for figure in report.figures}

    def html(self, aim: Aim) -> str:
        """Empty if the report has no such thing."""
        claim = self._claims.get(aim.claim)
        trace = _at(claim.traces, aim.trace) if claim else None
        if side := self._sides.get(aim.claim):
            shown = self._of_side(side)
        elif claim and trace and (trace.figures or trace.spots):
            shown = self._of_number(aim, trace)
        else:
            shown = self._of_keys(aim.keys or (claim.evidence if claim else ()), claim)
        if claim and aim.spot is None:
            shown = _verdict(claim) + (shown or "<p>No evidence bears this sentence out.</p>")
        return focused(shown)

    def _of_number(self, aim: Aim, trace: Trace) -> str:
        if aim.spot is not None:
            return self._of_spots([spot] if (spot := _at(trace.spots, aim.spot)) else [])
        figures = [self._figures[key] for key in trace.figures if key in self._figures]
        if not trace.formula:
            return "".join(map(self._figure, figures)) + self._of_spots(trace.spots)
        cells = (
            self._choice(Aim(claim=aim.claim, trace=aim.trace, spot=n), _name(spot), spot.printed)
            for n, spot in enumerate(trace.spots)
        )
        return (
            f'<section class="figure"><h4>{_text(trace.said)}</h4>'
            f'<p class="formula">{_text(trace.formula)}</p>'
            f"{_choices('Inputs', (*map(self._figure_choice, figures), *cells))}</section>"
        )

    def _of_side(self, side: Position) -> str:
        if side.key in self._figures:
            return self._figure(self._figures[side.key])
        if side.spot and side.spot.passage in self._by_digest:
            return self._of_spots([side.spot])
        if side.key in self._passages:
            return self._passage(self._passages[side.key], (), [side.statement])
        # Other evidence from the same source would be taken for this.
        source = link(site_of(side.url), side.url)
        return f'<h4>{source}</h4><p class="words" dir="auto">{_text(side.statement)}</p>'

    def _of_spots(self, spots: Sequence[Spot]) -> str:
        held = ((self._by_digest.get(spot.passage), spot) for spot in spots)
        return "".join(self._passage(passage, [spot]) for passage, spot in held if passage)

    def _of_keys(self, keys: Sequence[str], claim: Claim | None) -> str:
        figures = [self._figures[key] for key in keys if key in self._figures]
        if len(figures) > 1:
            shown = _choices("Figures", map(self._figure_choice, figures))
        else:
            shown = "".join(map(self._figure, figures))
        spots = [spot for trace in claim.traces for spot in trace.spots] if claim else []
        for passage in (self._passages[key] for key in keys if key in self._passages):
            digest = passage.digest
            own = [spot for spot in spots if spot.passage == digest]
            shown += self._passage(passage, own, claim.support if claim else ())
        formulas = claim.formulas if claim else ()
        return "".join(f'<p class="formula">{_text(one)}</p>' for one in formulas) + shown

    def _figure(self, figure: Figure) -> str:
        inputs = [self._figures_by_id[one] for one in figure.inputs if one in self._figures_by_id]
        value = _text(format_figure(figure))
        if inputs or figure.formula:
            formula = mathml(figure.latex) if figure.latex else _text(figure.formula)
            shown = f'<div class="wide formula">{formula}</div>'
            shown += _choices("Inputs", map(self._figure_choice, inputs))
        elif figure.spot:
            shown = self._printed(figure, figure.spot)
        else:
            shown, value = "", f"{HIT}>{value}</mark>"
        return (
            f'<section class="figure"><h4 dir="auto">{_text(capital(subject_of(figure)))}: '
            f"{value}</h4>{shown}{_details(figure, is_shown=bool(shown))}</section>"
        )

    def _printed(self, figure: Figure, spot: Spot) -> str:
        if passage := self._by_digest.get(spot.passage):
            return self._passage(passage, [spot])
        beside = self._by_url.get(figure.url) or Passage(text="", url=figure.url)
        around = passage_around(spot, figure.page, beside)
        own = spot if spot.row is None else replace(spot, table=0, row=0, column=1)
        return self._passage(around, [own], is_kept=False)

    def _passage(
        self,
        passage: Passage,
        spots: Sequence[Spot],
        support: Sequence[str] = (),
        *,
        is_kept: bool = True,
    ) -> str:
        marks = marks_of(passage, spots, support)
        shown = excerpt(passage, marks) if marks else whole(passage)
        if spots and not any(mark.number for mark in marks):
            shown = '<p class="where">The number could not be placed with certainty.</p>' + shown
        if marks and is_kept and (isinstance(marks[0], InTable) or shown != whole(passage, marks)):
            label = "Whole table" if passage.table else "Whole passage"
            shown += self._deck.whole(passage, label, lambda: whole(passage, marks))
        spot = spots[0] if spots else None
        if not is_file(passage):
            address = address_of(passage, spot)
        elif fault := self._originals.fault(passage):
            address, shown = "", f"{stale_notice(fault)}{shown}"
        else:
            is_pdf = kind_of(passage) == ".pdf"
            is_placed = is_kept or is_pdf or (spot and spot.anchor)
            address = self._deck.file_address(passage, spot) if is_placed else ""
            if passage.page and is_pdf:
                shown += self._pictures.html(passage, passage.page, marks)
        heading = passage_heading(passage, address, self._read_on)
        return f'<section class="passage">{heading}{shown}</section>'

    def _figure_choice(self, figure: Figure) -> str:
        aim = Aim(keys=(figure.key,))
        return self._choice(aim, capital(subject_of(figure)), format_figure(figure))

    def _choice(self, aim: Aim, name: str, value: str) -> str:
        return (
            f'<li><button class="input" {self._deck.opens(aim)}><span dir="auto">{_text(name)}'
            f"</span> <b>{_text(value)}</b></button></li>"
        )


def passage_heading(passage: Passage, address: str, read_on: date | None = None) -> str:
    site, title = site_of(passage.url), passage.title
    name = site if is_file(passage) else title or site or passage.origin
    inner = passage.own_heading
    details = (
        title if is_file(passage) and not site.startswith(title) else site,
        passage.page and f"p. {passage.page}",
        where_in(passage),
        passage.scan and "read by OCR",
        inner not in (title, *(passage.table.caption if passage.table else ())) and inner,
        not is_file(passage) and passage.published,
        is_web_link(passage.url) and read_on and f"as read on {read_on}",
    )
    where = " · ".join(_text(str(one)) for one in details if one and one != name)
    named = anchor(name, address) if is_file(passage) else link(name, address)
    return f'<h4 dir="auto">{named}</h4><p class="where" dir="auto">{where}</p>'


def focused(card: str) -> str:
    """Focus brings the number into view, which nothing else can do without a script."""
    return card.replace(HIT, f'{HIT} tabindex="-1" autofocus', 1)


def stale_notice(fault: str) -> str:
    return f'<p class="stale">This file {escape(fault)}. Here is the passage as it was read.</p>'


def link(text: str, url: str) -> str:
    """Only to the web, since `url` is outside text."""
    return anchor(text, url if is_web_link(url) else "")


def anchor(text: str, address: str) -> str:
    if not address:
        return _text(text)
    return (
        f'<a href="{escape(address)}" target="_blank" rel="noopener noreferrer">{_text(text)}</a>'
    )


def _text(text: str) -> str:
    return escape(without_paths(text))


def _at(items: Sequence[Item], place: int | None) -> Item | None:
    return items[place] if place is not None and 0 <= place < len(items) else None


def _name(spot: Spot) -> str:
    return shorten(", ".join(filter(None, (spot.words, spot.heading))), 120)


def _choices(title: str, items: Iterable[str]) -> str:
    listed = "".join(items)
    return listed and f'<h5>{title}</h5><ul class="inputs">{listed}</ul>'


def _verdict(claim: Claim) -> str:
    how = claim.reason.rstrip(".") or _METHODS.get(claim.method, "")
    return (
        f'<p class="verdict {escape(claim.verdict)}"><b>{escape(claim.verdict.capitalize())}</b>'
        f"{f': {_text(how)}' if how else ''} · {escape(claim.confidence)} confidence</p>"
    )


def _details(figure: Figure, *, is_shown: bool) -> str:
    """`is_shown` says that its cell or its formula stands above, so its source needs no line."""
    period = figure.period
    days = (period.start, period.end) if period and period.dated else ()
    details = {
        "Exact value": f"{figure.value:,f} {figure.unit}",
        "Period": " to ".join(str(day) for day in days if day) or (period and period.label),
        "Origin": "structured data" if figure.origin == "structured" else "",
        "XBRL tag": figure.tag,
        "Filed": figure.filed and f"{figure.filed} {figure.accession}",
        "Confirmed by": ", ".join(dict.fromkeys(site_of(s) or s for s in figure.confirmed_by)),
        "Note": figure.note,
    }
    rows = "".join(f"<dt>{k}</dt><dd>{_text(str(v))}</dd>" for k, v in details.items() if v)
    source = f"Form {figure.form}" if figure.form else site_of(figure.url) or figure.provider
    if source and not is_shown:
        page = f", p. {figure.page}" if figure.page else ""
        rows += f"<dt>Source</dt><dd>{link(source, figure.url)}{page}</dd>"
    return f"<dl>{rows}</dl>"
