"""Whether a claimed number is the evidence's number: size, scale, unit, currency and sign."""

import re
from decimal import Decimal

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.prose.mentions import LOSS, Mention
from deep_inquire.facts.vocabulary import PROFITS, pattern_of, terms_of
from deep_inquire.facts.worded import WordedFact
from deep_inquire.text.numbers import Quantity

_GAIN, _PAID, _OUTGOING = (
    re.compile(pattern_of(name), re.IGNORECASE) for name in ("gain", "paid", "outgoing")
)
# The figure's own noun outweighs "profit" and "generated": "into a $5 million loss".
_A_LOSS = re.compile(r"\ban?   +(?:\w+ )?loss\b|\bloss(?:es)? of   ")
_IN_BRACKETS = re.compile(r"(?i)\((?:(gains?|income)|loss(?:es)?)\)")
_AFTER_A_TURN = re.compile(r"(  .*?), (?:but|while|whereas|although)\b.*")  # past the figure
DOLLARS = ("AUD", "CAD", "HKD", "SGD", "NZD", "TWD")
RATES = ("%", "pp")
_RELATIVE = (*RATES, "x")


def allowed_sizes(claimed: Mention) -> tuple[Decimal, Decimal]:
    """The least and the most that the evidence may say, for the claim to be a fair rounding."""
    size, step = abs(claimed.quantity.value), claimed.quantity.precision
    if not claimed.bound or not size or (claimed.bound == "about" and step < 1):
        return size - step / 2, size + step / 2
    # In "about 400" the zeros are not digits that were measured.
    rough = max(step, Decimal(1).scaleb(int(size.normalize().as_tuple().exponent)))
    if claimed.bound == "about":
        margin = max(step / 2, min(rough / 2, size / 20))
        return size - margin, size + margin
    margin = max(step, min(rough, size / 5))
    return (size, size + margin) if claimed.bound == "over" else (size - margin, size)


def is_telling(claimed: Mention) -> bool:
    """With fewer than three digits, a figure is too easily met by chance."""
    quantity = claimed.quantity
    return abs(quantity.value) >= 100 * quantity.precision and claimed.bound in ("", "about")


def same_size(claimed: Mention, fact: WordedFact) -> bool:
    low, high = allowed_sizes(claimed)
    quantity = claimed.quantity
    if any(low <= abs(r.value) <= high and same_kind(claimed, r, fact) for r in fact.readings):
        return True
    # A bare number copied from a table claims no scale.
    is_copied = claimed.is_bare and fact.kind == "cell" and as_printed(quantity, fact)
    return is_copied and not fact.said.quantity.unit


def as_printed(quantity: Quantity, fact: WordedFact) -> bool:
    return abs(quantity.value.scaleb(-quantity.scale)) == abs(fact.said.quantity.value)


def same_kind(claimed: Mention, given: Quantity, fact: WordedFact) -> bool:
    quantity = claimed.quantity
    if quantity.currency and given.currency:
        return same_currency(quantity, given)
    if quantity.unit == given.unit:
        return not (quantity.currency and fact.said.counts) and not (
            given.currency and claimed.counts and fact.kind != "cell"
        )
    if quantity.unit in _RELATIVE or given.unit in _RELATIVE:
        points = "point" in fact.said.clause and (quantity.unit, given.unit) == ("pp", "%")
        return points or {quantity.unit, given.unit} == {"x", ""}
    if quantity.currency or (given.currency and fact.kind != "cell"):
        return False
    return not (quantity.unit and given.unit)


def same_currency(claimed: Quantity, given: Quantity) -> bool:
    """A claim's bare $ may be any dollar, and anyone's ¥ the yen or the yuan."""
    if claimed.currency == given.currency:
        return True
    if claimed.text.lstrip("-−(").startswith("$") and claimed.currency == "USD":
        return given.currency in DOLLARS
    return {claimed.currency, given.currency} == {"JPY", "CNY"} and "¥" in claimed.text + given.text


def same_sign(claimed: Mention, fact: WordedFact) -> bool:
    """A minus can be said in words: "a loss of", "fell by", "spent"."""
    mine, theirs = claimed.quantity, fact.said.quantity
    if not mine.value or not theirs.value:
        return True
    is_of_a_profit = fact.figure and fact.said.change and fact.labels & PROFITS
    if is_of_a_profit and claimed.change and not mine.signed and says_loss(claimed.wording):
        return claimed.change != fact.said.change  # a loss narrows as the profit rises
    if fact.kind == "cell" and (is_lost := _is_a_loss_by_its_label(fact)) is not None:
        is_gained = "gain" in claimed.clause and not LOSS.search(claimed.clause)
        if not mine.signed and (is_gained or says_loss(claimed.clause)) and not claimed.change:
            return is_lost != is_gained
    if mine.bracketed and not mine.signed and theirs.value < 0:
        return True
    if mine.value < 0 and theirs.value < 0:
        return True
    if mine.value < 0:
        return (mine.bracketed and fact.kind != "cell") or _negative_in_words(fact.said, fact)
    if theirs.value < 0:
        if _is_an_outflow(fact) and not (mine.signed or claimed.change):
            return True
        aside = theirs.bracketed and fact.kind == "prose"
        return aside or (not mine.signed and _negative_in_words(claimed, fact))
    if claimed.change and fact.said.change:
        return claimed.change == fact.said.change
    if says_loss(claimed.clause):
        if fact.kind == "prose" and fact.core & {"gain", "loss"} == {"gain"}:
            return False
        if LOSS.search(fact.said.clause) or "loss" in fact.context:
            return True
        return not _GAIN.search(fact.said.clause) and "loss of" not in claimed.clause
    says_gain = _GAIN.search(claimed.clause) and not LOSS.search(claimed.clause)
    return not (says_gain and says_loss(fact.said.clause))


def _is_a_loss_by_its_label(cell: WordedFact) -> bool | None:
    """In the row "Losses (gains) on hedges", what is in brackets is a gain."""
    label = cell.fact.label if cell.fact else ""
    found = _IN_BRACKETS.search(label)
    if not (found and LOSS.search(label) and _GAIN.search(label)):
        return None
    return (cell.said.quantity.value < 0) != bool(found[1])


def _is_an_outflow(fact: WordedFact) -> bool:
    metric = catalogue().get(fact.fact.metric if fact.fact else "")
    return bool(metric and metric.outflow)


def states_its_sign(claimed: Mention, fact: WordedFact) -> bool:
    """Tables put in brackets much that prose gives no sign, such as expenses and cash paid."""
    if claimed.quantity.signed or claimed.change or fact.said.quantity.value >= 0:
        return True
    is_deducted = "gain" in fact.core and not LOSS.search(fact.said.clause)
    return bool(_GAIN.search(claimed.clause)) and not (
        is_deducted or _OUTGOING.search(fact.said.clause)
    )


def agree(one: WordedFact, other: WordedFact, tolerance: float) -> bool:
    """Whether two sources give one value, within `tolerance` of it. Rounding is no difference."""
    sizes = sorted(abs(fact.readings[0].value) for fact in (one, other))
    slack = [sizes[1] * Decimal(str(tolerance))]
    for fact in (one, other):
        low, high = allowed_sizes(fact.said)
        slack += [fact.readings[0].precision / 2, (high - low) / 2]
    same_way = is_negative(one) == is_negative(other) or "cell" in (one.kind, other.kind)
    return same_way and sizes[1] - sizes[0] <= max(slack)


def is_negative(fact: WordedFact) -> bool:
    said = fact.said
    return said.quantity.value < 0 or said.change < 0 or says_loss(said.clause)


def says_loss(clause: str) -> bool:
    clause = _AFTER_A_TURN.sub(r"\1", clause)
    return bool(LOSS.search(clause) and (_A_LOSS.search(clause) or not _GAIN.search(clause)))


def _negative_in_words(mention: Mention, fact: WordedFact) -> bool:
    if mention.change:
        return mention.change < 0
    if mention is fact.said:
        return fact.kind == "prose" and says_loss(mention.clause)
    added = {word.lower() for p in (LOSS, _PAID) for word in p.findall(mention.clause)}
    added -= set(re.findall(r"\w+", fact.said.clause.lower()))
    # In "the loss widened to $5 million from $4 million", both are losses.
    words = mention.wording if not terms_of(mention.clause) else mention.clause
    return bool(added) or says_loss(words) or "loss of" in words


def signed_value(fact: WordedFact) -> Decimal:
    """With the minus that a sentence says in words."""
    value = fact.readings[0].value
    return -abs(value) if fact.kind == "prose" and is_negative(fact) else value


def is_taken_by_size(claimed: Mention, new: WordedFact, old: WordedFact) -> bool:
    """A loss or an expense "rises" as it goes further below zero, unless it is said to improve."""
    words = f"{claimed.wording} {new.said.clause if not claimed.label else ''}"
    is_loss = LOSS.search(words) or (says_loss(new.said.clause) and not _GAIN.search(words))
    is_outgoing = is_loss or _is_an_outflow(new) or _OUTGOING.search(f"{words} {new.said.clause}")
    below = signed_value(new) < 0 and signed_value(old) < 0
    return below and bool(is_outgoing) and "improv" not in claimed.clause
