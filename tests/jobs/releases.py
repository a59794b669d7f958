"""Made-up earnings releases."""

from deep_inquire.finance.earnings.reading import read_outlook
from deep_inquire.finance.earnings.releases import Release, period_label
from deep_inquire.processor.extract import extract
from deep_inquire.processor.passages import split_passages

ORDINALS = ["First", "Second", "Third", "Fourth"]
ENDS = ["March 31", "June 30", "September 30", "December 31"]
ISSUED = ["April 24", "July 24", "October 23", "January 29"]


def html_of(text):
    """Lines with | are rows, those with # headings, and those with - list items."""
    parts, rows = [], []
    for line in [*(line.strip() for line in text.strip().split("\n")), ""]:
        if "|" in line:
            rows.append("".join(f"<td>{cell.strip()}</td>" for cell in line.split("|")))
            continue
        if rows:
            parts.append(f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")
            rows = []
        if line.startswith("#"):
            level = line.count("#") + 1
            parts.append(f"<h{level}>{line.strip('# ')}</h{level}>")
        elif line:
            parts.append(f"<ul><li>{line[2:]}</li></ul>" if line[:2] == "- " else f"<p>{line}</p>")
    return "".join(parts)


def release(body, quarter=2, year=2025, company="Norvik", ticker="NRVK"):
    name = ORDINALS[quarter - 1]
    opening = (
        f"<h1>{company} Reports {name} Quarter {year} Results</h1>"
        f"<p>OSLO, Minn., {ISSUED[quarter - 1]}, {year + quarter // 4} -- {company} "
        f"(NYSE: {ticker}) today reported results for the quarter ended "
        f"{ENDS[quarter - 1]}, {year}.</p>"
    )
    return f"<html><body>{opening}{html_of(body)}</body></html>"


def outlook_of(body, **more):
    document = extract(release(body, **more).encode(), url="file:///release.html")
    return read_outlook(Release(split_passages(document, "document"), ("Norvik", "NRVK")))


def in_short(statement):
    """Such as "Q3 adjusted eps_diluted 1.1..1.2 was 1..1.1", with amounts in millions."""

    def ends(one):
        size = 10**6 if one.unit == "USD" else 1
        low, high = ("" if end is None else f"{float(end / size):g}" for end in (one.low, one.high))
        return low if low == high else f"{low}..{high}"

    measure, previous = statement.measure, statement.previous
    period = period_label(statement.period).replace(" FY2025", "").replace("FY2025", "FY")
    basis = {"GAAP": "", None: "?", "constant currency": "cc"}.get(measure.basis, measure.basis)
    words = (
        period,
        basis,
        measure.metric,
        ends(statement.range),
        previous and f"was {ends(previous)}",
    )
    return " ".join(filter(None, words))


def statements(quarter, revenue, eps, adjusted, parts):
    """Each is a pair: this year's figure and the last one's."""
    head = " ".join(f"| Three Months Ended {ENDS[quarter - 1]}, {year}" for year in (2025, 2024))
    rows = "\n".join(f"{name} | {new} | {old}" for name, (new, old) in parts.items())
    return f"""
        # Consolidated Statements of Income
        (In millions, except per share amounts)
        {head}
        Revenue | ${revenue[0]} | ${revenue[1]}
        Cost of revenue | {revenue[0] - 300} | {revenue[1] - 250}
        Gross profit | 300 | 250
        Operating income | 100 | 80
        Net income | 60 | 50
        Diluted earnings per share | ${eps[0]} | ${eps[1]}

        # Revenue by Segment
        (In millions)
        {head}
        {rows}
        Total | ${revenue[0]} | ${revenue[1]}

        # Reconciliation of Non-GAAP Measures
        {head}
        GAAP diluted earnings per share | ${eps[0]} | ${eps[1]}
        Amortization | 0.20 | 0.20
        Adjusted diluted earnings per share | ${adjusted[0]} | ${adjusted[1]}
    """


FIRST = release(
    """
    # Outlook
    | Q2 2025 | Full Year 2025
    Revenue | $480 - $490 million | $1.90 - $2.00 billion
    Adjusted EPS | $1.40 - $1.50 | $5.60 - $5.80
    GAAP EPS | $1.25 - $1.35 | $4.90 - $5.10
    Capital expenditures | N/A | ~$120 million
    """
    + statements(
        1,
        (450, 400),
        ("1.00", "0.90"),
        ("1.20", "1.10"),
        {"Marine": (350, 300), "Rail": (100, 100)},
    ),
    quarter=1,
)
SECOND = release(
    """
    Marine revenue rose 25%, driven by higher prices for sonar.
    Rail revenue fell 5% because a strike closed the Duluth plant in May.
    “Our backlog has never been larger, and we are hiring,” said Ida Berg, CEO.
    # Outlook
    For the third quarter, Norvik expects revenue of $510 million, plus or minus 2%.
    For the full year 2025, the company now expects:
    - Revenue of $2.00 to $2.05 billion
    - Adjusted EPS of $5.50 to $5.70 (previously $5.60 to $5.80)
    - Capital expenditures of approximately $120 million
    - Free cash flow growth in the low double digits
    """
    + statements(
        2, (495, 420), ("1.20", "1.00"), ("1.40", "1.20"), {"Marine": (400, 320), "Rail": (95, 100)}
    )
)


def folder_of(path, **releases):
    path.mkdir(exist_ok=True)
    for name, text in (releases or {"a": SECOND, "b": FIRST}).items():
        (path / f"{name}.html").write_text(text, "utf-8")
    return path


def file_releases(sec, *pages):
    """Acme's 8-Ks at a local EDGAR, newest first: each a day, and its release or None."""
    numbers = [f"0000000001-25-{day.replace('-', '')[2:]}" for day, _ in pages]
    recent = {
        "form": ["8-K"] * len(pages),
        "accessionNumber": numbers,
        "filingDate": [day for day, _ in pages],
        "reportDate": [""] * len(pages),
        "primaryDocument": ["cover.htm"] * len(pages),
        "items": ["2.02,9.01" if page else "5.02" for _, page in pages],
    }
    sec.replies["/submissions/CIK0000000001.json"] = {"filings": {"recent": recent}}
    for number, (_, page) in zip(numbers, pages, strict=True):
        folder = f"/Archives/edgar/data/1/{number.replace('-', '')}"
        row = f'<table><tr><td><a href="{folder}/ex.htm">ex</a></td><td>EX-99.1</td></tr></table>'
        sec.replies[f"{folder}/{number}-index.htm"] = row
        sec.replies[f"{folder}/ex.htm"] = (
            (page or "").replace("Norvik", "Acme").replace("NRVK", "ACME")
        )
