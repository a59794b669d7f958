"""Finds each figure and quotation of one claim in the evidence, and puts altered figures back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from deep_inquire.facts.prose.mentions import Mention, contradicts_itself
from deep_inquire.facts.vocabulary import HAN, terms_of
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.cleaning import plain
from deep_inquire.text.numbers import format_figure
from deep_inquire.verify.gate.index import EvidenceIndex
from deep_inquire.verify.gate.matching import Objection, find_correction, find_match
from deep_inquire.verify.gate.quotations import Quotable


@dataclass
class Grounding:
    body: str
    method: str
    keys: list[str] = field(default_factory=list)  # one for each figure and quotation
    witnesses: list[list[str]] = field(default_factory=list)  # all that bear each one out
    support: list[str] = field(default_factory=list)
    corrections: list[str] = field(default_factory=list)
    objections: list[Objection] = field(default_factory=list)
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
    found = Grounding(body=body, method="figure" if mentions else "quotation")
    if not mentions:
        found.unexplained = set(terms_of(plain(body)))
    explained: set[str] = set()
    for quotation in quotations:
        if key := quotable.holding(quotation, cited):
            found.keys.append(key)
            found.witnesses.append([key])
            found.support.append(quotation)
            explained |= terms_of(quotation)
            mentions = [m for m in mentions if m.quantity.text not in quotation]
        else:
            found.method = "quotation"
            found.objections.append(Objection(f"“{quotation}” is not in the evidence."))
    if contradicts_itself(mentions):
        found.objections.append(Objection("Its figures move the other way from its words."))

    results = [find_match(mention, cited, index) for mention in mentions]
    used = {fact for matches, _ in results for fact in matches}
    spare = [f for f in index.figure_facts if f.key in cited and f not in used]
    edits: list[tuple[tuple[int, int], str]] = []
    for mention, (matches, objection) in zip(mentions, results, strict=True):
        written = mention.quantity.text
        if objection and (right := find_correction(mention, spare, index)):
            spare.remove(right)
            matches = [right]
            edits.append((mention.quantity.span, _shown(right, mention)))
            found.corrections.append(f"{written} was put back to {edits[-1][1]}.")
        elif objection:
            found.objections.append(Objection(f"{written} {objection.reason}.", objection.certain))
            continue
        elif matches[0].figure and _can_restyle(mention, body):
            edits.append((mention.quantity.span, _shown(matches[0], mention)))
        fact = matches[0]
        found.keys.append(fact.key)
        found.witnesses.append([match.key for match in matches])
        found.support.append(fact.words)
        found.unexplained |= mention.label
        explained |= index.with_aliases(fact.said.words | fact.context)
        if any(when.year for when in mention.periods) and not (fact.said.periods or fact.years):
            found.unexplained.add("period")
    found.unexplained -= explained | _SAID_BY_THE_SIGN
    for (start, end), text in reversed(edits):
        found.body = found.body[:start] + text + found.body[end:]
    return found


_SAID_BY_THE_SIGN = terms_of("increase decrease decline growth drop loss total")


def _shown(fact: WordedFact, mention: Mention) -> str:
    """The figure as code displays it, without a minus that the words already say."""
    text = format_figure(fact.figure) if fact.figure else fact.said.quantity.text
    in_words = not mention.quantity.signed and (mention.change or "loss" in mention.clause)
    return text.removeprefix("-") if in_words or fact.said.change * mention.change > 0 else text


def _can_restyle(mention: Mention, body: str) -> bool:
    """Not where the wording depends on the number's form, or the form is another language's."""
    quantity = mention.quantity
    plain_form = quantity.text.isascii() or quantity.text[0] in "€£−"
    scale_is_written = not quantity.scale or quantity.text[-1].isalpha()
    worded = mention.bound or quantity.in_range or mention.counts or quantity.bracketed
    return plain_form and scale_is_written and not worded and not HAN.search(body)
