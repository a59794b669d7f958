"""Figures alone make a report."""

import re
from dataclasses import replace

from deep_inquire.types.evidence import Passage
from deep_inquire.types.writing import Brief
from tests.generator.briefs import growth_figures, keyed, write

QUESTION = "Compare Apple and Nvidia revenue growth over the last 2 quarters"


async def test_the_report_leads_with_the_answer_then_periods_formulas_and_filings():
    notes = ("Quarters are lined up by their last day.",)

    run = await write(Brief(question=QUESTION, figures=growth_figures(), notes=notes))

    assert re.findall(r"^## (.*)", run.markdown, re.MULTILINE)[:2] == ["Answer", "Figures"]
    assert re.search(r"Nvidia \*\*16.7%\*\* \(Q3 FY2025\).*Apple \*\*9.1%", run.section("Answer"))
    figures = run.section("Figures")
    row = "| Apple | Q2 FY2025 | 2025-04-01 to 2025-06-30 | 10.0% | formula: 1,100 / 1,000 − 1 |"
    assert row in figures
    assert "\n$$\\frac{1400}{1200} - 1$$\n" in figures
    assert "structured data: [10-Q 2025-04-30](https://www.sec.gov/Archives/Apple/0.htm)" in figures
    assert notes[0] in figures and "Single source" in figures
    assert sorted(claim.evidence for claim in run.claims) == sorted(
        (figure.key,) for figure in run.brief.figures
    )


async def test_a_computed_figure_cites_the_filing_of_each_input():
    run = await write(Brief(question=QUESTION, figures=growth_figures(["Apple"], quarters=1)))

    assert "**10.0%** (Q2 FY2025) [1][2]" in run.section("Answer")
    assert re.findall(r"Apple/(\d).htm", run.section("Sources")) == ["1", "0"]


async def test_ten_companies_and_two_metrics():
    companies = [f"Company {letter}" for letter in "ABCDEFGHIJ"]
    figures = growth_figures(companies, ["revenue", "net_income"], quarters=3)

    run = await write(Brief(question="Compare their growth", figures=figures))

    answer = run.section("Answer").strip().splitlines()
    assert len(answer) == 2
    assert all(re.search(r"highest Company J \*\*33.3%.*lowest Company A", line) for line in answer)
    assert run.section("Figures").count("| formula: ") == 10 * 2 * 3
    assert run.markdown.count("$$") == 2 * 2
    assert len(run.citations) == 10 * 4


async def test_values_in_different_currencies_are_not_ranked():
    reported = growth_figures(list("ABCDE"), quarters=0)
    figures = [replace(f, headline=True) for f in reported]
    figures[0] = replace(figures[0], unit="JPY", currency="JPY")

    run = await write(Brief(question="Compare their revenue", figures=tuple(figures)))

    assert "highest" not in run.markdown
    assert "A **JPY 1.00 billion**" in run.section("Answer")


async def test_restatements_and_second_sources_are_noted():
    first, second, _ = growth_figures(["Apple"], quarters=1)
    figures = (
        replace(
            first, headline=True, value=first.value + 1_000_000, note="restated from 1,020 million"
        ),
        replace(second, headline=True, confirmed_by=("https://news.example/apple",)),
    )

    run = await write(Brief(question="Apple revenue", figures=figures))

    assert "| restated from 1,020 million; single source |" in run.markdown
    assert "| $1.00 billion (1,001 million) |" in run.markdown
    assert "| confirmed by news.example |" in run.markdown


async def test_sandbox_code_is_shown_with_its_result_and_cannot_leave_its_block():
    code = "```python\nrates = [3, 4]\nprint('```')\nsum(rates)\n```\nResult: 7"
    passages = keyed(Passage(text=code, url="", title="Python", origin="tool"))

    run = await write(Brief(question="What do the rates add up to?", passages=passages))

    assert "````\nrates = [3, 4]\nprint('```')\nsum(rates)\nResult: 7\n````" in run.section(
        "Answer"
    )
    assert "1. Python · tool result" in run.section("Sources")


async def test_companies_are_compared_in_the_last_quarter_that_all_have_reported():
    figures = [
        replace(figure, period=replace(figure.period, calendar=f"2025 {figure.period.label[:2]}"))
        for figure in growth_figures()[:-1]
    ]

    run = await write(Brief(question=QUESTION, figures=tuple(figures)))

    assert re.search(r"Nvidia \*\*20.0%.*Apple \*\*10.0%", run.section("Answer"))
