"""Holds each figure and quotation of one claim against the evidence, and sees what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from deep_inquire.facts.prose.mentions import (
    LOSS,
    Mention,
    contradicts_itself,
)
from deep_inquire.facts.vocabulary import HAN, NEUTRAL, Terms, terms_of
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.cleaning import plain
from deep_inquire.text.numbers import format_figure
from deep_inquire.types.claims import Trace
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.evidence.places import passage_place, place_of, trace_of
from deep_inquire.verify.gate.figures.chance import beyond_chance
from deep_inquire.verify.gate.figures.findings import settle
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.figures.leftovers import explained_words, unchecked_parts
from deep_inquire.verify.gate.figures.matching import find_correction
from deep_inquire.verify.gate.quotations import Quotable
from deep_inquire.verify.gate.reading.numbered import SPANS
from deep_inquire.verify.gate.words.retelling import is_retold_otherwise


@dataclass
class Grounding:
    body: str
    method: str
    keys: list[str] = field(default_factory=list)  # of all that it rests on
    witnesses: list[list[str]] = field(default_factory=list)  # all that bear each figure out
    support: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    formulas: list[str] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    corrections: list[tuple[str, Found]] = field(default_factory=list)  # each with its reason
    failures: list[tuple[str, Found]] = field(default_factory=list)
    unaccounted: list[Mention] = field(default_factory=list)  # code confirmed none of these
    unexplained: set[str] = field(default_factory=set)

    def keeps(self, cited: Sequence[str]) -> bool:
        """Whether cited keys that bear out no figure may still be there for a reason."""
        return len(self.unexplained) > 2 or all(
            any(key in keys for keys in self.witnesses) for key in cited
        )


def ground(
    body: str,
    mentions: list[Mention],
    quotations: list[str],
    cited: Sequence[str],
    index: EvidenceIndex,
    quotable: Quotable,
) -> Grounding:
    whole = Grounding(body=body, method="figure" if mentions else "quotation")
    explained = set(NEUTRAL)
    if not mentions:
        whole.unexplained = set(terms_of(plain(body)))
    for quotation in quotations:
        if key := quotable.holding(quotation, cited):
            whole.keys.append(key)
            whole.witnesses.append([key])
            whole.support.append(quotation)
            whole.places.append(passage_place(key, index))
            explained |= terms_of(quotation)
            mentions = [m for m in mentions if m.quantity.text not in quotation]
        else:
            whole.method = "quotation"
            whole.failures.append((f"“{quotation}” is not in the evidence.", Found(finding="open")))

    mentions = [_as_borne_out(mention, cited, index) for mention in mentions]
    results = beyond_chance([(m, settle(m, cited, index)) for m in mentions], cited, index)
    # In "fell 8% to $5 million", the size of the fall shows that there was one.
    shown = {
        (m.label, m.change)
        for m, f in zip(mentions, results, strict=True)
        if f.finding == "confirmed"
    }
    results = [
        replace(found, moved=True)
        if found.finding == "confirmed" and (m.label, m.trend) in shown and m.trend
        else found
        for m, found in zip(mentions, results, strict=True)
    ]
    results = _unless_narrowed(mentions, _unless_based_otherwise(mentions, results))
    used = {fact for found in results if found.finding == "confirmed" for fact in found.facts}
    spare = [f for f in index.figure_facts if f.key in cited and f not in used]
    edits: list[tuple[tuple[int, int], str]] = []
    for mention, found in zip(mentions, results, strict=True):
        written = mention.quantity.text
        if found.finding == "confirmed":
            if found.facts[0].figure and not found.formula and _can_restyle(mention, body):
                edits.append((mention.quantity.span, _shown(found.facts[0], mention)))
        elif found.moved and (right := find_correction(mention, spare, index)):
            spare.remove(right)
            edits.append((mention.quantity.span, _shown(right, mention)))
            found = Found(finding="contradicted", facts=[right], right=edits[-1][1])
            whole.corrections.append((f"{written} was put back to {found.right}.", found))
        else:
            whole.failures.append((f"{written} {found.reason}.", found))
            if found.moved:
                whole.unaccounted.append(mention)
            continue
        explained |= _account_for(mention, found, whole, index)
        shown_as = dict(edits).get(mention.quantity.span, "")
        whole.traces.append(trace_of(mention, found, index, shown_as))
    if contradicts_itself(mentions):
        reason = "Its figures move the other way from its words."
        whole.failures.append((reason, _reversed(mentions, results)))
    whole.unexplained -= explained
    if _is_twisted(plain(body), mentions, results, index):
        whole.unexplained.add("(sense)")
    for (start, end), text in reversed(edits):
        whole.body = whole.body[:start] + text + whole.body[end:]
    return whole


def _is_twisted(
    sentence: str, mentions: Sequence[Mention], results: Sequence[Found], index: EvidenceIndex
) -> bool:
    placed = [
        (mention, found.facts[0])
        for mention, found in zip(mentions, results, strict=True)
        if found.finding == "confirmed" and not found.formula and found.facts[0].kind == "prose"
    ]
    around = (words for _, fact in placed for words in (fact.entity, *index.sections_of(fact)))
    return is_retold_otherwise(sentence, placed, frozenset[str]().union(*around))


def _as_borne_out(mention: Mention, cited: Sequence[str], index: EvidenceIndex) -> Mention:
    if not mention.may_change or mention.trend:
        return mention
    moved = replace(mention, change=mention.may_change)
    return moved if settle(moved, cited, index).finding == "confirmed" else mention


def _unless_based_otherwise(mentions: Sequence[Mention], results: list[Found]) -> list[Found]:
    """In "fell to $174 from $210", or "by $36", the fall need not be since the year before."""
    bases = {
        mention.label
        for mention, found in zip(mentions, results, strict=True)
        if mention.base or (mention.is_change and found.finding != "contradicted")
    }
    return [
        Found(finding="confirmed", facts=found.facts[:1], moved=False)
        if found.finding == "contradicted" and not found.moved and mention.label in bases
        else found
        for mention, found in zip(mentions, results, strict=True)
    ]


def _unless_narrowed(mentions: Sequence[Mention], results: list[Found]) -> list[Found]:
    """In "debt due within 5 years was $9 million", code that cannot place 5 years knows no line."""
    if not any(
        mention.quantity.unit in SPANS and found.finding == "open"
        for mention, found in zip(mentions, results, strict=True)
    ):
        return results
    unsure = Found(finding="open", reason="is not in the evidence for that span of time")
    return [unsure if found.finding == "contradicted" else found for found in results]


def _reversed(mentions: Sequence[Mention], results: Sequence[Found]) -> Found:
    """Among more clauses than one, the verb may be another figure's."""
    facts = [found.facts[0] for found in results if found.finding == "confirmed"]
    is_sure = len(facts) > 1 and sum(not mention.is_change for mention in mentions) == 2
    return Found(finding="contradicted" if is_sure else "open", facts=facts)


def _account_for(mention: Mention, found: Found, whole: Grounding, index: EvidenceIndex) -> Terms:
    """Adds what the figure rests on, and returns the words that this explains."""
    facts = found.facts if found.formula else found.facts[:1]
    whole.keys += [fact.key for fact in facts]
    whole.witnesses += [[f.key] for f in facts] if found.formula else [[f.key for f in found.facts]]
    whole.support += [fact.words for fact in facts]
    whole.places.append(place_of(facts[0], index))
    whole.formulas += filter(None, [found.formula])
    whole.unexplained |= mention.words | unchecked_parts(mention, found, index)
    return explained_words(mention, found, index)


def _shown(fact: WordedFact, mention: Mention) -> str:
    """The figure as code displays it, without a minus that the words already say."""
    text = format_figure(fact.figure) if fact.figure else fact.said.quantity.text
    is_negative = mention.change or LOSS.search(mention.wording)
    in_words = not mention.quantity.signed and is_negative
    return text.removeprefix("-") if in_words or fact.said.change * mention.change > 0 else text


def _can_restyle(mention: Mention, body: str) -> bool:
    """Not where the wording depends on the number's form, or the form is another language's."""
    quantity = mention.quantity
    plain_form = quantity.text.isascii() or quantity.text[0] in "€£−"
    scale_is_written = not quantity.scale or quantity.text[-1].isalpha()
    worded = mention.bound or quantity.in_range or mention.counts or quantity.bracketed
    return plain_form and scale_is_written and not worded and not HAN.search(body)
