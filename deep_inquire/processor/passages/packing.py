"""Prose and tables cut to the size of a passage, each piece with its own facts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.tables.layout import TOTAL
from deep_inquire.text.cues import cue
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.documents import Table, pipe_row
from deep_inquire.types.facts import Fact

PROSE_TOKENS = 220
TABLE_TOKENS = 420
_LONGEST_LEAD = 300

Piece = tuple[str, Table | None, tuple[Fact, ...] | None]


def prose_pieces(paragraphs: Sequence[tuple[str, Sequence[Fact]]]) -> Iterator[Piece]:
    """Each paragraph comes with the facts that its filer tagged in it."""
    parts = [part for text, tagged in paragraphs for part in _parts(text, tagged)]
    lead = ""  # the line that opens the list under way, which may say when its items were
    for run in _runs([count_tokens(text) for text, _ in parts], PROSE_TOKENS):
        own = parts[run.start : run.stop]
        facts = tuple(fact for _, tagged in own for fact in tagged)
        texts = [text for text, _ in own]
        goes_on = lead and cue("list_item", texts[0])
        yield "\n\n".join([lead, *texts] if goes_on else texts), None, facts
        for text in (text for text in texts if not cue("list_item", text)):
            last = split_sentences(text)[-1] if text.endswith(":") else ""
            lead = last if len(last) <= _LONGEST_LEAD and periods_in(last) else ""


def _parts(paragraph: str, tagged: Sequence[Fact]) -> list[tuple[str, list[Fact]]]:
    if count_tokens(paragraph) <= PROSE_TOKENS:
        return [(paragraph, list(tagged))]
    is_code = "\n" in paragraph
    lines = paragraph.split("\n") if is_code else split_sentences(paragraph)
    texts = _pack(_bounded(lines), "\n" if is_code else " ", PROSE_TOKENS)
    parts: list[tuple[str, list[Fact]]] = [(text, []) for text in texts]
    last = position = 0
    for fact in tagged:
        for number in range(last, len(parts)):
            if found := _number(fact).search(parts[number][0], position * (number == last)):
                parts[number][1].append(fact)
                last, position = number, found.end()
                break
    return parts


def _number(fact: Fact) -> re.Pattern[str]:
    return re.compile(rf"(?<![\d,.]){re.escape(fact.printed)}(?![.,]?\d)")


def table_pieces(table: Table, facts: Sequence[Fact] | None) -> Iterator[Piece]:
    table = replace(table, tags=(), page=None)
    head = count_tokens(replace(table, rows=()).markdown)
    sizes = [count_tokens(pipe_row(row)) for row in table.rows]
    by_row = defaultdict(list)
    for fact in facts or ():
        by_row[fact.row].append(fact)
    if head + max(sizes, default=0) > 2 * TABLE_TOKENS:
        yield from _wide_pieces(table, facts)
        return
    above: list[int] = []  # rows that name the rows below them, in the next piece too
    for run in _runs(sizes, max(TABLE_TOKENS - head, TABLE_TOKENS // 2)):
        numbers = [*above, *run]
        part = replace(table, rows=tuple(table.rows[number] for number in numbers))
        own = (
            fact if place == number else replace(fact, row=place)
            for place, number in enumerate(numbers)
            for fact in by_row.get(number, ())
        )
        yield part.markdown, part, None if facts is None else tuple(own)
        for number in run:
            row = table.rows[number]
            if not any(row[1:]):
                above = [*(n for n in above if any(table.rows[n][1:])), number]
            elif not row[0] and by_row and number not in by_row:  # new column headings
                above = [*(n for n in above if n == number - 1), number]
            elif TOTAL.match(row[0]) or row[0].lower().startswith("net cash"):
                above = [n for n in above if any(table.rows[n][1:])]


def _wide_pieces(table: Table, facts: Sequence[Fact] | None) -> Iterator[Piece]:
    """Halves that each keep the row labels; or, where the cells are prose, lines of prose."""
    width = len(table.header)
    is_prose = any(len(cell) > _LONGEST_LEAD for row in (table.header, *table.rows) for cell in row)
    if width > 3 and not is_prose:
        for first, end in ((1, width // 2 + 1), (width // 2 + 1, width)):
            header, *rows = ((row[0], *row[first:end]) for row in (table.header, *table.rows))
            own = [
                replace(fact, column=fact.column - first + 1)
                for fact in facts or ()
                if fact.column and first <= fact.column < end
            ]
            half = replace(table, header=header, rows=tuple(rows))
            yield from table_pieces(half, None if facts is None else own)
        return
    for row in table.rows:
        pairs = (f"{name}: {cell}" for name, cell in zip(table.header, row, strict=True) if cell)
        values = _bounded(sentence for pair in pairs for sentence in split_sentences(pair))
        lead = "\n".join((*table.caption, row[0]))[:_LONGEST_LEAD]
        yield from ((f"{lead}\n{text}", None, ()) for text in _pack(values, "\n", PROSE_TOKENS))


def _pack(pieces: Iterable[str], separator: str, most_tokens: int) -> Iterator[str]:
    texts = list(pieces)
    for run in _runs(list(map(count_tokens, texts)), most_tokens):
        yield separator.join(texts[run.start : run.stop])


def _runs(sizes: Sequence[int], most_tokens: int) -> Iterator[range]:
    """Runs of like size, so that none is left as a scrap."""
    target = sum(sizes) / (sum(sizes) // most_tokens + 1)
    start = tokens = 0
    for number, size in enumerate(sizes):
        if number > start and (tokens >= target or tokens + size > 1.25 * most_tokens):
            yield range(start, number)
            start, tokens = number, 0
        tokens += size
    if sizes:
        yield range(start, len(sizes))


def _bounded(pieces: Iterable[str]) -> Iterator[str]:
    """Cuts text that has no sentence ends, at a space where there is one."""
    for piece in pieces:
        if count_tokens(piece) <= TABLE_TOKENS:
            yield piece
        else:
            yield from _pack(re.findall(r"\S{1,100}\s*", piece), "", PROSE_TOKENS)
