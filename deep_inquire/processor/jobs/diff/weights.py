"""Why a change of a few words matters. This only ranks it: every change is shown."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from deep_inquire.processor.jobs.diff.tokens import Token
from deep_inquire.types.redlines import Weight

_WORDS = tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))
_NEGATIONS, _NOT_NEGATED, _COUNTS, _NAMED_BY_NUMBER = (
    frozenset(_WORDS[name].split())
    for name in ("negations", "not_negated", "counts", "named_by_number")
)
_MOODS = {word: mood for mood, words in _WORDS["moods"].items() for word in words.split()}
_A_PHRASE = 12  # words; a longer change is new text, whichever words it holds
_A_FEW = 4


def weight_of(
    old: Sequence[Token], new: Sequence[Token], start: int, end: int, new_start: int, new_end: int
) -> Weight:
    """Of the change from `old[start:end]` to `new[new_start:new_end]`."""
    gone, come = range(start, end), range(new_start, new_end)
    size, is_swap = max(len(gone), len(come)), bool(gone and come)
    before, after = _figures(old, gone), _figures(new, come)
    if before != after and size <= (2 * _A_PHRASE if before and after else _A_FEW):
        return "figure"
    if size > _A_PHRASE:
        return "text"
    dates = [[t.key for t in side if t.when] for side in (old[start:end], new[new_start:new_end])]
    if dates[0] != dates[1] and all(dates):
        return "date"
    if _negations(old, gone) != _negations(new, come) and (is_swap or size <= _A_FEW):
        return "negation"
    moods = _moods(old[start:end]) ^ _moods(new[new_start:new_end])
    # "may harm" to "has harmed and may harm" only adds words, beside the "may".
    beside = _moods(new[max(0, new_start - 1) : new_end + 1]) | _moods(old[start:end])
    is_shift = len(moods) > 1 or (moods and "possible" in beside and moods != {"possible"})
    if (is_shift and (is_swap or len(beside) > 1)) or (moods - {"actual"} and size <= 2):
        return "modality"
    return "text"


def _figures(tokens: Sequence[Token], places: range) -> list[str]:
    """Not the 7 of "Note 7", nor the number in "H100" or "COVID-19"."""

    def is_name(place: int) -> bool:
        last = tokens[place - 1] if place else None
        return tokens[place].is_in_name or bool(last and last.key in _NAMED_BY_NUMBER)

    return [
        tokens[place].key
        for place in places
        if tokens[place].key in _COUNTS or (tokens[place].kind == "number" and not is_name(place))
    ]


def _negations(tokens: Sequence[Token], places: range) -> int:
    return sum(
        tokens[place].key in _NEGATIONS
        and not any(token.key in _NOT_NEGATED for token in tokens[place + 1 : place + 2])
        for place in places
    )


def _moods(tokens: Sequence[Token]) -> set[str]:
    return {_MOODS[token.key] for token in tokens if token.key in _MOODS}
