"""Facts with the words that describe them, for holding one against a sentence or another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from deep_inquire.facts.cell_names import (
    margin_terms,
    told_apart,
    with_changes_dated,
    with_levels_found,
)
from deep_inquire.facts.companies.directory import name_key
from deep_inquire.facts.passages import prose_of, tables_of
from deep_inquire.facts.periods.dating import Calendar
from deep_inquire.facts.periods.naming import periods_in, when_of
from deep_inquire.facts.prose.meaning import prose_fact
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.prose.reading import read_mentions
from deep_inquire.facts.tables.layout import label_terms
from deep_inquire.facts.tables.plain import printed_number
from deep_inquire.facts.tables.scans import as_scanned
from deep_inquire.facts.tables.units import scaled
from deep_inquire.facts.vocabulary import (
    METRICS,
    PHRASING,
    Terms,
    names_in,
    pattern_of,
    terms_of,
)
from deep_inquire.text.caches import while_busy
from deep_inquire.text.cues import cue
from deep_inquire.text.numbers import (
    Quantity,
    figure_units,
    find_quantities,
    format_figure,
    units_of,
)
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.documents import Identity, Table
from deep_inquire.types.evidence import Passage
from deep_inquire.types.facts import Fact, When
from deep_inquire.types.figures import Figure, Period

CHANGE_WORD = re.compile(pattern_of("change", "rise", "fall"), re.IGNORECASE)
_FALL = re.compile(pattern_of("fall"), re.IGNORECASE)
_RISE = re.compile(pattern_of("rise"), re.IGNORECASE)
_EXCEPTION = re.compile(r"(?i)\bexcept [^()]{0,80}\)")  # "except per share" is said of few rows
_OR_ITS_OPPOSITE = re.compile(r"(?i)(?<=income|profit) ?/? ?\(loss\)")
_SAME_TIME = re.compile(r"(?:At|On|As of|In|For|During) (?:such|that) (?:date|time|period|year)\b")
_REFERS_BACK = re.compile(r"(?:Its?|That|This|They|Their|The (?i:company|firm|group))\b")


@dataclass(frozen=True, kw_only=True, eq=False, slots=True)
class WordedFact:
    key: str
    kind: Literal["figure", "cell", "prose"]
    said: Mention
    readings: tuple[Quantity, ...]  # what it may mean in whole units, likeliest first
    core: Terms  # the words that a claim needs to name it in full
    context: Terms  # words that hold for its neighbours as well
    years: frozenset[int] = frozenset()  # those around it, for when it has no period of its own
    words: str  # as the evidence has it
    figure: Figure | None = None  # or else
    fact: Fact | None = None
    table: int = 0  # which of its passage's tables a cell is in
    entity: Terms = frozenset()  # its company's names
    implied: When | None = None  # its document's period, for when it has none of its own
    segment: Terms = frozenset()  # empty for the whole company
    name: Terms = frozenset()  # `core`, with the metric, segment and basis that tell it from others
    printed_name: Terms = frozenset()  # another that it goes by, in its own words
    initials: Terms = frozenset()  # of its segment or row, as EMEA
    labels: Terms = frozenset()  # `name`, with its column's and its groups' words

    @property
    def periods(self) -> tuple[When, ...]:
        own = self.said.periods
        if not self.implied or any(when.year or when.earlier or when.month for when in own):
            return own
        if not own:
            return (self.implied,)
        year = When(year=self.implied.year)
        return tuple(w.completed_by(self.implied if w.months == 3 else year) for w in own)

    @property
    def metrics(self) -> Terms:
        return self.name & METRICS

    @property
    def is_doubtful(self) -> bool:
        return bool(self.fact and self.fact.doubt)

    @property
    def line(self) -> object:
        """The same for all the periods of one row, one sentence or one structured series."""
        reading = self.readings[0]
        kind = reading.unit, reading.currency if self.kind != "cell" else "", self.said.is_change
        if self.kind == "cell" and self.fact:
            return self.key, self.context, self.said.words, self.fact.basis, kind
        return self.key * (not self.figure), self.words * (not self.figure), self.said.label, kind


def figure_facts(figures: Sequence[Figure]) -> list[WordedFact]:
    facts = [figure_fact(figure) for figure in figures]
    for fact in list(facts):
        if fact.figure:
            # A note or a formula may be repeated, but its numbers are not the figure itself.
            aside = f"{fact.figure.note} ; {fact.figure.formula}"
            facts += [
                WordedFact(
                    key=fact.key,
                    kind="prose",
                    said=Mention(quantity=quantity, clause=aside),
                    readings=(quantity,),
                    core=frozenset(),
                    context=fact.said.label | fact.context | terms_of(aside),
                    words=aside.strip(" ;"),
                )
                for quantity in find_quantities(aside)
            ]
    return facts


def figure_fact(figure: Figure) -> WordedFact:
    unit, currency = figure_units(figure)
    precision = Decimal(1).scaleb(int(figure.value.as_tuple().exponent))
    quantity = Quantity(value=figure.value, precision=precision, unit=unit, currency=currency)
    metric = figure.metric_label or figure.metric.replace("_", " ")
    described = f"{metric} , {figure.metric.replace('_', ' ')} , {figure.segment}"
    basis = terms_of(figure.basis) - terms_of("GAAP")
    owners = terms_of(" , ".join([figure.entity, *figure.aliases]))
    period = figure.period.label or str(figure.period.end) if figure.period else ""
    is_change = CHANGE_WORD.search(described)
    periods = _periods_of(figure.period, is_change=bool(is_change)) if figure.period else ()
    core = (terms_of(metric) & METRICS or terms_of(metric)) | terms_of(figure.segment)
    return WordedFact(
        key=figure.key,
        kind="figure",
        said=Mention(
            quantity=quantity,
            clause=described,
            label=terms_of(described) | basis | owners,
            owners=owners,
            periods=periods[-1:],
            against=periods[:-1],
            change=(1 if figure.value >= 0 else -1) if is_change else 0,
        ),
        readings=(quantity,),
        core=core,
        name=core,
        labels=terms_of(described) | basis | owners | margin_terms(described),
        segment=terms_of(figure.segment),
        context=terms_of(f"{figure.provider} {figure.form} {figure.basis} {figure.origin} total"),
        words=" ".join(
            filter(None, [figure.entity, figure.segment, metric, period, format_figure(figure)])
        ),
        figure=figure,
        entity=owners,
    )


def _periods_of(period: Period, *, is_change: bool) -> tuple[When, ...]:
    """The growth from FY2016 to FY2017 is FY2017's, against FY2016."""
    whole, ends = when_of(period), periods_in(period.label)
    if not (is_change and len(ends) == 2):
        return (whole,)
    first, last = ends
    months = last.months or 12 * (not last.part)
    return first, replace(whole, year=last.year, part=last.part, months=months)


def passage_facts(passage: Passage) -> tuple[WordedFact, ...]:
    """Those of its tables and of its prose."""
    return tuple(replace(one, key=passage.key) for one in _shared_facts(passage))


def facts_in(passage: Passage) -> list[Fact]:
    return [one.fact for one in _shared_facts(passage) if one.fact]


def _shared_facts(passage: Passage) -> tuple[WordedFact, ...]:
    """Each branch and each run has its own key and score for a passage that they share."""
    return _facts_in(replace(passage, key="", score=0.0), passage.facts)


@while_busy(1024)
def _facts_in(passage: Passage, given: tuple[Fact, ...] | None) -> tuple[WordedFact, ...]:
    about = f"{passage.title} , {passage.heading}"
    facts: list[WordedFact] = []
    for number, (table, cells) in enumerate(tables_of(passage)):
        caption = _EXCEPTION.sub("", " , ".join(table.caption))
        years = _years(f"{passage.heading} , {caption}") or _years(passage.title)
        worded = [
            _cell_fact(cell, table, number, f"{about} , {caption}", years, passage.identity)
            for cell in cells
        ]
        facts += with_changes_dated(list(told_apart(with_levels_found(worded), passage.identity)))
    years = _years(f"{about} , {passage.text}")
    if years and passage.published:
        years |= {passage.published.year, passage.published.year - 1}
    tagged = [fact for fact in given or () if fact.row is None]
    calendar = Calendar(passage.identity)
    for one in _prose_facts(prose_of(passage), passage.key, terms_of(about), years):
        fact = prose_fact(one.said, one.words, passage.identity, calendar)
        entity = _entity_terms(fact, passage.identity)
        implied = None if fact.basis == "forecast" else _reported_period(passage.identity)
        name, labels = (
            one.core - entity - PHRASING or one.core,
            one.core | margin_terms(one.said.clause),
        )
        fact = as_scanned(fact, passage.scan) if passage.scan else _as_tagged(fact, tagged)
        fact = replace(fact, sentence=one.words, at=one.said.quantity.span[0])
        facts.append(
            replace(one, fact=fact, entity=entity, implied=implied, name=name, labels=labels)
        )
    return tuple(facts)


def _entity_terms(fact: Fact, identity: Identity) -> Terms:
    aliases = identity.aliases if fact.entity == identity.company else ()
    return terms_of(" , ".join((fact.entity, name_key(fact.entity), *aliases)))


def _reported_period(identity: Identity) -> When | None:
    """Its length is left unknown: an interim report speaks of the year to date as well."""
    if not identity.fiscal_year:
        return None
    is_annual = identity.quarter == 4 and identity.form != "release"
    return When(year=identity.fiscal_year, part=0 if is_annual else identity.quarter or 0)


def _as_tagged(fact: Fact, tagged: list[Fact]) -> Fact:
    """The filer's own reading of the number, which is then taken off `tagged`."""
    for other in tagged:
        if other.printed in fact.printed and abs(other.value or 0) == abs(fact.value or 0):
            tagged.remove(other)
            return replace(other, printed=fact.printed, path=fact.path)
    return fact


def _years(text: str) -> frozenset[int]:
    return frozenset(when.year for when in periods_in(text) if when.year)


def _cell_fact(
    fact: Fact, table: Table, number: int, caption: str, years: frozenset[int], identity: Identity
) -> WordedFact:
    printed = printed_number(fact)
    cells = table.rows[fact.row or 0]
    row = label_terms(_OR_ITS_OPPOSITE.sub(" ", fact.label))
    row |= {str(year) for year in _years(fact.label) - {when.year for when in fact.periods}}
    # In a table of several companies, a figure is named by its owner too.
    owner = terms_of(fact.entity) if fact.entity in cells else frozenset()
    clause = f"{fact.entity * bool(owner)} {fact.label} , {fact.heading}".strip()
    change = 0
    if CHANGE_WORD.search(clause):
        falls = _FALL.search(clause) and not _RISE.search(clause)
        change = -1 if printed.value < 0 or falls else 1
    groups = " , ".join(fact.path[:-1])
    return WordedFact(
        key="",
        kind="cell",
        said=Mention(
            quantity=printed,
            clause=clause,
            label=row | label_terms(fact.heading) | owner,
            inherited=(label_terms(groups),),
            owners=owner,
            periods=fact.periods,
            change=change,
        ),
        readings=_readings(fact, printed),
        core=row | owner,
        context=terms_of(
            f"{caption} , {table.header[0]} , {groups} {'' if fact.label else 'total'}"
        ),
        years=years | _years(table.header[0]),
        words=" | ".join(filter(None, cells)),
        fact=fact,
        table=number,
        entity=_entity_terms(fact, identity),
    )


def _readings(fact: Fact, printed: Quantity) -> tuple[Quantity, ...]:
    if fact.value is None:
        return tuple(dict.fromkeys((scaled(printed, fact.scale), printed)))
    unit, currency = units_of(fact.unit or "")
    if printed.unit or printed.scale:
        return (replace(printed, currency=printed.currency or currency),)
    read = replace(scaled(printed, fact.scale), unit=unit, currency=currency)
    # Where nothing says what a small number is, it may be a percentage.
    is_bare = not (fact.unit or fact.scale) and abs(fact.value) <= 100
    return (read, replace(printed, unit="%")) if is_bare else (read,)


def _prose_facts(prose: str, key: str, about: Terms, years: frozenset[int]) -> Iterator[WordedFact]:
    previous = subject = ""
    label = frozenset[str]()
    quarter = When()  # the one that "quarterly" refers to
    last_named: Sequence[When] = ()
    over_list: Sequence[When] = ()  # "In 2022, the results had these items:"
    for sentence in split_sentences(re.sub(r"\n(?=[A-Z])(?<![a-z,]\n)", "\n\n", prose)):
        for piece in _in_pieces(sentence):
            mentions = read_mentions(piece, counts_in_words=True)
            context = about | terms_of(piece) | terms_of(previous) if mentions else about
            refers_back = bool(_REFERS_BACK.match(piece))
            names_quarter = "uarter" in piece or "Q" in piece
            periods = periods_in(piece) if mentions or names_quarter else ()
            for mention in mentions:
                if refers_back:
                    mention = replace(
                        mention,
                        label=mention.label or label,
                        owners=mention.owners or names_in(subject, starts_sentence=True)[1],
                    )
                if not mention.periods and len(last_named) == 1 and _SAME_TIME.match(piece):
                    mention = replace(mention, periods=tuple(last_named))
                if not mention.periods and len(over_list) == 1 and cue("list_item", piece):
                    mention = replace(mention, periods=tuple(over_list))
                if mention.periods == (When(months=3),):
                    mention = replace(mention, periods=(quarter.completed_by(When(months=3)),))
                yield WordedFact(
                    key=key,
                    kind="prose",
                    said=mention,
                    readings=(mention.quantity,),
                    core=mention.label,
                    context=context,
                    years=_years_around(mentions, periods) or years,
                    words=piece,
                )
            if names_quarter:
                quarter = next((when for when in periods if when.part), quarter)
            if piece.endswith(":") and not cue("list_item", piece):
                over_list = [when for when in periods_in(piece) if when.year]
            last_named = periods
            if not refers_back:
                subject = piece[:60]
            previous, label = piece, mentions[0].label if mentions else frozenset()


def _years_around(mentions: Sequence[Mention], periods: Sequence[When]) -> frozenset[int]:
    """A sentence that dates only what it compares with speaks of the year after."""
    named = frozenset(when.year for when in periods if when.year)
    bases = {when.year for m in mentions for when in (m.periods if m.base else m.against)}
    return named | {max(named) + 1} if named and named <= bases else named


def _in_pieces(sentence: str) -> list[str]:
    """A page's menus and lists run on without a full stop."""
    if len(sentence) <= 600:
        return [" ".join(sentence.split())]
    return re.findall(r"\S.{0,600}(?=\s|$)|\S{1,600}", sentence)


def title_names(passage: Passage) -> Terms:
    """The names in a title. A file's name says too little to count."""
    return frozenset() if re.search(r"\.\w{2,4}$", passage.title) else names_in(passage.title)[0]
