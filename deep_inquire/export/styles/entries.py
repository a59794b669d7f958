"""A work's entry in the list of sources: APA 7, Chicago 18 (author-date), MLA 9 and IEEE."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from urllib.parse import quote

from deep_inquire.blocks.building import Piece, line, separated, text_of
from deep_inquire.export.references import Reference, Work
from deep_inquire.text.safety import strip_controls
from deep_inquire.types.blocks import Line, Span
from deep_inquire.types.publications import Publication

_MONTHS = "January February March April May June July August September October November December"
_STOPS = tuple(".?!。？！؟")


def apa(work: Work, year: str, accessed: date) -> Line:
    """`year` has its letter, as in 2024a."""
    names = [author.inverted(short=True) for author in work.authors]
    if work.has_more_authors:
        authors = f"{', '.join(names)}, et al."
    elif len(names) > 20:
        authors = f"{', '.join(names[:19])}, . . . {names[-1]}"
    else:
        authors = _listed(names, "&", comma=any(author.given for author in work.authors))
    day = work.published
    when = f"({year}, {_month(day)} {day.day})" if day else f"({year})"
    record = _in_venue(work)
    title = marked_title(work) if record else _italic(marked_title(work))
    opening = (authors, when, title) if authors else (title, when)
    retrieved = f"Retrieved {_long(accessed)}, from " if work.url and not work.year else ""
    where = _apa_venue(record) if record else _site(work)
    described = _sentences(*opening, where, _accession(work))
    return separated([described, line(retrieved, _address(work))], " ")


def chicago(work: Work, year: str, accessed: date) -> Line:
    names = _first_inverted(work)
    authors = (
        f"{', '.join(names[:3])}, et al."
        if len(names) > 6 or work.has_more_authors
        else _joined(work, names)
    )
    title = _title(work, ".")
    when = _long(work.published) if work.published else ""
    seen = f"Accessed {_long(accessed)}" if work.url and not work.year else ""
    opening = (authors, year, title) if authors else (title, year)
    record = _in_venue(work)
    where = _chicago_venue(record) if record else separated([_site(work), when], ", ")
    return _sentences(*opening, where, _accession(work), seen, _address(work))


def mla(work: Work, year: str, accessed: date) -> Line:
    names = _first_inverted(work)
    authors = (
        f"{names[0]}, et al." if len(names) > 2 or work.has_more_authors else _joined(work, names)
    )
    when = day_first(work.published) if work.published else str(work.year or "")
    record = _in_venue(work) or Publication()
    issued = (*_numbering(record), _publisher(record), when, _page_range(record))
    where = separated([_container(work), *issued, _address(work)], ", ")
    seen = f"Accessed {day_first(accessed)}" if work.url and not record.doi else ""
    return _sentences(authors, _title(work, "."), where, _accession(work), seen)


def ieee(reference: Reference, accessed: date) -> Line:
    def short(day: date) -> str:
        return f"{_month(day, short=True).replace('Sept', 'Sep')} {day.day}, {day.year}"

    work = reference.work
    names = [author.in_order(short=True) for author in work.authors]
    authors = (
        f"{names[0]} et al."
        if len(names) > 6 or work.has_more_authors
        else _listed(names, "and", comma=False)
    )
    when = short(work.published) if work.published else str(work.year or "")
    place = reference.place
    cited_at = place and (f"p. {place.page}" if place.page else place.section)
    record = _in_venue(work) or Publication()
    issued = (*_numbering(record), _page_range(record), when, record.doi and f"doi: {record.doi}")
    where = separated([_container(work), *issued, cited_at or ""], ", ")
    title = _title(work, "," if where else ".")
    described = separated([authors and f"{authors},", title, where], " ")
    if record.doi or not work.url:
        return _sentences(described, _accession(work))
    cited = _sentences(described, _accession(work), f"Accessed: {short(accessed)}")
    return line(cited, Span(" [Online]. Available: "), _address(work))


def marked_title(work: Work) -> str:
    return work.marked(title_of(work))


def title_of(work: Work) -> str:
    if not work.period_end:
        return work.title
    of = "of" if work.form.startswith("8-K") else "for the period ended"
    return f"{work.title} {of} {_long(work.period_end)}"


def day_first(day: date) -> str:
    return f"{day.day} {_month(day, short=True)} {day.year}"


def quoted_url(url: str) -> str:
    return quote(strip_controls(url), safe="%/:?#!&=+,;~")


def _in_venue(work: Work) -> Publication | None:
    """Its record, if it is part of a journal, of proceedings or of a book."""
    record = work.publication
    is_part = record and record.kind in ("article-journal", "paper-conference", "chapter")
    return record if record and is_part and record.venue else None


def _apa_venue(record: Publication) -> Line:
    if record.kind != "article-journal":
        book = line("In ", _italic(record.venue), record.pages and f" ({_page_range(record)})")
        return separated([book, record.publisher], ". ")
    number = line(_italic(record.volume), record.issue and f"({record.issue})")
    return separated([_italic(record.venue), number, record.pages], ", ")


def _chicago_venue(record: Publication) -> Line:
    if record.kind != "article-journal":
        book = separated([line("In ", _italic(record.venue)), record.pages], ", ")
        return separated([book, record.publisher], ". ")
    issue = separated(
        [_italic(record.venue), record.volume, record.issue and f"({record.issue})"], " "
    )
    return separated([issue, record.pages], ": ")


def _numbering(record: Publication) -> tuple[str, str]:
    return record.volume and f"vol. {record.volume}", record.issue and f"no. {record.issue}"


def _publisher(record: Publication) -> str:
    return record.publisher if record.kind != "article-journal" else ""


def _page_range(record: Publication) -> str:
    return record.pages and f"{'pp.' if '–' in record.pages else 'p.'} {record.pages}"


def _first_inverted(work: Work) -> list[str]:
    return [a.in_order() if place else a.inverted() for place, a in enumerate(work.authors)]


def _joined(work: Work, names: Sequence[str]) -> str:
    return _listed(names, "and", comma=bool(names and work.authors[0].given))


def _listed(names: Sequence[str], word: str, *, comma: bool) -> str:
    """`comma` stands between two names as well as between more."""
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])}{',' * (comma or len(names) > 2)} {word} {names[-1]}"


def _title(work: Work, stop: str) -> Line:
    """A page is part of a site, and is quoted. A filing or a file stands alone."""
    title = marked_title(work)
    is_whole = work.form or (work.publication and work.publication.kind in ("book", "report"))
    is_part = _in_venue(work) or (work.url and not is_whole)
    stop = "" if title.endswith(_STOPS) else stop
    return line(f"“{title}{stop}”") if is_part else line(_italic(title), stop)


def _site(work: Work) -> str:
    named = (work.title, *(author.family for author in work.authors))
    return "" if work.site in named else work.site


def _container(work: Work) -> Piece:
    return _italic(_site(work)) if work.url or _in_venue(work) else _site(work)


def _accession(work: Work) -> str:
    return work.accession and f"Accession no. {work.accession}"


def _address(work: Work) -> Line:
    return (Span(url, href=url),) if (url := quoted_url(work.url)) else ()


def _italic(text: str) -> Line:
    return tuple(replace(span, italic=True) for span in line(text))


def _month(day: date, *, short: bool = False) -> str:
    name = _MONTHS.split()[day.month - 1]
    return f"{name[: 4 if day.month == 9 else 3]}." if short and len(name) > 4 else name


def _long(day: date) -> str:
    return f"{_month(day)} {day.day}, {day.year}"


def _sentences(*pieces: Piece) -> Line:
    def stopped(spans: Line) -> Line:
        return spans if text_of(spans).removesuffix("”").endswith(_STOPS) else line(spans, ".")

    return separated((stopped(line(piece)) for piece in pieces if piece), " ")
