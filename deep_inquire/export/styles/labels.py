"""How the text names a work in the styles that go by author. No two works get the same label."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from string import ascii_lowercase

from deep_inquire.export.references import Work
from deep_inquire.export.styles.entries import day_first, title_of

_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)
_SUBTITLE = re.compile(r"[:：|] ?| [–—-] ")
_TITLE_WORDS, _TITLE_LENGTH = 4, 40


@dataclass(frozen=True)
class Label:
    name: str  # "Berg et al.", or a short title in quotation marks
    year: str = ""  # "2024a"


def letters(number: int) -> str:
    """From 0: a to z, then aa."""
    more, last = divmod(number, 26)
    return (letters(more - 1) if more else "") + ascii_lowercase[last]


def folded(text: str) -> str:
    """Without case, accents and punctuation."""
    return re.sub(r"[^\w ]", "", unicodedata.normalize("NFKD", text)).casefold().strip()


def by_year(works: Sequence[Work], conjunction: str) -> dict[Work, Label]:
    """In the order of the list: by author, then by date."""
    works = sorted(works, key=lambda w: (_by_author(w), w.year or 0, _day(w), _by_title(w)))
    names = _names(works, conjunction)
    alike = Counter((names[work], work.year) for work in works)
    seen = Counter[Hashable]()
    labels = {}
    for work in works:
        year, key = str(work.year or "n.d."), (names[work], work.year)
        if alike[key] > 1:
            year += ("" if work.year else "-") + letters(seen[key])
            seen[key] += 1
        labels[work] = Label(names[work], year)
    return labels


def by_name(works: Sequence[Work]) -> dict[Work, Label]:
    """In the order of the list: by author, then by title. Works of one name say more."""
    works = sorted(works, key=lambda w: (_by_author(w), _by_title(w), _day(w)))
    names = _names(works, "and")
    details: list[Callable[[Work], str]] = [
        lambda work: _short_title(work) if work.authors else "",
        lambda work: day_first(work.published) if work.published else "",
        lambda work: work.site,
        lambda work: work.accession,
        title_of,
        lambda work: work.url.partition("//")[2].partition("/")[2],
    ]
    for detail in details:
        alike = defaultdict(list)
        for work in works:
            alike[names[work]].append(work)
        for same in alike.values():
            # A filing always says its form, once the company's name is not enough.
            if len(set(map(detail, same))) > 1 or (same[1:] and detail is details[0]):
                names |= {w: f"{names[w]}, {detail(w)}" for w in same if detail(w)}
    return {work: Label(names[work].replace("”,", ",”")) for work in works}


def _names(works: Sequence[Work], conjunction: str) -> dict[Work, str]:
    namesakes: defaultdict[str, set[str]] = defaultdict(set)
    for first in (work.authors[0] for work in works if work.authors):
        namesakes[first.family].add(first.initials)

    def name(work: Work) -> str:
        first, *others = work.authors
        lead = first.in_order(short=True) if len(namesakes[first.family]) > 1 else first.family
        if len(others) == 1 and not work.has_more_authors:
            return f"{lead} {conjunction} {others[0].family}"
        return f"{lead} et al." if others or work.has_more_authors else lead

    return {work: name(work) if work.authors else _short_title(work) for work in works}


def _short_title(work: Work) -> str:
    if work.form or work.title == work.site:
        return work.title
    title = _SUBTITLE.split(_ARTICLE.sub("", work.title))[0] or work.title
    words = title.split()[:_TITLE_WORDS]
    while words[2:] and len(words) < len(title.split()) and len(words[-1]) <= 3:
        words.pop()  # a cut title does not end in "of the"
    short = " ".join(words)[:_TITLE_LENGTH].rstrip(" ,;.")
    return f"“{short[:1].upper() + short[1:] if _ARTICLE.match(work.title) else short}”"


def _by_author(work: Work) -> list[tuple[str, str]]:
    names = [(folded(_ARTICLE.sub("", a.family)), folded(a.initials)) for a in work.authors]
    return names or [(_by_title(work), "")]


def _by_title(work: Work) -> str:
    return folded(_ARTICLE.sub("", work.title))


def _day(work: Work) -> date:
    return work.published or work.period_end or date.min
