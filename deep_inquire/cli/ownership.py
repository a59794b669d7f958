"""deep-inquire insiders, and deep-inquire holdings"""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result

if TYPE_CHECKING:
    from deep_inquire.finance.listed.ownership_by_name import Listing

AsOf = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Use only what was filed by then.")
]


def insiders(
    company: Annotated[str, typer.Argument(help="A ticker or a company's name.")],
    period: Annotated[
        str, typer.Option(help='Such as 2024 or "last 6 months". By default, the last three.')
    ] = "",
    insider: Annotated[str, typer.Option(help="One person's name, CEO, CFO or directors.")] = "",
    as_of: AsOf = None,
    json: JsonFlag = False,
) -> None:
    """Show the trades of a company's insiders, from their Forms 4.

    Only purchases and sales are counted, not grants, gifts or exercises. Form 5 is not fetched.
    """
    from deep_inquire.finance.listed.ownership_by_name import list_trades
    from deep_inquire.settings import Settings

    day = as_of.date() if as_of else None
    _print(list_trades(Settings(), company, period, insider, day), json=json)


def holdings(
    manager: Annotated[str, typer.Argument(help="A manager's name, ticker or CIK.")],
    period: Annotated[
        str, typer.Option(help='Such as "Q2 2024" or "Q4 2023 to Q2 2024". By default, the latest.')
    ] = "",
    changes: Annotated[
        bool, typer.Option("--changes", help="What is new, sold out, added to and cut.")
    ] = False,
    as_of: AsOf = None,
    json: JsonFlag = False,
) -> None:
    """Show an investment manager's holdings, from its Forms 13F.

    A 13F shows net changes, not trades. A security whose CUSIP changed shows as both new and sold
    out.
    """
    from deep_inquire.finance.listed.ownership_by_name import list_holdings
    from deep_inquire.settings import Settings

    day = as_of.date() if as_of else None
    _print(list_holdings(Settings(), manager, period, day, changes=changes), json=json)


def _print(listing: "Listing", *, json: bool) -> None:
    if json:
        for row in listing.rows:
            print_json(row)
    elif shown := [table.markdown for table in listing.tables if table.rows]:
        sources = (f"Source: {url}" for url in dict.fromkeys(r["source"] for r in listing.rows))
        print_result("\n\n".join([*shown, "\n".join(sources)]))
    else:
        print_note(f"{listing.title}: there is nothing to list")
    for warning in listing.warnings:
        print_note(warning)
