"""Excerpts as blocks: exact, cited, and with each cell tied to the cell that it copies."""

from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.blocks.building import bold, cite, line, shorten, table
from deep_inquire.blocks.claims import keyed, tied
from deep_inquire.facts.copies import traces_of_copy
from deep_inquire.facts.passages import spot_of, tables_of
from deep_inquire.facts.tables.layout import bare
from deep_inquire.facts.tables.units import read_units
from deep_inquire.generator.material import Material
from deep_inquire.generator.prose import Prose
from deep_inquire.generator.quotes.excerpts import Excerpt
from deep_inquire.text.cues import cue
from deep_inquire.types.blocks import Line, ReportBlock
from deep_inquire.types.claims import Claim, Trace
from deep_inquire.verify.gate.confidence import LEVELS

_LONGEST_QUOTE = 900


def words_of(excerpt: Excerpt) -> str:
    return excerpt.text if excerpt.table else shorten(excerpt.text, _LONGEST_QUOTE)


def quoted_sentence(
    material: Material, excerpt: Excerpt, also: Sequence[Excerpt], *, titled: bool
) -> Prose:
    say, words = material.say, words_of(excerpt)
    text = line(say("quote", text=words), " ", cite(excerpt.passage.key))
    if also:
        others = cite(*(other.passage.key for other in also))
        text = line(text, " (", say.line("also", keys=others), ")")
    claim = _claim(material, words, [excerpt, *also])
    title = line(bold(shorten(excerpt.passage.title, 80), ":"), " ") if titled else ()
    return Prose((ReportBlock(kind="item", line=line(title, *tied([text], claim))),), (claim,))


def quoted_rows(material: Material, rows: Sequence[Excerpt]) -> Prose:
    """Some rows of one table, under its caption, unit and column headings."""
    order = {passage.key: place for place, passage in enumerate(material.brief.passages)}
    first, rows = rows[0], sorted(rows, key=lambda row: (order[row.passage.key], row.position))
    assert first.table is not None
    heading = first.passage.own_heading
    own = list(filter(_names_its_table, first.table.caption))
    named = ("" if any(map(bare, own)) else shorten(heading, 100), *own)
    caption = " · ".join(part for part in named if part) or first.passage.title
    title = line(caption or material.say("source"), " ", cite(*(r.passage.key for r in rows)))
    claims = [_claim(material, row.text, [row]) for row in rows]
    labels = [row.cells[0] for row in rows]
    cells = [
        _cells(row, claim, is_ambiguous=labels.count(row.cells[0]) > 1)
        for row, claim in zip(rows, claims, strict=True)
    ]
    return Prose((table(first.table.header, cells, title),), tuple(claims))


def _names_its_table(caption: str) -> bool:
    """The sentence above a table may be about anything, unless it announces it or has its unit."""
    is_sentence = caption.endswith(".") and (len(caption.split()) > 6 or caption[0].islower())
    return (
        not is_sentence
        or cue("announces_table", caption)
        or bool(read_units(caption).scale and not any(map(str.isdigit, caption)))
    )


def _cells(row: Excerpt, claim: Claim, *, is_ambiguous: bool) -> list[Line]:
    texts = [shorten(cell, _LONGEST_QUOTE) for cell in row.cells]
    if is_ambiguous and row.heading:
        texts[0] = f"{row.heading.rstrip(':')}: {texts[0]}"
    traces = {trace.at: number for number, trace in enumerate(claim.traces)}
    return [
        tuple(replace(span, claim=claim.key, trace=traces.get(column)) for span in line(text))
        for column, text in enumerate(texts)
    ]


def _claim(material: Material, text: str, excerpts: Sequence[Excerpt]) -> Claim:
    passages, first = [excerpt.passage for excerpt in excerpts], excerpts[0]
    facts = list(tables_of(first.passage))[first.table_number][1] if first.table else ()
    claim = Claim(
        text=text,
        verdict="supported",
        method="quotation",
        evidence=tuple(dict.fromkeys(passage.key for passage in passages)),
        # Code knows that the source says it, but not that it is what was asked.
        confidence=min(material.confidence(passages), "medium", key=LEVELS.index),
        support=(first.text,),
        traces=tuple(
            Trace(said=fact.printed, at=fact.column or 0, spots=(spot_of(fact, first.passage),))
            for fact in facts
            if fact.row == first.row
        )
        if first.table
        else traces_of_copy(text, first.passage),
    )
    return keyed(claim)
