"""An estimate, from shared words, of whether a source says what a claim says.

Only `deep-inquire check` uses it, and only with no model. It never supports a claim in a report.
"""

import re
from dataclasses import dataclass

from deep_inquire.facts.periods.naming import periods_in
from deep_inquire.facts.vocabulary import names_in, pattern_of, terms_of
from deep_inquire.text.sentences import split_sentences

_ENOUGH = 0.65
_SENTENCES = 3  # a claim draws on a few sentences, while a long page has every word somewhere
_MOVES = [re.compile(pattern_of(way), re.IGNORECASE) for way in ("rose", "fell")]
_DENIAL = re.compile(r"(?i)\b(?:not(?! only)|never|no)\b|n['’]t\b")


@dataclass(frozen=True)
class Estimate:
    supported: bool
    reason: str


def estimate(claim: str, source: str) -> Estimate:
    words = terms_of(claim)
    if not words:
        return Estimate(False, "It has no words to compare.")
    absent = names_in(claim, starts_sentence=True)[0] - terms_of(source)
    absent |= {
        str(when.year)
        for when in periods_in(claim)
        if when.year
        and not re.search(rf"{when.year}|(?:FY ?|[-–/'’]){when.year % 100:02}\b", source)
    }
    sentences = {line: terms_of(line) for line in split_sentences(source)}
    if not sentences:
        return Estimate(False, "The source is empty.")
    closest = max(sentences, key=lambda line: len(words & sentences[line]))
    if 5 * len(words & sentences[closest]) >= 4 * len(words) and opposes(claim, closest):
        return Estimate(False, f"The source seems to say the opposite: “{closest[:160]}”")
    left = words
    for _ in range(_SENTENCES):
        left = min((left - terms for terms in sentences.values()), key=len)
    score = 1 - len(left) / len(words)
    if absent:
        listed = [word for word in re.findall(r"\w+", claim) if terms_of(word) & absent]
        return Estimate(False, f"The source does not mention {', '.join(listed[:4] or absent)}.")
    reason = f"The source has {score:.0%} of its words, though it may not say this with them."
    return Estimate(score >= _ENOUGH, reason)


def opposes(claim: str, sentence: str) -> bool:
    """For two sentences that are otherwise alike."""
    if len(terms_of(sentence)) > 2 * len(terms_of(claim)):
        return False
    mine, theirs = ({way for way in _MOVES if way.search(text)} for text in (claim, sentence))
    moves_apart = bool(mine and theirs and not mine & theirs)
    return moves_apart != (bool(_DENIAL.search(claim)) != bool(_DENIAL.search(sentence)))
