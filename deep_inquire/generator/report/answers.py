"""The report's first lines: each figure that was asked for, and what could not be answered."""

from collections.abc import Sequence

from deep_inquire.blocks.building import items, paragraph
from deep_inquire.blocks.naming import metric_name, statement
from deep_inquire.blocks.places import lineage
from deep_inquire.facts.metrics import catalogue
from deep_inquire.generator.figures.presenting import cautions_on, needs_a_table, presented
from deep_inquire.generator.figures.series import grouped
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.text.words import terms
from deep_inquire.types.claims import Claim
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import UNIDENTIFIED, Answer


def not_answered(material: Material, *, model_follows: bool = False) -> Prose:
    """A model may yet read from a passage what code could not identify as a line."""

    def phrase(answer: Answer) -> str:
        metric = catalogue().get(answer.metric)
        is_standard = metric and metric.statement and not (metric.formula or answer.segment)
        may_be_there = not is_standard or UNIDENTIFIED in (answer.missing or "")
        return "not_computed" if model_follows and may_be_there else "not_answered"

    reasons = {a.missing: phrase(a) for a in material.brief.answers if a.missing}
    lines = [material.say.line(key, reason=why.rstrip(".")) for why, key in reasons.items()]
    return joined(paragraph(lines[0]) if len(lines) == 1 else items(lines))


def lacks_a_whole_answer(material: Material) -> bool:
    """Whether more is missing than some period of a series that is given."""
    answers = material.brief.answers
    given = [answer for answer in answers if answer.value]

    def is_a_hole(gap: Answer) -> bool:
        # Growth that lacks its base is named by its line: revenue, for revenue_growth_yoy.
        own = (a for a in given if (a.entity, a.segment) == (gap.entity, gap.segment))
        return bool(gap.period) and any(a.metric.startswith(gap.metric) for a in own)

    return any(answer.missing and not is_a_hole(answer) for answer in answers)


def answering(material: Material) -> list[Figure]:
    """The figures asked for, in that order; or else those that bear on the question."""
    if material.brief.answers:
        held = (material.evidence.get(answer.figure or "") for answer in material.brief.answers)
        given = (one for one in held if isinstance(one, Figure) and material.is_confident(one))
        # Two steps may find one figure in two documents.
        return [same[0] for same in grouped(given, lambda f: (statement(f), f.value))]
    asked = set(terms(material.brief.question))
    groups = grouped(material.headline_figures, metric_name)
    # Growth comes before revenue when the question is about revenue growth.
    groups.sort(key=lambda same: -len(asked.intersection(terms(metric_name(same[0])))))
    return [figure for same in groups for figure in same]


def beside_the_models_answer(material: Material, claims: Sequence[Claim]) -> Prose:
    """The table of what was asked for; or the cautions on its figures, and any that it left out."""
    brief = material.brief
    # To a question for words, figures are the background, and the writer shows what it needs.
    figures = answering(material) if brief.answers or not brief.passages else []
    if needs_a_table(material, figures):
        return presented(material, figures, after_prose=True)
    sound = [claim for claim in claims if claim.verdict != "unsupported"]
    traces = [trace for claim in sound for trace in claim.traces]
    keys = {key for trace in traces for key in trace.figures}
    cells = {(spot.passage, spot.printed) for trace in traces for spot in trace.spots}

    def is_stated(figure: Figure) -> bool:
        spot = figure.spot
        return figure.key in keys or bool(spot and (spot.passage, spot.printed) in cells)

    if not all(map(is_stated, figures)):
        return presented(material, figures)
    # A sentence that gives the inputs has defined the figure.
    inputs = lineage(figures, material.figures_by_id)[len(figures) :]
    is_defined = bool(inputs) and all(map(is_stated, inputs))
    return cautions_on(material, figures, defined=not is_defined) if figures else Prose()
