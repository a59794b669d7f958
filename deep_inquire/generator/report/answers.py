"""The report's first lines: what could not be answered, and then each figure that was asked for."""

from itertools import groupby

from deep_inquire.facts.metrics import catalogue
from deep_inquire.generator import markdown
from deep_inquire.generator.markdown import inert
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.report.citations import cite
from deep_inquire.generator.report.figures import capital, claim_of, metric_name, period_name
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import Answer

_DEFINITIONS = ("computed as", "the sum of", "derived as", "recast from", "in doubt")


def not_answered(material: Material, *, model_follows: bool = False) -> Prose:
    """A model may yet read from a passage what code could not identify as a line."""

    def phrase(answer: Answer) -> str:
        metric = catalogue().get(answer.metric)
        is_standard = metric and metric.statement and not (metric.formula or answer.segment)
        return "not_computed" if model_follows and not is_standard else "not_answered"

    reasons = {a.missing: phrase(a) for a in material.brief.answers if a.missing}
    lines = [material.say(key, reason=inert(why).rstrip(".")) for why, key in reasons.items()]
    return Prose(lines[0] if len(lines) == 1 else markdown.bullets(lines))


def answers_given(material: Material) -> Prose:
    """A line for each company's metric, in the order asked, with its definition beside it."""
    held = (material.evidence.get(answer.figure or "") for answer in material.brief.answers)
    figures = [one for one in held if isinstance(one, Figure) and material.is_confident(one)]
    lines = []
    for (entity, name), series in groupby(figures, lambda f: (f.entity, metric_name(f))):
        run = list(series)
        values = "; ".join(_value(material, figure) for figure in run)
        notes = dict.fromkeys(
            part for f in run for part in f.note.split("; ") if part.startswith(_DEFINITIONS)
        )
        beside = f" ({inert('; '.join(notes))})" if notes else ""
        lines.append(f"{capital(f'{entity} {name}'.strip())}: {values}{beside}")
    text = lines[0] if len(lines) == 1 else markdown.bullets(lines)
    return Prose(text, tuple(claim_of(material, figure) for figure in figures))


def _value(material: Material, figure: Figure) -> str:
    """A change comes with the two figures that it lies between."""
    about = [period_name(figure)] if figure.period else []
    ends = [material.figures_by_id.get(name) for name in reversed(figure.inputs)]
    if figure.expression.lstrip("(").startswith("x0 - x1") and len(ends) == 2:
        old, new = ends
        if old and new and (old.entity, old.metric) == (new.entity, new.metric):
            about += [f"{format_figure(old)} → {format_figure(new)}"] * _follow(old, new)
    beside = f" ({inert(': '.join(about))})" if about else ""
    return f"**{inert(format_figure(figure))}**{beside} {cite(figure.key)}"


def _follow(old: Figure, new: Figure) -> bool:
    return bool(old.period and new.period and old.period.end < new.period.end)
