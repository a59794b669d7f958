"""A fact as a reader would look it up, and its value as the source gives it."""

from collections.abc import Sequence

from deep_inquire.facts.passages import spot_of
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import says_loss
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.cleaning import safe_line
from deep_inquire.text.numbers import SCALE_NAMES, format_figure, with_units
from deep_inquire.types.claims import Trace
from deep_inquire.types.facts import Spot
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.found import Found


def place_of(fact: WordedFact, index: EvidenceIndex) -> str:
    if figure := fact.figure:
        period = (figure.period.label or str(figure.period.end)) if figure.period else ""
        source = " ".join(filter(None, (figure.provider, figure.form)))
        name = figure.metric_label or figure.metric.replace("_", " ")
        return ", ".join(filter(None, (source, figure.entity, figure.segment, name, period)))
    parts = [passage_place(fact.key, index)]
    if fact.kind == "cell" and (cell := fact.fact):
        row = " > ".join(filter(None, cell.path))
        if row == cell.heading:  # a record, whose row is known by its owner and its period
            row = ", ".join(filter(None, (cell.entity, *(str(w.year) for w in cell.periods))))
        parts += [row and f"row “{row}”", cell.heading and f"column “{cell.heading}”"]
    else:
        parts.append(f"“{fact.words[:160]}”")
    return safe_line(", ".join(filter(None, parts)))


def trace_of(mention: Mention, found: Found, index: EvidenceIndex, shown: str = "") -> Trace:
    """`shown` is the number as the report prints it, if code has set it anew."""
    facts = found.facts if found.formula else found.facts[:1]
    return Trace(
        said=shown or mention.quantity.text,
        at=mention.quantity.span[0],
        figures=tuple(dict.fromkeys(fact.key for fact in facts if fact.key in index.figures)),
        spots=spots_of(facts, index),
        formula=found.formula,
    )


def passage_place(key: str, index: EvidenceIndex) -> str:
    passage = index.passages.get(key)
    if passage is None:
        return ""
    titles = (title for title in reversed(passage.headings) if title[:1] != "(")
    section = next(titles, "")  # not "(Unaudited)"
    parts = (passage.title or passage.url, section, passage.page and f"page {passage.page}")
    return safe_line(", ".join(dict.fromkeys(part for part in parts if part)))


def shown_value(fact: WordedFact, *, with_direction: bool = False) -> str:
    """A cell keeps its printed digits, and gains its table's currency and scale."""
    if fact.figure:
        return format_figure(fact.figure)
    reading, said = fact.readings[0], fact.said
    text = said.quantity.text
    if fact.kind == "cell" and reading.scale in (0, *SCALE_NAMES):
        number = (
            f"{abs(reading.value).scaleb(-reading.scale):,f} {SCALE_NAMES.get(reading.scale, '')}"
        )
        text = "-" * (reading.value < 0) + with_units(
            number.strip(), reading.unit, reading.currency
        )
    if with_direction and reading.value > 0 and fact.kind == "prose":
        if said.change:
            return f"{'up' if said.change > 0 else 'down'} {text}"
        if says_loss(said.clause):
            return f"a loss of {text}"
        if said.trend:
            return f"a {'rise' if said.trend > 0 else 'fall'} to {text}"
    return text


def spots_of(facts: Sequence[WordedFact], index: EvidenceIndex) -> tuple[Spot, ...]:
    return tuple(spot_of(one.fact, index.passages[one.key], one.words) for one in facts if one.fact)
