"""The parts of a note that are figures."""

import re
from collections.abc import Sequence
from decimal import Decimal

from deep_inquire.blocks.building import Piece, bold, items, line, note, paragraph, separated, table
from deep_inquire.blocks.naming import capital
from deep_inquire.generator.jobs.ranges import RangeSetter, counted, listed, quoted
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose, joined
from deep_inquire.types.blocks import Line
from deep_inquire.types.guidance import GuidanceRange, NoteLine

_MOST_SEGMENTS, _MOST_RANGES, _MOST_AHEAD, _MOST_UNREAD = 8, 6, 4, 2
_LEAST_SHARE = Decimal("0.05")  # of revenue, for a segment's move to be worth watching
_LEADING = (("revenue", "GAAP"), ("eps_diluted", "GAAP"), ("eps_diluted", "adjusted"))
_WEIGHTY = re.compile(r"(?i)revenue|sales|earnings|\beps\b|ebit|margin|cash flow|withdr|suspend")
_FIRST = ("revenue", "organic_revenue", "eps_diluted", "adjusted_eps_diluted", "operating_margin")


def lines_of(material: Material, section: str) -> list[NoteLine]:
    return [one for one in material.brief.result.note_lines if one.section == section]


def opening(material: Material) -> Prose:
    setter, every = RangeSetter(material), lines_of(material, "results")
    first = material.brief.result.note_lines[0]
    own = {(one.metric, one.basis): one for one in every if one.period == first.period}
    leading = [own[name] for name in _LEADING if name in own]
    if not every:
        return joined(paragraph(f"No results for {first.period} could be read from the release."))
    company = setter.figure(every[0].value_figure).entity
    leading = leading or every[:1]
    verdict = "; ".join(filter(None, (_verdict(leading), _moves(material))))
    # Of two figures for earnings, the table is left to give the first.
    figures = separated(
        (_in_words(setter, one) for one in leading[:: 2 if leading[2:] else 1]), "; "
    )
    title = f"{company}, {first.period}" + (f": {verdict}." if verdict else ".")
    return setter.prose(paragraph(bold(title), " ", _capitalised(figures), "."))


def _verdict(leading: Sequence[NoteLine]) -> str:
    """Against the user's estimates if there are any, then guidance, then last year."""
    ways = {
        "your estimates": [_way(one.value, one.estimate) for one in leading],
        "its guidance": [one.outcome or "" for one in leading],
        "last year": [_way(one.value, one.year_ago) for one in leading],
    }
    for benchmark, found in ways.items():
        known = [(one.label, way) for one, way in zip(leading, found, strict=True) if way]
        groups = [
            (listed([label for label, own in known if own == way]), way)
            for way in dict.fromkeys(way for _, way in known)
        ]
        if groups:
            (labels, way), *others = groups
            rest = "".join(
                f", {labels} {way} {'them' if 'estimates' in benchmark else 'it'}"
                for labels, way in others
            )
            return f"{labels} came in {way} {benchmark}{rest}"
    return ""


def _way(value: Decimal | None, other: Decimal | None) -> str:
    if value is None or other is None:
        return ""
    return "above" if value > other else "below" if value < other else "level with"


def _moves(material: Material) -> str:
    """What became of the main ranges, where they all went one way."""
    rows = [row for row in _revised(material) if row.metric.startswith(_FIRST)]
    moves = {row.move for row in rows}
    if not rows:
        return ""
    periods = listed(list(dict.fromkeys(row.period or "" for row in rows)))
    moved = moves - {"kept"} or moves
    if len(moved) > 1:
        return f"guidance for {periods} was revised"
    move = moved.pop()
    partly = "partly " * (len(moves) > 1)
    return f"guidance for {periods} was {partly}{move}"


def _in_words(setter: RangeSetter, one: NoteLine) -> Line:
    guided = setter.range(one.guided_figures, one.guided_low, one.guided_high)
    against = (
        one.change_figure and line(setter.change(one.change_figure), " on the year"),
        guided and line("against ", guided, " guided"),
        one.estimate_figure and line("against your ", setter.exact(one.estimate_figure)),
    )
    said = separated((line(f"{one.label} was ", setter.exact(one.value_figure)), *against), ", ")
    return line(said, " ", setter.sources(one.value_figure, *one.guided_figures))


def _capitalised(spans: Line) -> Line:
    return (*line(capital(spans[0].text)), *spans[1:])


def results(material: Material) -> Prose:
    setter, every = RangeSetter(material), lines_of(material, "results")
    rows: list[list[Piece]] = [
        [
            capital(one.label) + f", {one.period}" * (one.period != every[0].period),
            setter.exact(one.value_figure),
            setter.change(one.change_figure) or _from(setter, one),
            setter.range(one.guided_figures, one.guided_low, one.guided_high),
            one.outcome or "",
            setter.exact(one.estimate_figure),
            setter.change(one.against_estimate_figure),
            setter.sources(one.value_figure, *one.guided_figures, one.estimate_figure),
        ]
        for one in every
    ]
    header = (
        "Measure",
        "Actual",
        "On the year",
        "Guided",
        "Outcome",
        "Your estimate",
        "Against it",
        "Source",
    )
    return setter.prose(table(header, rows)) if rows else Prose()


def _from(setter: RangeSetter, one: NoteLine) -> Line:
    """A rise from a loss has no rate."""
    return line("from ", setter.exact(one.year_ago_figure)) if one.year_ago_figure else ()


def segments(material: Material) -> Prose:
    setter, every = RangeSetter(material), lines_of(material, "segments")
    if not every:
        return Prose()
    largest = sorted(every, key=lambda one: -(one.value or 0))[:_MOST_SEGMENTS]
    rows: list[list[Piece]] = [
        [
            one.label,
            setter.exact(one.value_figure),
            setter.change(one.change_figure) or _from(setter, one),
            setter.sources(one.value_figure),
        ]
        for one in every
        if one in largest
    ]
    header = (capital(every[0].breakdown or "part"), "Revenue", "On the year", "Source")
    left = len(every) - len(rows)
    more = note(f"{counted(left, 'smaller part')} left out.") if left else None
    return setter.prose(table(header, rows), more)


def _main(rows: Sequence[GuidanceRange]) -> list[GuidanceRange]:
    """The main measures first, and no growth or change beside its own level."""
    held = {(row.period, row.basis, row.metric) for row in rows}
    own = [
        row
        for row in rows
        if not row.metric.endswith(("_growth", "_change"))
        or (row.period, row.basis, row.metric.rpartition("_")[0]) not in held
    ]
    return sorted(own, key=lambda row: [not row.metric.startswith(name) for name in _FIRST])


def _revised(material: Material) -> list[GuidanceRange]:
    return [row for row in _main(material.brief.result.guidance) if row.move]


def _is_next_quarter(row: GuidanceRange) -> bool:
    return (row.period or "").startswith("Q") and not row.move


def guidance(material: Material) -> Prose:
    setter = RangeSetter(material)
    every = [row for row in _main(material.brief.result.guidance) if not _is_next_quarter(row)]
    shown = sorted(every, key=lambda row: row.move == "kept")[:_MOST_RANGES]
    rows: list[list[Piece]] = [
        [
            f"{capital(row.label)}, {row.period}",
            setter.range(row.range_figures, row.low, row.high),
            setter.range(row.previous_figures, row.previous_low, row.previous_high),
            row.move or "",
            setter.sources(*row.range_figures, *row.previous_figures),
        ]
        for row in shown
    ]
    rest = [row for row in every if row not in shown]
    more = listed([row.label + f" ({row.move})" * bool(row.move) for row in rest[:_MOST_AHEAD]])
    more += f", and {len(rest) - _MOST_AHEAD} more" * (len(rest) > _MOST_AHEAD)
    # The main measures and a withdrawal must not go unmentioned. The guidance command has the rest.
    weighty = [one for one in material.brief.result.unread if _WEIGHTY.search(one.text)]
    weighty.sort(key=lambda one: ("withdr" not in one.text.lower(), len(one.text)))
    unread = quoted(material, weighty[:_MOST_UNREAD])
    return setter.prose(
        table(("Measure", "Now", "Before", "Move", "Source"), rows) if rows else None,
        note(f"Also guided: {more}.") if more else None,
        paragraph("Not read as a range:") if unread else None,
        unread,
    )


def to_watch(material: Material) -> Prose:
    setter = RangeSetter(material)
    ahead = list(filter(_is_next_quarter, _main(material.brief.result.guidance)))
    ahead = [row for row in ahead if row.period == ahead[0].period][:_MOST_AHEAD]
    ranges = (line(f"{r.label} ", setter.range(r.range_figures, r.low, r.high)) for r in ahead)
    sources = setter.sources(*(name for row in ahead for name in row.range_figures))
    coming = (
        line(f"Guided for {ahead[0].period}: ", separated(ranges, "; "), " ", sources, ".")
        if ahead
        else ()
    )
    return setter.prose(items((coming, _moved_most(setter), _margin_moved(setter))))


def _moved_most(setter: RangeSetter) -> Line:
    every = lines_of(setter.material, "segments")
    least = sum(one.value or 0 for one in every) * _LEAST_SHARE
    moving = [one for one in every if one.change is not None and (one.value or 0) >= least]
    if len(moving) < 2:
        return ()
    weakest, *_, strongest = sorted(moving, key=lambda one: one.change or 0)
    return line(
        f"Of the larger parts of revenue, {strongest.label} did best on the year (",
        setter.change(strongest.change_figure),
        f") and {weakest.label} worst (",
        setter.change(weakest.change_figure),
        ") ",
        setter.sources(strongest.value_figure, weakest.value_figure),
        ".",
    )


def _margin_moved(setter: RangeSetter) -> Line:
    margins = [
        one
        for one in lines_of(setter.material, "results")
        if "margin" in one.label and one.change is not None
    ]
    if not margins:
        return ()
    most = max(margins, key=lambda one: abs(one.change or Decimal(0)))
    return line(
        f"The margin that moved most is {most.label}: ",
        setter.change(most.change_figure),
        " on the year, to ",
        setter.exact(most.value_figure),
        " ",
        setter.sources(most.value_figure),
        ".",
    )


def missing(material: Material) -> Prose:
    reasons = [one.missing or "" for one in lines_of(material, "missing")]
    if not material.brief.result.guidance:
        reasons.append("This release gives no range of guidance that could be read.")
    return joined(items(reasons))
