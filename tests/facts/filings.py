"""Made-up filings in HTML, laid out as real ones are."""

from deep_inquire.facts.worded import facts_in
from deep_inquire.processor.passages import split_passages
from tests.reading.files import read


def table(text):
    """One row a line, with cells between bars. `2*2025` is a cell that spans two columns."""

    def cell(written):
        span, star, rest = written.strip().partition("*")
        return f'<td colspan="{span}">{rest}</td>' if star else f"<td>{span}</td>"

    rows = ("".join(map(cell, line.split("|"))) for line in text.strip("\n").splitlines())
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def titled(title, rows, unit="(In millions, except per share amounts)"):
    return f"<p><b>{title}</b></p><p>{unit}</p>{table(rows)}"


def filing(body, company="NORVIK CORPORATION", form="10-K", ended="December 31, 2025"):
    period = "fiscal year" if form == "10-K" else "quarterly period"
    cover = (
        "UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
        f"FORM {form}",
        f"For the {period} ended {ended}",
        company,
        "(Exact name of registrant as specified in its charter)",
    )
    return f"<html><body>{''.join(f'<div>{line}</div>' for line in cover)}{body}</body></html>"


def facts_of(html):
    passages = split_passages(read("upload.html", html), "document")
    return [fact for passage in passages for fact in facts_in(passage)]


def fact(html, printed):
    (found,) = [one for one in facts_of(html) if printed == one.printed.strip("$ ")]
    return found
