"""A count of things that the evidence lists, which prints no number for them."""

from collections.abc import Sequence
from itertools import permutations

from pydantic import BaseModel

from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.facts.values import RATES
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.cleaning import safe_line
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.figures.found import Found
from deep_inquire.verify.gate.quotations import contains, normalised
from deep_inquire.verify.judge.arithmetic import Refused
from deep_inquire.verify.judge.lookup import bare_key

_MOST_ITEMS = 60


class Item(BaseModel):
    key: str
    words: str


def counted(
    claimed: Mention, items: Sequence[Item], shown: Sequence[str], index: EvidenceIndex
) -> Found:
    """Each item must be in the evidence, and counted once. Only the judge sees a missing one."""
    quantity = claimed.quantity
    is_a_count = not (quantity.currency or quantity.scale or quantity.unit in (*RATES, "x"))
    if not is_a_count or quantity.precision != 1 or len(items) > _MOST_ITEMS:
        raise Refused("is no count of a list's items")
    texts = {key: normalised(index.text(key)) for key in shown}
    listed = {normalised(item.words): item for item in items}
    for item in listed.values():
        if not contains(texts.get(bare_key(item.key), ""), item.words):
            raise Refused(f"counts “{safe_line(item.words)[:60]}”, which is not in the evidence")
    for (words, item), (longer, _) in permutations(listed.items(), 2):
        # "Europe" is an item beside "Eastern Europe" only if it stands alone too.
        if words in longer and words not in texts[bare_key(item.key)].replace(longer, " , "):
            raise Refused(f"counts “{safe_line(item.words)[:60]}” twice")
    count = len(listed)
    is_within = {"over": count > quantity.value, "under": count < quantity.value}
    if count != quantity.value and not is_within.get(claimed.bound):
        raise Refused(f"is not the {count} that the evidence lists")
    names = safe_line(", ".join(item.words for item in listed.values()))
    facts = [
        WordedFact(
            key=key,
            kind="prose",
            said=claimed,
            readings=(quantity,),
            core=frozenset(),
            context=frozenset(),
            words=safe_line(item.words),
        )
        for key, item in {bare_key(item.key): item for item in listed.values()}.items()
    ]
    return Found(finding="confirmed", facts=facts, formula=f"count({names[:300]}) = {count}")
