"""Forms 3, 4, 5 and 13F as EDGAR keeps them: one XML file, or a whole submission as text."""

import re
from collections.abc import Sequence

from deep_inquire.finance.ownership import tables, xml
from deep_inquire.finance.ownership.holdings import Cover, Holdings, read_cover, read_holdings
from deep_inquire.finance.ownership.insiders import InsiderReport, read_insider_report
from deep_inquire.processor.extract.document import Document, Unreadable, parse_date
from deep_inquire.types.documents import Block, Heading, Paragraph

_PART = re.compile(r"<XML>(.*?)(?:</XML>|\Z)", re.DOTALL)
_FILED = re.compile(r"FILED AS OF DATE:\s*(\d{8})")


def read_ownership_form(text: str) -> Document:
    try:
        roots = {xml.name_of(root): root for root in map(xml.parse, _PART.findall(text) or [text])}
        if "ownershipDocument" in roots:
            return _insider_document(read_insider_report(roots["ownershipDocument"]))
        cover = read_cover(roots["edgarSubmission"]) if "edgarSubmission" in roots else Cover()
        if "informationTable" not in roots:
            raise Unreadable("it is only the cover of a 13F: give its information table")
        filed = _FILED.search(text[:4096])
        day = parse_date(filed[1]) if filed else None
        return _holdings_document(read_holdings(cover, [roots["informationTable"]], day))
    except xml.BrokenForm as error:
        raise Unreadable(str(error)) from error


def _insider_document(report: InsiderReport) -> Document:
    title = f"{report.issuer} Form {report.form} by {report.owner}, {report.period}"
    trades = [(report, line) for line in report.trades]
    found = (
        tables.deals_table(trades, f"{report.issuer} insider shares bought and sold, in all"),
        tables.trades_table(trades, f"{report.issuer} insider transactions"),
        tables.unchanged_table(report, f"Other holdings of {report.owner}"),
    )
    notes = [f"It amends the form filed on {report.amends}."] if report.amends else []
    notes += (
        f"Footnote {name}{_rows_with(name, report)}: {words}" for name, words in report.footnotes
    )
    notes += [f"Remarks: {report.remarks}"] if report.remarks else []
    blocks: list[Block] = [table for table in found if table.rows]
    blocks += map(Paragraph, notes)
    return _document(title, blocks, author=report.owner)


def _rows_with(note: str, report: InsiderReport) -> str:
    rows = [str(number) for number, line in enumerate(report.trades, 1) if note in line.notes]
    return f" (transaction {', '.join(rows)})" if rows else ""


def _holdings_document(holdings: Holdings) -> Document:
    cover = holdings.cover
    title = f"{cover.manager} Form {cover.form}, {cover.quarter}" if cover.manager else ""
    blocks: list[Block] = list(tables.holdings_tables(holdings))
    if not blocks:
        raise Unreadable("its table lists no holdings")
    if cover.amendment == "NEW HOLDINGS":
        blocks.insert(0, Paragraph("This amendment lists only holdings that it adds:"))
    return _document(title, blocks, author=cover.manager)


def _document(title: str, blocks: Sequence[Block], author: str) -> Document:
    return Document(title=title, author=author, blocks=(Heading(title or "Form 13F"), *blocks))
