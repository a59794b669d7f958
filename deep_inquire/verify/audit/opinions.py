"""Which of a memo's statements are its author's own, so that no source could bear them out."""

import re

from deep_inquire.facts.vocabulary import pattern_of
from deep_inquire.verify.gate.kinds import kind_of

_WE = r"\b(?:[Ww]e|I)(?:['’]\w+)?(?: (?:now|also|still|would|do|not|don['’]t|\w+ly|continue to))* "
_ESTIMATE = re.compile(
    rf"{_WE}{pattern_of('author_estimates')}"
    rf"|\b(?:[Oo]ur|[Mm]y) (?:[^\s,;]+ ){{0,4}}(?i:{pattern_of('author_figures')})"
    rf"|(?i:{pattern_of('ratings')})|\bPT\b|(?:\b(?:[FC]Y ?)?(?:20)?\d\d ?|Q\d\d)[EF]\b"
)
_BELIEF = re.compile(rf"{_WE}{pattern_of('author_believes')}|(?i:\b(?:in|to) (?:our|my) \w+,)")
_UNREAL = re.compile(r"\b(?:will|would|should|could|might|may|can|if|once|next)\b", re.IGNORECASE)
_REPORTED = re.compile(r"\b(?:said|says|state[sd]|disclose[sd]|warn(?:s|ed)|according to)\b", re.I)
_QUOTED = re.compile(r"“[^”]*”|\"[^\"]*\"")


def checkable_part(text: str) -> str | None:
    """Of an estimate or an opinion, the words that may still misstate a source. Else None.

    A belief about a reported figure can be wrong. An estimate cannot, but what leads up to it can.
    """
    own = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)
    if estimate := _ESTIMATE.search(own):
        return _clauses_before(text, estimate.start())
    if not _BELIEF.search(own) and (kind_of(own) == "fact" or _REPORTED.search(own)):
        return None
    unreal = _UNREAL.search(own)
    return _clauses_before(text, unreal.start()) if unreal else text


def is_owned(text: str) -> bool:
    """Whether the author takes its figures upon themselves, and does not only reason from them."""
    return bool(_ESTIMATE.search(text) or _BELIEF.search(text))


def _clauses_before(text: str, end: int) -> str:
    breaks = list(re.finditer(r"[,;:] | (?:and|but|so|which) ", text[:end]))
    return text[: breaks[-1].start()].rstrip(",;") if breaks else ""
