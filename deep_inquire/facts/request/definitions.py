"""The asker's own definition of a term, put in place of the catalogue's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.facts.metrics import OPENING, catalogue
from deep_inquire.facts.periods.ranges import named_periods
from deep_inquire.facts.request.clauses import Clauses, Definition
from deep_inquire.facts.request.formula import Formula, Unread, read_formula, read_term, unit_of
from deep_inquire.facts.request.tokens import Token
from deep_inquire.types.requests import Term, Timeframe

_NAME = re.compile(rf"\b({OPENING})?([a-z_][a-z_\d]*)\b")


def with_definitions(
    formula: Formula, clauses: Clauses, tokens: Sequence[Token], when: Timeframe
) -> Formula:
    for definition in clauses.definitions:
        body = [t for t in tokens if definition.body[0] <= t.start < definition.body[1]]
        name = _defined(definition, clauses.text, tokens) or formula.terms[0]
        if definition.lists_inputs:
            _check_inputs(name, body, clauses.text)
            continue
        meaning = read_formula(clauses.text, _undated(body, when))
        formula = _substituted(formula, name, meaning)
    return formula


def _defined(definition: Definition, text: str, tokens: Sequence[Token]) -> Term | None:
    if definition.name is None:
        return None
    start, end = definition.name
    return read_term(text, [token for token in tokens if start <= token.start < end])


def _check_inputs(name: Term, body: Sequence[Token], text: str) -> None:
    """Inputs with no formula are accepted only if they are those of the usual one."""
    given = {token.value for token in body if token.kind in ("metric", "word", "basis")}
    usual = set(catalogue()[name.metric].parts) if name.metric else set()
    if given != {part.removeprefix(OPENING) for part in usual}:
        raise Unread(f"it does not say how to compute {name.wording} from those inputs")


def _undated(body: Sequence[Token], when: Timeframe) -> list[Token]:
    """A definition may repeat the year asked about, and the one before where it spans both."""
    year = max((point.year or 0 for point in when.points), default=0)
    kept: list[Token] = []
    spans_two = False
    for number, token in enumerate(body):
        spans_two = token.kind == "operations" or (spans_two and not token.is_("+", "-", "*", "/"))
        if token.kind == "time":
            years = {named.when.year for named in named_periods(token.value)} - {0}
            if years - {year, year - spans_two}:
                raise Unread(f"its formula mixes {token.value} with the period asked about")
        elif not (token.is_("join") and body[number - 1].kind == "time"):
            kept.append(token)
    return kept


def _is_it(term: Term, name: Term) -> bool:
    if name.metric or term.metric:
        return term.metric == name.metric and name.words in ("", term.words)
    return term.words.lower() == name.words.lower()


def _uses(metric: str, name: Term) -> bool:
    parts = [part.removeprefix(OPENING) for part in catalogue()[metric].parts] if metric else []
    return name.metric in parts or any(_uses(part, name) for part in parts)


def _substituted(formula: Formula, name: Term, meaning: Formula) -> Formula:
    made = Formula(unit=formula.unit)

    def written(term: Term, opening: str) -> str:
        if _is_it(term, name):
            if opening:
                raise Unread(f"{name.wording} cannot be averaged as it is defined")
            own = [
                replace(one, words=one.words or term.words * bool(term.metric) * (not name.words))
                for one in meaning.terms
            ]
            text = _NAME.sub(lambda m: f"{m[1] or ''}{made.name(own[int(m[2][1:])])}", meaning.text)
            unit = catalogue()[term.metric].unit if term.metric else ""
            made.unit = made.unit or meaning.unit or unit or unit_of(text)
            return f"({text}) * 100" if unit == "%" and "100" not in text else f"({text})"
        if not _uses(term.metric, name):
            return opening + made.name(term)
        metric = catalogue()[term.metric]
        made.unit = made.unit or metric.unit
        parts = _NAME.sub(
            lambda m: written(
                replace(term, wording=catalogue()[m[2]].label, metric=m[2]), m[1] or ""
            ),
            metric.formula,
        )
        return f"({parts})"

    if not any(_is_it(term, name) or _uses(term.metric, name) for term in formula.terms):
        return formula
    made.text = _NAME.sub(lambda m: written(formula.terms[int(m[2][1:])], m[1] or ""), formula.text)
    return made
