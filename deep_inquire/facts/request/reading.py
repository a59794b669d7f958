"""A question, read by rules into a request. A word that they cannot place is never dropped."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import KNOWN, Directory, name_key
from deep_inquire.facts.companies.mentions import Mention
from deep_inquire.facts.request.clauses import Clauses, read_clauses
from deep_inquire.facts.request.reader import Reader
from deep_inquire.facts.request.subjects import companies_in
from deep_inquire.facts.request.tokens import listed
from deep_inquire.types.requests import Asked, Request, Timeframe

MOST_ASKED = 24
_MOST_UNKNOWN = 6  # words; with more it is a question in prose, which rules do not read
_METHOD = re.compile(r"(?i)\W*how (?:does|do)\b(?!.*\b(?:compare|rank|vs|versus)\b)")
_WANTS_WORDS = listed("wants_words")


def read_request(
    question: str,
    today: date,
    directory: Directory | None = None,
    *,
    guess: bool = False,
    rows: Iterable[str] = (),
) -> Request:
    """`directory` has the companies that may be meant. See `companies_in` for `guess`.

    Where the question repeats one of the labels in `rows`, that is one name, whatever is in it.
    """
    companies = companies_in(question, directory or Directory(), guess=guess)
    clauses = read_clauses(question, companies)
    is_listed = _has_accounts(companies, directory or Directory())
    reader = Reader(clauses, companies, today, rows, is_listed=is_listed)
    words = {token.value.lower() for token in reader.tokens if token.kind == "word"}
    wants_words = bool(words & _WANTS_WORDS or _METHOD.match(question))
    asked = [] if len(words) > _MOST_UNKNOWN and not reader.counts else list(reader.asked())
    if wants_words:
        asked = [replace(one, tentative=True) for one in asked]
    try:
        when = reader.timeframe(reader.tokens)
    except UsageError:
        when = Timeframe()
    return Request(
        companies=tuple(dict.fromkeys(mention.text for mention in companies)),
        asked=tuple(dict.fromkeys(asked))[:MOST_ASKED],
        when=when,
        forms=reader.forms,
        wants_words=wants_words,
    )


def read_line(text: str, today: date) -> list[Asked]:
    """The words for a line or a formula alone, in which no name is taken for a company."""
    return list(Reader(Clauses(text, [(0, len(text))]), [], today).asked())


def _has_accounts(companies: Sequence[Mention], directory: Directory) -> bool:
    """With no company named, it is any of those that the directory has."""
    known = (
        name_key(one.text) in KNOWN or directory.starting(one.text) or directory.by_ticker(one.text)
        for one in companies
    )
    return any(known) if companies else bool(directory)
