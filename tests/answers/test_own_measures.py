"""A measure that the company prints is the answer, and a computed one says what it covers."""

import pytest

from tests.answers.asking import consult, given
from tests.facts.filings import filing, titled

M = 10**6
HEAD = "Year Ended December 31, | 2025 | 2024"
INCOME = titled(
    "Consolidated Statements of Income",
    f"""{HEAD}
    Revenue | $900 | $800
    Cost of revenue | 400 | 390
    Operating income | 190 | 170
    Loss from discontinued operations | 0 | (20)
    Net income | 140 | 100""",
)
CASH = titled(
    "Consolidated Statements of Cash Flows",
    f"""{HEAD}
    Net income | $140 | $100
    Net cash provided by continuing operating activities | 260 | 240
    Net cash used in discontinued operating activities | (5) | (150)
    Net cash provided by operating activities | 255 | 90
    Purchases of property and equipment | (40) | (40)
    Net cash used in investing activities | (40) | (40)
    Net cash used in financing activities | (70) | (30)""",
)
OWN = """Net cash provided by continuing operating activities | $260 | $240
    Purchases of property and equipment | (40) | (40)
    Lease payments | (22) | (20)
    Free cash flow | $198 | $180"""


@pytest.fixture
def ask(tmp_path, home):
    def ask(question, body=""):
        (path := tmp_path / "annual.html").write_text(filing(INCOME + CASH + body), "utf-8")
        found = consult(f"Norvik {question}", [path], home)
        return given(found), " ".join(one.note for one in found.figures if one.headline)

    return ask


def test_free_cash_flow_is_computed_from_continuing_operations(ask):
    values, notes = ask("free cash flow growth in 2025")
    assert values == [10]
    assert "operating cash flow is of continuing operations" in notes


@pytest.mark.parametrize(
    ("question", "right", "line"),
    [
        ("operating cash flow - capex in 2024", 50 * M, "operating cash flow"),
        ("net margin in 2024", 12.5, "net income"),
    ],
)
def test_a_formula_says_that_it_has_discontinued_operations_in_it(ask, question, right, line):
    values, notes = ask(question)
    assert values == [right]
    assert f"{line} includes discontinued operations" in notes


def test_a_year_with_none_says_nothing_of_them(ask):
    assert "discontinued" not in ask("net margin in 2025")[1]


@pytest.mark.parametrize("name", ["Free cash flow", "Free cash flow, non-GAAP measure"])
def test_the_printed_figure_is_the_answer(ask, name):
    own = titled("Liquidity", f"{HEAD}\n{OWN.replace('Free cash flow', name)}")
    values, notes = ask("free cash flow in 2025", own)
    assert values == [198 * M]
    assert "as the company defines it; the usual formula gives $220 million" in notes
    assert "as the company defines it" in ask("free cash flow growth in 2025", own)[1]


@pytest.mark.parametrize(
    "rows",
    [
        OWN.replace("Free cash flow", "Adjusted free cash flow"),
        "Net cash provided by operating activities | $75 | $60\nFree cash flow | 61 | 52",
    ],
)
def test_an_adjusted_figure_or_a_division_s_is_not(ask, rows):
    assert ask("free cash flow in 2025", titled("Marine", f"{HEAD}\n{rows}"))[0] == [220 * M]


def test_growth_is_not_from_one_definition_to_another(ask):
    rows = "\n".join(line.rpartition("|")[0] for line in f"{HEAD}\n{OWN}".splitlines())
    [reason], _ = ask("free cash flow growth in 2025", titled("Liquidity", rows))
    assert "defines it in its own way" in reason


def test_a_ratio_is_not_cut_to_the_places_that_are_printed(ask):
    rows = f"{HEAD}\nRevenue | $900 | $800\nOperating margin | 21% | 21%"
    assert ask("operating margin in 2025", titled("Highlights", rows))[0] == [21.1]


@pytest.mark.parametrize(
    ("question", "files", "right"),
    [
        ("eBay's free cash flow growth in Q2 2023", "edgar/releases/EBAY*", 5.6),
        ("eBay's free cash flow in Q2 2023", "edgar/releases/EBAY*", 492 * M),
        ("PepsiCo's free cash flow in 2022", "filings/pdfs/PEPSICO_2022_10K*", 5855 * M),
    ],
)
def test_real_measures(data, home, question, files, right):
    assert given(consult(question, sorted(data.glob(files)), home)) == [right]
