"""`deep-inquire names`."""

from typing import Annotated

import typer

from deep_inquire.cli.output import JsonFlag, print_json, print_note, print_result
from deep_inquire.errors import UsageError

names = typer.Typer(
    help="Save lists of companies and house formulas, for grids, questions and watches.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
NameArgument = Annotated[str, typer.Argument(metavar="NAME")]


@names.command()
def save(
    name: NameArgument,
    companies: Annotated[list[str] | None, typer.Argument(metavar="[COMPANY]...")] = None,
    formula: Annotated[str, typer.Option(help='Such as "free cash flow / revenue".')] = "",
) -> None:
    """Save a list of companies, or a formula, in place of any that has this name."""
    from datetime import date

    from deep_inquire.finance.jobs.grid.columns import read_column
    from deep_inquire.settings import Settings
    from deep_inquire.store.names import names_file, save_names, saved_names

    listed = [company.strip() for company in companies or () if company.strip()]
    formula = " ".join(formula.split())
    if bool(listed) == bool(formula):
        raise UsageError("Give either some companies or a --formula.")
    if formula and (unread := read_column(formula, date.today()).unread):
        raise UsageError(f"Cannot read the formula: {unread}.")
    settings = Settings()
    saved = saved_names(settings)
    saved.add(name, formula or listed)
    save_names(saved, settings)
    print_note(f"Saved {name} in {names_file(settings)}")


@names.command("list")
def list_names(json: JsonFlag = False) -> None:
    """Print what is saved."""
    from deep_inquire.settings import Settings
    from deep_inquire.store.names import saved_names

    saved = saved_names(Settings())
    for name, meaning in {**saved.lists, **saved.formulas}.items():
        if json:
            print_json(
                {"name": name, "formula" if name in saved.formulas else "companies": meaning}
            )
        else:
            print_result(f"{name} = {meaning if isinstance(meaning, str) else ', '.join(meaning)}")


@names.command()
def remove(name: NameArgument) -> None:
    """Forget a name."""
    from deep_inquire.settings import Settings
    from deep_inquire.store.names import save_names, saved_names

    settings = Settings()
    saved = saved_names(settings)
    if not saved.remove(name):
        raise UsageError(f"Nothing is saved as {name!r}.")
    save_names(saved, settings)
    print_note(f"Removed {name}")
