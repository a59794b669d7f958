"""Whether the sources speak to a question at all. Some passage always matches a word or two."""

import re

from deep_inquire.processor.passages.corpus import Place
from deep_inquire.processor.passages.matching import Matcher
from deep_inquire.processor.passages.question import vocabulary
from deep_inquire.text.words import is_unspaced, relatives, terms

_SLIGHT = 0.3  # the weight of a date, or of a word that any question could have
_ENOUGH = 0.4  # of the question's weight, in one passage
_MOST_WEIGHT = 2.5  # a long question is met by this many of its words' worth
_OPENING = 3  # passages
_LONG_TEXT = 200  # passages
_AS_A_SUBJECT = re.compile(
    r"(?:(?<=\bof )|(?<=\bin )|(?<=\bis )|(?<=\bdo )|(?<=\bthe )|(?<=\bfor )|(?<=\bdoes )|(?<=\ba )"
    r"|(?<=\babout )|\b(?=[A-Z]))[A-Za-z][A-Za-z0-9]{2,}\b"
)
_ORDINARY = re.compile(
    r"(?:ly|ed|ing|ions?|ments?|ness|ble|ive|al|ous|ful|er|est|ity|nce|i[sz]es?)$"
)


def speaks_to_question(matcher: Matcher, place: Place) -> bool:
    question, reading = matcher.question, matcher.read(place)
    company = matcher.company_terms(place[0])
    covered = {*reading.words, *matcher.titles[place[0]], *company}
    covered.update(t for t in question.weights if not reading.words.isdisjoint(relatives(t)))
    for name, topic in question.topics.items():
        if any(map(reading.mentions, topic.with_parts())):
            covered.update(name)
    if not has_a_name_asked_for(matcher, place):
        return False
    if place[0] not in matcher.filings and question.names & matcher.titles[place[0]]:
        # A source about one of the names may be the first step, with the rest in another.
        covered.update(
            term
            for term in question.weights
            if any(source != place[0] for source, _ in matcher.postings(term))
        )
    weights = {
        term: weight * _importance(matcher, term)
        for term, weight in question.weights.items()
        if weight == 1 and term not in company
    }
    if place[0] in matcher.filings and not company and _is_about_something_else(matcher, covered):
        return False
    met = sum(weight for term, weight in weights.items() if term in covered)
    return met >= min(_ENOUGH * sum(weights.values()), _MOST_WEIGHT)


def unknown_words(matcher: Matcher) -> tuple[str, ...]:
    """The question's words that may be its subject, and that a long text would have if it were."""
    if matcher.filings or sum(volume.size for volume in matcher.corpus.volumes) < _LONG_TEXT:
        return ()
    asked = {term for term, weight in matcher.question.weights.items() if weight == 1}
    asked -= {term for name in matcher.question.topics for term in name}
    return tuple(
        word
        for word in _AS_A_SUBJECT.findall(matcher.question.text)
        for term in asked.intersection(terms(word))
        if not (_ORDINARY.search(word) or term in vocabulary("aspects"))
        if not any(
            matcher.scope.is_open(source)
            for spelling in (term, *relatives(term))
            for source, _ in matcher.postings(spelling)
        )
    )


def has_a_name_asked_for(matcher: Matcher, place: Place) -> bool:
    """Whether a passage or its source has one of the question's names, if it gives any."""
    names, source = matcher.question.names, place[0]
    own = (matcher.read(place).words, matcher.titles[source], matcher.company_terms(source))
    return not names or any(names & words for words in own) or _is_about_a_name(matcher, source)


def names_in_opening(matcher: Matcher, source: int) -> list[str]:
    """A report names its subject on its first page, and may say "we" from there on."""
    places = [(source, number) for number in range(_OPENING)]
    names = sorted(matcher.question.names)
    return [name for name in names if any(place in matcher.postings(name) for place in places)]


def may_be_the_filing_meant(matcher: Matcher, source: int) -> bool:
    """The question names this filing's company, or has no word that could name another."""
    question = matcher.question
    return bool(matcher.company_terms(source)) or (
        not question.names and all(map(matcher.postings, question.weights))
    )


def _is_about_something_else(matcher: Matcher, covered: set[str]) -> bool:
    """A filing is long enough to mention most places, and has a figure for every metric."""
    question = matcher.question
    words = {term for term in question.weights if _importance(matcher, term) > _SLIGHT}
    if question.text.islower():  # no capitals to tell a name by, but it would be an unknown word
        return any(not matcher.postings(term) for term in words - covered)
    others = words - question.names
    return bool(question.names and others and not others & covered)


def _importance(matcher: Matcher, term: str) -> float:
    if term.isdigit() or term in vocabulary("not_names") or term in vocabulary("aspects"):
        return _SLIGHT
    if not matcher.postings(term):
        return 0.4 if is_unspaced(term) else 1.0  # half of all pairs straddle two words
    return min(max(matcher.rarity(term) / matcher.rarity(""), 0.6) * 1.2, 1.0)


def _is_about_a_name(matcher: Matcher, source: int) -> bool:
    """Whether a source opens with one of the question's names, or keeps returning to it."""
    for name in matcher.question.names:
        numbers = [number for other, number in matcher.postings(name) if other == source]
        if numbers and (
            min(numbers) < _OPENING or len(numbers) > matcher.corpus.volumes[source].size / 20
        ):
            return True
    return False
