"""Losses, negative bases and non-GAAP lines, where the nearest figure would mislead."""

from deep_inquire import research
from tests.answers.asking import consult, given
from tests.facts.filings import filing, titled
from tests.jobs.grids import sec_serving
from tests.servers.sec import Filer

HEAD = "Year Ended December 31, | 2025 | 2024"


def saved(folder, body):
    (path := folder / "report.html").write_text(filing(body), "utf-8")
    return path


def test_a_loss_has_no_rate_of_fall_and_a_deficit_no_return(home, tmp_path):
    income = f"{HEAD}\nRevenue | $500 | $600\nNet income (loss) | (90) | 10"
    balance = "December 31, | 2025 | 2024\nTotal assets | $900 | $950\n"
    balance += "Total stockholders' equity | (120) | (30)"
    body = titled("Consolidated Statements of Operations", income)
    path = saved(tmp_path, body + titled("Consolidated Balance Sheets", balance))

    report = research("How did Norvik's net income change in 2025?", docs=path, no_web=True)
    [reason] = given(consult("Norvik return on equity in 2025", [path], home))

    assert "net income fell **$100 million**, from $10 million" in report.markdown
    assert reason.endswith("not meaningful, as shareholders' equity is negative")


def test_adjusted_eps_is_the_last_row_of_its_reconciliation_and_not_the_first(home, tmp_path):
    rows = f"""{HEAD}
        Non-GAAP diluted net income per share: | |
        GAAP diluted net income per share | $1.30 | $0.10
        Restructuring | 0.80 | 1.10
        Non-GAAP diluted net income per share | $2.10 | $1.20"""
    path = saved(tmp_path, titled("Reconciliation", rows))

    assert given(consult("Norvik adjusted EPS in 2025", [path], home)) == [2.1]


def test_a_year_that_a_series_skips_is_told(monkeypatch):
    filer = Filer("ACME", "Acme Corp", 1)
    for start, end in (("2020-01-01", "2020-12-31"), ("2021-01-01", "2021-12-31")):
        filer.report("Revenues", start, end, 10**8, filed="2022-02-20", form="10-K")
    filer.report("Revenues", "2022-04-01", "2023-03-31", 10**9, filed="2023-05-20", form="10-K")

    with sec_serving(monkeypatch, filers=[filer]):
        report = research("Acme revenue for each year from 2020 to 2023")

    assert "FY2021 and FY2023 are not consecutive" in report.markdown


def test_an_adjusted_profit_is_never_its_margin(home, tmp_path):
    margin = f"{HEAD}\nGAAP operating margin | 17.2% | 2.5%\n"
    margin += "Non-GAAP operating margin | 31.6% | 19.9%"
    profit = f"""{HEAD}
        GAAP income from operations | $140 | $20
        Plus: | |
        Restructuring | 130 | 130
        Non-GAAP income from operations | $270 | $150"""
    question = "Norvik non-GAAP operating income in 2025"

    [reason] = given(consult(question, [saved(tmp_path, titled("Margins", margin))], home))
    path = saved(tmp_path, titled("Margins", margin) + titled("Reconciliation", profit))

    assert "could not be identified" in reason
    assert given(consult(question, [path], home)) == [270 * 10**6]


def test_net_income_is_before_preferred_dividends_and_after_minorities(home, tmp_path):
    def net_income(taken_out):
        income = f"""{HEAD}
            Revenue | $500 | $600
            Net income | 90 | 80
            {taken_out} | (30) | (20)
            Net income attributable to common stockholders | 60 | 60"""
        path = saved(tmp_path, titled("Consolidated Statements of Income", income))
        return given(consult("Norvik net income in 2025", [path], home))

    assert net_income("Deemed dividend on preferred stock") == [90 * 10**6]
    assert net_income("Noncontrolling interests") == [60 * 10**6]


def tagged(name, printed):
    return (
        f'<ix:nonFraction name="{name}" contextRef="year" unitRef="usd" scale="6" '
        f'decimals="-6">{printed}</ix:nonFraction>'
    )


CONTEXTS = (
    '<div style="display:none"><ix:header><ix:resources><xbrli:context id="year"><xbrli:period>'
    "<xbrli:startDate>2025-01-01</xbrli:startDate><xbrli:endDate>2025-12-31</xbrli:endDate>"
    '</xbrli:period></xbrli:context><xbrli:unit id="usd">'
    "<xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit></ix:resources></ix:header></div>"
)


def test_a_statements_line_is_found_by_its_name_whatever_it_is_tagged_as(home, tmp_path):
    income = f"""{HEAD}
        Revenue | $500 | $600
        Total operating expenses | {tagged("us-gaap:CostsAndExpenses", 410)} | 480
        Net income | 70 | 60"""
    path = saved(tmp_path, CONTEXTS + titled("Consolidated Statements of Income", income))

    assert given(consult("Norvik operating expenses in 2025", [path], home)) == [410 * 10**6]


def test_a_part_that_a_note_tags_does_not_stand_for_the_statements_line(home, tmp_path):
    cash = f"""{HEAD}
        Net income | $70 | $60
        Depreciation, amortization and impairment | {tagged("norvik:Whole", 53)} | 46
        Net cash provided by operating activities | 123 | 106"""
    part = tagged("us-gaap:Depreciation", 41)
    note = f"<p><b>Note 7 Equipment</b></p><p>Depreciation of it was ${part} million in 2025.</p>"
    path = saved(tmp_path, CONTEXTS + titled("Consolidated Statements of Cash Flows", cash) + note)

    assert given(consult("Norvik D&A in 2025", [path], home)) == [53 * 10**6]
