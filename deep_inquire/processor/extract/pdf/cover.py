"""A PDF's title. The one in its details is often a file name or an accession number."""

import re
from collections.abc import Sequence
from itertools import takewhile

from deep_inquire.processor.extract.document import join_lines
from deep_inquire.processor.extract.pdf.lines import Line

_DATE = r"([A-Z]+ \d\d? ?, ?\d{4})"
_REGISTRANT = re.compile(r"([^\n]+)\n?\(Exact name of (?:the )?registrant", re.IGNORECASE)
_AFTER_FILE_NUMBER = re.compile(
    r"file (?:number|no)[^\n]*\n(?:[^\n]*\d[^\n]{0,3}\n)?([^\n]+)", re.I
)
_OVER_STATEMENTS = re.compile(r"(.{3,60}) and subsidiaries$", re.IGNORECASE)
_RULE = re.compile(r"\s*_{5,}\s*")  # a typed line, which can run into the words beside it
_FORM = re.compile(r"^FORM (\d{1,2}-[A-Z](?:/A)?)\b", re.IGNORECASE | re.MULTILINE)
_PERIOD = re.compile(rf"(?:year|period) ended:? {_DATE}|Date of report.{{0,60}}?{_DATE}", re.I)
_NOT_A_TITLE = re.compile(r"\.\w{3,4}$|^Microsoft |^untitled|\d{2}-\d{2}|^\S*$", re.IGNORECASE)


def find_title(pages: Sequence[list[Line]], stated: str) -> str:
    for lines in pages[:3]:
        if title := _filing_title("\n".join(line.text for line in lines), pages):
            return title
    if not _NOT_A_TITLE.search(stated):
        return stated
    lines = [line for line in next(filter(None, pages))[:15] if len(line.text) > 3]
    if not lines:
        return ""
    largest = max(lines, key=lambda line: (round(line.height), line.bold))
    same_style = takewhile(
        lambda line: (round(line.height), line.bold) == (round(largest.height), largest.bold),
        lines[lines.index(largest) :],
    )
    title = join_lines(line.text for line in same_style)
    return title if len(title) < 200 and not title.endswith(".") else ""


def _filing_title(cover: str, pages: Sequence[list[Line]]) -> str:
    """Company, form and period, from the cover that the SEC prescribes."""
    cover = _RULE.sub("\n", cover)
    form = _FORM.search(cover)
    stated = _REGISTRANT.search(cover) or _AFTER_FILE_NUMBER.search(cover)
    if not form or not stated:
        return ""
    company = stated[1].strip(" _")
    if re.search(r"\d{4}", company):  # the cover has a logo in the name's place
        names = (_OVER_STATEMENTS.match(line.text) for lines in pages for line in lines[:4])
        company = next((name[1] for name in names if name), "")
    title = f"{company} Form {form[1].upper()}".strip()
    period = _PERIOD.search(" ".join(cover.split()))
    return f"{title}, {(period[1] or period[2]).title()}" if period else title
