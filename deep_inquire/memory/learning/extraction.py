"""From a finished report to facts, by rules. Only what passed its checks is taken."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from deep_inquire.facts.passages import blocks_of
from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.vocabulary import terms_of
from deep_inquire.memory.contacts import has_contact, without_contacts
from deep_inquire.memory.cues import cue, first_cued
from deep_inquire.memory.learning.entities import find_entities, name_key
from deep_inquire.memory.lesson import Entity, Fact, Lesson, is_own
from deep_inquire.text.cleaning import plain
from deep_inquire.text.numbers import find_quantities, format_figure
from deep_inquire.text.sentences import split_sentences
from deep_inquire.text.tables import markdown_cells
from deep_inquire.text.words import terms
from deep_inquire.types.claims import Claim
from deep_inquire.types.documents import Table, pipe_row
from deep_inquire.types.evidence import Passage, Source
from deep_inquire.types.figures import Figure
from deep_inquire.types.runs import Report
from deep_inquire.verify.gate.quotations import quotations_in


def extract(report: Report, lesson: Lesson) -> Lesson:
    """`lesson`, filled in with what the report has established."""
    passages = {
        p.key: _without_contacts(p)
        for p in report.evidence
        if p.origin != "tool" and not has_contact(p.title)
    }
    context = "\n".join([report.question, *(passage.text for passage in passages.values())])
    found = (
        *_of_figures(report.figures),
        *(fact for claim in report.claims for fact in _of_claim(claim, passages, context)),
    )
    facts: dict[tuple[str, str], Fact] = {}
    for fact in found:
        if not has_contact(fact.text):
            facts.setdefault((fact.subject, fact.value), fact)
    wanted = {key for lookup in lesson.lookups for key in lookup.passages}
    wanted |= {fact.passage for fact in facts.values()}
    kept = tuple(passage for key, passage in passages.items() if key in wanted)
    asked = set(terms(report.question))  # the fact nearest to it leads the topic
    open_conflicts = (c for c in report.conflicts if c.resolution == "open")
    return replace(
        lesson,
        question=without_contacts(lesson.question),
        sources=_sources(report, kept, facts.values()),
        passages=kept,
        facts=tuple(sorted(facts.values(), key=lambda fact: -len(asked & set(terms(fact.text))))),
        gaps=_lines(lesson.gaps),
        contradictions=_lines(
            " / ".join(side.statement for side in conflict.positions) for conflict in open_conflicts
        ),
    )


def _without_contacts(passage: Passage) -> Passage:
    text = without_contacts(passage.text)
    if text != passage.text:  # its table has them too, and is read again from the text
        passage = replace(passage, table=None, facts=None)
    return replace(passage, text=text, author=without_contacts(passage.author))


def _lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(" ".join(without_contacts(text).split()) for text in texts)


def _sources(
    report: Report, passages: Sequence[Passage], facts: Iterable[Fact]
) -> tuple[Source, ...]:
    known = {figure.url: Source(url=figure.url, title=figure.provider) for figure in report.figures}
    known |= {p.url: Source(url=p.url, title=p.title, published=p.published) for p in passages}
    known |= {source.url: source for source in report.sources}
    urls = dict.fromkeys([*(passage.url for passage in passages), *(fact.url for fact in facts)])
    # A snippet is unchecked text that belongs to one query.
    return tuple(
        replace(
            known[url],
            snippet="",
            title=without_contacts(known[url].title),
            author=without_contacts(known[url].author),
        )
        for url in urls
    )


def _of_figures(figures: Sequence[Figure]) -> Iterator[Fact]:
    by_id = {figure.id: figure for figure in figures}

    def origins(figure: Figure) -> list[Figure]:
        inputs = [by_id[one] for one in figure.inputs if one in by_id]
        return [origin for one in inputs for origin in origins(one)] or [figure]

    for figure in figures:
        # A result that rests on any of the user's documents is theirs.
        origin = max(origins(figure), key=lambda one: is_own(one.url))
        if not (figure.headline and origin.url and figure.entity):
            continue
        period = figure.period
        when = (period.label or str(period.end)) if period else ""
        what = " ".join(filter(None, (figure.segment, figure.metric_label or figure.metric)))
        amount = format_figure(figure)
        span = f"{period.start}..{period.end}" if period else ""
        identity = (name_key(figure.entity), figure.metric, figure.segment, figure.basis, span)
        yield Fact(
            text=f"{figure.entity} {what}{when and f', {when}'}: {amount}.",
            kind="statistic",
            subject="|".join((*identity, figure.unit, origin.url if is_own(origin.url) else "")),
            value=str(figure.value.normalize()),
            confidence="high" if origin.origin == "structured" else "medium",
            url=origin.url,
            published=origin.filed or (origin.read_at.date() if origin.read_at else None),
            entities=(
                Entity(figure.entity, "organisation", figure.aliases),
                Entity(amount, "amount"),
                *([Entity(when, "date")] if when else []),
            ),
        )


def _of_claim(claim: Claim, passages: dict[str, Passage], context: str) -> Iterator[Fact]:
    cited = [passages[key] for key in claim.evidence if key in passages]
    if claim.verdict not in ("supported", "corrected") or claim.kind != "fact" or not cited:
        return
    text = " ".join(plain(claim.text).split())
    own = [passage for passage in cited if is_own(passage.url)]
    passage, quote = _nearest(" ".join((*claim.support, text)), own or cited)
    is_row = "|" in text
    entities = find_entities(markdown_cells(text)[0], context)
    if is_row:
        text = _row_in_words(text, passage)
    quantities = find_quantities(text)
    rest = text
    for quantity in reversed(quantities):
        rest = f"{rest[: quantity.span[0]]} {rest[quantity.span[1] :]}"
    periods = periods_in(text)
    subject = sorted(terms_of(cue("denial").sub("", rest)) | set(map(str, periods)))
    named = any(entity.kind not in ("date", "amount") for entity in entities)
    undated = quantities and not any(when.year for when in periods)
    if own or is_row or undated or not named:
        subject.append(passage.url)  # elsewhere, the same words may be about something else
    values = [f"{q.currency}{q.value.normalize():f}{q.unit}" for q in quantities]
    yield Fact(
        text=text,
        kind=_kind(text, counts=bool(quantities)),
        subject=" ".join(subject),
        value=" ".join(values + ["not"] * bool(cue("denial").search(text))),
        confidence=claim.confidence,
        url=passage.url,
        passage=passage.key,
        quote=quote,
        published=passage.published,
        entities=tuple(entities),
    )


def _nearest(text: str, passages: Sequence[Passage]) -> tuple[Passage, str]:
    """The sentence or table row that shares the most words with `text`."""
    wanted = set(terms(text))
    pieces = [
        (passage, piece)
        for passage in passages
        for block in blocks_of(passage)
        for piece in (
            map(pipe_row, block.rows) if isinstance(block, Table) else split_sentences(block.text)
        )
    ]
    return max(pieces, key=lambda pair: len(wanted & set(terms(pair[1]))))


def _row_in_words(row: str, passage: Passage) -> str:
    """A row means little without its table's caption and column headings."""
    table = next((b for b in blocks_of(passage) if isinstance(b, Table)), Table((), ()))
    label, *cells = markdown_cells(row)
    columns = table.header[1:]
    if len(columns) == len(cells):
        cells = [
            f"{top}: {cell}" if top else cell for cell, top in zip(cells, columns, strict=True)
        ]
    caption = ", ".join(filter(None, (passage.title, *map(str.strip, table.caption))))
    return f"{label} ({'; '.join(filter(None, cells))}). {caption}".strip()


def _kind(text: str, *, counts: bool) -> str:
    if quotations_in(text) and cue("speech").search(text):
        return "quotation"
    return first_cued(text, "prediction", "opinion") or ("statistic" if counts else "fact")
