"""Recognises the three financial statements among a filing's many tables."""

import re

from deep_inquire.processor.passages.split import HEADING_SEPARATOR
from deep_inquire.types.evidence import Passage

_TITLES = {
    "income": r"statements?of(?:consolidated)?(?:income|operations|earnings|profitorloss|loss)"
    r"|incomestatements?|profitandloss(?:account|statement)?",
    "balance": r"balancesheets?|statements?of(?:consolidated)?financial(?:position|condition)",
    "cash": r"statements?of(?:consolidated)?cashflows?|cashflows?statements?",
}
STATEMENTS = tuple(_TITLES)
_AFTER_TITLE = r"(?:and(?:other)?comprehensive\w{0,12}|loss|unaudited|continued|\d)*"
_ROWS = {
    "income": r"revenue|sales|cost of|gross|operating (?:income|profit)"
    r"|before .*tax|net (?:inc|earn|loss)|diluted",
    "balance": r"total (?:current )?(?:assets|liabilities)|cash and|receivable"
    r"|payable|goodwill|retained|equity",
    "cash": r"(?:operating|investing|financing) activities"
    r"|depreciation|proceeds|purchases|end of",
}
_NOT_THE_WHOLE_COMPANY = re.compile(
    r"parent|guarantor|consolidating|obligor|selected|\bnote \d", re.I
)


def term_for(statement: str) -> str:
    """The index term of a statement's passages. No word of a text can be the same."""
    return f"§{statement}"


def statement_term(passage: Passage) -> tuple[str, float] | None:
    """The statement that a passage is part of, and how sure that is, from 0 to 1."""
    caption, is_table, table = f"\n{passage.text}".partition("\n|")
    if not is_table:
        return None
    lines = [
        *passage.heading.split(HEADING_SEPARATOR)[-3:],
        *caption.split("\n"),
        table.split("|")[0],
    ]
    # Letters alone are compared, since PDFs often have spaces inside a title's words.
    titles = [re.sub(r"\(.*?\)|\W", "", line.lower()) for line in lines if len(line) < 120]
    labels = "\n".join(row.split("|")[1] for row in table.lower().split("\n")[1:] if "|" in row)
    sureness = {}
    for statement, title in _TITLES.items():
        rows = min(len(set(re.findall(_ROWS[statement], labels))), 5) / 5
        if any(
            re.search(f"(?:{title}){_AFTER_TITLE}(?:$|forthe|years?end|asof)", t) for t in titles
        ):
            is_own = not _NOT_THE_WHOLE_COMPANY.search(" ".join(lines))
            sureness[statement] = 0.5 + 0.3 * is_own + 0.2 * rows
        elif rows == 1:
            sureness[statement] = 0.4
    best = max(sureness, key=lambda statement: sureness[statement], default=None)
    return (term_for(best), sureness[best]) if best else None
