"""The report's first lines: what could not be answered, and then each figure that was asked for."""

from itertools import groupby

from deep_inquire.generator import markdown
from deep_inquire.generator.markdown import inert
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.report.citations import cite
from deep_inquire.generator.report.figures import capital, claim_of, metric_name, period_name
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.figures import Figure

_DEFINITIONS = ("computed as", "the sum of", "derived as", "recast from", "in doubt")


def not_answered(material: Material) -> Prose:
    reasons = dict.fromkeys(answer.missing for answer in material.brief.answers if answer.missing)
    lines = [material.say("not_answered", reason=inert(reason).rstrip(".")) for reason in reasons]
    return Prose(lines[0] if len(lines) == 1 else markdown.bullets(lines))


def answers_given(material: Material) -> Prose:
    """A line for each company's metric, in the order asked, with its definition beside it."""
    held = (material.evidence.get(answer.figure or "") for answer in material.brief.answers)
    figures = [one for one in held if isinstance(one, Figure) and material.is_confident(one)]
    lines = []
    for (entity, name), series in groupby(figures, lambda f: (f.entity, metric_name(f))):
        run = list(series)
        values = "; ".join(map(_value, run))
        notes = dict.fromkeys(
            part for f in run for part in f.note.split("; ") if part.startswith(_DEFINITIONS)
        )
        beside = f" ({inert('; '.join(notes))})" if notes else ""
        lines.append(f"{capital(f'{entity} {name}'.strip())}: {values}{beside}")
    text = lines[0] if len(lines) == 1 else markdown.bullets(lines)
    return Prose(text, tuple(claim_of(material, figure) for figure in figures))


def _value(figure: Figure) -> str:
    period = f" ({inert(period_name(figure))})" if figure.period else ""
    return f"**{inert(format_figure(figure))}**{period} {cite(figure.key)}"
