"""Figures alone make a report, in the form that suits them."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from deep_inquire import research
from deep_inquire.blocks.building import lines_of, text_of
from deep_inquire.facts.conflicts import compare_sources
from deep_inquire.text.numbers import find_quantities
from deep_inquire.types.evidence import Passage
from deep_inquire.types.writing import Brief
from tests.generator.briefs import growth_figures, keyed, write
from tests.servers.sec import SecServer

QUESTION = "Compare Apple and Nvidia revenue growth over the last 2 quarters"
EXAMPLES = str(Path(__file__).parents[2] / "examples")


def tables(blocks):
    return [
        [list(map(text_of, row)) for row in (block.header, *block.rows)]
        for block in blocks
        if block.kind == "table" and block.part == "body"
    ]


def cells(table):
    return [[cell.strip() for cell in row] for row in table]


def reported(companies, quarters=0):
    figures = growth_figures(companies, quarters=quarters)
    return [replace(figure, headline=True) for figure in figures if not figure.inputs]


async def test_a_comparison_is_a_sentence_and_one_table_and_the_working_is_apart():
    notes = ("Quarters are lined up by their last day.",)

    run = await write(Brief(question=QUESTION, figures=growth_figures(), notes=notes))

    assert re.findall(r"^## (.*)", run.markdown, re.MULTILINE) == ["Answer", "Sources"]
    assert re.match(r"Nvidia had the higher .*16.7%.*9.1%\*\* for Apple", run.section("Answer"))
    assert list(map(cells, tables(run.blocks))) == [
        [["", "Q2 FY2025", "Q3 FY2025"], ["Apple", "10.0%", "9.1%"], ["Nvidia", "20.0%", "16.7%"]]
    ]
    assert notes[0] in run.section("Answer")
    assert not re.search(r"\$\$|formula|(?i:single source)", run.markdown)
    row = "| Q2 FY2025 (2025-04-01 to 2025-06-30) | 10.0% | formula: 1,100 / 1,000 − 1 |"
    assert row in run.section("Figures")
    assert "\n$$\\frac{1200}{1100} - 1$$\n" in run.section("Formulas")
    assert "[10-Q 2025-04-30](https://www.sec.gov/Archives/Apple/0.htm)" in run.section("Inputs")
    assert sorted(claim.evidence for claim in run.claims) == sorted(
        (figure.key,) for figure in run.brief.figures
    )


def test_two_companies_growth_and_margin_over_three_years_fit_on_a_page(monkeypatch):
    with SecServer() as sec:
        for name, value in sec.env().items():
            monkeypatch.setenv(name, value)
        report = research("Compare Acme and Globex revenue growth and net margin over 3 years")

    assert len(report.markdown.split()) <= 450
    assert len(tables(report.blocks)) == 1
    assert "$$" not in report.markdown
    assert any(block.kind == "formula" for block in report.blocks)


def test_one_figure_is_one_sentence_with_its_source():
    report = research("What was Nvidia's revenue in fiscal 2025?", docs=EXAMPLES, no_web=True)

    body, sources = report.markdown.split("## Sources")
    assert "Nvidia had revenue of **$130.50 billion** (130,497 million) in FY2025 [1]." in body
    assert len(body.split()) <= 80
    assert re.search(r"1\. .*\.(md|csv)", sources) and EXAMPLES not in report.markdown


def test_changes_stand_beside_their_ends_and_each_number_leads_to_its_own_figure():
    question = "How did Apple's and Nvidia's revenue and margins change in fiscal 2025?"

    report = research(question, docs=EXAMPLES, no_web=True)

    [table] = tables(report.blocks)
    assert table[0][:4] == ["", "FY2024", "FY2025", "Change"]
    assert table[1][:4] == [
        "Revenue · Apple",
        "$391.04 billion",
        "$416.16 billion",
        "+$25.13 billion (+6.4%)",
    ]
    assert ["Net margin · Nvidia", "48.8%", "55.8%", "+7.0 pp", ""] in table
    assert "2025-09-27" in report.markdown and "2025-01-26" in report.markdown
    claims = {claim.key: claim for claim in report.claims}
    figures = {figure.key: figure for figure in report.figures}
    passages = {passage.digest: passage for passage in report.evidence}
    spans = [s for b in report.blocks for line in lines_of(b) for s in line if s.trace is not None]
    assert len(spans) > 26
    for span in spans:
        [key] = claims[span.claim].traces[span.trace].figures
        [shown] = find_quantities(span.text)
        assert abs(shown.value - figures[key].value) <= shown.precision / 2
        if spot := figures[key].spot:
            assert spot.printed in passages[spot.passage].text


async def test_a_computed_figure_cites_the_filing_of_each_input():
    run = await write(Brief(question=QUESTION, figures=growth_figures(["Apple"], quarters=1)))

    assert "Q2 FY2025: **10.0%** [1][2]" in run.section("Answer")
    assert re.findall(r"Apple/(\d).htm", run.section("Sources")) == ["1", "0"]


async def test_ten_companies_and_two_metrics_are_still_one_table():
    companies = [f"Company {letter}" for letter in "ABCDEFGHIJ"]
    figures = growth_figures(companies, ["revenue", "net_income"], quarters=3)

    run = await write(Brief(question="Compare their growth", figures=figures))

    opening = run.section("Answer").splitlines()[0]
    assert len(re.findall(r"Company J had the highest .*?33.3%.*?Company A the", opening)) == 2
    assert [len(table) for table in tables(run.blocks)] == [1 + 10 * 2]
    assert run.section("Figures").count("| formula: ") == 10 * 2 * 3
    assert len(run.citations) == 10 * 4


async def test_a_long_series_runs_down_the_page_and_has_a_chart():
    run = await write(Brief(question="Apple revenue", figures=tuple(reported(["Apple"], 11))))

    assert "rose from $1.00 billion in Q1 FY2025 to $2.10 billion in Q12" in run.markdown
    [table] = tables(run.blocks)
    assert [row[0] for row in table[1:]] == [f"Q{n} FY2025" for n in range(1, 13)]
    [chart] = [block for block in run.blocks if block.kind == "chart"]
    assert [datum.text for datum in chart.data] == [row[1] for row in table[1:]]


@pytest.mark.parametrize("change", [{"unit": "JPY", "currency": "JPY", "value": Decimal(9)}, {}])
async def test_no_company_is_said_to_lead_across_currencies_or_in_a_tie(change):
    first, *others = reported(list("ABCDE"))

    run = await write(Brief(question="Revenue?", figures=(replace(first, **change), *others)))

    assert "highest" not in run.markdown
    assert len(tables(run.blocks)[0]) == 1 + 5


async def test_two_figures_for_one_cell_are_both_shown():
    figures = reported(["Apple"], 2)
    rival = replace(figures[0], id="other", key="F9", value=Decimal(7 * 10**8))

    run = await write(Brief(question="Apple revenue", figures=(*figures, rival)))

    assert "| $1.00 billion; $700 million |" in run.markdown
    assert not any(block.kind == "chart" for block in run.blocks)


async def test_only_what_should_change_the_readers_mind_is_noted_beside_the_answer():
    first, second = reported(["Apple"], 1)
    figures = (
        replace(first, value=first.value + 1_000_000, note="restated from 1,020 million"),
        replace(second, confirmed_by=("https://news.example/apple",), note="the row “Sales”"),
    )

    run = await write(Brief(question="Apple revenue", figures=figures))

    assert "> Apple revenue, Q1 FY2025: restated from 1,020 million." in run.markdown
    assert "**$1.00 billion** (1,001 million)" in run.markdown
    assert not re.search("(?i)single source|confirmed|the row", run.markdown)
    assert "the row “Sales”; confirmed by news.example" in run.section("Figures")


async def test_a_doubt_on_an_input_and_a_lone_web_page_are_told():
    first, second, growth = growth_figures(["Apple"], quarters=1)
    first = replace(first, note="in doubt: its total does not add up")
    second = replace(second, origin="web", url="https://blog.example/", form="")

    run = await write(Brief(question="Apple growth", figures=(first, second, growth)))

    assert "In doubt: its total does not add up. Single source" in run.section("Answer")


async def test_sandbox_code_is_shown_with_its_result_and_cannot_leave_its_block():
    code = "```python\nrates = [3, 4]\nprint('```')\nsum(rates)\n```\nResult: 7"
    passages = keyed(Passage(text=code, url="", title="Python", origin="tool"))

    run = await write(Brief(question="What do the rates add up to?", passages=passages))

    assert "````\nrates = [3, 4]\nprint('```')\nsum(rates)\nResult: 7\n````" in run.section(
        "Answer"
    )
    assert "1. Python · tool result" in run.section("Sources")


async def test_companies_are_compared_in_the_last_quarter_that_all_have_reported():
    run = await write(Brief(question=QUESTION, figures=growth_figures()[:-1]))

    assert re.search(r"Nvidia had .*20.0%.*10.0%\*\* for Apple", run.section("Answer"))
    assert cells(tables(run.blocks)[0])[2] == ["Nvidia", "20.0%", "–"]


async def test_fiscal_years_that_differ_are_lined_up_by_the_calendar_and_their_ends_stated():
    def year(figure, label, end):
        period = replace(
            figure.period, label=label, end=end, calendar=str(end.year - (end.month < 6))
        )
        return replace(figure, period=period)

    apple, later_apple, nvidia, later_nvidia = reported(["Apple", "NVIDIA CORP"], 1)
    figures = (
        year(apple, "FY2023", date(2023, 9, 30)),
        year(later_apple, "FY2024", date(2024, 9, 28)),
        year(nvidia, "FY2024", date(2024, 1, 28)),
        year(later_nvidia, "FY2025", date(2025, 1, 26)),
    )

    run = await write(Brief(question="Their revenue", figures=figures))

    assert tables(run.blocks)[0][0] == ["", "Calendar 2023", "Calendar 2024"]
    assert "Apple FY2024, 2024-09-28; Nvidia FY2025, 2025-01-26." in run.markdown


def valued(figures, *millions):
    return tuple(
        replace(figure, value=Decimal(value) * 10**6)
        for figure, value in zip(figures, millions, strict=True)
    )


async def test_of_two_losses_neither_is_called_the_higher():
    figures = valued(reported(["Apple", "Nvidia"]), -5, -900)

    run = await write(Brief(question="Which had the bigger loss?", figures=figures))

    assert "furthest below zero for Nvidia, **-$900 million**" in run.markdown
    assert "higher" not in run.markdown


async def test_a_series_that_turned_says_where():
    figures = valued(reported(["Apple"], 3), 100, 300, 200, 150)

    run = await write(Brief(question="Apple revenue", figures=figures))

    assert "It peaked in between, at $300 million in Q2 FY2025" in run.markdown
    assert "lowest" not in run.markdown


async def test_a_lead_in_many_metrics_names_the_period_that_was_compared():
    figures = growth_figures(["Apple", "Nvidia"], ["revenue", "net_income", "capex"])

    run = await write(Brief(question="Compare their growth", figures=figures))

    assert re.match(r"Nvidia had the higher [^.]* in Q3 FY2025 \[", run.section("Answer"))


async def test_a_range_of_guidance_is_one_sentence():
    [figure] = reported(["Apple"])
    ends = [
        replace(figure, id=end, key=f"F{n}", metric=end, metric_label=f"guidance, {end} end")
        for n, end in enumerate(("low", "high"), 1)
    ]

    run = await write(Brief(question="Apple's guidance", figures=valued(ends, 510, 530)))

    assert "Apple guidance, Q1 FY2025: **$510 million** to **$530 million**" in run.markdown


def test_cash_with_restricted_cash_does_not_dispute_cash():
    [figure] = reported(["Apple"])
    cash = replace(figure, metric="cash", tag="us-gaap:CashAndCashEquivalentsAtCarryingValue")
    other = replace(cash, id="other", value=2 * cash.value, provider="yahoo")
    wider = replace(other, tag="CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents")

    assert compare_sources((), [cash], 0.01, others=[other]).conflicts
    assert not compare_sources((), [cash], 0.01, others=[wider]).conflicts
