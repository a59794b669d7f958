"""The providers' figures that are new, or that have another value than in earlier runs."""

from collections.abc import Iterator, Sequence

from deep_inquire.text.numbers import format_figure
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report

_READ = ("web", "document")


def figure_changes(figures: Sequence[Figure], earlier: Sequence[Report]) -> Iterator[str]:
    """`earlier` is newest first."""

    def identity(figure: Figure) -> object:
        days = figure.period and (figure.period.start, figure.period.end)
        return figure.entity, figure.metric, figure.segment, figure.basis, figure.unit, days

    known = {identity(figure): figure for report in reversed(earlier) for figure in report.figures}
    by_id = {figure.id: figure for figure in figures}

    def is_from_passages(figure: Figure) -> bool:
        inputs = [by_id[name] for name in figure.inputs if name in by_id]
        return all(map(is_from_passages, inputs)) if inputs else figure.origin in _READ

    for figure in figures:
        # A figure read from a passage changes with the passage, which is compared too.
        if not figure.headline or figure.origin in _READ:
            continue
        period = (figure.period.label or str(figure.period.end)) if figure.period else ""
        metric = figure.metric_label or figure.metric.replace("_", " ")
        name = " ".join(filter(None, (figure.entity, figure.segment, metric, period)))
        if (old := known.get(identity(figure))) is None:
            if not is_from_passages(figure):  # or else its inputs are the news, if any is
                yield f"New: {name}: {format_figure(figure)} [{figure.key}]"
        elif format_figure(old) != format_figure(figure):
            yield f"Moved: {name}: {format_figure(old)} → {format_figure(figure)} [{figure.key}]"
