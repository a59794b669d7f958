"""A company's guidance: a table for each period, and the words that could not be read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

from deep_inquire.blocks.building import Piece, line, note, paragraph, table
from deep_inquire.blocks.naming import capital
from deep_inquire.generator.jobs.ranges import RangeSetter, counted, listed, quoted
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.generator.stages.parts import Part
from deep_inquire.types.guidance import GuidanceRange
from deep_inquire.types.jobs import Job

_MOST_QUOTED = 12
_HEADER = ("Measure", "Issued", "Guidance", "Move", "Actual", "Outcome", "Source")


def parts(material: Material, job: Job, by_model: bool) -> list[Part]:
    rows = material.brief.result.guidance
    by_period = defaultdict(list)
    for row in rows:
        by_period[row.period or ""].append(row)
    periods = sorted(
        by_period, key=lambda label: _end_of(material, by_period[label][0]), reverse=True
    )
    return [
        Part(by_code=partial(_opening, material, job)),
        *(Part(by_code=partial(_table, material, by_period[p]), title=p) for p in periods),
        Part(by_code=partial(_unread, material), title="Not read as a range"),
    ]


def _end_of(material: Material, row: GuidanceRange) -> tuple[object, ...]:
    period = material.figures_by_id[row.range_figures[0]].period
    return (period.end, not period.fiscal_quarter) if period else ()


def _opening(material: Material, job: Job) -> Prose:
    rows = material.brief.result.guidance
    if not rows:
        releases = counted(len({passage.url for passage in material.brief.passages}), "release")
        period = f" for {job.period}" * bool(job.period)
        return joined(
            paragraph(f"No range of guidance{period} could be read in {releases} of {job.company}.")
        )
    company, latest = material.figures_by_id[rows[0].range_figures[0]].entity, rows[-1]
    releases = counted(len({row.source for row in rows}), "release")
    said = [f"{company} gave {counted(len(rows), 'range')} in {releases}."]
    if moves := _tally([row.move for row in rows if row.source == latest.source], "{name} {count}"):
        said.append(f"{f'On {latest.issued}' if latest.issued else 'In the last,'} it {moves}.")
    # A result counts once, against the last range that was given for it.
    last = {(row.period, row.metric, row.basis): row.outcome for row in rows}
    if outcomes := _tally(list(last.values()), "{count} {name}"):
        said.append(f"Against the last range given, results came in {outcomes}.")
    else:
        said.append("No result for these ranges was found in what was read.")
    return joined(paragraph(" ".join(said)))


def _tally(names: Sequence[str | None], form: str) -> str:
    counts = Counter(filter(None, names)).most_common()
    return listed([form.format(name=name, count=count) for name, count in counts])


def _table(material: Material, rows: Sequence[GuidanceRange]) -> Prose:
    setter = RangeSetter(material)
    by_measure = defaultdict(list)
    for row in rows:
        by_measure[row.metric, row.basis].append(row)
    lines: list[list[Piece]] = []
    for same in by_measure.values():
        for number, row in enumerate(same):
            above = same[number - 1] if number else None
            is_above = above and (above.low, above.high) == (row.previous_low, row.previous_high)
            before = setter.range(row.previous_figures, row.previous_low, row.previous_high)
            recalled = () if is_above or row.move == "kept" else before
            lines.append(
                [
                    capital(same[-1].label),
                    str(row.issued or "not dated"),
                    setter.range(row.range_figures, row.low, row.high),
                    line(row.move or "", recalled and " from ", recalled),
                    setter.exact(row.actual_figure),
                    row.outcome or "",
                    setter.sources(*row.range_figures, row.actual_figure),
                ]
            )
    has_gaps = len({bool(row.actual_figure) for row in rows}) > 1
    gaps = note("An empty Actual means that no table surely gives it on the same basis.")
    return setter.prose(table(_HEADER, lines), gaps if has_gaps else None)


def _unread(material: Material) -> Prose:
    """Newest first, and a sentence that each release repeats only once."""
    every = list({one.text: one for one in material.brief.result.unread}.values())[::-1]
    if not every:
        return Prose()
    more = len(every) - _MOST_QUOTED
    return joined(
        paragraph("These may hold guidance that code could not read."),
        quoted(material, every[:_MOST_QUOTED]),
        note(f"{more} more are left out. Narrow the period to see them.") if more > 0 else None,
    )
