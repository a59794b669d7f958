"""The ends of a range as figures, each of which opens where it is printed."""

from deep_inquire.facts.metrics import name_for
from deep_inquire.finance.compute.formulas import derive, new_figure
from deep_inquire.finance.compute.printed import period_of_fact
from deep_inquire.finance.earnings.releases import Release
from deep_inquire.finance.earnings.statements import Range, Statement, is_relative
from deep_inquire.text.numbers import Quantity, plain, units_of
from deep_inquire.types.facts import Fact, Spot
from deep_inquire.types.figures import Figure


def figures_of(release: Release, statement: Statement, stated: Range) -> list[Figure]:
    """Lowest first. `stated` is the statement's own range, or the one before it that it recalls."""
    passage, bounds = stated.passage, stated.bounds
    name = f"{'previous ' * (stated is not statement.range)}{statement.measure.label} guidance"

    def named(end: str) -> dict[str, str]:
        label = f"{name}, {end}" if end else name
        return {"metric": name_for(label), "metric_label": label}

    def printed(number: Quantity, spot: Spot, end: str, unit: str = stated.unit) -> Figure:
        return new_figure(
            value=plain(abs(number.value) if number is bounds.tolerance else number.value),
            unit=unit,
            currency=units_of(unit)[1],
            entity=release.names[0],
            aliases=release.names[1:],
            period=period_of_fact(Fact(printed="", periods=(statement.period,))),
            basis="forecast",
            origin="document" if passage.origin == "document" else "web",
            url=passage.url,
            page=passage.page,
            spot=spot,
            note=f"issued {release.issued}" if release.issued else f"from “{passage.title}”",
            **named(end),
        )

    if bounds.tolerance:
        unit = bounds.tolerance.unit or stated.unit
        operands = {
            "middle": printed(bounds.first, stated.spots[0], "midpoint"),
            "margin": printed(bounds.tolerance, stated.spots[1], "plus or minus", unit),
        }
        template = "middle * (1 {} margin / 100)" if is_relative(bounds) else "middle {} margin"
        ends = (("-", "low end"), ("+", "high end"))
        return [derive(template.format(sign), operands, **named(end)) for sign, end in ends]
    if stated.low is None or stated.high is None or stated.low == stated.high:
        end = "at most" if stated.low is None else "at least" if stated.high is None else ""
        return [printed(bounds.first, stated.spots[0], end)]
    low, high = sorted(zip(bounds.ends, stated.spots, strict=True), key=lambda end: end[0].value)
    return [printed(*low, "low end"), printed(*high, "high end")]
