"""Made-up reports, and a memo in Word about them."""

from pathlib import Path

import docx

SECOND_QUARTER = """# Acme Corporation

UNITED STATES SECURITIES AND EXCHANGE COMMISSION

FORM 10-Q

For the quarterly period ended June 30, 2024

Acme Corporation

(Exact name of registrant as specified in its charter)

## Consolidated Statements of Income

(in millions)

| | Three months ended June 30, 2024 | Six months ended June 30, 2024 |
|---|---|---|
| Revenue | $190 | $370 |
| Net income | $19 | $37 |
"""
RELEASE = """# Acme Reports Second Quarter 2024 Results

Acme Corporation (NYSE: ACME) today announced results for the second quarter ended June 30, 2024.
Adjusted EBITDA was $44 million in the second quarter of 2024.
"""


def annual_report(company, year, revenue, income):
    """Each line is that year's and the one before."""
    return f"""# {company} Corporation

UNITED STATES SECURITIES AND EXCHANGE COMMISSION

FORM 10-K

For the fiscal year ended December 31, {year}

{company} Corporation

(Exact name of registrant as specified in its charter)

## Consolidated Statements of Income

(in millions)

| | {year} | {year - 1} |
|---|---|---|
| Revenue | ${revenue[0]} | ${revenue[1]} |
| Net income | ${income[0]} | ${income[1]} |
"""


def write_reports():
    Path("filings").mkdir()
    Path("filings/norvik.md").write_text(annual_report("Norvik", 2025, (520, 480), (61, 55)))
    Path("filings/talmar.md").write_text(annual_report("Talmar", 2025, (910, 870), (83, 97)))
    return "filings"


def write_memo(path="memo.docx"):
    memo = docx.Document()
    memo.add_heading("Norvik FY2025", 1)
    paragraph = memo.add_paragraph("Revenue was $520 million. Net income was ")
    paragraph.add_run("$55 million").bold = True
    paragraph.add_run(". Revenue grew 8.3%. Our price target is $140.")
    rows = [("$ millions", "FY2024", "FY2025", "FY2026E"), ("Revenue", "480", "480", "600")]
    table = memo.add_table(0, 4)
    for row in rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    memo.add_paragraph("It runs 14 <b>&amp; berths.")
    memo.save(path)
    return path
