"""Each thing asked gets a figure from the company's own documents, or a reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from deep_inquire.facts.metrics import OPENING, catalogue
from deep_inquire.facts.request.reading import read_request
from deep_inquire.facts.request.tokens import spelled_out
from deep_inquire.finance.answers.books import Books
from deep_inquire.finance.answers.library import Holdings, Library
from deep_inquire.finance.answers.parts.listing import add_parts
from deep_inquire.finance.answers.parts.segments import as_a_part, whole_name, with_owner
from deep_inquire.finance.answers.recent import as_headlines, quarters_back
from deep_inquire.finance.answers.series import as_bare_metric, as_printed_lines, series_for
from deep_inquire.finance.compute import analysis
from deep_inquire.finance.compute.analysis import Findings, Series
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.formulas import flatten
from deep_inquire.finance.providers.base import Line
from deep_inquire.types.requests import UNIDENTIFIED, Asked, Request, Term

_MOST_NAMED = 8  # companies, in a message
_MOST_TRIED = 3  # companies, where the question names none


def answer_question(
    question: str, request: Request | None, library: Library, today: date
) -> Findings:
    """With no `request` from the model, rules read the question, knowing the companies held."""
    first = request or read_request(question, today, library.directory)
    if (owned := with_owner(question, first, library)) != question:
        reread = read_request(owned, today, library.directory)
        if not request or _work_in(reread) == _work_in(request):
            question, first, request = owned, reread, None
    found = answer_from_documents(_with_whole_names(first, question, library), library)
    if found.answers and not found.missing:
        return found
    # The model may have left out a former name. And a row's label may hold what reads as a list or
    # a formula: "Selling, general and other".
    second = read_request(question, today, library.directory, rows=library.row_labels)
    if second == first or (request and _work_in(second) != _work_in(request)):
        return found
    again = answer_from_documents(second, library)
    is_whole = again.answers and not again.missing
    return again if is_whole and not (request and _drops_a_line(second, request)) else found


def _with_whole_names(request: Request, question: str, library: Library) -> Request:
    """Of the companies that no document is about, so that the reason names them rightly."""

    def renamed(asked: Asked) -> Asked:
        names = {n: n if library.named(n) else whole_name(n, question) for n in asked.entities}
        label = asked.label
        for name, whole in names.items():
            if rest := whole[len(name) + len("'s ") :]:
                label = re.sub(rf"^{re.escape(rest)}(?:['’]s?)? ", "", label)
        return replace(asked, label=label, entities=tuple(names.values()))

    return replace(request, asked=tuple(map(renamed, request.asked)))


def _work_in(request: Request) -> set[object]:
    """Rules may put other names to a model's request, but not other arithmetic or periods."""
    return {(frozenset(one.operations), one.by, one.when.points) for one in request.asked}


def _drops_a_line(second: Request, request: Request) -> bool:
    """A metric may only turn out to be some words of a longer label."""
    terms = [term for one in second.asked for term in one.terms]
    return not all(
        any(
            term.metric == new.metric or term.wording.lower() in new.wording.lower()
            for new in terms
        )
        for one in request.asked
        for term in one.terms
        if term.metric
    )


def answer_from_documents(request: Request, library: Library) -> Findings:
    """Its passages are those that print the figures, so that each can be cited."""
    found = Findings()
    shelves: dict[str, Books] = {}
    is_for_figures = not all(asked.tentative for asked in request.asked)
    for asked in (one for each in request.asked for one in as_headlines(each)):
        own = _answer(asked, library, shelves)
        # In a list of figures, one that was not understood must not just be left out.
        is_listed = is_for_figures and (asked.unread or any(term.metric for term in asked.terms))
        if not asked.tentative or is_listed or any(answer.value for answer in own.answers):
            found.extend(own)
    cited = {name: passage for books in shelves.values() for name, passage in books.cited.items()}
    found.passages = list(
        dict.fromkeys(cited[f.id] for f in flatten(found.figures) if f.id in cited)
    )
    if request.wants_words:
        found.answers, found.missing = [], []
    return found


def _answer(asked: Asked, library: Library, shelves: dict[str, Books]) -> Findings:
    years = [p.year or p.day.year for p in asked.when.points if p.day or p.year]  # type: ignore[union-attr]

    def books_of(holdings: Holdings) -> Books:
        if (key := f"{holdings.name} {years}") not in shelves:
            shelves[key] = Books(holdings)
        return shelves[key]

    if not asked.entities:
        return _unnamed(asked, library, [books_of(h) for h in _possible(library, years)])
    found = Findings()
    group: list[Books] = []
    for name in asked.entities:
        companies = library.named(name)
        holdings = library.of(companies[0] if companies else name, years)
        if len(companies) > 1:
            found.lack(asked, name, f"“{name}” could be {' or '.join(companies[:_MOST_NAMED])}")
        elif not (holdings or holdings.passages):
            found.lack(asked, name, f"no document here is about {name}{_about(library)}")
        elif books_of(holdings) not in group:  # it may be named twice: Alphabet's Google Cloud
            group.append(books_of(holdings))
    answered = _of_companies(asked, group)
    answered.extend(found)
    return answered


def _about(library: Library) -> str:
    names = list(library.companies)
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return f" (they are about {', '.join(names[:_MOST_NAMED])}{more})" if names else ""


def _possible(library: Library, years: Sequence[int]) -> list[Holdings]:
    names = (
        list(library.companies) if len(library.companies) == 1 else library.in_matching_passages()
    )
    return [*(library.of(name, years) for name in names[:_MOST_TRIED]), *library.nameless()]


def _unnamed(asked: Asked, library: Library, possible: Sequence[Books]) -> Findings:
    """With no company named, it is the only one here, or the only one with such a product."""
    tried = [(books, _of_companies(asked, [books])) for books in possible]
    answered = [(books, found) for books, found in tried if any(a.value for a in found.answers)]
    is_particular = any(term.words for term in asked.terms) or len(library.companies) < 2
    values = {tuple(answer.value for answer in found.answers) for _, found in answered}
    if len(values) == 1 and is_particular:
        return answered[0][1]
    if len(tried) == 1 and not answered and is_particular:
        return tried[0][1]
    found = Findings()
    if answered or not is_particular:
        names = (
            list(library.companies) if library.companies else [b.holdings.name for b, _ in answered]
        )
        found.lack(
            asked,
            "",
            f"the question does not say whose; it could be {', '.join(names[:_MOST_NAMED])}",
        )
    else:
        found.lack(asked, "", f"a line of that name {UNIDENTIFIED} in any document here")
    return found


def _of_companies(asked: Asked, group: Sequence[Books]) -> Findings:
    found = Findings()
    metrics = [catalogue()[term.metric] for term in asked.terms if term.metric]
    if any(metric.kind == "document" for metric in metrics):
        return found
    priced = [m for m in metrics if m.kind == "market" and m.name != "dividends"]
    if asked.unread or priced:
        for books in group:
            found.lack(
                asked, books.holdings.name, asked.unread or "it is not a figure of the accounts"
            )
        return found
    asked = replace(asked, terms=tuple(replace(t, words=spelled_out(t.words)) for t in asked.terms))
    lines: list[Series] = []
    for books in group:
        found.notes += (
            f"{books.holdings.name} has a segment called “{term.words}” as well as a line of its "
            f"income statement. The line is used; ask for “{term.words} segment” for the other."
            for term in asked.terms
            if term.words and "segment" not in term.words.lower()
            if books.names.namesake(term.words)
        )
        try:
            if asked.terms[0].basis == "forecast":
                _add_guidance(found, asked, books)
            elif asked.by or (metrics and metrics[0].listed_by):
                add_parts(found, asked, books, metrics[0] if metrics else None)
            elif series := _series_of(asked, books):
                _require_currency(series, asked.currency)
                lines.append(series)
            else:
                _add_otherwise(found, asked, books)
        except Incalculable as error:
            found.lack(asked, books.holdings.name, str(error))
    analysed = analysis.analyse_all(lines, asked, where="these documents")
    analysed.extend(analysis.compare(analysed, asked))
    analysed.extend(found)
    return analysed


def _require_currency(series: Series, currency: str) -> None:
    if currency and (held := {figure.currency for figure in series.figures} - {currency, ""}):
        raise Incalculable(f"it is in {min(held)} here, and no rate to {currency} is at hand")


def _series_of(asked: Asked, books: Books) -> Series | None:
    series = _or_year_to_date(series_for(asked, books), asked, books)
    return series if series and series.figures else as_a_part(asked, books) or series


def _or_year_to_date(series: Series | None, asked: Asked, books: Books) -> Series | None:
    """Where a quarter is missing, the year to date may be there, as in a 10-Q's cash flows."""
    ends = {point.quarter for point in asked.when.points if point.quarter and point.quarter > 1}
    if (series and series.figures) or len(ends) != 1 or asked.when.months:
        return series
    longer = series_for(replace(asked, when=replace(asked.when, months=3 * ends.pop())), books)
    if not (longer and longer.figures and longer.metric.kind == "flow"):
        return series
    series = series or replace(longer, line=Line(), wanted=(), absent=asked.when.points)
    return replace(series, instead=tuple(longer.figures))


def _add_otherwise(found: Findings, asked: Asked, books: Books) -> None:
    """The words may be a list of parts, or the name of a printed line."""
    term, name = asked.terms[0], books.holdings.name
    for printed in as_printed_lines(asked):
        if (series := series_for(printed, books)) and series.figures:
            found.extend(analysis.analyse(series, printed, where="these documents"))
            return
    if term.metric and term.words.lower() in ("segment", "segments") and not asked.formula:
        whole = as_bare_metric(asked)
        add_parts(found, replace(whole, by="segment"), books, catalogue()[term.metric])
        return
    parts = [part.strip() for part in re.split(r",|\band\b", term.words) if part.strip()]
    combines = {"difference", "sum"} & {*asked.operations}
    if len(parts) > 1 and not (asked.formula or combines):
        label = catalogue()[term.metric].label if term.metric else ""
        for part in parts:
            one = replace(term, words=part, wording=f"{part} {label}".strip())
            found.extend(_of_companies(replace(asked, label=one.wording, terms=(one,)), [books]))
        return
    absent = list(_absent(asked, books))
    if asked.formula or absent != [term.wording]:
        needed = " and ".join(absent) or "its lines for one and the same period"
        found.lack(asked, name, f"it needs {needed}, which {UNIDENTIFIED} here")
    else:
        found.lack(asked, name, f"a line of that name {UNIDENTIFIED} here")


def _absent(asked: Asked, books: Books) -> Iterator[str]:
    """The lines that a formula lacks."""

    def lacks(term: Term) -> bool:
        return not any(books.line(term, frequency).figures for frequency in ("annual", "quarterly"))

    for term in filter(lacks, asked.terms):
        parts = catalogue()[term.metric].parts if term.metric and not term.words else []
        names = dict.fromkeys(part.removeprefix(OPENING) for part in parts)
        inner = [Term(wording=catalogue()[name].label, metric=name) for name in names]
        yield from [one.wording for one in inner if lacks(one)] or [term.wording]


def _add_guidance(found: Findings, asked: Asked, books: Books) -> None:
    from deep_inquire.finance.answers.guidance import guidance  # late: slow to import

    if asked.formula or asked.excluding or set(asked.operations) - {"growth"}:
        raise Incalculable("only guidance as it was given can be looked up, with no arithmetic")
    if quarters_back(asked.when):
        raise Incalculable("only the latest guidance is looked up; ask for its guidance history")
    if not (figures := guidance(books, asked)):
        raise Incalculable("no such guidance could be identified in these documents")
    found.figures += figures
    found.give(*figures)
