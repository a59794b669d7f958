"""Recognises the three financial statements among a filing's many tables."""

import re
from collections.abc import Sequence

from deep_inquire.types.documents import Table
from deep_inquire.types.facts import Statement

_TITLES: dict[Statement, str] = {
    "income": r"statements?of(?:consolidated)?(?:income|operations|earnings|profitorloss|loss)"
    r"|incomestatements?|profitandloss(?:account|statement)?",
    "balance": r"balancesheets?|statements?of(?:consolidated)?financial(?:position|condition)",
    "cash": r"statements?of(?:consolidated)?cashflows?|cashflows?statements?",
}
STATEMENTS = tuple(_TITLES)
SURE = 0.8
_AFTER_TITLE = (
    r"(?:and(?:other|comprehensive)\w{0,24}|loss|unaudited|continued|\w{0,40}andsubsidiar\w+|\d)*"
)
_ROWS = {
    "income": r"revenue|sales|cost of|gross|operating (?:income|profit)"
    r"|before .*tax|net (?:inc|earn|loss)|diluted",
    "balance": r"total (?:current )?(?:assets|liabilities)|cash and|receivable"
    r"|payable|goodwill|retained|equity",
    "cash": r"(?:operating|investing|financing) activities"
    r"|depreciation|proceeds|purchases|end of",
}
_ONLY_MENTIONED = re.compile(r"(?i)\b(?:on|in|to|from|within) (?:the|our) (?:\w+ ){0,3}(?:bal|sta)")
_NOT_THE_WHOLE_COMPANY = re.compile(
    r"parent|guarantor|consolidating|obligor|selected|(?<!10-k )summar|\bnote \d", re.I
)


def statement_of(table: Table, headings: Sequence[str]) -> tuple[Statement, float]:
    """The statement that a table is, and how sure that is. The company's own scores `SURE`."""
    lines = [*headings[-3:], *table.caption, table.header[0]]
    # Letters alone are compared, since PDFs often have spaces inside a title's words.
    short = (line for line in lines if len(line) < 120 and not _ONLY_MENTIONED.search(line))
    titles = [re.sub(r"\(.*?\)|\W", "", line.lower()) for line in short]
    labels = "\n".join(row[0] for row in table.rows[:100]).lower()
    sureness: dict[Statement, float] = {"": 0}
    for statement, title in _TITLES.items():
        rows = min(len(set(re.findall(_ROWS[statement], labels))), 5) / 5
        if any(
            re.search(rf"(?:{title}){_AFTER_TITLE}(?:$|forthe|years?end|asof|at[a-z]+\d+$)", t)
            for t in titles
        ):
            is_own = rows and not _NOT_THE_WHOLE_COMPANY.search(" ".join(_less_the_index(lines)))
            sureness[statement] = 0.5 + 0.3 * bool(is_own) + 0.2 * rows
        elif rows == 1:
            sureness[statement] = 0.4
    best = max(sureness, key=sureness.__getitem__)
    return best, sureness[best]


def _less_the_index(lines: Sequence[str]) -> Sequence[str]:
    """The last note in an index to the statements can pass for the heading that they are under.

    A statement opens its page with the company's name, and one that a note prints does not.
    """
    named = [n for n, line in enumerate(lines) if line.lower().endswith(" and subsidiaries")]
    top = named[0] if named else 0
    return [*(line for line in lines[:top] if not line.lower().startswith("note ")), *lines[top:]]
