"""The changes in one source, sorted into those that the question is about and the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from deep_inquire.planner.changes.comparing import Change, changes_between, edits_of_excerpts
from deep_inquire.planner.changes.relevance import Relevance, Topic
from deep_inquire.planner.changes.statements import Statement, flat, reading_of, sections_of
from deep_inquire.planner.changes.wording import Wording
from deep_inquire.text.safety import defuse
from deep_inquire.text.sites import site_of
from deep_inquire.text.words import terms
from deep_inquire.types.documents import Table
from deep_inquire.types.evidence import HEADING_SEPARATOR, Passage
from deep_inquire.types.readings import Reading

_LONGEST_QUOTE = 300
_LEAD_IN = 80  # characters before the first that differs, in a statement too long to quote
_KNOWN = 0.5  # of a sentence's words, for it to be old news
_LEAST_WORDS = 3


@dataclass(frozen=True)
class Finding:
    change: Change
    source: Reading
    is_asked: bool  # the question is about it

    @property
    def text(self) -> str:
        change = self.change
        old, new = (" ".join(one.text for one in side) for side in (change.old, change.new))
        same = next(
            (n for n, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), 0
        )
        quotes = [_quote(text, same) for text in (old, new) if text]
        first = (change.new or change.old)[0]
        if change.kind == "Moved":
            thing = first.unit.cells[0] if first.unit.kind == "row" else ""
            said = f"{thing}, " if thing else f"{quotes[1]}: "
            said += ", ".join(change.moves)
        else:
            said = " → ".join(quotes)
        heading = HEADING_SEPARATOR.join(first.names)
        is_named = change.kind != "Gone" and set(terms(heading)) <= set(terms(new))
        return defuse(f"{change.kind}: {'' if is_named or not heading else f'{heading}: '}{said}")

    @property
    def passage(self) -> Passage | None:
        """What the source says now. What it said before is no evidence."""
        if not self.change.new:
            return None
        unit, source = self.change.new[0].unit, self.source
        text = " ".join(one.unit.text for one in self.change.new)
        return Passage(
            text=defuse(
                Table(unit.columns, (unit.cells,)).markdown if unit.kind == "row" else text
            ),
            url=source.url,
            title=defuse(source.title),
            page=unit.page,
            heading=defuse(HEADING_SEPARATOR.join(unit.path)),
            origin="document" if source.url.startswith("file:") else "web",
            sha256=source.sha256,
        )


def name_of(url: str) -> str:
    return site_of(url) if url.startswith("file:") else url


def edits_in(old: Reading, new: Reading, topic: Topic, *, is_named: bool) -> list[Finding]:
    """`is_named`: the user chose this source for this question."""
    if old.parts == new.parts or (old.sha256 and old.sha256 == new.sha256):
        return []
    before, after = sections_of(old), sections_of(new)
    compare = changes_between if old.is_whole else edits_of_excerpts
    if not (changes := compare(before, after, topic.spelled)):
        return []
    relevance = Relevance(topic, new.title, flat((*before, *after)))
    # Where words cannot tell, the user who named the source hears of every edit.
    is_all_asked = is_named and relevance.is_silent
    holds = relevance.holds if is_named else relevance.covers
    return list(_findings(changes, new, relevance, lambda one: is_all_asked or holds(one)))


def news_in(new: Reading, topic: Topic, known: "Known") -> list[Finding]:
    """Of a source met for the first time, which says much that is old or beside the point."""
    statements = flat(sections_of(new))
    relevance = Relevance(topic, new.title, statements)
    changes = [
        Change("New", new=(one,))
        for one in statements
        if one.unit.kind in ("text", "row") and relevance.covers(one) and one not in known
    ]
    return list(_findings(changes, new, relevance, lambda _: True))


class Known:
    """The statements of earlier runs' evidence."""

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = list({passage.text: passage for passage in passages}.values())

    @cached_property
    def _said(self) -> list[Wording]:
        found = flat(s for one in self._passages for s in sections_of(reading_of([one])))
        return [Wording(text, frozenset()) for text in {one.text for one in found}]

    def __contains__(self, statement: Statement) -> bool:
        new = Wording(statement.text, frozenset())
        if len(new.bag) < _LEAST_WORDS and not any(slot.quantity for slot in new.slots):
            return True
        return any(
            len(new.bag & old.bag) >= _KNOWN * len(new.bag)
            and new.names <= old.bag
            and all(any(map(slot.rounds_to, old.slots)) for slot in new.slots)
            for old in self._said
        )


def _findings(
    changes: Sequence[Change],
    source: Reading,
    relevance: Relevance,
    holds: Callable[[Statement], bool],
) -> Iterator[Finding]:
    """A paragraph or a section that came or went is one, shown by its most telling statement."""
    alone = [c for c in changes if not (c.old and c.new)]
    headed = {
        (c.kind, s.headings) for c in alone for s in c.old + c.new if s.unit.kind == "heading"
    }
    together = defaultdict(list)
    for change in changes:
        if change.old and change.new:
            yield Finding(change, source, any(map(holds, change.old + change.new)))
        else:
            [one] = change.old + change.new
            place = (change.kind, one.headings)
            together[place, None if place in headed else one.paragraph].append((one, change))
    for parts in together.values():
        one, change = max(
            parts,
            key=lambda part: (
                holds(part[0]),
                part[0].unit.kind != "heading",
                "#" in part[0].unit.shape,
                relevance.weight(part[0]),
            ),
        )
        yield Finding(change, source, holds(one))


def _quote(text: str, first_difference: int) -> str:
    start = first_difference - _LEAD_IN if first_difference > _LONGEST_QUOTE - _LEAD_IN else 0
    end = start + _LONGEST_QUOTE
    return f"“{'…' * bool(start)}{text[start:end]}{'…' * (len(text) > end)}”"
