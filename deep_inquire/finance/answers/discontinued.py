"""Lines that have discontinued operations in them, which revenue and capital spending have not."""

from collections.abc import Sequence

from deep_inquire.finance.answers.library import Held
from deep_inquire.finance.compute.formulas import CONTINUING, WITH_DISCONTINUED, with_note
from deep_inquire.types.figures import Figure

_LINES = {"operating_cash_flow": "cash", "net_income": "income"}


class Discontinued:
    def __init__(self, facts: Sequence[Held]) -> None:
        stated = [held for held in facts if held.statement and not held.fact.segment]
        self._periods = {
            (held.passage.url, held.statement, held.period)
            for held in stated
            if held.fact.value and _says(held, "discontinued") and not _says(held, "including")
            if held.statement == "income" or _says(held, "operating")
        }

    def are_beside(self, metric: str, held: Held) -> bool:
        place = (held.passage.url, _LINES.get(metric), held.period)
        return place in self._periods


def with_scope(figure: Figure, rows: Sequence[Held]) -> Figure:
    """`rows` are those that it was chosen from."""
    is_apart = any(is_continuing(held) and held.fact.value == figure.value for held in rows)
    return with_note(
        figure, f"{figure.metric_label} {CONTINUING if is_apart else WITH_DISCONTINUED}"
    )


def is_continuing(held: Held) -> bool:
    return _says(held, "continuing")


def _says(held: Held, word: str) -> bool:
    return word in f"{held.fact.label} {held.fact.tag}".lower()
