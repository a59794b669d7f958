"""A figure of a sentence as a fact. It has a metric only if its words say that and no more."""

import re
from dataclasses import replace

from deep_inquire.facts.companies.directory import Directory
from deep_inquire.facts.companies.mentions import find_mentions
from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.facts.periods.dating import Calendar
from deep_inquire.facts.prose.mentions import LOSS, Mention
from deep_inquire.facts.vocabulary import METRICS, QUALIFIERS, Terms, listed, pattern_of, terms_of
from deep_inquire.types.documents import Identity
from deep_inquire.types.facts import Basis, Fact

_SAYS_NOTHING = terms_of(" ".join(listed("paid", "neutral")))
_UNSURE = re.compile(pattern_of("unsure"), re.IGNORECASE)
_ACTS = re.compile(rf"['’]s?\b|['’] | {pattern_of('acts')}")


def prose_fact(said: Mention, sentence: str, identity: Identity, calendar: Calendar) -> Fact:
    quantity = said.quantity
    entity, segment, own_words = _owner(said, sentence, identity)
    basis: Basis = "adjusted" if "@adjusted" in said.words else ""
    if "@forecast" in terms_of(sentence) or _UNSURE.search(sentence):
        basis = "forecast"
    metric = _metric(said, sentence, own_words)
    unit = quantity.unit or quantity.currency
    if metric and quantity.currency:
        unit = metric.unit_in(quantity.currency)
    is_loss = metric and metric.profit and LOSS.search(said.clause)
    fact = Fact(
        printed=quantity.text,
        value=-abs(quantity.value) if is_loss or said.change < 0 else quantity.value,
        unit=unit,
        scale=quantity.scale,
        entity=entity,
        segment=segment,
        path=(" ".join(said.clause.split()).strip(" ,.;:"),),
        metric=metric.name if metric else "",
        basis=basis,
        periods=said.periods,
    )
    if len(said.periods) != 1 or not said.periods[0].year or said.periods[0].earlier:
        return fact
    when = said.periods[0]
    if calendar.is_ahead(when):
        return replace(fact, basis="forecast")
    if (
        metric
        and metric.kind != "balance"
        and not (when.months or when.month)
        and calendar.is_annual
    ):
        when = replace(when, months=12)
    when, start, end = calendar.date(when, bool(metric and metric.kind == "balance"))
    return replace(fact, periods=(when,), start=start, end=end)


def _owner(said: Mention, sentence: str, identity: Identity) -> tuple[str, str, Terms]:
    """The company, the segment, and their words. "Cloud revenue" is a segment's."""
    own = terms_of(" , ".join((identity.company, *identity.aliases)))
    entity, segment = identity.company, ""
    for mention in find_mentions(sentence, Directory()) if said.owners - own else ():
        if (words := terms_of(mention.text)) & said.owners - own:
            own |= words
            if mention.certain or _ACTS.match(sentence, mention.end):
                entity = mention.text
            else:
                segment = mention.text
    return entity, segment, own


def _metric(said: Mention, sentence: str, owner: Terms) -> Metric | None:
    quantity, named = said.quantity, said.label & METRICS
    others = said.label - named - owner - QUALIFIERS - _SAYS_NOTHING
    is_level = not (
        said.change or said.denied or quantity.in_range or said.bound in ("over", "under")
    )
    if len(named) != 1 or others or not is_level or said.owners - owner:
        return None
    name = next(iter(named)).removeprefix("@")
    if quantity.unit == "%" and "margin" in sentence.lower():
        return next((m for m in catalogue().values() if m.family == name), None)
    metric = catalogue().get(name)
    if not metric or metric.kind == "market" or quantity.unit != metric.unit:
        return None
    # "Net income of $2.10" is an amount for each share, whatever it is called.
    is_small = not quantity.scale and quantity.precision < 1
    fits = metric.unit or (quantity.currency and is_small == (metric.kind == "per_share"))
    return metric if fits else None
