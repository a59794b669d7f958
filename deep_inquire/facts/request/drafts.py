"""A model's reading of a question, which becomes a request only if code can bear it out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Literal

from pydantic import BaseModel

from deep_inquire.errors import UsageError
from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.facts.request.reading import MOST_ASKED, read_line, read_request
from deep_inquire.types.requests import Asked, Operation, Request, Term


class FigureDraft(BaseModel):
    companies: list[str] = []
    line: str
    segment: str = ""
    by: Literal["", "segment", "product", "region"] = ""
    period: str = ""
    operations: list[Operation] = []
    unit: str = ""  # of a formula


def metric_names() -> str:
    """For a prompt."""
    return ", ".join(name for name, metric in catalogue().items() if metric.kind != "document")


def validated(drafts: Sequence[FigureDraft], question: str, today: date) -> Request | None:
    """None if the draft cannot be read, or drops or changes what the question plainly says."""
    try:
        asked = [one for draft in drafts[:MOST_ASKED] for one in _asked(draft, today)]
    except UsageError:
        return None
    by_rules = read_request(question, today)
    if not asked or any(one.unread for one in asked) or _departs(asked, by_rules):
        return None
    companies = dict.fromkeys(name for one in asked for name in one.entities)
    return replace(by_rules, companies=tuple(companies), asked=tuple(asked))


def _asked(draft: FigureDraft, today: date) -> list[Asked]:
    when = read_when(draft.period, today)
    if any(character.isdigit() for character in draft.period) and not (when.points or when.count):
        raise UsageError(f"{draft.period!r} is not a period")
    return [
        replace(
            _in_unit(one, draft.unit),
            label=f"{draft.segment} {one.label}".strip(),
            entities=tuple(draft.companies),
            terms=tuple(_within(term, draft.segment) for term in one.terms),
            by=draft.by or one.by,
            when=when,
            operations=tuple(dict.fromkeys((*one.operations, *draft.operations))),
            tentative=False,
        )
        for one in read_line(draft.line.replace("_", " "), today)
    ]


def _in_unit(asked: Asked, unit: str) -> Asked:
    if not asked.formula or asked.unit or unit not in ("%", "days"):
        return asked
    is_fraction = unit == "%" and "100" not in asked.formula
    return replace(
        asked, unit=unit, formula=f"({asked.formula}) * 100" if is_fraction else asked.formula
    )


def _within(term: Term, segment: str) -> Term:
    wording, words = (f"{segment} {text}".strip() for text in (term.wording, term.words))
    return replace(term, wording=wording, words=words)


def _departs(asked: Sequence[Asked], by_rules: Request) -> bool:
    def signs(things: Sequence[Asked]) -> set[object]:
        bases = {term.basis for one in things for term in one.terms} - {""}
        return {*bases, *("excluding" for one in things if one.excluding or "-" in one.formula)}

    named, drafted = set(by_rules.when.points), {p for one in asked for p in one.when.points}
    years = {point.year or (point.day and point.day.year) for point in named}
    moved = (
        named
        and not drafted & named
        and not {point.year for point in drafted if not point.quarter}
        & years - {point.year for point in named}
    )
    return bool(moved or signs(by_rules.asked) - signs(asked))
