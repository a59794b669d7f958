"""What is asked of a statement's rows at every step."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from deep_inquire.types.statements import Column, Entry, StatementRow

SUM, BALANCE = "sum:", "balance:"  # a check's id is one of these, and then its total's


def columns_of(rows: Iterable[StatementRow]) -> list[Column]:
    found = {entry.column.key: entry.column for row in rows for entry in row.entries}
    return [found[key] for key in sorted(found)]


def by_column(row: StatementRow) -> dict[str, Entry]:
    return {entry.column.key: entry for entry in row.entries}


def in_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    return tuple(sorted(entries, key=lambda entry: entry.column.key))


def standing(column: Column) -> tuple[bool, date, bool]:
    """Whose word is later. A release is unaudited and condensed, so any filing stands over it."""
    return column.form != "release", column.reported or date.min, column.form.endswith("/A")


def last_digit(row: StatementRow) -> Decimal:
    return Decimal(1).scaleb(row.scale - row.decimals)


def digits_in(values: Iterable[Decimal]) -> int:
    """The more there are, the less likely that two numbers agree by chance."""
    return sum(len(value.normalize().as_tuple().digits) for value in values if value)


def amount(value: Decimal, row: StatementRow, *, brackets: bool = True) -> str:
    """As the statement prints it."""
    scaled = abs(value).scaleb(-row.scale).normalize()
    text = f"{scaled:,.{max(row.decimals, -int(scaled.as_tuple().exponent))}f}"
    text += "%" * (row.unit == "%")
    return text if value >= 0 else f"({text})" if brackets else f"−{text}"


def unit_name(row: StatementRow) -> str:
    scale = {0: "", 3: "thousands", 6: "millions", 9: "billions"}.get(row.scale, f"× 1e{row.scale}")
    return f"{row.unit.replace('/shares', ' per share')} {scale}".strip()


def usual_unit(rows: Iterable[StatementRow]) -> str:
    return Counter(unit_name(row) for row in rows if row.kind != "heading").most_common(1)[0][0]


def full_label(row: StatementRow, rows: Iterable[StatementRow]) -> str:
    """With its heading, where another line has the same name."""
    same = (r for r in rows if r.kind != "heading" and r.label == row.label and r is not row)
    return f"{row.group}: {row.label}" if row.group and any(same) else row.label


def is_within_rounding(check: StatementRow, entry: Entry) -> bool:
    """Each number may be out by half of its last digit, and a derived one by twice that."""
    slack = last_digit(check) * len(entry.addends) / (2 if entry.column.source else 1)
    return entry.value is not None and abs(entry.value) <= slack


def remarks(row: StatementRow, entry: Entry) -> str:
    """All that a reader should know of one value."""
    said = [entry.note]
    if entry.earlier is not None:
        was = f"{amount(entry.earlier, row)} in {entry.earlier_source}"
        if entry.value is None:
            said.append(f"It was {was}, but the later filing does not print it.")
        else:
            verb = (
                "Printed with the other sign:" if entry.earlier == -entry.value else "Recast from"
            )
            said.append(f"{verb} {was}.")
    if row.kind == "check" and entry.value:
        within = ", which is within rounding" * is_within_rounding(row, entry)
        said.insert(0, f"It is out by {amount(entry.value, row, brackets=False)}{within}.")
    return " ".join(filter(None, said))
