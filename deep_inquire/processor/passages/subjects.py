"""Which of many filings a question is about: by company, year, quarter and form."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from deep_inquire.processor.passages.corpus import Volume
from deep_inquire.processor.passages.question import Question, vocabulary
from deep_inquire.text.patterns import lowered
from deep_inquire.text.words import terms

_FILING = re.compile(
    r"(?<![a-z\d])(?:10-?[kq]|8-?k|20-?f|6-k|earnings|annual.report)(?![a-z])", re.I
)
_FORM = re.compile(r"(?<![a-z\d])(10-?[kq]|8-?k)(?![a-z])", re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?!\d)|(?<=FY)\d\d(?!\d)")
_ORDINALS = ("first", "second", "third", "fourth")
_QUARTER = re.compile(rf"(?<![a-z])q([1-4])(?!\d)|({'|'.join(_ORDINALS)})[ -]quarter", re.I)
_OTHER_COMPANY = 0.15


@dataclass(frozen=True)
class Subject:
    """How a filing stands to the question."""

    named_by: frozenset[str]  # the question's terms that name its company
    fit: float  # 1 for the filing that suits best


def match_filings(
    question: Question, volumes: Sequence[Volume], with_statements: Collection[int]
) -> dict[int, Subject]:
    """The volumes that are filings, by position."""
    labels = {
        source: label
        for source, volume in enumerate(volumes)
        if _FILING.search(label := f"{volume.file_name} {volume.title}")
        or source in with_statements
    }
    named = {source: _naming_terms(question, volumes[source]) for source in labels}
    periods = {source: _period_fit(question.text, label) for source, label in labels.items()}
    best: dict[frozenset[str], float] = {}
    for source, names in named.items():
        best[names] = max(best.get(names, 0), periods[source])
    # "American Express" names one company fully, and American Water only in part.
    outdone = {names for names in best if any(names < others for others in best)}
    return {
        source: Subject(frozenset(), _OTHER_COMPANY * periods[source])
        if names in outdone
        else Subject(names, periods[source] / best[names])
        for source, names in named.items()
    }


def _naming_terms(question: Question, volume: Volume) -> frozenset[str]:
    stem = re.sub(r"\d{4}.*|\.\w+$", "", volume.file_name.rpartition("/")[2])
    company = re.split(r"(?i) (?:form|reports?|announces)\b", volume.title)[0]
    own = {*terms(stem), *terms(company)[:4]} - vocabulary("not_names")
    spellings = [re.sub(r"^the |[\W_]", "", name.lower()) for name in (stem, company)]
    topic_terms = {term for name in question.topics for term in name}
    found = {term for term in own & question.weights.keys() - topic_terms if not term.isdigit()}
    for word in re.findall(r"\w+", question.text):
        if names := question.names.intersection(terms(word)):
            is_short_form = len(word) > 2 and sum(map(str.isupper, word)) > 1
            pattern = ".{0,8}?".join(word.lower()) if is_short_form else word.lower()
            if any(
                re.match(pattern, name) or (len(word) > 3 and word.lower() in name)
                for name in spellings
            ):
                found |= names
    return frozenset(found)


def _period_fit(question: str, label: str) -> float:
    asked, own = _years(question), _years(label)
    if not own:
        fit = 0.7
    elif not asked:
        fit = 0.97 ** (2100 - max(own))  # the newest wins
    elif max(asked) in own:
        fit = 1.0
    else:
        # A report repeats the two years before it, and looks ahead to the next.
        near = asked & own or -1 <= min(own) - max(asked) <= 2
        fit = 0.55 if near else 0.3
    forms, own_forms = _forms(question), _forms(label)
    quarters, own_quarters = _quarters(question), _quarters(label)
    if forms and not forms & own_forms:
        fit *= 0.6
    if quarters and not quarters & own_quarters:
        fit *= 0.8 if "10q" in own_forms and not own_quarters else 0.6
    elif not quarters and not forms and (own_quarters - {4} or "10q" in own_forms):
        fit *= 0.8
    return fit


def _years(text: str) -> set[int]:
    return {int(year) + (2000 if len(year) == 2 else 0) for year in _YEAR.findall(text)}


def _forms(text: str) -> set[str]:
    return {form.lower().replace("-", "") for form in _FORM.findall(text)}


def _quarters(text: str) -> set[int]:
    found = _QUARTER.findall(text)
    return {int(digit) if digit else _ORDINALS.index(lowered(word)) + 1 for digit, word in found}
