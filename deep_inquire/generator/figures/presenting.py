"""The form that suits some figures: a sentence or two, or one table with what it shows."""

from collections.abc import Sequence

from deep_inquire.blocks.building import items, note, paragraph, separated
from deep_inquire.blocks.naming import metric_name
from deep_inquire.generator.figures.cautions import cautions, period_ends
from deep_inquire.generator.figures.charts import charts_of
from deep_inquire.generator.figures.sentences import moves_takeaway, sentences, takeaway
from deep_inquire.generator.figures.series import Move, essentials, grouped, move_of, series_of
from deep_inquire.generator.figures.setting import Setter
from deep_inquire.generator.figures.tables import moves_table, side_by_side
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.types.blocks import Line, ReportBlock
from deep_inquire.types.figures import Figure

_MOST_IN_SENTENCES = 3
_MOST_CAUTIONS = 6


def presented(material: Material, figures: Sequence[Figure], *, after_prose: bool = False) -> Prose:
    """`after_prose`, the model has said what they show, and a table goes without that sentence."""
    if not (figures := essentials(figures, material)):
        return Prose()
    setter = Setter(material)
    if not needs_a_table(material, figures):
        said = sentences(setter, figures)
        body = items(said) if len(said) == _MOST_IN_SENTENCES else [paragraph(separated(said, " "))]
        return setter.prose(body, _notes(setter, figures, defined=True))
    shows = () if after_prose else what_they_show(setter, figures)
    return setter.prose(
        paragraph(shows) if shows else None,
        tables_of(setter, figures),
        _notes(setter, figures, defined=False),
        charts_of(setter, figures),
    )


def needs_a_table(material: Material, figures: Sequence[Figure]) -> bool:
    figures = essentials(figures, material)
    is_series = any(len(series) >= _MOST_IN_SENTENCES for series in series_of(figures))
    is_compared = any(len({f.entity for f in same}) > 1 for same in grouped(figures, metric_name))
    return len(figures) > _MOST_IN_SENTENCES or is_series or is_compared


def what_they_show(setter: Setter, figures: Sequence[Figure]) -> Line:
    moves, others = _moves_apart(setter.material, figures)
    return separated([takeaway(setter, others), moves_takeaway(setter, moves)], " ")


def tables_of(setter: Setter, figures: Sequence[Figure]) -> list[ReportBlock]:
    moves, others = _moves_apart(setter.material, figures)
    return [
        *([side_by_side(setter, others)] if others else []),
        *([moves_table(setter, moves)] if moves else []),
    ]


def _moves_apart(material: Material, figures: Sequence[Figure]) -> tuple[list[Move], list[Figure]]:
    """A single move needs its two ends beside it. A run of them is a series like any other."""
    every = series_of(figures)
    is_over_time = any(len(series) > 1 for series in every)
    moves: list[Move] = []
    others: list[Figure] = []
    for same in grouped(figures, metric_name):
        found = [move for figure in same if (move := move_of(figure, material))]
        is_single = len(found) == len(same) == len({figure.entity for figure in same})
        # Growth beside other metrics of the same period is one more row of their table.
        is_a_row = not is_over_time and any(not move_of(f, material) for f in figures)
        if is_single and not is_a_row:
            moves += found
        else:
            others += same
    return moves, others


def cautions_on(material: Material, figures: Sequence[Figure], *, defined: bool) -> Prose:
    """For figures that the model has stated."""
    setter = Setter(material)
    return setter.prose(_notes(setter, figures, defined=defined))


def _notes(setter: Setter, figures: Sequence[Figure], *, defined: bool) -> list[ReportBlock]:
    own = cautions(setter, figures, defined=defined)
    if len(own) > _MOST_CAUTIONS:
        own[_MOST_CAUTIONS:] = [setter.say("more_notes", count=len(own) - _MOST_CAUTIONS)]
    ends = [move.new if (move := move_of(f, setter.material)) else f for f in figures]
    said = separated([period_ends(setter, ends), *setter.material.brief.notes, *own], " ")
    return [note(said)] if said else []
