"""What a reader must know before using some figures. How they were found is in the workings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from deep_inquire.blocks.naming import capital, metric_name, period_name
from deep_inquire.blocks.places import lineage, origins_of
from deep_inquire.generator.figures.series import grouped, series_of
from deep_inquire.generator.figures.setting import Setter
from deep_inquire.types.figures import Figure

_WHERE_FOUND = ("stated as", "the row “", "the column “", "from “")
_DEFINITIONS = ("computed as", "the sum of", "derived as")
_INHERITED = ("in doubt", "read by OCR")  # by whatever is computed from such a figure
_MOST_NAMED = 3
_SAME_END = 7  # days; a year of 52 or 53 weeks ends near the same date


def cautions(setter: Setter, figures: Sequence[Figure], *, defined: bool) -> list[str]:
    """With `defined`, they say too how each figure is defined."""
    noted: defaultdict[str, list[Figure]] = defaultdict(list)
    for figure in figures:
        for text in dict.fromkeys(_notes(setter, figure, defined)):
            noted[text].append(figure)
    said = []
    for text, some in noted.items():
        whose = "" if len(some) == len(figures) else _named(setter, some)
        said.append(capital(f"{whose}: {text}." if whose else f"{text}."))
    return said


def _notes(setter: Setter, figure: Figure, defined: bool) -> Iterator[str]:
    material = setter.material
    hidden = _WHERE_FOUND if defined else (*_WHERE_FOUND, *_DEFINITIONS)
    yield from (note for note in figure.note.split("; ") if note and not note.startswith(hidden))
    for source in lineage([figure], material.figures_by_id)[1:]:
        yield from (note for note in source.note.split("; ") if note.startswith(_INHERITED))
    origins = origins_of(figure, material.figures_by_id)
    # A filing needs no second source. A figure from some page does.
    unfiled = [o for o in origins if o.origin == "web" and not (o.confirmed_by or o.tag)]
    filings = {passage.url for passage in material.brief.passages if passage.identity.form}
    if not figure.confirmed_by and any(origin.url not in filings for origin in unfiled):
        yield setter.say("single_source")


def _named(setter: Setter, figures: Sequence[Figure]) -> str:
    names = [
        f"{setter.company(series[0])} {metric_name(series[0])}".strip()
        + "".join(f", {period_name(figure)}" for figure in series if figure.period)
        for series in series_of(figures)
    ]
    more = len(names) - _MOST_NAMED
    return "; ".join([*names[:_MOST_NAMED], *[setter.say("more", count=more)] * (more > 0)])


def period_ends(setter: Setter, figures: Sequence[Figure]) -> str:
    """Where companies' last periods end on different days, unless the run's notes say so."""
    dated = [(f, f.period.end) for f in figures if f.period and f.period.dated]
    last = [max(same, key=lambda one: one[1]) for same in grouped(dated, lambda one: one[0].entity)]
    ends, notes = [end for _, end in last], " ".join(setter.material.brief.notes)
    if not ends or (max(ends) - min(ends)).days <= _SAME_END or all(str(e) in notes for e in ends):
        return ""
    each = (f"{setter.company(figure)} {period_name(figure)}, {end}" for figure, end in last)
    return setter.say("period_ends", ends="; ".join(each))
