"""Figures for a query, from the facts of the filings and documents that were read for it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from deep_inquire.facts.request.reading import read_request
from deep_inquire.finance.answers.answering import answer_question
from deep_inquire.finance.answers.library import Filing, Library
from deep_inquire.finance.answers.recent import reports_lacking
from deep_inquire.finance.compute.formulas import flatten
from deep_inquire.text.tokens import count_tokens
from deep_inquire.types.evidence import Evidence, Passage, Query
from deep_inquire.types.outcome import Problem

_MOST_CITED = 24  # passages, beyond the query's budget


def with_answers(query: Query, passages: Sequence[Passage], filings: Sequence[Filing]) -> Evidence:
    """The passages that print the figures come first, and others give way to them."""
    library = Library(passages, filings)
    found = answer_question(query.question, query.request, library, date.today())
    lacking: list[str] = []
    if not found.figures:
        request = query.request or read_request(query.question, date.today(), library.directory)
        lacking += reports_lacking(request, library)
    best = max((passage.score for passage in passages), default=1.0)
    cited = [replace(passage, score=best) for passage in found.passages[:_MOST_CITED]]
    room = query.token_budget - sum(count_tokens(passage.text) for passage in cited)
    room = max(room, query.token_budget // 2) if cited else room
    texts = {(passage.url, passage.text) for passage in cited}
    others = (passage for passage in passages if (passage.url, passage.text) not in texts)
    rest = [passage for passage in others if (room := room - count_tokens(passage.text)) >= 0]
    return Evidence(
        query=query,
        passages=(*cited, *rest) if cited else tuple(passages),
        answers=tuple(found.answers),
        figures=tuple(flatten(found.figures)),
        notes=tuple(dict.fromkeys(found.notes)),
        problems=tuple(Problem(message=message) for message in lacking),
    )


def filing_of(passages: Sequence[Passage]) -> Filing:
    """A filing that is in memory."""
    cover = replace(passages[0], text="", table=None, facts=())
    return Filing(cover, lambda: [p for p in passages if p.table or p.facts], lambda: passages)
