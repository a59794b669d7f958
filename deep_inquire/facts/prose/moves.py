"""The words by which a sentence says that something rose or fell."""

import re

from deep_inquire.facts.vocabulary import (
    METRICS,
    pattern_of,
    terms_of,
)

_UP = re.compile(pattern_of("rose", "rise"), re.IGNORECASE)
_MOVE = re.compile(pattern_of("rose", "rise", "fell", "fall", "lost"), re.IGNORECASE)
_MOVE_OR_DENIAL = re.compile(rf"{pattern_of('rose', 'fell')}(?! to \W)|\b(?:not|no|never)\b")
_MOVE_AFTER = re.compile(
    rf"(?:\)|,(?= \w+e (?:compared|from|over|in)\b))? ?(?:(?:year.o\w+.year|annual|yoy) )?"
    rf"(?:{pattern_of('rise', 'fall')}|higher|lower|rise|fall"
    r"|(?:more|less|greater|smaller|larger|fewer)(?= than\b))"
)
_MORE = re.compile("more|greater|larger")
_TREND_AFTER = re.compile(
    r"[^,;]{0,40}, (?:\w+ly )?(up|down|higher|lower)(?: \w+ly)?"
    r"(?: (?:from|on|than|versus)(?: the| an?)?(?: last| prior| previous)?"
    r"[ -]year(?: ago| earlier)?"
    r"| year.o\w+.year)[ .]*$"
)
TO = re.compile(r"(?:\b(?:to|reach|reaching)|[至到])(?: an?(?: \w+){0,3})?\s*$")
_PACE = terms_of("sharply slightly modestly another further yoy qoq")
_STATIVE = re.compile(r"\b(?:was|were|is|are|at|totall?ed|reached|and)\b|[,:]")
# "The increase in sales from 2022 to 2023 was", with the figure next.
_CHANGE_WAS = re.compile(
    rf"(?i)({pattern_of('rise', 'fall', 'change')}|\brise\b|\bfall\b|\bgap\b)(?: rate)?"
    r"(?:(?: +(?:in|of|for|from|between)\b.*)? +(?:was|is|were|are|by|(?:amount|com|cam)\w+ to)"
    # In "a rise in costs led to a loss of", the figure is the loss.
    r"(?: +\w+ly)?|(?: +(?:in|of|for|from|between)\b(?:(?! an? ).)*)? +of(?: +\w+ly)?"
    r"|(?: +in\b[^:]*|,[^:]*)?:) *$"
)
_EITHER_WAY = re.compile(r"(?i)\(?(?:in|de)creases?\)? ?/? ?\(?(?:in|de)creases?\)?")
_NO_MOVE = re.compile(
    rf"{_EITHER_WAY.pattern}|\b(?:ma[dk]\w+|add\w*|t[oa]\w*k\w*|set|held) up\b|\bup to\b"
)


def change_named(before: str) -> int | None:
    """The direction of the change whose size comes next: 0 if it is not said, None for none."""
    noun = _CHANGE_WAS.search(_EITHER_WAY.sub("change", before[-300:]))
    return None if not noun else _direction(noun[1]) if _MOVE.fullmatch(noun[1]) else 0


def _direction(word: str) -> int:
    return 1 if _UP.fullmatch(word) else -1


def movement(before: str, after: str, *, base: bool) -> tuple[int, int]:
    """The figure as the size of a change, or as the level that a change led to."""
    if found := _MOVE_AFTER.match(after):
        return 1 if _UP.search(found[0]) or _MORE.search(found[0]) else -1, 0
    before = _NO_MOVE.sub("", before)
    moves = list(_MOVE.finditer(before))
    if not moves:
        return 0, 0
    direction = _direction(moves[-1][0])
    rest = before[moves[-1].end() :]
    if before[: moves[-1].start()].endswith("-"):
        return 0, 0  # "start-up costs"
    if base or TO.search(rest) or moves[-1][0][-1] == "至":
        return 0, direction
    if rest.split()[-1:] == ["by"] or rest.split() in (["was"], ["of"]):
        return direction, 0
    return (0 if _STATIVE.search(rest) or terms_of(rest) - METRICS - _PACE else direction), 0


def end_of_move(text: str, start: int) -> int:
    """Where a word such as "higher" ends that follows the figure before `start`, or `start`."""
    found = _MOVE_AFTER.match(text, start)
    return found.end() if found else start


def last_move(clause: str) -> int:
    """The way of the verb that a clause ends in, or 0."""
    word = "".join(clause.split()[-1:])
    return _direction(word) if _MOVE.fullmatch(word) else 0


def trend_after(after: str) -> int:
    """The way that a level is said to have come, with no size: "$5 million, down on last year"."""
    found = _TREND_AFTER.match(after)
    return _direction(found[1]) if found else 0


def moves_in(text: str) -> set[int]:
    """1 if it speaks of a rise, and -1 if of a fall."""
    return {_direction(found[0]) for found in _MOVE.finditer(_NO_MOVE.sub("", text))}


def further_moves(clause: str, source: str, *, after: int) -> bool:
    """Whether, after so many, a clause has a rise, a fall or a denial that `source` has not."""
    clause = _NO_MOVE.sub("", clause).lower()
    for found in list(_MOVE_OR_DENIAL.finditer(clause))[after:]:
        following = "".join(clause[found.end() :].split()[:1]).strip(".,;")
        if f"{found[0]} {following}".strip() not in source.lower():
            return True
    return False


def sole_move(sentence: str) -> int | None:
    """Where its one rise or fall ends, if it has no other and no denial."""
    moves = list(_MOVE_OR_DENIAL.finditer(sentence))
    return moves[0].end() if len(moves) == 1 and _MOVE.fullmatch(moves[0][0]) else None
