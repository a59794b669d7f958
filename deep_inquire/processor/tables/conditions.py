"""The filters that a question's mentions make."""

from dataclasses import replace
from typing import cast

from deep_inquire.processor.tables.columns import Column, grain_of, read_date
from deep_inquire.processor.tables.mentions import Mention
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.words import Ambiguous, Declined, quoted, word_list
from deep_inquire.types.table_rules import Filter, Test

_COMPARING = (">", ">=", "<", "<=")
_OPEN_ENDED: dict[str, Test] = {"or_more": ">=", "or_less": "<="}
_FIGURES = ("number", "date")
_RANKING = ("highest", "lowest", "top", "bottom")
_USING_A_COLUMN = ("by", "per", "which", "sum", "average", "median", "distinct", *_RANKING)
_NOTHING = Mention("", 0, 0)


def one_column(mention: Mention, *kinds: str) -> Column:
    """Of the columns that it may be, those of these kinds come first."""
    fitting = [column for column in mention.columns if column.kind in kinds] or mention.columns
    names = quoted([column.name for column in fitting])
    if fitting[1:]:
        raise Ambiguous(f"“{mention.text}” could be the column {names}. Name one of them")
    if mention.loose:
        raise Declined(f"No column is called “{mention.text}”. If {names} is meant, name it so")
    return fitting[0]


class Conditions:
    """`rest` has the mentions that no filter took."""

    def __init__(self, mentions: list[Mention], sheet: Sheet) -> None:
        self._sheet, self._all = sheet, mentions
        self._taken: set[int] = set()
        self.filters: list[Filter] = []
        self.listed = ""  # a column whose values are joined by "and": each may be wanted
        self._last: Column | None = None
        readers = {"value": self._value, "number": self._bound, "date": self._bound}
        for at, mention in enumerate(mentions):
            if at not in self._taken:
                readers.get(mention.kind, self._blank)(at)
        self.rest = [one for at, one in enumerate(mentions) if at not in self._taken]

    def _at(self, at: int) -> Mention:
        return self._all[at] if 0 <= at < len(self._all) and at not in self._taken else _NOTHING

    def _take(self, at: int, *kinds: str) -> Mention | None:
        if (mention := self._at(at)).kind not in kinds:
            return None
        self._taken.add(at)
        return mention

    def _is_spare(self, at: int) -> bool:
        """Whether a column stands here that no operation needs."""
        return self._at(at).kind == "column" and self._at(at - 1).kind not in _USING_A_COLUMN

    def _value(self, at: int) -> None:
        run, joints = [at], set()
        columns = self._all[at].columns
        while True:
            step = 2 if self._at(run[-1] + 1).kind in ("and", "or") else 1
            following = self._at(run[-1] + step)
            shared = [column for column in columns if column in following.columns]
            if following.kind != "value" or not shared:
                break
            joints.add(self._at(run[-1] + 1).kind)
            run, columns = [*run, run[-1] + step], shared
        self._taken.update(range(at, run[-1] + 1))
        is_negated = bool(self._take(at - 1, "not"))
        before = at - 1 - is_negated
        for beside in (before, run[-1] + 1):
            named = [column for column in columns if column in self._at(beside).columns]
            is_counted = self._at(beside - 1).kind == "count"
            is_next_to = beside == before or self._at(beside).start <= self._all[run[-1]].end + 1
            if named and self._is_spare(beside) and is_next_to and not is_counted:
                self._taken.add(beside)
                is_negated |= beside == before and bool(self._take(before - 1, "not"))
                columns = named
                break
        if columns[1:]:
            raise Ambiguous(
                f"“{self._all[at].text}” is a value of the column "
                f"{quoted([column.name for column in columns], 'and of')}. Name one of them"
            )
        after = self._at(run[-1] + 2) if self._at(run[-1] + 1).kind == "and" else _NOTHING
        if is_negated and after.kind in ("value", *_FIGURES):
            raise Declined(f"It could not be told whether “{after.text}” is left out too")
        name = columns[0].name
        values = tuple(cell for place in run for cell in self._all[place].values[name])
        self._add(Filter(column=name, test="!=" if is_negated else "=", values=values))
        if run[1:] and not is_negated and "or" not in joints:
            self.listed = name

    def _bound(self, at: int) -> None:
        figure, start, end = self._all[at], at, at
        is_a_limit = self._at(at - 1).kind in (*_RANKING, "which", "list") or (
            self._at(at + 1).kind in _RANKING
        )
        if is_a_limit and figure.kind == "number" and self._at(at - 1).kind not in _COMPARING:
            return
        bounds: list[tuple[Test, str]] = [("=", figure.value)]
        following, second = self._at(at + 1), self._at(at + 2)
        if self._at(at - 1).kind == "between" and following.kind == "and" and second.value:
            bounds, start, end = [(">=", figure.value), ("<=", second.value)], at - 1, at + 2
        elif following.kind in _FIGURES and following.lead == "to":
            bounds, end = [(">=", figure.value), ("<=", following.value)], at + 1
        elif self._at(at - 1).kind in _COMPARING:
            bounds, start = [(cast(Test, self._at(at - 1).kind), figure.value)], at - 1
        elif following.kind in _OPEN_ENDED:
            bounds, end = [(_OPEN_ENDED[following.kind], figure.value)], at + 1
        is_equal = bounds[0][0] == "="
        if is_equal and figure.lead in ("from", "to"):
            raise Declined(
                f"“{figure.lead} {figure.text}” could be that alone, or the end of a range. "
                "Say “in”, “since” or “up to”"
            )
        is_negated = is_equal and self._at(start - 1).kind == "not"
        start -= is_negated
        place, column = self._compared(figure, start, end, is_equal=is_equal)
        if column is None:
            return
        self._taken.update((*range(start, end + 1), place))
        values = [figure.value]
        while is_equal and (more := self._more(end, figure.kind)):
            self.listed = column.name if self._at(end + 1).kind != "or" and not is_negated else ""
            self._taken.update(range(end, more + 1))
            values, end = [*values, self._all[more].value], more
        if is_equal:
            test: Test = "!=" if is_negated else "="
            self._add(Filter(column=column.name, test=test, values=tuple(values)))
        for test, value in bounds * (not is_equal):
            self._add(Filter(column=column.name, test=test, values=(value,)))
        self._last = column

    def _more(self, end: int, kind: str) -> int:
        """Where the next of a list such as "2022, 2023 and 2024" stands, or else 0."""
        at = end + 1 + (self._at(end + 1).kind in ("and", "or"))
        return at if self._at(at).kind == kind and self._at(at + 1).kind != "column" else 0

    def _compared(
        self, figure: Mention, start: int, end: int, *, is_equal: bool
    ) -> tuple[int, Column | None]:
        """The column that a number or a date is held against, and where it is named."""
        is_year = figure.kind == "date" and figure.text.isdigit()
        words = {figure.lead, self._all[start].text.casefold()}
        is_time = figure.kind == "date" and bool(
            words & {"in", "for", "during", "since", "after", "before", "from"} or not is_year
        )
        if is_year and not is_time and (is_equal or "between" in words):
            # "Sales between 2005 and 2009", unless no operation needs the column before it.
            is_time = not self._is_spare(start - 1) or self._at(start - 2).kind in ("", "value")
        kinds = ("date",) if is_time else ("amount", "date", *["identifier"] * is_equal)
        for place in (start - 1, end + 1):
            mention = self._at(place)
            is_next_to = place < start or mention.start <= self._all[end].end + 1
            fits = any(column.kind in kinds for column in mention.columns)
            if self._is_spare(place) and fits and is_next_to:
                return place, one_column(mention, *kinds)
        if not is_time:
            return start, self._last if self._at(start - 1).kind == "and" and not is_equal else None
        when = read_date(figure.value)
        return start, date_column(self._sheet, figure.text, grain_of(when) if when else "year")

    def _blank(self, at: int) -> None:
        if self._at(at).kind not in ("blank", "not"):
            return
        if self._at(at).kind == "not" and self._at(at).text.casefold() != "without":
            return
        for place in (at + 1, at - 1):
            if self._is_spare(place) and self._at(place + 1).kind not in ("value", *_COMPARING):
                column = one_column(self._at(place))
                is_none = self._at(at).text.casefold() in ("no", "without")
                if is_none and column.is_yes_or_no:
                    return
                if is_none and any(a and not a.value for a in map(column.amount, column.values)):
                    raise Ambiguous(
                        f"“{column.name}” can be 0 or blank. Say which: “is 0” or “is missing”"
                    )
                self._taken.update((at, place))
                self._add(Filter(column=column.name, test="blank"))
                return

    def _add(self, new: Filter) -> None:
        for place, held in enumerate(self.filters):
            if (held.column, held.test) == (new.column, new.test) and new.test in ("=", "!="):
                self.filters[place] = replace(held, values=(*held.values, *new.values))
                self.listed = new.column if new.test == "=" else self.listed
                return
        self.filters.append(new)


def date_column(sheet: Sheet, said: str, grain: str) -> Column | None:
    """The one that a date with no column named must be of."""
    dated = sheet.of_kind("date")
    if grain == "year":
        plain = word_list("headings", "year") | {"fiscal"}
        dated = [column for column in dated if plain.issuperset(column.words)] or dated
    else:
        dated = [column for column in dated if not column.values[0].isdigit()] or dated
    if dated[1:]:
        names = quoted([column.name for column in dated])
        raise Ambiguous(f"“{said}” could be by the column {names}. Name one of them")
    return dated[0] if dated else None
