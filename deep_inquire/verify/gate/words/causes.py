"""Whether the cause that a sentence gives is the one that its source gives first."""

from deep_inquire.facts.prose.reading import cause_at
from deep_inquire.facts.vocabulary import NEUTRAL, listed, term_list, terms_of

_ONLY_LINKS = NEUTRAL | terms_of(" ".join(listed("because")))


def gives_another_cause(clause: str, source: str) -> bool:
    """In another order, the same words may make a lesser or an offsetting cause the main one."""
    mine, theirs = _cause_in(clause), _cause_in(source)
    return mine != theirs[: len(mine)]


def _cause_in(text: str) -> list[str]:
    start = cause_at(text)
    terms = term_list(text[start:]) if start is not None else []
    return [term for term in terms if term not in _ONLY_LINKS and not term.isdigit()]
