"""What a document is, from the cover that the SEC prescribes or the opening of a release."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from deep_inquire.facts.companies.directory import Company, display_name
from deep_inquire.facts.periods.naming import day_of, periods_in
from deep_inquire.types.documents import Identity

ANNUAL_FORMS = ("10-K", "20-F", "40-F")
COVER_LINES = 150

_FORM = re.compile(r"^FORM (10-[KQ]T?|[68]-K|[24]0-F)(/A)?\b", re.IGNORECASE | re.MULTILINE)
_REGISTRANT = re.compile(r"(?m)^(.+)\n?\( ?Exact name of (?:the )?registrant", re.IGNORECASE)
_AFTER_FILE_NUMBER = re.compile(r"(?i)file (?:number|no)[^\n]*\n(?:[^\n]*\d[^\n]{0,3}\n)?([^\n]+)")
_OVER_STATEMENTS = re.compile(r"(.{3,60}) and subsidiaries", re.IGNORECASE)
_PERIOD = re.compile(r"(?i)(?:(?:year|period) ended|date of report)(.{0,90})")
_RULE = re.compile(r"[ \t]*_{5,}[ \t]*")  # a typed line, which can run into the words beside it
_HEADLINE = re.compile(
    r"(?P<company>(?:[\w&.,’'-]+ ){1,6}?)(?:reports|announces|posts|delivers) "
    r"(?P<period>.{0,80}?)\b(?:results|earnings|income|revenue|sales)\b.{0,40}",
    re.IGNORECASE,
)
_MASTHEAD = re.compile(r"(?i)^(?:(?:news|press) release|for immediate release|exhibit [\d.]+) ")
_LISTING = re.compile(r"\((?i:nyse|nasdaq)[\w ]*: ?([A-Z.]{1,6})\b")
_VERSION = re.compile(
    r"(?i)\b(?:version|revision|v\.?|release(?= \d+\.\d)) ?(\d+(?:\.\d+){0,3})\b(?!\.\d| ?[/%-])"
)
_OF_ITSELF = re.compile(r"This (?:is|manual|guide|document)\b")
_OF_ITS_TOOL = re.compile(r"(?i)\b(?:produced|generated|created|built) (?:by|with|using)\b.*")
_COVER_LINE = 140  # characters; a longer one is prose, whose versions are those of other things


def read_cover(lines: Sequence[str]) -> Identity:
    """`lines` are all of the document's, in order."""
    cover = _RULE.sub("\n", "\n".join(line[:400] for line in lines[:COVER_LINES]))
    found = _filing(cover, lines) or _release(cover)
    own = (line for line in lines[:6] if len(line) < _COVER_LINE or _OF_ITSELF.match(line))
    own = (_OF_ITS_TOOL.sub("", line) for line in own)
    version = None if found else _VERSION.search("\n".join(line[:200] for line in own))
    return found or Identity(version=version[1] if version else "")


def named(identity: Identity) -> Identity:
    """With the name that a report would use, and the legal name among its aliases."""
    if not identity.company:
        return identity
    name = display_name(identity.company)
    everyday = Company.known_as(name)
    aliases = (*identity.aliases, identity.company, *(everyday.aliases if everyday else ()))
    name = everyday.name if everyday else name
    return replace(
        identity, company=name, aliases=tuple(dict.fromkeys(a for a in aliases if a != name))
    )


def title_of(identity: Identity, printed: str) -> str:
    """One that tells versions apart. In a filing's file, it is often only a file name."""
    if not identity.form or identity.form == "release":
        printed = re.sub(r" https?://\S+$", "", printed)
        is_said = not printed or identity.version in printed
        return printed if is_said else f"{printed}, version {identity.version}"
    title = f"{identity.company} Form {identity.form}".strip()
    end = identity.end
    return f"{title}, {end:%B} {end.day}, {end.year}" if end else title


def _filing(cover: str, lines: Sequence[str]) -> Identity | None:
    form = _FORM.search(cover)
    stated = form and (_REGISTRANT.search(cover) or _AFTER_FILE_NUMBER.search(cover))
    if not form or not stated:
        return None
    company = stated[1].strip(" _")
    if re.search(r"\d{4}", company):  # the cover has a logo in the name's place
        names = (_OVER_STATEMENTS.fullmatch(line) for line in lines if len(line) < 80)
        company = next((name[1] for name in names if name), "")
    said = _PERIOD.finditer(" ".join(cover.split()))
    return Identity(
        company=company,
        form=form[0][5:].upper(),
        end=next(filter(None, (_first_day(period[1]) for period in said)), None),
        quarter=4 if form[1].upper().startswith(ANNUAL_FORMS) else None,
    )


def _first_day(text: str) -> date | None:
    return next(filter(None, map(day_of, periods_in(text.replace(" ,", ",")))), None)


def _release(cover: str) -> Identity | None:
    lines = (_MASTHEAD.sub("", line) for line in cover.split("\n")[:25])
    for headline in filter(None, map(_HEADLINE.match, lines)):
        periods = periods_in(headline[0])
        company = headline["company"].strip(" ,")
        if not periods or not all(w[0].isupper() or w != w.lower() for w in company.split()[:1]):
            continue
        quarter = next((w.part * w.months // 3 for w in periods if w.part), 4)
        # "Third quarter net income" leaves the year to a sentence below.
        later = (w for w in periods_in(cover) if w.part == quarter and not w.month)
        year = next((w.year for w in (*periods, *later) if w.year), None)
        ticker = _LISTING.search(cover)
        return Identity(
            company=company,
            aliases=(ticker[1],) if ticker else (),
            form="release",
            fiscal_year=year,
            quarter=quarter,
        )
    return None
