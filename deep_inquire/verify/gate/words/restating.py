"""Whether a sentence says what a passage's sentence says, or some whole phrases of it.

Words left out of a phrase could change it ("sales of phones fell"), so none may be.
"""

import re
from collections.abc import Sequence

from deep_inquire.facts.vocabulary import listed, pattern_of
from deep_inquire.text.caches import while_busy
from deep_inquire.text.sentences import split_sentences

Phrase = tuple[str, ...]

_OWN_CLAUSE = re.compile(r";|, (?:while|whereas) ")
_NEW_CLAUSE = re.compile(rf"{_OWN_CLAUSE.pattern}|, (?:and|but) ")
_NEW_PHRASE = re.compile(r"[;()—]|,(?!\d)| (?=(?:and|but|while|whereas) )")
_WORD = re.compile(r"-?\d+(?:[.,]\d+)*|[^\W_]+|[$€£¥%<>]")
_SAYS_NOTHING = frozenset(listed("linking"))
_HEDGE = re.compile(rf"{pattern_of('hedges', 'unsure')}|n['’]t\b|[?\"“]", re.IGNORECASE)
_ASIDE = re.compile(r"(?:which|who|including|such as|an?|also known as)\b")
# Other brackets may narrow what is said: "(adjusted)", "(in summer)".
_IN_BRACKETS = re.compile(r"(?:born|died|founded|opened|established|formerly)\b")
_SAME = {word: group.split()[0] for group in listed("interchangeable") for word in group.split()}
_SHORTEST = 3  # words


def is_restated(sentence: str, text: str) -> bool:
    """Whether each of its clauses is one of the sentences of `text`, with or without its asides."""
    sources = _sentences(text)

    def has(words: Phrase) -> bool:
        return len(words) >= _SHORTEST and any(_is_made_of(words, one) for one in sources)

    return has(_words(sentence)) or all(has(_words(c)) for c in _NEW_CLAUSE.split(sentence))


def _words(text: str) -> Phrase:
    words = _WORD.findall(text.lower().replace("−", "-"))
    return tuple(_SAME.get(word, word) for word in words if word not in _SAYS_NOTHING)


@while_busy(1024)
def _sentences(text: str) -> list[list[tuple[Phrase, bool]]]:
    """The phrases of each clause that can stand alone, and whether each may be left out."""
    found = []
    for sentence in split_sentences(text):
        is_plain = not _HEDGE.search(sentence)
        # After "and", a clause may still be under the first one's "critics warn".
        clauses = [_NEW_CLAUSE.split(c)[0] for c in _OWN_CLAUSE.split(sentence) if is_plain]
        for clause in dict.fromkeys([sentence, *clauses]):
            pieces = [piece.strip() for piece in _NEW_PHRASE.split(clause) if piece.strip()]
            found.append(
                [
                    (_words(piece), is_plain and number > 0 and _is_an_aside(piece, clause))
                    for number, piece in enumerate(pieces)
                ]
            )
    return found


def _is_an_aside(piece: str, clause: str) -> bool:
    return bool(_ASIDE.match(piece) or (f"({piece}" in clause and _IN_BRACKETS.match(piece)))


def _is_made_of(words: Phrase, phrases: Sequence[tuple[Phrase, bool]]) -> bool:
    for phrase, is_optional in phrases:
        if words[: len(phrase)] == phrase:
            words = words[len(phrase) :]
        elif not is_optional:
            return False
    return not words
