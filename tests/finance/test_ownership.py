import json
from datetime import date, timedelta

import pytest

from deep_inquire import research
from deep_inquire.facts.request.ownership import read_ownership
from deep_inquire.server.mcp_tools import build_server
from deep_inquire.settings import Settings
from tests.finance.conftest import NOW
from tests.servers.ownership import (
    ACME,
    CHIEF,
    DIRECTOR,
    GLOBEX,
    HOOLI,
    INITECH,
    OwnershipServer,
    form_4,
    information_table,
    trade,
)


@pytest.fixture
def edgar(serve, monkeypatch):
    monkeypatch.setattr("deep_inquire.net.sec.PER_SECOND", 1000)  # a minute of waiting otherwise
    return serve(OwnershipServer())


@pytest.fixture
def insiders(edgar):
    sales = (trade("2024-05-01", "S", 1000, "50.25"), trade("2024-05-01", "S", "500.0", 51))
    others = (trade("2024-05-01", "M", 4000), trade("2024-05-01", "F", 700, 50))
    edgar.file_4("2024-05-03", "2024-05-01", form_4(CHIEF, *others, *sales))
    late = (trade("2024-12-31", "S", 200, 60), trade("2025-01-02", "S", 9999, 60))
    edgar.file_4("2025-01-03", "2024-12-31", form_4(DIRECTOR, *late))
    elsewhere = form_4(DIRECTOR, trade("2024-06-03", "S", 77777, 1), issuer=2)
    edgar.file_4("2024-06-04", "2024-06-03", elsewhere)
    return edgar


@pytest.fixture
def manager(edgar):
    before = ((ACME, 1000, 50_000), (GLOBEX, 400, 40_000), (INITECH, 100, 2_000))
    edgar.file_13f("2024-11-14", "2024-09-30", *before)
    after = ((ACME, 500, 30_000), (ACME, 200, 12_000), (ACME, 9000, 540_000, "Put"))
    edgar.file_13f("2025-02-14", "2024-12-31", *after, (GLOBEX, 450, 45_000), (HOOLI, 10, 900))
    return edgar


def values(reply):
    return [answer.value for answer in reply.answers]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many shares did Acme insiders sell in 2024?", "1700"),
        ("How many shares did Acme's CEO sell in 2024?", "1500"),
        ("How many Acme shares did Daniel Okafor sell in Q4 2024?", "200"),
        ("What was the value of insider sales at Acme in 2024?", "87750"),
        ("How many shares did Acme insiders buy in 2024?", "0"),
        ("How many shares did Acme insiders sell this year?", "9999"),
        ("How many shares did Globex insiders sell in 2024?", None),
        ("How many Acme shares did Jane Okafor sell in 2024?", None),
        ("How many shares did Acme insiders sell in fiscal 2024?", None),
    ],
)
async def test_only_the_sales_that_were_asked_about_are_counted(insiders, ask, question, value):
    assert values(await ask(question)) == [value]


async def test_an_amendment_replaces_its_lines_and_an_unclear_one_stops_the_total(insiders, ask):
    question = "How many shares did Acme insiders sell in 2024?"
    mended = form_4(DIRECTOR, trade("2024-12-31", "S", 250, 60), amends="2025-01-03")
    insiders.file_4("2025-02-03", "2024-12-31", mended)
    moved = form_4(CHIEF, trade("2024-05-02", "S", 500, 51), amends="2024-05-03")
    insiders.file_4("2025-03-03", "2024-05-02", moved)
    assert values(await ask(question, as_of=date(2025, 1, 31))) == ["1700"]
    assert values(await ask(question, as_of=date(2025, 2, 28))) == ["1750"]
    reply = await ask(question)
    assert values(reply) == [None]
    assert "not clear which trades" in reply.missing[0]


async def test_no_total_rests_on_a_part_of_the_filings(insiders, ask):
    lost = insiders.file_4("2024-07-02", "2024-07-01", form_4(CHIEF))
    del insiders.replies[lost]
    reply = await ask("How many shares did Acme insiders sell in 2024?")
    assert (reply.figures, reply.passages) == ((), ())
    assert "form4.xml was not found" in reply.missing[0]


async def test_too_long_a_period_is_refused_before_any_form_is_fetched(edgar, ask):
    for _ in range(151):
        edgar.file_4("2024-05-03", "2024-05-01", form_4(CHIEF))
    assert "over the limit of 150" in (await ask("Acme insider trades in 2024")).missing[0]
    assert not any("Archives" in request.path for request in edgar.requests)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many shares of Acme does Northwind Capital hold?", "700"),
        ("How many Acme shares did Northwind Capital own in Q3 2024?", "1000"),
        ("How many Acme shares did Northwind sell in Q4 2024?", "-300"),
        ("What is Northwind's stake in Globex worth?", "45000"),
        ("What is the value of Northwind Capital's holdings?", "87900"),
        ("How many positions does Northwind Capital hold?", "3"),
        ("How many shares of Umbrella does Northwind Capital hold?", None),
        ("How many Acme shares did Northwind Capital own in Q1 2024?", None),
        ("How many Acme shares did Northwind Capital own last year?", None),
        ("How much Acme stock did Northwind sell in Q4 2024?", None),
    ],
)
async def test_a_managers_rows_are_joined_and_its_puts_are_not_shares(
    manager, ask, question, value
):
    assert values(await ask(question)) == [value]


def rows(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_command_lists_what_changed(manager, cli):
    found = rows(cli("holdings", "Northwind", "--changes", "--json", "--as-of", "2025-03-01"))
    assert [(row["issuer"], row["option"], row["move"], row["change"]) for row in found] == [
        ("ACME CORP", "put", "new", 9000),
        ("ACME CORP", None, "cut", -300),
        ("GLOBEX INC", None, "added", 50),
        ("INITECH INC", None, "sold out", -100),
        ("HOOLI & CO", None, "new", 10),
    ]


async def called(tool, **arguments):
    _, reply = await build_server(Settings()).call_tool(tool, arguments | {"as_of": "2025-03-14"})
    return reply


async def test_mcp_gives_each_trade_with_its_source(insiders):
    reply = await called("insiders", company="ACME", period="2024", insider="Stone")
    assert [(row["code"], row["shares"]) for row in reply["rows"]] == [
        *(("M", 4000), ("F", 700), ("S", 1000), ("S", 500))
    ]
    assert reply["rows"][0]["footnotes"] == ["Units vest over four years."]
    assert "| sold | Common Stock | 1,500 | $75,750 |" in reply["totals"]


async def test_a_restatement_replaces_and_new_holdings_add(manager):
    quarter = "2024-12-31"
    manager.file_13f("2025-02-20", quarter, (ACME, 800, 48_000), amendment="RESTATEMENT")
    manager.file_13f("2025-03-01", quarter, (INITECH, 60, 1_200), amendment="NEW HOLDINGS")
    reply = await called("holdings", manager="9")
    assert [(row["issuer"], row["amount"]) for row in reply["rows"]] == [
        *(("ACME CORP", 800), ("INITECH INC", 60))
    ]
    assert "restated on 2025-02-20; with the holdings added on 2025-03-01" in reply["warnings"][0]


@pytest.mark.parametrize(
    ("filed", "count", "value", "dollars"),
    [
        ("2022-11-14", 1, 50, 50_000),
        ("2023-01-03", 1, 50_000, 50_000),  # a late filing on the same quarter
        ("2023-02-14", 5, 50, 50_000),  # still in thousands
        ("2023-02-14", 2, 50, None),  # or these are warrants
    ],
)
async def test_thousands_become_dollars(edgar, filed, count, value, dollars):
    held = [((f"FIRM {n}", f"00{n}000000"), 1000, value) for n in range(count)]
    edgar.file_13f(filed, "2022-09-30", *held)
    reply = await called("holdings", manager="9", period="Q3 2022")
    assert {row["value"] for row in reply["rows"]} == {dollars}


async def test_a_name_that_the_form_shortens_is_found(edgar, ask):
    banks = (("BANK AMER CORP", "060505104"), 30, 900), (("BANK MONTREAL", "063671101"), 7, 700)
    edgar.file_13f("2025-02-14", "2024-12-31", *banks)
    assert values(await ask("How many shares of Bank of America does Northwind hold?")) == ["30"]


async def test_a_split_is_not_taken_for_buying(edgar, ask):
    edgar.file_13f("2024-11-14", "2024-09-30", (ACME, 1000, 400_000))
    edgar.file_13f("2025-02-14", "2024-12-31", (ACME, 3800, 420_000))
    reply = await ask("How many Acme shares did Northwind buy in Q4 2024?")
    assert values(reply) == [None]
    assert "stock split" in reply.missing[0]


async def test_a_table_that_falls_short_of_its_cover_is_in_doubt(edgar, ask):
    held = ((ACME, 1000, 50_000), (GLOBEX, 400, 40_000))
    edgar.replies[edgar.file_13f("2025-02-14", "2024-12-31", *held)] = information_table(held[:1])
    (figure,) = (await ask("What is the value of Northwind's holdings?")).figures
    assert "in doubt: its cover counts 2 entries, and its table has 1" in figure.note


async def test_two_managers_of_one_name_are_not_guessed_between(manager, ask):
    manager.managers[8] = "Northwind Advisors LLC"
    manager.file_13f("2025-02-14", "2024-12-31", (ACME, 1, 50), cik=8)
    assert "Northwind Advisors LLC (CIK 8)" in (await ask("Northwind's 13F holdings")).missing[0]


@pytest.mark.parametrize(
    "question",
    [
        "How many shares did Apple buy back in 2024?",
        "How many shares did Apple buy in 2024?",
        "What was Booking Holdings' revenue in 2024?",
        "What is Apple's insider trading policy?",
        "Describe Pfizer's oncology portfolio",
        "How many shares has Apple sold to Berkshire?",
        "How many shares did Apple insiders sell in May?",
        "How many Class A shares did Meta insiders sell?",
        "Who are the largest holders of Apple stock?",
        "How many shares did Apple and Nvidia insiders sell?",
        "How many shares did Apple insiders sell above $200?",
    ],
)
def test_rules_leave_alone_what_they_cannot_place(question):
    assert read_ownership(question, NOW.date()) is None


async def test_a_company_that_is_no_manager_is_not_taken_for_one(edgar, ask):
    reply = await ask("How many shares of Treasury stock does Acme hold?")
    assert "13F" not in " ".join(reply.missing)


async def test_the_model_reads_what_rules_cannot_but_may_not_move_the_period(rig, manager, ask):
    question = "Roughly what number of Acme shares was the Northwind fund left holding in Q4 2024?"
    draft = {"kind": "holdings", "filer": "Northwind", "party": "Acme", "measure": "shares"}
    rig.says["OwnershipDraft"] = draft | {"period": "Q4 2024"}
    assert values(await ask(question)) == ["700"]
    rig.says["OwnershipDraft"] = draft | {"period": "Q3 2024"}
    assert not any(values(await ask(question)))


def test_a_report_has_the_figure_and_the_table(no_model, edgar):
    day = str(date.today() - timedelta(9))
    edgar.file_4(day, day, form_4(CHIEF, trade(day, "S", 1500, 50)))
    counted = research("How many shares have Acme insiders sold?")
    assert [answer.value for answer in counted.answers] == ["1500"]
    assert "form4.xml" in counted.markdown
    assert "STONE MARGARET L" in research("Have Acme insiders been selling shares?").markdown
