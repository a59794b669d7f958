"""Parts a question into the things that it lists, each with its own companies, times and sums."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from deep_inquire.facts.metrics import catalogue, metric_called
from deep_inquire.facts.request.tokens import Token, listed
from deep_inquire.types.requests import Operation

NAMING = ("metric", "word", "number")
_SIGNS = {"difference": "-", "sum": "+"}
_NOW = listed("now")
_PAST, _PRESENT = {"was", "were", "did"}, {"is", "are", "what's", "what’s", "does"}
_PARTS = {"segment": "segment", "division": "segment", "product": "product", "region": "region"}
_WHOLE = ("in total", "total", "overall", "combined", "consolidated", "altogether")
_OF_ITS_OWN = ("growth", "cagr", "average")  # as nouns, they belong to the metric beside them


def companies_of(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(token.value for token in tokens if token.kind == "company"))


def is_dated(tokens: Sequence[Token]) -> bool:
    return any(token.kind == "time" for token in tokens)


def is_about_now(item: Sequence[Token], around: Sequence[Token]) -> bool:
    """As the second part of "What was revenue in 2022, and what is the net margin?"."""
    if is_dated(item) or not is_dated(around):
        return False
    own = {token.value.lower() for token in item}
    others = {token.value.lower() for token in around if token not in item}
    return bool(own & _NOW or (own & _PRESENT and others & _PAST and not own & _PAST))


def as_a_comparison(tokens: list[Token], text: str) -> list[Token]:
    """Where the question compares, some words only say what stands on each side."""
    if not any(token.kind == "operations" and token.value == "compare" for token in tokens):
        return tokens
    metrics = [number for number, token in enumerate(tokens) if token.kind == "metric"]
    words = [text[token.start : token.end].lower() for token in tokens]
    opening = [word for word, token in zip(words, tokens, strict=True) if token.kind != "company"]
    has_sides = len(companies_of(tokens)) > 1

    def read(number: int, token: Token) -> Token:
        word = words[number]
        if word == "who" and has_sides:
            return replace(token, kind="filler")
        # "Which Boeing segment had the highest revenue?"
        if word in _PARTS and token.kind == "word" and opening[:2] == ["which", word]:
            return replace(token, kind="by", value=_PARTS[word])
        # "Apple's revenue in 2015 with Alphabet's revenue in 2024"
        is_between = metrics and metrics[0] < number < metrics[-1]
        if word in ("with", "than") and is_between and tokens[number + 1].kind == "company":
            return replace(token, kind="arithmetic", value="join")
        return token

    return [read(number, token) for number, token in enumerate(tokens)]


def _names_a_line(tokens: Sequence[Token]) -> bool:
    return any(token.kind in ("metric", "word") or token.is_("margin") for token in tokens)


def split_at_joints(tokens: Sequence[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += token.is_("(") - token.is_(")")
        if token.is_("join") and depth <= 0:
            parts.append([token])
        else:
            parts[-1].append(token)
    return [part for part in parts if any(not token.is_("join") for token in part)]


def blocks_of(tokens: Sequence[Token]) -> list[list[Token]]:
    """ "Apple's revenue and Nvidia's net income" is two, where each company has its own line."""
    blocks: list[list[Token]] = [[]]
    parts = split_at_joints(tokens)
    for number, part in enumerate(parts):
        is_whole = companies_of(blocks[-1]) and _names_a_line(blocks[-1])
        rest = [token for later in parts[number:] for token in later]
        both_dated = is_dated(blocks[-1]) and is_dated(part)
        if is_whole and companies_of(part) and (_names_a_line(rest) or both_dated):
            # With no line of its own, it asks for the same one.
            same = (
                []
                if _names_a_line(rest)
                else [t for t in blocks[-1] if t.kind not in ("company", "time")]
            )
            blocks.append(same)
        blocks[-1] += part
    return blocks


def whole_and_parts(block: list[Token], text: str) -> tuple[list[Token], str]:
    """ "In total and by segment" is no sum. The block without it, and what the parts are."""
    for first, joint, last in zip(block, block[1:], block[2:], strict=False):
        for whole, parts in ((first, last), (last, first)):
            said = text[whole.start : whole.end].lower()
            if joint.is_("join") and parts.kind == "by" and said in _WHOLE:
                return [t for t in block if t not in (first, joint, last)], parts.value
    return block, ""


def items_of(block: Sequence[Token]) -> list[list[Token]]:
    """Its lines, each with the companies and times that stand beside it."""
    items: list[list[Token]] = []
    for part in _with_shared_nouns(split_at_joints(block)):
        if items and _belongs_with(items[-1], part):
            items[-1] += part
        else:
            items.append(part)
    return [_with_shared_noun(item, items[n + 1 :]) for n, item in enumerate(items)]


def as_one_sum(items: list[list[Token]]) -> list[list[Token]]:
    """ "The difference between A and B" is A less B, and "the sum of A and B" is A plus B."""
    opening = next((t for item in items for t in item if t.kind in (*NAMING, "operations")), None)
    sign = _SIGNS.get(opening.value) if opening and opening.kind == "operations" else None
    is_listed = all(item[0].is_("join") for item in items[1:]) and sum(map(is_dated, items)) < 2
    if not sign or len(items) < 2 or not is_listed or (sign == "-" and len(items) > 2):
        return items
    first = [token for token in items[0] if token is not opening]
    rest = (token for joint, *item in items[1:] for token in (replace(joint, value=sign), *item))
    return [[*first, *rest]]


def _belongs_with(item: Sequence[Token], part: Sequence[Token]) -> bool:
    before, after = (
        [t for t in side if t.kind in (*NAMING, "basis") or t.is_("margin")]
        for side in (item, part)
    )
    if not (before and after) or (
        any(t.is_("after", "excluding", "-") for t in item if t.start > before[0].start)
        and len(before) > 1
    ):
        return True
    has_metric = [
        any(t.kind == "metric" or t.is_("margin") for t in side) for side in (before, after)
    ]
    if all(has_metric):  # one metric twice is one line, as in "sales and services revenue"
        return (
            len(before) == 1
            and after[0].kind == "word"
            and before[0].value == after[-1].value
            and before[0].end - before[0].start != after[-1].end - after[-1].start
        )
    # "iPhone and Mac revenue", and "revenue from iPhone and Mac"
    if before[-1].kind == after[0].kind == "word":
        return True
    if part[0].start == part[0].end and not has_metric[0]:  # "Services: what was revenue?"
        return True
    # "Revenue, in Europe" is no list, and neither is "In Europe, what was revenue".
    lone = part[1:] if has_metric[0] else item
    is_aside = any(
        t.kind != "word"
        for t in lone
        if t.start <= (after if has_metric[0] else before)[0].start
        and t.kind not in ("company", "time")
    )
    return any(has_metric) and part[0].end - part[0].start < 2 and is_aside


def _with_shared_nouns(parts: list[list[Token]]) -> list[list[Token]]:
    """From the last to the first, for "operating, investing and financing cash flow"."""
    for number in reversed(range(len(parts) - 1)):
        following = next((token for token in parts[number + 1] if token.kind in NAMING), None)
        if following and following.kind == "metric":
            parts[number] = _with_shared_noun(parts[number], parts[number + 1 :])
    return parts


def _with_shared_noun(item: list[Token], later: Sequence[Sequence[Token]]) -> list[Token]:
    """In "gross and operating margin", "gross" is a margin too."""
    words = [token for token in item if token.kind in NAMING]
    following = next((t for rest in later for t in rest if t.kind == "metric"), None)
    if len(words) != 1 or words[0].kind != "word" or not following:
        return item
    label = catalogue()[following.value].label.split()
    named = (metric_called(" ".join([words[0].value, *label[n:]])) for n in (1, -1))
    metric = next(filter(None, named), None)
    return [
        replace(t, kind="metric", value=metric.name) if metric and t is words[0] else t
        for t in item
    ]


def operations_of(
    item: Sequence[Token],
    earlier: Sequence[Sequence[Token]],
    later: Sequence[Sequence[Token]],
    text: str,
) -> list[Operation]:
    """Its own, and those of its neighbours that hold for the whole list."""
    found = [token.value for token in item if token.kind == "operations"]
    for other in (*earlier, *later):
        named = [token for token in other if token.kind in NAMING]
        for token in (t for t in other if t.kind == "operations"):
            is_noun = token.value in _OF_ITS_OWN and not re.fullmatch(
                r"(?i)gr[eo]w[ns]?|growing", text[token.start : token.end]
            )
            leads = other in earlier and named and token.start < named[0].start
            trails = other in later and not found and token.value != "average"
            found += [token.value] * bool(not is_noun or leads or trails)
    if any(text[t.start : t.end].lower().rstrip(".") in ("vs", "versus", "against") for t in item):
        found.append("compare")
    return [name for name in get_args(Operation) if name in found]
