"""Each thing asked gets its own figure or a reason, and never a nearby figure."""

import json
from pathlib import Path

import pytest

from deep_inquire import research
from tests.answers.asking import consult, given
from tests.chunks import parse
from tests.facts.filings import filing, table, titled
from tests.servers.sec import SecServer

M = 10**6
CASES = Path(__file__).with_name("cases")
REASONS = (
    "<p><b>Results of Operations</b></p><p>Revenue is recognized on delivery, because control "
    "passes then. Revenue increased in 2025 due to higher prices for sonar.</p>"
    "<p>Revenue decreased in 2023 due to a strike.</p>"
    "<p>Our employees are our strength. At year end we had 2,400 full-time employees.</p>"
)


def annual(year, revenue, eps, company="NORVIK CORPORATION", more=""):
    head = f"Year Ended December 31, | {year} | {year - 1}"
    income = f"""{head}
        Revenue | ${revenue[0]} | ${revenue[1]}
        Cost of revenue | 200 | 190
        Operating income | 90 | 70
        Net income | 40 | 37
        Diluted earnings per share | ${eps[0]} | ${eps[1]}"""
    cash = f"""{head}
        Net cash provided by operating activities | $120 | $100
        Purchases of property, plant and equipment | (30) | (25)
        Dividends paid | (10) | (8)
        Repurchases of common stock | (15) | (5)"""
    segments = f"""{head}
        Revenue: | |
        Marine | ${revenue[0] - 100} | ${revenue[1] - 80}
        Rail | 100 | 80
        Total revenue | ${revenue[0]} | ${revenue[1]}"""
    body = titled("Consolidated Statements of Income", income)
    body += titled("Consolidated Statements of Cash Flows", cash)
    body += titled("Segment Information", segments)
    return filing(body + more, company, ended=f"December 31, {year}")


def half_year():
    income = """
        | 2*Three Months Ended June 30, | 2*Six Months Ended June 30,
        | 2026 | 2025 | 2026 | 2025
        Revenue | $150 | $130 | $290 | $250
        Cost of revenue | 60 | 55 | 115 | 105
        Net income | 12 | 10 | 23 | 19"""
    cash = """Six Months Ended June 30, | 2026 | 2025
        Net cash provided by operating activities | $70 | $55
        Purchases of property, plant and equipment | (20) | (12)"""
    body = titled("Consolidated Statements of Income", income)
    body += titled("Consolidated Statements of Cash Flows", cash)
    return filing(body, form="10-Q", ended="June 30, 2026")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filings")
    filings = (
        annual(2025, (520, 490), ("1.10", "1.00"), more=REASONS),
        annual(2024, (495, 450), ("4.00", "3.60")),
        half_year(),
        annual(2025, (900, 800), ("2.00", "1.90"), "TALMAR CORPORATION"),
    )
    for number, html in enumerate(filings):
        (folder / f"scan{number}.html").write_text(html, "utf-8")
    return folder


@pytest.fixture(scope="module")
def ask(folder, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    return lambda question: consult(question, [folder], home)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Norvik's Marine revenue in 2025", [420 * M]),
        ("Norvik revenue by segment in FY25", [420 * M, 100 * M]),
        ("Which Norvik segment had the highest revenue in 2025?", [420 * M, 100 * M]),
        ("Who grew revenue faster in 2025, Norvik or Talmar?", [6.1, 12.5]),
        ("Norvik revenue excluding Rail in 2025", [420 * M]),
        ("What share of Norvik's 2025 revenue came from Rail?", [19.2]),
        ("Norvik's 2025 free cash flow after dividends and buybacks", [65 * M]),
        ("capex as a share of revenue for Talmar and Norvik in 2025", [3.3, 5.8]),
        ("Norvik 2025: the difference between operating income and net income", [50 * M]),
        ("Norvik FCF, defined as operating cash flow less dividends, in 2024", [92 * M]),
        ("Norvik margins in 2025", [61.5, 17.3, 7.7]),
        ("Norvik 2Q26 gross margin, y/y change in bps", [230.8]),
        ("Norvik revenue in 1Q26", [140 * M]),
        ("Norvik revenue growth in 2024 and 2025", [8.9, 6.1]),
        ("Norvik revenue growth between 2023 and 2025", [15.6]),
        ("Norvik trailing twelve months revenue", [560 * M]),
        ("Norvik (revenue - capex) / net income in 2025", [12.2]),
        ("Norvik's 2025 free cash flow, defined as operating cash flow less dividends", [110 * M]),
    ],
)
def test_what_analysts_ask(ask, question, values):
    assert given(ask(question)) == values


NOTE = """| As of December 31, | 2025 | 2024 |
| --- | --- | --- |
| Taxes receivable, net, noncurrent | 592 | 519 |
| Research and development credits | 80 | 75 |
| Current tax expense | 30 | 20 |
| Income tax expense | 45 | 41 |
"""


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("What was the change in taxes receivable, net, noncurrent from 2024 to 2025?", [73]),
        ("The increase / (decrease) in research and development credits from 2024 to 2025", [5]),
        ("What was current tax expense in 2025?", [30]),
    ],
)
def test_a_lone_table_s_row_is_found_by_its_whole_label(home, tmp_path, question, values):
    (path := tmp_path / "note.md").write_text(NOTE, "utf-8")
    assert given(consult(question, [path], home)) == values


def test_the_order_of_a_sheet_s_columns_makes_no_difference(home, tmp_path):
    rows = "Revenue,Net income,Fiscal year,Company\n$520,$40,2025,Norvik\n$900,$70,2025,Talmar\n"
    (path := tmp_path / "results.csv").write_text(rows, "utf-8")
    assert given(consult("Talmar's revenue and net income in 2025", [path], home)) == [900, 70]


def test_a_series_takes_the_recast_figure_and_notes_the_first(ask):
    found = ask("Norvik revenue from 2023 to 2025")
    assert given(found) == [450 * M, 490 * M, 520 * M]
    assert "recast from 495" in next(f.note for f in found.figures if f.value == 490 * M)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Norvik revenue in Q3 2026", "the latest here is Q2 FY2026"),
        ("What was Zorblax's revenue in 2025?", "no document here is about Zorblax"),
        ("How many units did Norvik sell in 2025?", "could not be identified"),
        ("Norvik's Aviation revenue in 2025", "could not be identified"),
        ("Norvik's adjusted net income in 2025", "could not be identified"),
        ("What was revenue in 2025?", "does not say whose"),
        ("Norvik revenue in Q5 2025", "Q5 is no quarter"),
        ("Norvik revenue in euros in 2025", "no rate to EUR"),
        ("Norvik revenue divided by zorkmids in 2025", "zorkmids"),
        ("Norvik diluted EPS in 2023", "$3.60, from before a stock split"),
        ("Norvik free cash flow in Q2 2026", "$50 million for the 6 months"),
    ],
)
def test_what_cannot_be_answered_gets_its_reason(ask, question, reason):
    (answer,) = ask(question).answers
    assert answer.value is None and reason in answer.missing


def test_one_failed_thing_loses_no_other_and_is_said_first(folder):
    question = "What were Norvik's and Zorblax's net income in 2025?"
    report = research(question, docs=[str(folder)], no_web=True)
    assert [(a.entity, a.value) for a in report.answers] == [
        ("Norvik", "40000000"),
        ("Zorblax", None),
    ]
    assert report.markdown.index("Not answered") < report.markdown.index("$40 million")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Why did Norvik's revenue rise in 2025?", "higher prices for sonar"),
        ("How many employees does Norvik have?", "2,400"),
    ],
)
def test_the_first_quotation_is_the_filing_s_own_word_on_it(folder, question, words):
    report = research(question, docs=[str(folder)], no_web=True)
    quoted = next(claim for claim in report.claims if claim.method == "quotation")
    assert words in quoted.text and quoted.confidence != "high"


def test_a_stored_run_shows_its_answers_and_goes_by_no_file_name(cli):
    question = "What was Norvik's fiscal 2025 revenue?"
    cli("ask", question, "--docs", CASES / "two-years", "--no-web", "--in-process")
    (answer,) = json.loads(cli("show", "last", "--format", "json").stdout)["answers"]
    assert answer == {
        "entity": "Norvik",
        "metric": "revenue",
        "segment": None,
        "period": "FY2025",
        "value": "520000000",
        "unit": "USD",
        "figure": "F1",
        "missing": None,
    }


def test_another_company_s_filing_is_not_quoted(home):
    found = consult("What was Norvik's Marine Systems revenue?", [CASES / "two-companies"], home)
    assert {passage.identity.company for passage in found.passages} == {"Norvik"}
    assert [answer.value for answer in found.answers] == [None]


def test_the_facts_command_reads_segments_from_the_filing(cli, monkeypatch):
    with SecServer() as sec:
        recent = {
            "accessionNumber": ["0000000001-25-000009"],
            "form": ["10-K"],
            "filingDate": ["2025-02-04"],
            "reportDate": ["2024-12-31"],
            "items": [""],
            "primaryDocument": ["k.htm"],
        }
        sec.replies["/submissions/CIK0000000001.json"] = {"filings": {"recent": recent}}
        html = annual(2024, (780, 620), ("1.00", "0.90"), "ACME CORP")
        sec.replies["/Archives/edgar/data/1/000000000125000009/k.htm"] = html
        for name, value in (sec.env() | {"DEEP_INQUIRE_ALLOW_NETS": "127.0.0.0/8"}).items():
            monkeypatch.setenv(name, value)

        def rows(*flags):
            done = cli("facts", "ACME", "revenue", "--json", *flags)
            assert done.returncode == 0, done.stderr
            return [(row["segment"], row["end"], row["value"]) for row in parse(done.stdout)]

        assert rows("--segment", "Rail") == [
            ("Rail", "2023-12-31", 80 * M),
            ("Rail", "2024-12-31", 100 * M),
        ]
        assert rows("--by", "segment", "--last", "1") == [
            ("Marine", "2024-12-31", 680 * M),
            ("Rail", "2024-12-31", 100 * M),
        ]
        unknown = cli("facts", "ACME", "revenue", "--segment", "Aviation")
        assert unknown.returncode == 1 and "Aviation" in unknown.stderr


@pytest.mark.parametrize(
    ("kind", "line", "opens"),
    [
        ("numerical", "berths", "Not confirmed by code."),
        ("numerical", "buybacks", "Not answered."),
        ("numerical", "goodwill", "Not confirmed by code."),
        ("qualitative", "", ""),
    ],
)
def test_with_a_model_only_a_line_that_code_can_read_is_called_unanswered(
    rig, folder, kind, line, opens
):
    question = f"What were Norvik's {line or 'berths'} in 2021, beside its revenue in 2025?"
    figures = [
        {"companies": ["Norvik"], "line": name, "period": year}
        for name, year in ((line, "2021"), ("revenue", "2025"))
    ]
    step = {"question": question, "kind": kind, "figures": figures if line else []}
    rig.says["ResearchPlan"] = {"simple": False, "steps": [step]}
    report = research(question, docs=[str(folder)], no_web=True, depth="surface")
    said = [
        words for words in ("Not confirmed by code.", "Not answered.") if words in report.markdown
    ]
    assert said == [opens] * bool(opens)


DIVISIONS = """| 2*Net Revenue
    | 2025 | 2024
    Snacks | $70 | $60
    Drinks | 30 | 25
    Total division | 100 | 85
    Corporate expenses | — | —
    Total | $100 | $85"""
COUNTRIES = """| 2*Net Revenue
    | 2025 | 2024
    United States | $80 | $70
    Mexico | 20 | 15
    Total | $100 | $85"""


@pytest.mark.parametrize(
    ("by", "parts"), [("segment", ["Snacks", "Drinks"]), ("region", ["United States", "Mexico"])]
)
def test_a_breakdown_has_the_parts_of_its_own_table_by_their_whole_names(tmp_path, by, parts):
    body = titled("Our Divisions", DIVISIONS)
    body += "<p>Net revenue by country, in millions, is as follows:</p>" + table(COUNTRIES)
    (file := tmp_path / "annual.html").write_text(filing(body), "utf-8")
    report = research(f"Norvik revenue by {by} in 2025", docs=file, no_web=True)
    assert [answer.segment for answer in report.answers] == parts


def test_a_total_with_no_label_below_a_statement_is_not_its_revenue(tmp_path, home):
    income = """Year Ended December 31, | 2025 | 2024
        Net revenues | $500 | $400
        Cost of revenue | 200 | 190
        Operating income | 90 | 70
        Net income | 40 | 37
        (1) Includes stock-based compensation as follows: | |
        Product development | 9 | 8
        General and administrative | 3 | 2
         | $12 | $10"""
    path = tmp_path / "annual.html"
    path.write_text(
        filing(titled("Consolidated Statements of Income", income), ended="December 31, 2025")
    )
    assert given(consult("Revenue in 2025", [path], home)) == [500 * M]
