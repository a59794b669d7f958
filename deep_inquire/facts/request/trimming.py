"""One item of a question, less the words that are no part of its line or formula."""

from deep_inquire.facts.metrics import catalogue
from deep_inquire.facts.request.lists import (
    NAMING,
)
from deep_inquire.facts.request.tokens import Token, listed
from deep_inquire.types.requests import Operation, Timeframe

_BROAD = listed("broad")


def without_broad_words(item: list[Token]) -> list[Token]:
    """They stay where they may be part of a name, as in "remaining performance obligation"."""
    owner = next((token.start for token in item if token.kind == "company"), 0)
    last = max((token.start for token in item if token.kind in NAMING), default=0)
    return [
        token
        for token in item
        if not (token.value.lower() in _BROAD and (token.start < owner or token.start == last))
    ]


def trimmed(tokens: list[Token]) -> list[Token]:
    """Without the brackets and joints that held only what has been taken out."""
    kept: list[Token] = []
    for token in tokens:
        if token.is_(")") and (opened := [n for n, t in enumerate(kept) if t.is_("(")]):
            inside, before = kept[opened[-1] + 1 :], kept[: opened[-1]]
            named = {t.value for t in inside if t.kind != "filler"}
            if named <= {t.value for t in before if t.kind == "metric"}:
                kept = before
                continue
        kept.append(token)
    useful = [
        n
        for n, t in enumerate(kept)
        if t.kind in (*NAMING, "basis") or t.is_("margin", ")", "(", "ratio", "share", "portion")
    ]
    return [
        t
        for n, t in enumerate(kept)
        if t.kind != "arithmetic" or (useful and useful[0] <= n <= useful[-1])
    ]


def with_inner_operations(
    content: list[Token], when: Timeframe, operations: list[Operation]
) -> list[Token]:
    """Keeps "average" and "change" inside a formula, and takes them off `operations`."""
    kept = []
    seen_arithmetic = False
    for number, token in enumerate(content):
        seen_arithmetic |= token.kind == "arithmetic" and not token.is_("join")
        following = next((t for t in content[number + 1 :] if t.kind != "filler"), None)
        is_balance = (
            following
            and following.kind == "metric"
            and catalogue()[following.value].kind == "balance"
        )
        one_period = len(when.points) < 2 and (when.count or 1) == 1
        is_inner = (
            following
            and following.kind == "metric"
            and (seen_arithmetic or (token.value == "average" and is_balance and one_period))
        )
        if token.kind != "operations":
            kept.append(token)
        elif token.value in ("average", "change") and is_inner:
            kept.append(token)
            operations[:] = [name for name in operations if name != token.value]
    return kept
