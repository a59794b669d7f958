"""calc, the sandbox, and arithmetic on documents."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_inquire import research
from deep_inquire.facts.worded import facts_in
from deep_inquire.finance.compute.calc import calculate
from deep_inquire.finance.compute.expression import Incalculable
from deep_inquire.finance.compute.printed import as_figure
from deep_inquire.types.evidence import Passage
from tests.finance.conftest import only
from tests.rig import Reply, Rig

TABLE = Passage(
    key="E1",
    url="file:///report.pdf",
    title="report.pdf",
    origin="document",
    text="""(Dollars in millions)

| | 2023 | 2022 |
|---|---|---|
| Net sales | $1,200 | $1,000 |
| Cost of sales | (720) | (650) |
| Widget rentals | 30 | 40 |
| Other items | 5 | (2) |
""",
)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("($1.2bn - $950m) / 2", "125000000"),
        ("[(166+178)/2] - [(57+44)/2]", "121.5"),
        ("3 + (13) + $(1,000)", "-1010"),
        ("15% of 1,200 × 2", "360"),
        ("1 / 3 * 3", "1"),
        ("2^100", str(2**100)),
        ("cagr(100, 121, 2) + growth(80, 100) + sqrt(4)", "37"),
    ],
)
def test_numbers_are_read_as_people_type_them(expression, value):
    assert calculate(expression).value == Decimal(value)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "too large"),
        ("0/0", "division by zero"),
        ("$5 + €3", "mixes currencies"),
        ("growth(-5, 3)", "not meaningful"),
        ("1,5 + 2", "comma"),
        ("2 +", "missing"),
        ("open('x')", "'open' is not"),
        ("-" * 4000 + "1", "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_expressions_name_their_cause(expression, cause):
    with pytest.raises(Incalculable, match=cause):
        calculate(expression)


@given(
    st.decimals(0, 10**12, places=2),
    st.sampled_from(["", "$", "€", "USD "]),
    st.sampled_from([("", 0), ("k", 3), (" million", 6), ("bn", 9), (" B", 9)]),
    st.sampled_from([("{}", 1), ("-{}", -1), ("({})", -1)]),
)
def test_any_typed_amount_is_read_back(number, symbol, scale, sign):
    text = sign[0].format(f"{symbol}{number:,f}{scale[0]}")
    assert calculate(text).value == number.scaleb(scale[1]) * sign[1]


@given(st.text("0123456789.,$%()[]+-*/^ ekmbx", max_size=25))
def test_any_typing_gives_a_number_or_a_reason(text):
    try:
        assert calculate(text).value.is_finite()
    except Incalculable as error:
        assert str(error)


def test_calc_goes_on_after_a_bad_line(cli):
    assert cli("calc", "-5 + 3").stdout == "-2\n"
    result = cli("calc", "-", "--json", input="1/0\n\n1.2bn / 4\n")
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"expression": "1/0", "error": "division by zero"},
        {"expression": "1.2bn / 4", "value": 300000000},
    ]
    assert result.returncode == 2


async def test_code_is_shown_with_its_result(ask):
    (passage,) = (await ask("", code="import statistics\nstatistics.median([1, 5, 9])")).passages
    assert "statistics.median" in passage.text and passage.text.endswith("Result: 5")


@pytest.mark.parametrize(
    "code",
    ["while True: pass", "9**9**9", "'x' * 10**10", "open('notes.txt').read()", "import socket"],
)
async def test_code_is_stopped_or_refused(ask, tmp_path, code):
    (tmp_path / "work" / "notes.txt").write_text("private")
    reply = await ask("", code=code)
    assert not reply.passages and "The code failed" in reply.problems[0].message


@pytest.mark.parametrize(
    ("question", "metric", "value"),
    [
        ("By what percent did revenue grow from 2022 to 2023?", "revenue_growth", 20),
        ("What was the gross margin in 2023?", "gross_margin", 40),
        (
            "What is the change in widget rentals in 2023 from 2022?",
            "widget_rentals_change",
            -(10**7),
        ),
        ("Widget rentals as a percentage of net sales in 2022", "widget_rentals_to_revenue", 4),
    ],
)
async def test_tables_in_documents_are_computed_on(sec, ask, question, metric, value):
    reply = await ask(question, passages=(TABLE,), providers=False)
    assert only(reply, metric).value == value
    assert reply.figures[0].url == TABLE.url and not sec.requests


@pytest.mark.parametrize(
    ("text", "growth"),
    [
        ("Revenue rose by $1 billion to $5 billion in 2023, from $4 billion in 2022.", [25]),
        ("Revenue was €5 billion in 2023. Revenue was $4 billion in 2022.", []),
        ("Cloud revenue was $5 billion in 2023 and $4 billion in 2022.", []),
        ("Revenue was $4 billion in 2022. We expect revenue of $5 billion in 2023.", []),
    ],
)
async def test_sentences_are_computed_on_when_they_leave_no_doubt(ask, text, growth):
    passage = Passage(text=text, url="file:///notes.txt", origin="document")
    reply = await ask("Revenue growth from 2022 to 2023", passages=(passage,), providers=False)
    assert [f.value for f in reply.figures if f.metric == "revenue_growth"] == growth


def records(*rows):
    text = "Results, in millions of US dollars\n\n" + "".join(f"| {row} |\n" for row in rows)
    return (Passage(text=text, url="file:///results.csv", origin="document"),)


async def test_a_table_with_a_row_for_each_company_and_year_answers_for_each(ask):
    table = records(
        "Company | Fiscal year | Year ended | Revenue | Staff",
        "Apple | 2024 | 2024-09-28 | 200 | 7",
        "Apple | 2025 | 2025-09-27 | 250 | 8",
        "Nvidia | 2024 | 2024-01-28 | 50 | 1",
        "Nvidia | 2025 | 2025-01-26 | 100 | 2",
    )
    question = "Apple's and Nvidia's and Tesla's revenue growth in fiscal 2025"
    reply = await ask(question, passages=table, providers=False)
    growth = {f.entity: f for f in reply.figures if f.metric == "revenue_growth_yoy"}
    assert {name: figure.value for name, figure in growth.items()} == {"Apple": 25, "Nvidia": 100}
    assert str(growth["Apple"].period.start) == "2024-09-29"
    assert 250_000_000 in [figure.value for figure in reply.figures]
    assert "no document here is about Tesla" in reply.answers[-1].missing


@pytest.mark.parametrize(
    ("rows", "read"),
    [
        (["year | net_income", "FY2024 | 5"], [("FY2024", 5_000_000, False)]),
        (["Year | Quarter | Revenue (thousands)", "2024 | 2 | 5"], [("Q2 FY2024", 5000, False)]),
        (["Period | Revenue", "2024-Q3 | $5"], [("Q3 FY2024", 5_000_000, False)]),
        (["Year ended | Revenue", "2024-06-30 | 5"], [("FY2024", 5_000_000, True)]),
        (["Company | Year | Revenue", r"A \| B | 2024 | 5"], [("FY2024", 5_000_000, False)]),
        (["Year | Revenue ($bn)", "2024 | 5"], [("FY2024", 5_000_000_000, False)]),
        (["Year | Segment | Revenue", "2024 | Cloud | 5"], []),
        (["Year | Month | Revenue", "2024 | 3 | 5"], []),
        (["Year | Revenue", "2026E | 5"], []),
    ],
)
def test_a_row_is_the_companys_figure_only_if_its_period_and_meaning_are_clear(rows, read):
    (passage,) = records(*rows)
    whole = [f for f in facts_in(passage) if f.metric and not (f.segment or f.basis)]
    figures = [figure for fact in whole if (figure := as_figure(fact, passage)).period]
    assert [(f.period.label, f.value, f.period.dated) for f in figures] == read


def test_a_report_shows_no_dates_that_its_source_did_not_give(tmp_path):
    (notes := tmp_path / "acme.md").write_text(
        "Revenue was $5 billion in 2023 and $4 billion in 2022."
    )
    markdown = research("Revenue growth from 2022 to 2023", docs=notes, no_web=True).markdown
    assert "25.0%" in markdown and "12-31" not in markdown


async def test_a_document_about_one_company_does_not_answer_for_another(ask):
    table = Passage(url="https://example.com/nike", title="Nike results", text=TABLE.text)
    assert not (await ask("Apple revenue growth in 2023", passages=(table,))).figures


async def test_figures_from_earlier_steps_are_compared(sec, ask):
    held = (
        *(await ask("Acme revenue Q4 2024")).figures,
        *(await ask("Globex revenue Q4 FY2025")).figures,
    )
    question = "What is the difference in revenue between Globex and Acme last quarter?"
    reply = await ask(question, figures=held, providers=False)
    assert only(reply, "revenue_difference").value == 400 * 10**6


@pytest.mark.parametrize(
    ("code", "value"), [("(30 * 40) ** 0.5 * 1e6", 34641016), ("37 * 2", None)]
)
async def test_the_model_writes_python_on_given_numbers_only(serve, ask, code, value):
    program = json.dumps({"code": code, "label": "geometric mean", "unit": "USD"})
    serve(Rig(lambda chat: Reply(program)))
    question = "Calculate the geometric mean of widget rentals in 2022 and 2023"
    reply = await ask(question, passages=(TABLE,), providers=False)
    assert reply.usage.calls == 1
    if value:
        assert int(only(reply, "result").value) == value and code in reply.passages[0].text
    else:
        assert "37, which is not in the evidence" in reply.problems[0].message


async def test_the_model_reads_only_what_the_rules_cannot_read(serve, sec, ask):
    request = json.dumps(
        {"figures": [{"companies": ["ACME"], "line": "revenue", "period": "FY2023"}]}
    )
    serve(Rig(lambda chat: Reply(request)), DEEP_INQUIRE_FINANCE="sec")
    assert (await ask("Acme revenue in 2023")).usage.calls == 0
    reply = await ask("How much did ACME bring in the year before last?")
    assert only(reply, "revenue").value == 620 * 10**6
