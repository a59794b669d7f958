"""`guidance`, as a user runs it."""

import json
import re
from decimal import Decimal

import pytest

from benchmarks.guidance import measure
from deep_inquire import guidance
from deep_inquire.export.cards.marks import marks_of
from deep_inquire.export.formats import export
from tests.answers.asking import consult, given
from tests.jobs.releases import FIRST, SECOND, file_releases, folder_of, release, statements
from tests.servers.sec import SecServer

M = 10**6


def told(report):
    return {
        (row.issued.month, row.period, row.label): (row.move, row.actual, row.outcome)
        for row in report.guidance
    }


def test_ranges_moves_and_results_come_as_json(cli, tmp_path):
    done = cli(
        "guidance",
        "nrvk",
        "--docs",
        folder_of(tmp_path / "d"),
        "--no-web",
        "--json",
        "--in-process",
    )
    assert done.returncode == 0, done.stderr
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(rows) == 11
    assert rows[0] == rows[0] | {
        "metric": "revenue",
        "basis": "GAAP",
        "period": "Q2 FY2025",
        "issued": "2025-04-24",
        "low": 480 * M,
        "high": 490 * M,
        "unit": "USD",
        "actual": 495 * M,
        "outcome": "above",
        "source": (tmp_path / "d" / "b.html").as_uri(),
    }


def test_each_range_is_held_against_the_last_and_against_the_result_on_its_basis(tmp_path):
    report = guidance("Norvik", docs=[folder_of(tmp_path / "d")], no_web=True)
    found = told(report)
    assert found[4, "Q2 FY2025", "adjusted EPS"] == (None, Decimal("1.40"), "within")
    assert found[4, "Q2 FY2025", "GAAP EPS"] == (None, Decimal("1.20"), "below")
    moves = [
        found[7, "FY2025", name][0] for name in ("revenue", "adjusted EPS", "capital expenditure")
    ]
    assert moves == ["raised", "lowered", "kept"]
    assert "| Revenue | 2025-07-24 | $499.8 to $520.2 million |" in report.markdown
    assert "“Free cash flow growth in the low double digits”" in report.markdown


def test_each_number_opens_where_it_is_printed(tmp_path):
    report = guidance("Norvik", docs=[folder_of(tmp_path / "d")], no_web=True)
    passages = {passage.digest: passage for passage in report.evidence}
    printed = [figure.spot for figure in report.figures if not figure.inputs]
    assert len(printed) > 20
    for spot in printed:
        passage = passages[spot.passage]
        place = passage.text if spot.row is None else passage.table.rows[spot.row][spot.column]
        assert spot.printed in place
    cells = [cell for block in report.blocks for row in block.rows for cell in row]
    numbers = [span for cell in cells for span in cell if "$" in span.text]
    assert numbers and all(span.claim for span in numbers)


def test_the_page_marks_the_very_number_in_a_sentence_a_line_and_a_tables_first_row(tmp_path):
    text = """# Outlook
        We expect 2025 revenue growth of 9% (previously 8%) and EPS growth of 8%.
        Revenue | Q3 2025 $8.5 - $8.6 billion
        Gross margin | 40%
        Fourth Quarter 2025
        GAAP Non-GAAP
        Operating margin 12% 12%"""
    report = guidance("Norvik", docs=[folder_of(tmp_path / "d", a=release(text))], no_web=True)
    passages = {passage.digest: passage for passage in report.evidence}
    marks = [marks_of(passages[one.spot.passage], [one.spot]) for one in report.figures]
    assert len(marks) == 8 and all(mark.number for [mark] in marks)
    assert (
        len({(one.spot.passage, mark) for one, [mark] in zip(report.figures, marks, strict=True)})
        == 8
    )
    assert (
        '<mark class="hit" tabindex="-1" autofocus>$8.5</mark>' in export(report, "html").decode()
    )


@pytest.mark.parametrize(
    ("later", "quarter", "move"),
    [
        ("$2.10 to $2.90", 2, "narrowed"),
        ("$1.90 to $3.10", 2, "widened"),
        ("$2.00 to $3.10", 2, "raised"),
        ("$2.00 to $3.10", 3, None),  # the release between them may have moved it
        ("$2.50 to $3.50 (previously $2.60 to $3.60)", 3, "lowered"),
        ("$1.00 to $1.50. The figure reflects our stock split", 2, None),
    ],
)
def test_a_move_is_told_only_against_the_range_just_before(tmp_path, later, quarter, move):
    docs = folder_of(
        tmp_path / "d",
        a=release("We expect 2025 EPS of $2.00 to $3.00.", quarter=1),
        b=release(f"We expect 2025 EPS of {later}.", quarter=quarter),
    )
    assert [row.move for row in guidance("Norvik", docs=[docs], no_web=True).guidance] == [
        None,
        move,
    ]


def test_a_result_on_another_basis_or_as_a_share_of_revenue_is_not_given(tmp_path):
    first = """We expect second quarter revenue growth of 18%, or 20% in constant currency.
        We expect a second quarter tax rate of 30% and adjusted operating margin of 25%."""
    shares = """# Statements of Income as a Percentage of Revenue
        | Three Months Ended June 30, 2025
        Provision for income taxes | 2%"""
    parts = {"Marine": (400, 320), "Rail": (95, 100)}
    second = statements(2, (495, 420), ("1.20", "1.00"), ("1.40", "1.20"), parts) + shares
    docs = folder_of(tmp_path / "d", a=release(first, quarter=1), b=release(second))
    rows = guidance("Norvik", docs=[docs], no_web=True).guidance
    assert [row.outcome for row in rows] == ["within", None, None, None]


def test_a_period_or_a_date_narrows_it(tmp_path):
    options = {"docs": [folder_of(tmp_path / "d")], "no_web": True}
    assert {row.period for row in guidance("Norvik", period="q3 fy25", **options).guidance} == {
        "Q3 FY2025"
    }
    then = guidance("Norvik", as_of="2025-06-01", **options).guidance
    assert {(row.issued.month, row.actual) for row in then} == {(4, None)}


@pytest.mark.parametrize(
    ("company", "period", "cause"),
    [
        ("Globex", "", "None of your documents is an earnings release of Globex.*about Norvik"),
        ("Norvik", "soon", "“soon” names no fiscal year or quarter"),
        ("Norvik", "2019", "are on Q1 FY2025, Q2 FY2025"),
    ],
)
def test_what_cannot_be_done_names_its_cause(tmp_path, company, period, cause):
    report = guidance(company, period=period, docs=[folder_of(tmp_path / "d")], no_web=True)
    assert report.status == "failed" and re.search(cause, report.reason)


def test_releases_come_from_edgar_and_one_that_fails_costs_only_itself(monkeypatch):
    with SecServer() as sec:
        for name, value in (sec.env() | {"DEEP_INQUIRE_ALLOW_NETS": "127.0.0.0/8"}).items():
            monkeypatch.setenv(name, value)
        file_releases(sec, ("2025-07-24", SECOND), ("2025-04-24", FIRST), ("2025-01-29", FIRST))
        del sec.replies["/Archives/edgar/data/1/000000000125250129/ex.htm"]
        report = guidance("ACME", period="2025")
        assert "No listed company is called 'Initech'" in guidance("Initech").reason
    assert told(report)[4, "Q2 FY2025", "revenue"] == (None, 495 * M, "above")
    assert report.status == "partial" and "250129/ex.htm" in report.reason


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("Norvik's adjusted EPS guidance for Q2 2025", [1.4, 1.5]),
        ("Norvik's latest revenue guidance", [2000 * M, 2050 * M]),
        ("What is Norvik's capex guidance for 2025?", [120 * M]),
        ("Norvik's EPS guidance for Q3 2025", ["no such guidance"]),
        ("Norvik's EPS guidance for 2025", ["guided only as adjusted EPS for FY2025"]),
    ],
)
def test_a_question_is_answered_by_the_same_reader(tmp_path, home, question, right):
    found = given(consult(question, [folder_of(tmp_path / "d")], home))
    assert len(found) == len(right)
    assert all(r in f if isinstance(r, str) else r == f for f, r in zip(found, right, strict=True))


def test_the_real_releases_have_no_wrong_range(data):
    count = measure(data, "tuned")
    assert count["found"] >= 0.9 * count["labelled"]
    assert not any(count[name] for name in ("wrong", "move wrong", "actual wrong"))


def test_a_release_behind_the_cover_of_its_8_k_is_read_too(tmp_path):
    cover = (
        "<p>FORM 8-K</p><p>Date of Report: July 24, 2025</p><p>NORVIK CORPORATION</p>"
        "<p>(Exact name of registrant as specified in its charter)</p>"
    )
    docs = folder_of(tmp_path / "d", a=FIRST, b=SECOND.replace("<body>", f"<body>{cover}"))
    found = told(guidance("Norvik", docs=[docs], no_web=True))
    assert found[4, "Q2 FY2025", "revenue"] == (None, 495 * M, "above")
    assert found[7, "FY2025", "adjusted EPS"][0] == "lowered"
