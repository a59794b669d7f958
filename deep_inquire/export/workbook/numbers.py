"""Number formats for values in whole units."""

from collections.abc import Iterable
from decimal import Decimal

from deep_inquire.text.numbers import units_of

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_AFTER = {"%": "%", "x": "x", "pp": " pp", "bps": " bps", "days": " days"}
_IN_MILLIONS = 10**8


def number_format(unit: str, alike: Iterable[Decimal]) -> str:
    """One format for values that are read together. A percentage is stored as 6.1."""
    sizes = [abs(value) for value in alike]
    largest = max(sizes, default=Decimal(0))
    currency = "".join(filter(str.isalpha, units_of(unit)[1]))
    before = f'"{_SIGNS.get(currency, currency + " ")}"' if currency else ""
    if unit in _AFTER:
        digits = {"x": "#,##0.00", "bps": "#,##0"}.get(unit, "#,##0.0") + f'"{_AFTER[unit]}"'
    elif largest >= _IN_MILLIONS and all(size >= 10**6 for size in sizes if size):
        digits = '#,##0,,"m"'
    elif "/" not in unit and (largest >= 10_000 or all(size == int(size) for size in sizes)):
        digits = "#,##0"
    else:
        digits = "#,##0.00"
    return f"{before}{digits}_);({before}{digits})"
