"""A table that was copied from a PDF with each cell on a line of its own, set back into rows."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from deep_inquire.facts.periods.naming import find_periods, periods_in, without_periods
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.text.numbers import MONTH
from deep_inquire.types.documents import pipe_row

_CELL = r"\(?(?:[$€£] ?)?[-−(]?\d[\d,.]*+(?: ?%)?\)?(?: ?%)?|(?:\$ ?)?[-–—]+|N/?[AM]\b"
_CELLS = re.compile(_CELL)
_FIGURES = re.compile(rf"(?:(?:{_CELL}|[$€£%)])\s*+)++")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DAY = re.compile(rf"(?i)(?:as of |at )?{MONTH} \d\d?,?")
_UNFINISHED = re.compile(r"(?i) (?:of|and|to|for|from|by)$")
_CHANGE = re.compile(r"(?i)(?:[$%] ?)?change")
_LONGEST_LABEL = 120
_MOST_LABELS = 4  # in a row, with no figures
_LEAST_ROWS = 3


@dataclass
class _Line:
    """A line of words, with the figures that stand under it."""

    number: int
    label: str
    figures: list[str] = field(default_factory=list)
    end: int = 0


def unstacked(text: str) -> str:
    source = text.splitlines()
    lines = _with_whole_dates(_labelled(source))
    for first, last in reversed(_runs(lines)):
        body = lines[first : last + 1]
        widths = Counter(len(row.figures) for row in body if row.figures)
        [(width, count)] = widths.most_common(1)
        stacked = sum(row.end - row.number > 2 for row in body)
        if width > 1 and min(count, stacked) >= max(_LEAST_ROWS, widths.total() / 2):
            top, heading = _heading(lines, first, width)
            rows = [
                line for line in lines[top : last + 1] if line.figures or not _heads(line.label)
            ]
            table = [(row.label, *(row.figures or [""] * width)) for row in rows]
            # With a cell missing, the columns of a row's other figures are not known.
            whole = [pipe_row(row) for row in table if len(row) == width + 1]
            ragged = [
                f"\n{row[0]}: {'; '.join(row[1:])}." for row in table if len(row) != width + 1
            ]
            source[lines[top].number : body[-1].end] = [pipe_row(heading), *whole, *ragged]
    return "\n".join(source)


def _labelled(source: list[str]) -> list[_Line]:
    lines: list[_Line] = []
    for number, text in enumerate(map(str.strip, source)):
        last = lines[-1] if lines else None
        if last and _FIGURES.fullmatch(text) and not _YEAR.fullmatch(text):
            signed = source[number - 1].rstrip()[-1:] if text[0] in "(0123456789" else ""
            last.figures += _CELLS.findall(signed * (signed in "$€£") + text)
            if text[0] in "%)" and last.figures:
                last.figures[-1] += text.rstrip("$€£ ")
            last.end = number + 1
        elif last and text and not last.figures and _runs_on(last.label, text):
            last.label += f" {text}"
        elif text:
            lines.append(_Line(number, text))
    return lines


def _with_whole_dates(lines: list[_Line]) -> list[_Line]:
    """Where each column has a day of its own, its year is on the next line."""
    wrapped = {
        place
        for place, (day, year) in enumerate(pairwise(lines))
        if _DAY.fullmatch(day.label) and _YEAR.fullmatch(year.label)
    }
    wrapped = {place for place in wrapped if {place - 2, place + 2} & wrapped}
    for place in wrapped:
        lines[place].label += f" {lines[place + 1].label}"
    return [line for place, line in enumerate(lines) if place - 1 not in wrapped]


def _runs_on(label: str, text: str) -> bool:
    return _is_a_label(label) and bool(text[0].islower() or _UNFINISHED.search(label))


def _is_a_label(text: str) -> bool:
    return len(text) < _LONGEST_LABEL and not re.search(r"[|\t]|[a-z]{3}\.$", text)


def _heads(text: str) -> bool:
    is_a_period = any(when.year for when in periods_in(text))
    return bool(_CHANGE.fullmatch(text)) or (is_a_period and not terms_of(without_periods(text)))


def _runs(lines: list[_Line]) -> list[tuple[int, int]]:
    """The first and the last row of figures of each table."""
    runs: list[tuple[int, int]] = []
    for place in (n for n, line in enumerate(lines) if line.figures and "|" not in line.label):
        between = lines[runs[-1][1] + 1 : place] if runs else []
        are_groups = all(_is_a_label(one.label) and not _heads(one.label) for one in between)
        if runs and len(between) <= _MOST_LABELS and are_groups:
            runs[-1] = runs[-1][0], place
        else:
            runs.append((place, place))
    return runs


def _side_by_side(heading: str) -> list[str]:
    dates = [heading[one.start : one.end] for one in find_periods(heading) if one.when.year]
    return dates if len(dates) > 1 else [heading]


def _heading(lines: list[_Line], first: int, width: int) -> tuple[int, list[str]]:
    """Where it begins, and its cells. Periods that cannot be dealt out stand over every column."""
    end = first
    while end and first - end < _MOST_LABELS and not _heads(lines[end - 1].label):
        if lines[end - 1].figures:
            break
        end -= 1
    top = end
    while top and _heads(lines[top - 1].label) and not lines[top - 1].figures:
        top -= 1
    cells = [cell for line in lines[top:end] for cell in _side_by_side(line.label)]
    if not len(cells) == len(set(cells)) == width:
        cells = [" and ".join(dict.fromkeys(filter(periods_in, cells)))] * width
    return top if top < end else first, ["", *cells]
