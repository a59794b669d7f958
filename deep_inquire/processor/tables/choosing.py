"""Whether a question is about a whole table, and which."""

from collections.abc import Sequence
from functools import cached_property

from deep_inquire.facts.metrics import find_metrics
from deep_inquire.facts.request.signs import names_a_company
from deep_inquire.facts.tables.layout import body_rows
from deep_inquire.facts.tables.records import key_columns
from deep_inquire.processor.tables.asking import FEW_ROWS, OPERATIONS, rule_from
from deep_inquire.processor.tables.computing import Outcome, compute
from deep_inquire.processor.tables.mentions import Mention, mentions_in
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.words import Ambiguous, Declined, quoted, word_list, words_of
from deep_inquire.types.documents import Table

_SAMPLE = 200  # rows
_OF_THE_TABLE = ("column", "value", "source", "rows")


class Candidate:
    """One table, as the question speaks of it."""

    def __init__(self, question: str, sheet: Sheet) -> None:
        self.sheet, self._question = sheet, question
        self.mentions = mentions_in(question, sheet)
        self.named = len(self._of_kind(*_OF_THE_TABLE))
        self.unknown = self._of_kind("unknown")

    def _of_kind(self, *kinds: str) -> list[Mention]:
        return [one for one in self.mentions if one.kind in kinds]

    @property
    def has_operation(self) -> bool:
        columns = (one for one in self._of_kind("column") if words_of(one.text)[:1] == ["total"])
        is_summed = any(columns) and len(self.sheet.rows) > FEW_ROWS
        is_listed = self._of_kind("list", "which", "rows") and self._of_kind(">", ">=", "<", "<=")
        is_foreign = any(one.text.casefold() in word_list("cells", "total") for one in self.unknown)
        return bool(self._of_kind(*OPERATIONS) or is_summed or is_listed or is_foreign)

    @cached_property
    def is_of_many_rows(self) -> bool:
        """It asks for the amounts or the rows of something that has more than passages show."""
        amounts = (c for one in self._of_kind("column") for c in one.columns if c.kind == "amount")
        values = self._of_kind("value")
        if not values or not (any(amounts) or self._of_kind("list", "which", "rows")):
            return False
        rows = set(range(len(self.sheet.rows)))
        for column in {one.columns[0] for one in values}:
            said = {cell for one in values for cell in one.values.get(column.name, ())}
            rows = {row for row in rows if column.cells[row] in said}
        return len(rows) > FEW_ROWS

    @property
    def is_for_company_figures(self) -> bool:
        """Those are read with their periods and units, as a filing's are, and never added up."""
        sheet = self.sheet
        if not _has_a_metric(self._question):
            return False
        is_short = len(sheet.rows) <= _SAMPLE
        if is_short and (sheet.company or _is_a_statement(sheet)):
            return True
        rows = list(body_rows(Table(sheet.header, sheet.rows[:_SAMPLE])))
        if not rows or not any(map(_has_a_metric, (*sheet.header, *sheet.rows[0]))):
            return False
        keys = key_columns(rows)
        places = [(keys.owner(row), keys.label(row), keys.period(row)) for row in rows]
        is_dated = all(when.months in (3, 12) or not when.month for _, _, when in places)
        if not is_dated or len(set(places)) < len(places):
            return False
        owners = [sheet.columns[place] for place in keys.owners]
        of_owners = {one.kind for one in self.mentions if any(c in owners for c in one.columns)}
        is_by_line = all(not label or _has_a_metric(label) for _, label, _ in places)
        if "value" in of_owners or (owners and self.unknown and names_a_company(self._question)):
            # In a ledger a company has many rows a period, and none that totals them.
            is_one_row = len({(owner, when) for owner, _, when in places}) == len(places)
            has_totals = any("total" in words_of(label) for _, label, _ in places)
            return is_by_line or is_one_row or (is_short and bool(self.unknown or has_totals))
        if not (is_short and keys.times and is_by_line):
            return False
        # Here "total revenue" is the name of a line.
        operations = self._of_kind(*OPERATIONS)
        is_a_line = owners and not of_owners and operations == self._of_kind("sum")
        return bool(self.unknown or is_a_line or not self.has_operation)

    def is_meant(self, *, is_only_source: bool) -> bool:
        if not (self.has_operation or self.is_of_many_rows):
            is_narrowed = self._of_kind("value", "number", "date", "by")
            is_asked = self._of_kind("column", "source", "rows", "list")
            return bool(is_narrowed and is_asked) and not self.unknown
        if self.unknown and not is_only_source and names_a_company(self._question):
            return False
        is_named = bool(self._of_kind("column", "source", "rows")) or not self.unknown
        return is_only_source or (is_named and 2 * self.named >= max(1, len(self.unknown)))


def _has_a_metric(text: str) -> bool:
    return any(one.metric.statement or one.metric.formula for one in find_metrics(text))


def _is_a_statement(sheet: Sheet) -> bool:
    """Its rows are lines of accounts, and its columns periods."""
    labels = sheet.columns[0].values
    is_dated = any(column.date(column.name) for column in sheet.columns[1:])
    return is_dated and len(labels) > len(sheet.rows) / 2 and any(map(_has_a_metric, labels))


def best_of(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that leave the fewest words unknown."""
    fewest = min((len(one.unknown) for one in candidates), default=0)
    return [one for one in candidates if len(one.unknown) == fewest]


def by_rules(best: Sequence[Candidate]) -> Outcome | None:
    """None for a question that only looks up one row."""
    outcomes, refusals = [], []
    for one in best:
        try:
            outcomes.append(compute(one.sheet, rule_from(one.mentions, one.sheet)))
        except Declined as error:
            refusals.append(error)
    is_evident = any(one.has_operation or one.is_of_many_rows for one in best)
    if not (is_evident or any(one.selection.rows[1:] for one in outcomes)):
        return None
    if best[1:] and not best[0].unknown:
        names = quoted([one.sheet.name for one in best])
        raise Ambiguous(f"The question could be about {names}. Name one of them")
    if refusals:
        raise refusals[0]
    return outcomes[0]
