"""A question as the things that it names: operations, columns, values, numbers and dates."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise
from pathlib import PurePosixPath

from deep_inquire.facts.periods.naming import find_periods
from deep_inquire.processor.tables.columns import Column, cut_to, grain_of
from deep_inquire.processor.tables.sheets import Sheet
from deep_inquire.processor.tables.words import (
    WORDS,
    folded,
    heading_words,
    stem,
    word_list,
    words_of,
)
from deep_inquire.text.numbers import find_quantities
from deep_inquire.types.evidence import HEADING_SEPARATOR

_TOKEN = re.compile(r"[^\W_]+|[<>]=?|!=|[≥≤≠%+*/×÷]|(?<= )-(?= )")
_PHRASES = {
    tuple(phrase.split()): kind
    for kind, phrases in WORDS["question"]["phrases"].items()
    for phrase in phrases
}
_FILLER = word_list("question", "filler")
_AGGREGATES = ("sum", "average", "median", "count", "highest", "lowest")
_LONGEST = 12  # words of one value or heading
_UNITS = {"mm", "cm", "m", "km", "g", "kg", "usd", "eur", "gbp", "pct"}  # that end a heading


@dataclass
class Mention:
    kind: str  # a phrase's kind; or column, value, number, date, source, filler or unknown
    start: int
    end: int
    text: str = ""
    columns: list[Column] = field(default_factory=list)  # that it may be, or be a value of
    values: dict[str, list[str]] = field(default_factory=dict)  # by column
    value: str = ""  # of a number or a date
    loose: bool = False  # it has only some of the heading's words, and not the main one
    also: str = ""  # the kind of phrase that a column's name is too
    lead: str = ""  # what stands before it, which may be a filler


def mentions_in(question: str, sheet: Sheet) -> list[Mention]:
    """Less its fillers. The longest wins, and of two as long, the one that comes first below."""
    tokens = list(_TOKEN.finditer(question))
    spans = [
        (tokens[i].start(), tokens[j - 1].end(), tuple(t[0].casefold() for t in tokens[i:j]))
        for i in range(len(tokens))
        for j in range(i + 1, min(len(tokens), i + _LONGEST) + 1)
    ]
    phrases = [
        Mention(_PHRASES[said], start, end) for start, end, said in spans if said in _PHRASES
    ]
    whole, partial = _columns(spans, sheet)
    figures = [*_dates(question), *_numbers(question)]
    values = list(_values(question, spans, sheet))
    for column in whole:
        column.also = next((p.kind for p in phrases if _span(p) == _span(column)), "")
    found = [
        *whole,
        *(one for one in values if _is_written_so(one, question, whole)),
        *phrases,
        *figures,
        *(Mention("filler", *token.span()) for token in tokens if token[0].casefold() in _FILLER),
        *values,
        *(one for one in partial if not one.loose),
        *_sources(spans, sheet),
        *partial,
        *(Mention("unknown", *token.span()) for token in tokens),
    ]
    chosen: list[Mention] = []
    taken: set[int] = set()
    for one in sorted(found, key=lambda one: one.start - one.end):
        if taken.isdisjoint(range(one.start, one.end)):
            taken.update(range(one.start, one.end))
            one.text = question[one.start : one.end]
            chosen.append(one)
    chosen.sort(key=_span)
    for before, one in pairwise(chosen):
        one.lead = before.text.casefold()
    kept = [one for one in chosen if one.kind != "filler"]
    for one, following in pairwise(kept):  # a table may have a column called Total, or Count
        is_measured = any(column.kind == "amount" for column in following.columns)
        if one.also in _AGGREGATES and following.kind == "column" and is_measured:
            one.kind, one.columns = one.also, []
    return kept


Span = tuple[int, int, tuple[str, ...]]


def _span(mention: Mention) -> tuple[int, int]:
    return mention.start, mention.end


def _columns(spans: Sequence[Span], sheet: Sheet) -> tuple[list[Mention], list[Mention]]:
    """Those named in full, and those named in part."""
    names = [(column, _names(column), _main_words(column)) for column in sheet.columns]
    whole, partial = [], []
    for start, end, words in spans:
        said = tuple(map(stem, words))
        if exact := [column for column, forms, _ in names if said in forms or words in forms]:
            whole.append(Mention("column", start, end, columns=exact))
        elif not any(word in _FILLER or (word,) in _PHRASES or word.isdigit() for word in words):
            some = [(column, main) for column, _, main in names if set(said) <= set(main)]
            is_loose = not any(main[-1] in said or _is_label(main[-1]) for _, main in some)
            columns = [column for column, _ in some]
            partial += [Mention("column", start, end, columns=columns, loose=is_loose)] * bool(some)
    return whole, partial


def _names(column: Column) -> set[tuple[str, ...]]:
    return {tuple(words_of(column.name)), tuple(map(stem, column.words)), _main_words(column)}


def _main_words(column: Column) -> tuple[str, ...]:
    """Without its unit."""
    words = heading_words(re.sub(r"[(\[].*", "", column.name)) or column.words
    return tuple(map(stem, words[:-1] if words[1:] and words[-1] in _UNITS else words))


def _is_label(last: str) -> bool:
    """ "Customer ID" and "Customer name" both stand for the customer."""
    kinds = ("identifier", "numbering", "name")
    return any(last == stem(word) for kind in kinds for word in word_list("headings", kind))


def _values(question: str, spans: Sequence[Span], sheet: Sheet) -> Iterator[Mention]:
    places: dict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
    for start, end, words in spans:
        for form in {words, (*words[:-1], words[-1].removesuffix("s"))}:
            places[form].append((start, end))
    found: dict[tuple[int, int], Mention] = {}
    for column in sheet.of_kind("text", "identifier"):
        for cell in column.values:
            if len(cell) > len(question) or cell.isdigit() or cell == column.name:
                continue
            for start, end in places.get(tuple(_TOKEN.findall(folded(cell))), ()):
                one = found.setdefault((start, end), Mention("value", start, end))
                one.columns += [column] * (column not in one.columns)
                one.values.setdefault(column.name, []).append(cell)
    for one in found.values():
        # "A" and "A-" have the same words, and are not the same grade.
        rest = question[one.start :].casefold()
        for name, cells in one.values.items():
            written = [cell for cell in cells if rest.startswith(cell.casefold())]
            one.values[name] = [max(written, key=len)] if written else cells
            one.end = max([one.end, *(one.start + len(cell) for cell in written)])
        yield one


def _is_written_so(value: Mention, question: str, columns: Sequence[Mention]) -> bool:
    """Whether it is meant as a value even if it is a common word: IN and OR are states."""
    text = question[value.start : value.end]
    words = tuple(words_of(text))
    if not (words in _PHRASES or _FILLER.issuperset(words)):
        return True
    own = (one for one in columns if one.end < value.start and one.columns[0] in value.columns)
    is_last = re.match(r"(?i) *(?:$|[,.?]|and\b|or\b)", question[value.end :])
    if is_last and any(_FILLER.issuperset(words_of(question[c.end : value.start])) for c in own):
        return True  # "where smoker is no"
    is_same = any(text in cells for cells in value.values.values())
    is_operation = _PHRASES.get(words) in ("sum", "average")
    return is_same and value.start > 0 and not (text.islower() or is_operation or text == "I")


def _sources(spans: Sequence[Span], sheet: Sheet) -> Iterator[Mention]:
    """The file's or the sheet's name, which is often what its rows are called."""
    file, *parts = sheet.name.split(HEADING_SEPARATOR)
    names = [PurePosixPath(file).name, *parts]
    own = [tuple(map(stem, heading_words(name))) for name in (file, *names)]
    own += [tuple(map(stem, words_of(name))) for name in (file, *names)]
    # A word of "Income and costs" names only some of the rows.
    of_all_rows = [name for name in own if {"and", "vs"}.isdisjoint(name) and "&" not in sheet.name]
    for start, end, words in spans:
        said = tuple(map(stem, words))
        if said in own or (len(said) == 1 and any(said[0] in name for name in of_all_rows)):
            yield Mention("source", start, end)


def _dates(question: str) -> Iterator[Mention]:
    for found in re.finditer(r"(?<![\d-])\d{4}-(?:0[1-9]|1[0-2])(?![\d-])", question):
        yield Mention("date", *found.span(), value=found[0])
    for named in find_periods(question):
        when, text = named.when, question[named.start : named.end]
        is_plain = not (when.earlier or when.months in (6, 9) or re.search(r"(?i)f[iy]", text))
        is_cut = when.day or not re.search(r"\d[/.–-]\d", text)  # not 3/4/2024, nor 2023/24
        if when.year and is_plain and is_cut:
            yield Mention("date", named.start, named.end, value=cut_to(when, grain_of(when)))


def _numbers(question: str) -> Iterator[Mention]:
    for number in find_quantities(question, counts_in_words=True):
        is_spelled = not re.search(r"\d", number.text) and not (number.scale or number.currency)
        value = f"{Decimal(number.value):f}{number.unit}" if is_spelled else number.text
        yield Mention("number", *number.span, value=value)
    for digits in re.finditer(r"(?<![\w.,-])\d+(?![\w-]|[.,]\d)", question):  # as in "Top 10"
        yield Mention("number", *digits.span(), value=digits[0])
