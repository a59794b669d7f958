"""deep-inquire facts"""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result
from deep_inquire.errors import UsageError

if TYPE_CHECKING:
    from deep_inquire.types.figures import Figure


def facts(
    ticker: Annotated[str, typer.Argument(help="A ticker or a company's name.")],
    metric: Annotated[str, typer.Argument(help="Such as revenue, eps, net_margin or price.")],
    quarterly: Annotated[bool, typer.Option("--quarterly", help="Quarters, not years.")] = False,
    ttm: Annotated[bool, typer.Option("--ttm", help="Trailing twelve months.")] = False,
    last: Annotated[int | None, typer.Option(min=1, max=1000, help="The last N periods.")] = None,
    as_of: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Use only what was filed by then.")
    ] = None,
    segment: Annotated[
        str, typer.Option(metavar="NAME", help="One segment, product or region.")
    ] = "",
    by: Annotated[
        Literal["segment", "product", "region"] | None, typer.Option(help="Each of them.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Show a company's reported series, oldest first, with the source of each figure."""
    import asyncio

    from deep_inquire.finance.listed.by_name import figure_row, find_facts
    from deep_inquire.settings import Settings

    if quarterly and ttm:
        raise UsageError("Give either --quarterly or --ttm")
    if segment and by:
        raise UsageError("Give either --segment or --by")
    settings, read_filings = Settings(), None
    if segment or by:
        from deep_inquire.processor.filings import filing_reader

        read_filings = filing_reader(settings)
    result = asyncio.run(
        find_facts(
            settings,
            ticker,
            metric,
            frequency="ttm" if ttm else "quarterly" if quarterly else "annual",
            last=last,
            as_of=as_of.date() if as_of else None,
            segment=segment,
            by=by or "",
            read_filings=read_filings,
        )
    )
    found = result.found
    papers = [*((p.url, p.text) for p in found.passages), *((url, "") for url in found.urls)]
    if json:
        for figure in found.figures:
            print_json(figure_row(figure))
        for url, text in papers:
            print_json({"source": url, "text": text})
    else:
        print_result("\n".join([*_table(found.figures), *(text or url for url, text in papers)]))
    for warning in result.warnings:
        print_note(warning)


def _table(figures: "list[Figure]") -> list[str]:
    from deep_inquire.finance.compute.formulas import period_of
    from deep_inquire.text.numbers import plain, scale_of

    lines, heading = [], ""
    size, scale = scale_of(figure.value for figure in figures)
    values = [f"{plain(figure.value / size):,f}" for figure in figures]
    labels = [period_of(figure).label for figure in figures]
    for figure, label, value in zip(figures, labels, values, strict=True):
        whose = ", ".join(filter(None, (figure.entity, figure.segment)))
        if heading != (title := f"{whose}: {figure.metric_label} ({figure.unit}{scale})"):
            lines.append(heading := title)
        label, value = label.ljust(max(map(len, labels))), value.rjust(max(map(len, values)))
        lines.append(f"{label}  {period_of(figure).end}  {value}  {figure.url}")
        if remarks := "; ".join(filter(None, (figure.formula, figure.note))):
            lines.append(f"    {'= ' * bool(figure.formula)}{remarks}")
    return lines
