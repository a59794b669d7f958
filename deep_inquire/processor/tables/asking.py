"""A rule from a question's words alone. Every word must be accounted for."""

from dataclasses import replace
from itertools import pairwise
from typing import cast, get_args

from deep_inquire.processor.tables.columns import Column
from deep_inquire.processor.tables.conditions import Conditions, date_column, one_column
from deep_inquire.processor.tables.mentions import Mention
from deep_inquire.processor.tables.selecting import Selection
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.words import (
    Ambiguous,
    Declined,
    folded,
    quoted,
    word_list,
    words_of,
)
from deep_inquire.types.table_rules import Aggregate, Grain, Order, TableRule

_AGGREGATES = ("sum", "average", "median", "count")
_ORDERS: dict[str, Order] = {
    "highest": "highest",
    "top": "highest",
    "lowest": "lowest",
    "bottom": "lowest",
}
_GRAINS = get_args(Grain)[1:]
OPERATIONS = frozenset((*_AGGREGATES, *_ORDERS, "together", "distinct"))
FEW_ROWS = 12  # that a reader takes in at a glance
_FEW = 0.1  # of the rows


def rule_from(mentions: list[Mention], sheet: Sheet) -> TableRule:
    """Raises `Declined`, naming the words that it cannot place."""
    if unknown := [one.text for one in mentions if one.kind == "unknown"]:
        raise Declined(
            f"{quoted(unknown, 'and')} could not be read as a column or a value of {sheet.name}, "
            f"or as an operation. {sheet.listing}"
        )
    return _Asking(Conditions(mentions, sheet), sheet).rule()


class _Asking:
    def __init__(self, conditions: Conditions, sheet: Sheet) -> None:
        self._sheet, self._conditions = sheet, conditions
        rest = conditions.rest
        self._rest = [one for at, one in enumerate(rest) if not self._is_idle(one, rest, at)]
        self._said = {one.kind for one in self._rest}
        self._rule = TableRule(
            table=sheet.name, aggregate="rows", filters=tuple(conditions.filters)
        )

    def _is_idle(self, one: Mention, rest: list[Mention], at: int) -> bool:
        others = [other for other in rest if other is not one and other.kind in OPERATIONS]
        if one.text.casefold() == "how much":
            return bool(others)
        if one.text.casefold() == "number of":  # as in "the average number of units"
            return bool(others) and any(map(_is_amount, rest[at + 1 : at + 2]))
        # A year that no column can have may be the one in the file's name.
        return one.kind == "and" or (one.kind == "date" and one.text in words_of(self._sheet.name))

    def rule(self) -> TableRule:
        rest = self._rest
        group = self._grouping()
        measure = next((one for one in rest if one is not group and _is_amount(one)), None)
        subject = next((one for one in rest if one not in (group, measure) and _names(one)), None)
        limit = next((one for one in rest if one.kind == "number" and one.value.isdigit()), None)
        aggregates = [one for one in rest if one.kind in _AGGREGATES]
        orders = {_ORDERS[one.kind] for one in rest if one.kind in _ORDERS}
        plain = {*OPERATIONS, "rows", "source", "list", "which", *(("by", "per") if group else ())}
        plain |= {"by"} if orders else set()
        counted = None if measure else self._most_of(subject)
        used = (group, measure, subject, counted, limit if orders else None)
        spare = [one for one in rest if one.kind not in plain and one not in used]
        spare += aggregates if len({one.kind for one in aggregates}) > 1 else []
        spare += [one for one in rest if one.kind in _ORDERS] if len(orders) > 1 else []
        if spare:
            raise self._unplaced(spare)
        aggregate = cast(Aggregate, aggregates[0].kind) if aggregates else None
        if measure and not aggregate and ("together" in self._said or _says_total(measure)):
            aggregate = None if orders else "sum"
        if measure and not (aggregate or orders) and self._is_for_a_sum(measure):
            aggregate = "sum"
        if group:
            self._group_by(group, aggregate, measure)
        if orders:
            count = int(limit.value) if limit else 0
            ranked = self._ranking(aggregate, measure, subject, orders.pop(), count)
            if counted:
                return replace(ranked, aggregate="distinct", column=self._column(counted)[0].name)
            return ranked
        if listed := "together" not in self._said and not group and self._conditions.listed:
            dated = self._sheet.column(listed).kind == "date"
            years = all(
                v.isdigit() for f in self._rule.filters if f.column == listed for v in f.values
            )
            if aggregate and (years or not dated):
                self._rule = replace(self._rule, group=listed, grain="year" if dated else "")
        return self._aggregated(aggregate, measure, subject)

    def _is_for_a_sum(self, measure: Mention) -> bool:
        """As "sales by region" is, and "sales in the West" if the West has many rows."""
        adds_up = not word_list("headings", "additive").isdisjoint(words_of(measure.text)[-1:])
        is_plain = self._said.isdisjoint(("list", "which", "rows", "distinct"))
        return adds_up and is_plain and ("by" in self._said or len(self._rows()) > FEW_ROWS)

    def _grouping(self) -> Mention | None:
        named = (b for a, b in pairwise(self._rest) if a.kind in ("by", "per") and _names(b))
        return next((one for one in named if not self._ranks_by(one)), None)

    def _most_of(self, subject: Mention | None) -> Mention | None:
        """The orders in "which customer has the most orders", where a column names them."""
        pairs = pairwise(self._rest)
        named = (b for a, b in pairs if a.kind in ("top", "bottom", "count") and b.kind == "column")
        is_ranked = not self._said.isdisjoint(_ORDERS)
        return next((one for one in named if is_ranked and one is not subject), None)

    def _ranks_by(self, one: Mention) -> bool:
        """ "Top ten by sales" groups nothing."""
        others = (other for other in self._rest if other is not one and _is_amount(other))
        return _is_amount(one) and not self._said.isdisjoint(_ORDERS) and not any(others)

    def _unplaced(self, spare: list[Mention]) -> Declined:
        return Declined(
            f"It could not be told what part {quoted([one.text for one in spare], 'and')} plays "
            f"in a rule over {self._sheet.name}. Ask for one thing, such as the total of a column"
        )

    def _column(self, mention: Mention) -> tuple[Column, Grain]:
        """A thing that is counted, ranked or grouped: a column, or a length of time."""
        grain = next((g for g in _GRAINS if g in (mention.kind, mention.also)), "")
        if mention.kind == "column":
            # Of "Order ID" and "Order date", the first is the order.
            column = one_column(mention, "text", "identifier")
            return column, cast(Grain, grain if column.kind == "date" else "")
        if dated := date_column(self._sheet, mention.text, grain):
            return dated, cast(Grain, grain)
        raise Declined(f"{self._sheet.name} has no column of dates. {self._sheet.listing}")

    def _group_by(
        self, group: Mention, aggregate: Aggregate | None, measure: Mention | None
    ) -> None:
        column, grain = self._column(group)
        adds_up = measure and any(one.is_headed("additive") for one in measure.columns)
        is_a_mean = aggregate == "average" and (column.kind != "text" or adds_up)
        is_a_rate = column.kind == "amount" or is_a_mean
        if "per" in self._said and is_a_rate:
            raise Declined(
                f"“per {group.text}” may ask for a rate. For a line for each, say “by {group.text}”"
            )
        self._rule = replace(self._rule, group=column.name, grain=grain)

    def _aggregated(
        self, aggregate: Aggregate | None, measure: Mention | None, subject: Mention | None
    ) -> TableRule:
        rule = self._rule
        if aggregate == "count" or "distinct" in self._said:
            is_of_two = measure and subject and not self._names_the_rows(subject)
            if is_of_two or aggregate not in ("count", None):
                raise self._unplaced([one for one in (subject, measure) if one])
            return self._counted(measure or subject)
        if aggregate is None:
            if rule.group:
                raise Declined(f"Say what is wanted for each “{rule.group}”: a total or an average")
            return rule
        if measure and subject and not self._names_the_rows(subject):
            raise self._unplaced([subject])
        named, amounts = measure or subject, self._sheet.of_kind("amount")
        if named is None and len(amounts) == 1 and self._said.isdisjoint(("rows", "source")):
            return replace(rule, aggregate=aggregate, column=amounts[0].name)
        if named is None or named.kind != "column":
            names = quoted([column.name for column in amounts])
            could_be = names and f": it could be {names}"
            raise Declined(f"The question names no column of amounts in {rule.table}{could_be}")
        return replace(rule, aggregate=aggregate, column=one_column(named, "amount").name)

    def _counted(self, thing: Mention | None) -> TableRule:
        rule = replace(self._rule, aggregate="count")
        if thing is None:
            if "distinct" in self._said:
                raise Declined(f"Say which column's values are counted. {self._sheet.listing}")
            return rule
        column, grain = self._column(thing)
        before = self._rest[: self._rest.index(thing)]
        is_counted = before[-1:] and before[-1].kind in ("count", "distinct")
        if not is_counted or (column.is_yes_or_no and "distinct" not in self._said):
            raise self._unplaced([thing])  # as in "how many rows are cancelled"
        if column.kind == "amount" and "distinct" not in self._said:
            if column.is_headed("counted") or len(self._rows()) == 1:
                return replace(rule, aggregate="sum", column=column.name)
            raise Ambiguous(
                f"How many “{thing.text}” could be the total of the column “{column.name}”, or "
                "a count of rows. Ask for its “total”, or “how many rows”"
            )
        if grain and rule.group:
            if not self._is_one_a_row(column) or grain != "day":
                raise self._unplaced([thing])
            grain = ""
        compared = [f for f in rule.filters if self._sheet.column(f.column).kind == "amount"]
        if compared and not self._is_one_a_row(column, grain, of_all=True):
            raise Declined(
                f"“{column.name}” has several rows for one value, so “{compared[0]}” could be "
                "meant of a row or of their total. Ask “how many rows”"
            )
        is_plural = thing.text.casefold().endswith(("s", "people", "staff"))
        if not (is_plural or "distinct" in self._said):
            raise self._unplaced([thing])  # as in "how many shipped"
        if column.kind == "text" and "distinct" not in self._said and self._is_nearly_one(column):
            raise Ambiguous(
                f"A few rows have the same “{column.name}”. Ask “how many rows”, or “how many "
                f"different {thing.text}”"
            )
        return replace(rule, aggregate="distinct", column=column.name, grain=grain or rule.grain)

    def _ranking(
        self,
        aggregate: Aggregate | None,
        measure: Mention | None,
        subject: Mention | None,
        order: Order,
        limit: int,
    ) -> TableRule:
        rule, said = self._rule, self._said
        name = one_column(measure, "amount").name if measure else ""
        wants_rows = limit or not said.isdisjoint(("rows", "which", "list", "top", "bottom"))
        is_a_list = not said.isdisjoint(("list", "top", "bottom")) and "which" not in said
        limit = limit or (10 if is_a_list and subject and subject.text.endswith("s") else 1)
        if "distinct" in said or (subject and rule.group) or (measure and aggregate == "count"):
            raise self._unplaced([one for one in (subject, measure) if one] or self._rest)
        if subject is None:
            if aggregate or not measure or (wants_rows and rule.group):
                raise self._unplaced([one for one in self._rest if one.kind in OPERATIONS])
            if wants_rows:
                return replace(rule, column=name, order=order, limit=limit)
            return replace(rule, aggregate="max" if order == "highest" else "min", column=name)
        column, grain = self._column(subject)
        ranked = replace(
            rule, column=name, group=column.name, grain=grain, order=order, limit=limit
        )
        if measure is None:
            is_counted = (
                aggregate == "count"
                or self._most_of(subject)
                or any(
                    one.kind in ("rows", "source")
                    or one.text.casefold().endswith(("common", "frequent"))
                    for one in self._rest
                    if one.start > subject.start or one.kind in _ORDERS
                )
            )
            if not is_counted or aggregate not in ("count", None):
                raise Declined(f"Say what each “{column.name}” is ranked by. {self._sheet.listing}")
            return replace(ranked, aggregate="count")
        if aggregate:
            return replace(ranked, aggregate=aggregate)
        if column.values and self._is_one_a_row(column, grain):
            return replace(ranked, aggregate="rows", group="", grain="")
        additive = word_list("headings", "additive")
        if not said.isdisjoint(("top", "bottom")):
            additive |= word_list("headings", "additive_if_top")
        if additive.isdisjoint(words_of(measure.text)[-1:]) and not _says_total(measure):
            raise Ambiguous(
                f"“{column.name}” has several rows for one value. Say whether to rank by their "
                f"“total {measure.text}” or their “average {measure.text}”, or ask for “rows”"
            )
        return replace(ranked, aggregate="sum")

    def _rows(self) -> list[int]:
        return Selection(self._sheet, self._rule.filters).rows

    def _repeats(self, column: Column, grain: Grain = "", *, of_all: bool = False) -> float:
        """The share of the rows that have the value of an earlier one."""
        sheet = self._sheet
        kept = [
            f for f in self._rule.filters if not of_all or sheet.column(f.column).kind != "amount"
        ]
        selection = Selection(sheet, kept)
        cells = [column.cells[n] for n in selection.rows if column.cells[n] not in column.blanks]
        keys = {selection.period(column, c, grain) if grain else folded(c) for c in set(cells)}
        return 1 - len(keys) / len(cells) if cells else 0

    def _is_one_a_row(self, column: Column, grain: Grain = "", *, of_all: bool = False) -> bool:
        return not self._repeats(column, grain, of_all=of_all)

    def _names_the_rows(self, thing: Mention) -> bool:
        """Then "the total sales of the orders" says no more than "the total sales"."""
        column, _ = self._column(thing)
        is_filled = column.blanks.isdisjoint(column.cells[row] for row in self._rows())
        return is_filled and self._is_one_a_row(column)

    def _is_nearly_one(self, column: Column) -> bool:
        """Then two rows of one name are likely to be two things."""
        return 0 < self._repeats(column) < _FEW


def _names(one: Mention) -> bool:
    return one.kind == "column" or one.kind in _GRAINS


def _is_amount(one: Mention) -> bool:
    return one.kind == "column" and any(column.kind == "amount" for column in one.columns)


def _says_total(measure: Mention) -> bool:
    """As the name of the column "Total sales" does."""
    return words_of(measure.text)[0] == "total"
