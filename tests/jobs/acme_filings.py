"""A made-up company's 10-Ks and 10-Qs, with statements that add up."""

from deep_inquire.processor.answers import filing_of
from deep_inquire.processor.extract import extract
from deep_inquire.processor.jobs.statements import statements_in
from deep_inquire.processor.passages import split_passages
from deep_inquire.types.evidence import Query
from deep_inquire.types.jobs import Job
from deep_inquire.types.runs import Report

DAYS = {1: "March 31", 2: "June 30", 3: "September 30", 4: "December 31"}
LENGTHS = {1: "Three Months", 2: "Six Months", 3: "Nine Months", 4: "Year"}


def quarter(year, number):
    n = 4 * (year - 2020) + number
    return {
        "sales": 10_000 + 317 * n,
        "cost": 6_000 + 131 * n,
        "research": 1_000 + 23 * n,
        "selling": 900 + 17 * n,
        "tax": 400 + 11 * n,
        "depreciation": 300 + 7 * n,
        "other": 110 + 3 * n,
        "capex": -700 - 13 * n,
        "other investing": -120 - n,
        "dividends": -1_000 - 29 * n,
    }


def flows(year, first, last):
    quarters = [quarter(year, number) for number in range(first, last + 1)]
    v = {name: sum(one[name] for one in quarters) for name in quarters[0]}
    v["profit"] = v["sales"] - v["cost"] - v["research"] - v["selling"] - v["tax"]
    v["operating"] = v["profit"] + v["depreciation"] + v["other"]
    v["investing"] = v["capex"] + v["other investing"]
    v["change"] = v["operating"] + v["investing"] + v["dividends"]
    return v


def cash(year, number):
    earlier = sum(flows(each, 1, 4)["change"] for each in range(2020, year))
    return 5_000 + earlier + flows(year, 1, number)["change"]


def income(year, first, last):
    v = flows(year, first, last)
    return {
        "Net sales": v["sales"],
        "Cost of sales": v["cost"],
        "Gross profit": v["sales"] - v["cost"],
        "Operating expenses:": None,
        "Research and development": v["research"],
        "Selling and administrative": v["selling"],
        "Total operating expenses": v["research"] + v["selling"],
        "Income before income taxes": v["profit"] + v["tax"],
        "Provision for income taxes": v["tax"],
        "Net income": v["profit"],
        "Diluted earnings per share": f"${v['profit'] / 1000:.2f}",
    }


def balance(year, number):
    held, plant, owed = cash(year, number), 20_000 + 7 * year + number, 9_000 + year + number
    return {
        "Cash and cash equivalents": held,
        "Property and equipment, net": plant,
        "Goodwill": 1_234,
        "Total assets": held + plant + 1_234,
        "Accounts payable": owed,
        "Long-term debt": 4_321,
        "Total liabilities": owed + 4_321,
        "Retained earnings": held + plant - owed - 3_087,
        "Total liabilities and equity": held + plant + 1_234,
    }


def cash_flows(year, last):
    v = flows(year, 1, last)
    return {
        "Operating activities:": None,
        "Net income": v["profit"],
        "Depreciation": v["depreciation"],
        "Other": v["other"],
        "Net cash provided by operating activities": v["operating"],
        "Investing activities:": None,
        "Purchases of property and equipment": v["capex"],
        "Other ": v["other investing"],
        "Net cash used in investing activities": v["investing"],
        "Financing activities:": None,
        "Dividends paid": v["dividends"],
        "Net cash used in financing activities": v["dividends"],
        "Net increase in cash": v["change"],
        "Cash at beginning of period": cash(year - 1, 4),
        "Cash at end of period": cash(year, last),
    }


def filing(year, number=4, edit=lambda lines, year: lines, company="Acme Corp"):
    """`edit` is given each column's lines, and its year."""

    def table(title, columns):
        columns = {heading: edit(dict(lines), int(heading[-4:])) for heading, lines in columns}
        rows = [["", *columns]] + [
            [label, *(_printed(lines[label]) for lines in columns.values())]
            for label in next(iter(columns.values()))
        ]
        body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
        unit = "<p>(In millions of dollars, except per share amounts)</p>"
        return f"<h2>Consolidated {title}</h2>{unit}<table>{body}</table>"

    day, years = DAYS[number], (year, year - 1)
    ended = f"{LENGTHS[number]} Ended {day},"
    alone = [(f"Three Months Ended {day}, {y}", income(y, number, number)) for y in years]
    return (
        f"<html><body><p>FORM {'10-K' if number == 4 else '10-Q'}</p>"
        f"<p>For the {'fiscal year' if number == 4 else 'quarterly period'} ended {day}, {year}</p>"
        f"<p>{company}</p><p>(Exact name of registrant as specified in its charter)</p>"
        + table(
            "Statements of Income",
            alone * (number in (2, 3)) + [(f"{ended} {y}", income(y, 1, number)) for y in years],
        )
        + table(
            "Balance Sheets",
            [
                (f"{day}, {year}", balance(year, number)),
                (f"December 31, {year - 1}", balance(year - 1, 4)),
            ],
        )
        + table(
            "Statements of Cash Flows", [(f"{ended} {y}", cash_flows(y, number)) for y in years]
        )
        + "</body></html>"
    )


def _printed(value):
    if isinstance(value, int):
        return f"({-value:,})" if value < 0 else f"{value:,}"
    return value or ""


def split(label, new_label, amount):
    """An edit that takes `amount` out of one line, and prints it below as a new one."""

    def edit(lines, year):
        parts = {label: lines.get(label, 0) - amount, new_label: amount}
        pairs = (
            (parts if name == label else {name: value}).items() for name, value in lines.items()
        )
        return {name: value for pair in pairs for name, value in pair}

    return edit


def renamed(label, new_label, more=0):
    return lambda lines, year: {
        (new_label if name == label else name): value + more if name == label else value
        for name, value in lines.items()
    }


def report_on(*pages, company="Acme", folder="file:///home/ann/private", **asked):
    """The reading node's part of the job, on its own."""
    documents = (extract(p.encode(), url=f"{folder}/acme-{n}.html") for n, p in enumerate(pages))
    filings = [filing_of(split_passages(document, "document")) for document in documents]
    job = Job(kind="statements", company=company, **asked)
    found = statements_in(filings, job, Query(question=""))
    return Report(
        id="r",
        question="",
        markdown="",
        status="complete",
        reason=" ".join([*found.notes, *(problem.message for problem in found.problems)]),
        job=job,
        evidence=found.passages,
        figures=found.figures,
        statement_rows=found.result.statement_rows,
    )
