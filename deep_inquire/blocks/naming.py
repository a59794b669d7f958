"""What a report calls a figure."""

from deep_inquire.facts.companies.directory import Company, display_name
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.figures import Figure


def company_name(entity: str) -> str:
    """ "NIKE, Inc." is "Nike"."""
    known = Company.known_as(entity)
    return known.name if known else display_name(entity)


def metric_name(figure: Figure) -> str:
    name = figure.metric_label or figure.metric.replace("_", " ")
    qualifiers = [word for word in (figure.segment, figure.basis) if word and word != "GAAP"]
    is_said = {name.lower(), "forecast" if "guidance" in name else ""}
    qualifiers = [word for word in qualifiers if word.lower() not in is_said]
    return f"{name} ({', '.join(qualifiers)})" if qualifiers else name


def period_name(figure: Figure) -> str:
    return (figure.period.label or str(figure.period.end)) if figure.period else ""


def subject_of(figure: Figure) -> str:
    subject = f"{figure.entity} {metric_name(figure)}".strip()
    return f"{subject}, {period_name(figure)}" if figure.period else subject


def statement(figure: Figure) -> str:
    """ "Apple revenue, Q4 FY2024: $94.93 billion"."""
    return f"{subject_of(figure)}: {format_figure(figure)}"


def capital(text: str) -> str:
    """As the start of a line. A name such as "eBay" keeps its case."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
