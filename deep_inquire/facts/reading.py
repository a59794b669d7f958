"""A whole document's blocks to facts. This is the one way in for tables of any origin."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.periods.dating import Calendar, with_calendar
from deep_inquire.facts.periods.naming import day_of, periods_in
from deep_inquire.facts.tables.cells import Surroundings, read_cells
from deep_inquire.facts.tables.checks import Repeats, StatementLines, with_totals_checked
from deep_inquire.facts.tables.scans import with_scan_checked
from deep_inquire.facts.tables.units import Units, read_units
from deep_inquire.facts.tags import with_tag
from deep_inquire.facts.vocabulary import METRICS, PHRASING, Terms, terms_of
from deep_inquire.types.documents import Block, Heading, Identity, Paragraph, Table
from deep_inquire.types.facts import Fact, When

MOST_ROWS = 2000  # a longer table is read a passage at a time, when one is needed
_HEADING_ROWS = 3
_FOR_ALL_TABLES = re.compile(
    r"(?i)[^.(]{0,80}\b(?:in|of) (?:thousands|millions|billions)\b[^.)]{0,160}"
)
_A_SEGMENT = re.compile(r"((?:(?!Business|Operating|Reportable|By)[A-Z]\S+ ){1,4})Segment")
_IS_A_RULE = re.compile(r"(?i)\b(?:tabular|tables|all|otherwise)\b")


def dated_identity(identity: Identity, blocks: Sequence[Block]) -> Identity:
    """With the fiscal calendar and the currency that the document's tables show."""
    tables = [block for block in blocks if isinstance(block, Table)]
    prose = [block.text for block in blocks if isinstance(block, Paragraph)]
    identity = with_calendar(identity, list(map(_headed, tables)), prose)
    signs = Counter(
        read_units(cell.strip("0123456789,.()% ")).currency
        for table in tables
        for row in (table.caption, table.header, *table.rows[:2])
        for cell in row
    )
    del signs[""]
    currency, count = signs.most_common(1)[0] if signs else ("", 0)
    return replace(identity, currency=currency if count > 0.9 * signs.total() else "")


def segments_with_sections(
    blocks: Sequence[Block], facts: Iterable[Fact], identity: Identity
) -> tuple[str, ...]:
    """Under such a heading, "Revenue grew 19%" is not said of the company."""
    titles = [block.text for block in blocks if isinstance(block, Heading)]
    headings = set(map(section_terms, titles))
    parts = {fact.segment for fact in facts if fact.metric in ("revenue", "operating_income")}
    parts |= {found[1].strip() for text in titles if (found := _A_SEGMENT.fullmatch(text))}
    own = terms_of(" , ".join((identity.company, *identity.aliases)))
    named = {section_terms(part): part for part in sorted(parts)}
    return tuple(
        part
        for words, part in named.items()
        if words in headings and words - own and not words & METRICS
    )


def section_terms(heading: str) -> Terms:
    return terms_of(heading) - PHRASING


def read_blocks(blocks: Sequence[Block], identity: Identity) -> list[tuple[Fact, ...] | None]:
    """For each block, the facts of its cells, or those of its prose that the filer tagged."""
    tables = [block for block in blocks if isinstance(block, Table)]
    days = (day_of(when) for table in tables for when in _headed(table, with_labels=True))
    calendar = Calendar(identity, filter(None, days))
    stated = (text for table in tables for text in (*table.caption, *table.header))
    base = Surroundings(identity, calendar, states_scales=any(read_units(t).scale for t in stated))
    arounds = dict(_surroundings(blocks, base))
    read = {n: read_cells(table, around) for n, (table, around) in arounds.items()}
    repeats = Repeats(fact for facts in read.values() for fact in facts)
    for number, (table, around) in arounds.items():
        if scale := repeats.scale_of(read[number]):
            read[number] = read_cells(table, replace(around, units=Units(scale=scale)))
        facts = list(repeats.checked(read[number]))
        read[number] = (
            with_scan_checked(facts, table.scan) if table.scan else with_totals_checked(facts)
        )
    lines = StatementLines(f for n, facts in read.items() if arounds[n][0].statement for f in facts)
    read |= {n: lines.with_parts_marked(read[n]) for n in read if not arounds[n][0].statement}
    return [
        (tuple(read[number]) if number in read else None)
        if isinstance(block, Table)
        else tuple(_tagged_prose(block, base))
        for number, block in enumerate(blocks)
    ]


def _surroundings(
    blocks: Sequence[Block], base: Surroundings
) -> Iterator[tuple[int, tuple[Table, Surroundings]]]:
    rule = carried = Units()
    for number, block in enumerate(blocks):
        if isinstance(block, Table):
            carried = Units() if block.stands_alone else carried
            if len(block.rows) <= MOST_ROWS:
                yield number, (block, replace(base, units=carried if carried.scale else rule))
            stated = (read_units(text) for text in (*block.header, *reversed(block.caption)))
            carried = next((units for units in stated if units.scale), carried)
        else:
            # A unit stated once holds for the tables that follow with no prose between them.
            carried = carried if len(block.text) < 60 else Units()
            for said in (
                _FOR_ALL_TABLES.findall(block.text) if _may_state_a_rule(block.text) else ()
            ):
                rule = (
                    read_units(said) if _IS_A_RULE.search(said) and read_units(said).scale else rule
                )


def _may_state_a_rule(text: str) -> bool:
    lower = text.lower()
    return ("illions" in lower or "thousands" in lower) and bool(_IS_A_RULE.search(text))


def _headed(table: Table, *, with_labels: bool = False) -> list[When]:
    """The periods over a table's columns."""
    top = zip(table.header, *table.rows[:_HEADING_ROWS], strict=True)
    texts: Iterable[str] = (" ".join(cells) for cells in top)
    periods = [when for text in texts for when in periods_in(text) if when.year]
    if with_labels:
        labels = (row[0] for row in table.rows[:MOST_ROWS] if ", 20" in row[0])
        periods += [w for text in labels for w in periods_in(text) if w.day > 1]
    lengths = {w.months for text in table.caption[-1:] for w in periods_in(text) if w.months}
    return [when.completed_by(When(months=max(lengths, default=0))) for when in periods]


def _tagged_prose(block: Block, around: Surroundings) -> Iterator[Fact]:
    for tag in block.tags if isinstance(block, Paragraph) else ():
        fact = Fact(printed=tag.printed, entity=around.identity.company)
        yield with_tag(fact, tag, around.calendar)
