"""The user's own prices and estimates, from the tables of a CSV file or a workbook.

A number is described by its row's words and its column's heading. Either may give its company,
its name, its period or its unit, so a table may be laid out any way round.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import dropwhile

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import Directory, is_called
from deep_inquire.facts.companies.mentions import find_mentions
from deep_inquire.facts.metrics import Metric, catalogue, metric_called, name_for
from deep_inquire.facts.periods.naming import day_of, periods_in, without_periods
from deep_inquire.facts.request.tokens import tokenize
from deep_inquire.facts.tables.units import Units, read_units, without_units
from deep_inquire.finance.compute.formulas import new_figure
from deep_inquire.finance.compute.printed import period_of_fact
from deep_inquire.text.numbers import Quantity, parse_quantity
from deep_inquire.text.safety import defuse
from deep_inquire.types.documents import Block, Heading, Row, Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact, Spot, When
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import Term

# What the heading of a column that holds no figures says of it.
_ROLES = {
    "company": r"(?:company|issuer|entity|firm|stock|security)(?: name)?|(?:ticker ?)?(?:symbol)?",
    "period": r"(?:fiscal |price |reporting )?(?:year|quarter|qtr|period|fy|date)(?: end\w*)?"
    r"|as of(?: date)?",
    "unit": r"currency|ccy|units?|scale",
    "name": r"metric|measure|(?:line )?item|line|field|kpi",
}
_ESTIMATE_WORDS = frozenset(
    ("e", "est", "estimate", "estimates", "estimated", "forecast", "my", "our", "own", "your")
)
_IDLE_WORDS = frozenset(("value", "values", "amount", "in", "of", "for", "fiscal", "per"))
_DAY_ZERO = date(1899, 12, 30)  # from which spreadsheets count days
_PRICE = re.compile(r"(?i)\b(?:price|close|px|pt|per share|eps|dps)\b|^target$")
_VENDORS_TICKER = re.compile(r"(?i)^(?:nasdaq|nyse) ?: ?|^\$| (?:us|uw|un)(?: equity)?$")


@dataclass(frozen=True)
class Name:
    """What a figure is called, whatever the spelling: "FY26E EPS" is "eps estimate, FY2026"."""

    words: str
    when: When | None
    is_estimate: bool  # it says so

    @property
    def key(self) -> str:
        term = _term(self.words)
        return f"{term.basis} {term.metric}".strip() or name_for(self.words)

    @property
    def is_per_share(self) -> bool:
        metric = catalogue().get(_term(self.words).metric)
        if metric and metric.name not in ("price", "close"):
            return metric.kind == "per_share"
        return bool(_PRICE.search(self.words))


@dataclass(frozen=True)
class Estimate:
    """One cell. `figure` is None where the cell is in doubt, and `doubt` then says why."""

    company: str
    name: Name
    passage: Passage  # its row, under the headings
    figure: Figure | None
    doubt: str = ""


@dataclass(frozen=True)
class Estimates:
    cells: tuple[Estimate, ...] = ()

    def of(self, company: str) -> list[Estimate]:
        return [cell for cell in self.cells if cell.company == company]

    def find(self, company: str, name: str, when: When | None = None) -> Estimate | None:
        """With no period in `name` or `when`, the only one, or else the one of the latest day.

        Raises `UsageError` if the file leaves it in doubt.
        """
        wanted = read_name(name)
        when = wanted.when or when
        found = [cell for cell in self.of(company) if cell.name.key == wanted.key]
        found = [cell for cell in found if not when or is_same_period(cell.name.when, when)]
        found = [cell for cell in found if cell.name.is_estimate == wanted.is_estimate] or found
        days = [day_of(cell.name.when or When()) for cell in found]
        if all(days):
            latest = max(filter(None, days), default=None)
            found = [cell for cell, day in zip(found, days, strict=True) if day == latest]
        if doubt := next((cell.doubt for cell in found if cell.doubt), ""):
            raise UsageError(doubt)
        figures = [cell.figure for cell in found if cell.figure]
        if len({(figure.value, figure.unit, figure.period) for figure in figures}) > 1:
            shown = (
                f"{f.spot and f.spot.printed} {f.period.label if f.period else ''}" for f in figures
            )
            raise UsageError(
                f"your file has several figures for “{name}” ({'; '.join(map(str.strip, shown))})"
            )
        return found[0] if found else None


def read_estimates(
    blocks: Sequence[Block], url: str, title: str, companies: Mapping[str, Sequence[str]]
) -> Estimates:
    """The figures of `companies`, each of which is given with its aliases.

    A table that names no company is taken to be of the only one, if there is only one. A figure's
    `unit` is empty unless the file gives one, and its `basis` is `adjusted` if its name says so.
    """
    source = Passage(text="", url=url, title=defuse(title), origin="document")
    cells: list[Estimate] = []
    for block in blocks:
        if isinstance(block, Heading):
            source = replace(source, heading=defuse(block.text))
        elif isinstance(block, Table):
            cells += _Sheet(block, source, companies).cells()
    return Estimates(tuple(cells))


@lru_cache(maxsize=1024)
def read_name(text: str) -> Name:
    text = re.sub(r"(?i)(?<![a-z])(?:fy|cy|q(?=\d)|(?<=\d)q)", lambda m: m[0].upper(), text)
    text = re.sub(r"(?i)(?<=\d\d)e\b", " e", text.replace("_", " "))
    dated = [when for when in periods_in(text) if when.year]
    words = re.findall(r"[^\W_]+(?:[&/][^\W_]+)*", without_units(without_periods(text)))
    is_estimate = any(word.lower() in _ESTIMATE_WORDS for word in words)
    words = [word for word in words if word.lower() not in _ESTIMATE_WORDS]
    if not metric_called(" ".join(words)):  # "enterprise value" needs all of its words
        while words and words[-1].lower() in _IDLE_WORDS:
            words.pop()
        words = list(dropwhile(lambda word: word.lower() in _IDLE_WORDS, words))
    return Name(" ".join(words), dated[0] if len(dated) == 1 else None, is_estimate)


def is_same_period(one: When | None, other: When | None) -> bool:
    def key(when: When | None) -> object:
        return when and (when.year, when.part, when.months % 12, when.month, when.day)

    return key(one) == key(other)


class _Sheet:
    def __init__(
        self, table: Table, source: Passage, companies: Mapping[str, Sequence[str]]
    ) -> None:
        self._table, self._source, self._companies = table, source, companies
        self._owners: dict[str, str] = {}
        self._roles = [self._role(place) for place in range(len(table.header))]
        titles = [*table.caption, source.heading]
        self._title = read_name(" ".join(table.caption))
        self._units = read_units(" ".join((*table.caption, table.header[0])))
        is_owned = "company" in self._roles or any(map(self._owner, table.header))
        self._whose = "" if is_owned else self._owner_by_title(titles)

    def cells(self) -> Iterator[Estimate]:
        for row in self._table.rows:
            named = (self._owner(text) for text in self._said(row, "company"))
            owner = next(filter(None, named), self._whose)
            for place, role in enumerate(self._roles):
                company = self._owner(self._table.header[place]) or owner
                is_figure = company and role == "figure" and row[place]
                if is_figure and (cell := self._cell(company, row, place)):
                    yield cell

    def _role(self, place: int) -> str:
        heading = " ".join(re.findall(r"[^\W_]+", self._table.header[place].lower()))
        texts = [row[place] for row in self._table.rows if row[place]]
        for role, pattern in _ROLES.items():
            if heading and re.fullmatch(pattern, heading):
                return role
        if any(map(self._owner, texts)):
            return "company"
        if any(map(parse_quantity, texts)):
            return "figure"
        is_dated = texts and all(n.when and not n.words for n in map(read_name, texts))
        return "period" if is_dated else "text"

    def _said(self, row: Row, role: str) -> list[str]:
        return [text for text, own in zip(row, self._roles, strict=True) if own == role and text]

    def _owner(self, text: str) -> str:
        if text not in self._owners:
            plain = _VENDORS_TICKER.sub("", text)
            spellings = [part.strip() for part in (text, *re.split(r"[()]", plain))]
            self._owners[text] = next(
                (
                    company
                    for company, aliases in self._companies.items()
                    for spelling in spellings
                    if is_called((company, *aliases), spelling)
                    or is_called((company, *aliases), spelling.upper())
                ),
                "",
            )
        return self._owners[text]

    def _owner_by_title(self, titles: Sequence[str]) -> str:
        texts = [*titles, self._table.header[0]]
        mentions = [mention for text in texts for mention in find_mentions(text, Directory())]
        owners = set(map(self._owner, [*texts, *(mention.text for mention in mentions)])) - {""}
        if not (owners or any(mention.certain for mention in mentions)):
            owners = set(self._companies)
        return owners.pop() if len(owners) == 1 else ""

    def _cell(self, company: str, row: Row, place: int) -> Estimate | None:
        heading = "" if self._owner(self._table.header[place]) else self._table.header[place]
        above = read_name(heading)
        # Beside a company, other words are its sector or a remark, unless nothing else is a name.
        may_name = not above.words or "company" not in self._roles
        label = "".join((self._said(row, "name") or self._said(row, "text") * may_name)[:1])
        beside = read_name(label)
        words = f"{beside.words} {above.words}".strip() or self._title.words
        if not words:
            return None
        timed = " ".join(self._periods(row))
        when = above.when or beside.when or read_name(timed).when
        if when and not when.day and re.search(r"\d[/.]\d", timed) and not above.when:
            when = None  # 03/04/2025, which can be read both ways
        is_priced = words.lower() in ("price", "close", "last", "last price", "px last")
        name = Name(
            "price" if is_priced else words,
            when or (None if is_priced else self._title.when),
            any(one.is_estimate for one in (above, beside, read_name(timed))),
        )
        near = [read_units(text) for text in (*self._said(row, "unit"), label, heading)]
        table = Table(self._table.header, (row,), self._table.caption)
        passage = replace(self._source, text=defuse(table.markdown), table=table)
        spot = Spot(
            passage=passage.digest,
            printed=row[place],
            section=passage.heading,
            words=label or row[0],
            heading=self._table.header[place],
            row=0,
            column=place,
        )
        try:
            if (number := parse_quantity(row[place])) is None:
                raise UsageError(f"your file has “{row[place]}” for “{words}”, which is no number")
            figure = _figure(company, name, number, near, self._units, passage, spot)
        except UsageError as error:
            return Estimate(company, name, passage, None, str(error))
        return Estimate(company, name, passage, figure)

    def _periods(self, row: Row) -> Iterator[str]:
        for text, heading, role in zip(row, self._table.header, self._roles, strict=True):
            if role == "period" and text:
                yield _spelled_out(text, heading)


def _spelled_out(period: str, heading: str) -> str:
    """A cell that leaves to its heading, or to a spreadsheet, what kind of period it is."""
    if not period.isdecimal():
        return re.sub(r"^(\d{4})[/.](\d\d)[/.](\d\d)", r"\1-\2-\3", period)
    if len(period) == 5:
        return str(_DAY_ZERO + timedelta(int(period)))
    is_quarter = len(period) == 1 and re.search("(?i)quarter|qtr", heading)
    return f"Q{period}" if is_quarter else f"FY{period}"


def _figure(
    company: str,
    name: Name,
    number: Quantity,
    near: Sequence[Units],
    of_table: Units,
    passage: Passage,
    spot: Spot,
) -> Figure:
    term = _term(name.words)
    metric = catalogue().get(term.metric)
    value, unit, currency = _measured(name, metric, number, near, of_table)
    fact = Fact(printed="", periods=(name.when,), end=day_of(name.when)) if name.when else None
    return new_figure(
        value=value,
        unit=unit,
        currency=currency,
        entity=company,
        metric=metric.name if metric else name_for(name.words),
        metric_label=f"{name.words} (your {'estimate' if name.is_estimate else 'figure'})",
        period=period_of_fact(fact) if fact else None,
        basis="adjusted" if term.basis == "adjusted" else "GAAP",
        origin="document",
        url=passage.url,
        spot=spot,
    )


@lru_cache(maxsize=1024)
def _term(words: str) -> Term:
    """The catalogue's metric, if the words are no more than its name and a basis."""
    if metric := metric_called(re.sub(r"(?i)^gaap ", "", words)):
        return Term(wording=words, metric=metric.name)
    bases = [token for token in tokenize(words, (), ()) if token.kind == "basis"]
    if len(bases) == 1:
        rest = metric_called(words[: bases[0].start] + words[bases[0].end :])
        if rest and bases[0].value == "adjusted":
            return Term(wording=words, metric=rest.name, basis="adjusted")
    return Term(wording=words)


def _measured(
    name: Name, metric: Metric | None, number: Quantity, near: Sequence[Units], of_table: Units
) -> tuple[Decimal, str, str]:
    """The value in whole units, its unit and its currency."""
    if number.unit or any(units.percent for units in near):
        return number.value, number.unit or "%", ""
    if metric and metric.unit == "%":
        if 0 < abs(number.value) < 1:
            raise UsageError(
                f"{number.text} for “{name.words}” in your file could be a fraction or a "
                "percentage: write it with %"
            )
        return number.value, "%", ""
    if metric and metric.kind == "ratio":
        return number.value, metric.unit, ""
    stated = next((units.currency for units in (*near, of_table) if units.currency), "")
    # A bare $ is whichever dollar the table says.
    currency = stated if stated.endswith("D") and "$" in number.text[:2] else number.currency
    currency = currency or stated
    if name.is_per_share:
        return number.value, currency and f"{currency}/shares", currency
    scale = next((units.scale for units in (*near, of_table) if units.scale), 0)
    value = Decimal(f"{number.value.scaleb(0 if number.scale else scale):f}")
    return (
        (value, "shares", "") if metric and metric.unit == "shares" else (value, currency, currency)
    )
