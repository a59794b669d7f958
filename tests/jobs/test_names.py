"""Lists of companies and house formulas, saved under names."""

import json
from contextlib import closing

import pytest
from typer.testing import CliRunner

from deep_inquire import Settings, UsageError, grid, research
from deep_inquire.cli.app import app
from deep_inquire.store.names import Names, saved_names
from deep_inquire.triggers.news import News
from deep_inquire.triggers.watches import Watches
from tests.jobs.grids import M, by_place, sec_serving
from tests.triggers.conftest import NOW, opened


def names(*args):
    return CliRunner().invoke(app, ["names", *args], catch_exceptions=False).stdout


@pytest.fixture
def sec(monkeypatch):
    names("save", "Two Makers", "ACME", "Globex")
    names("save", "owner earnings", "--formula", "net income - capex")
    with sec_serving(monkeypatch) as sec:
        yield sec


def test_names_are_saved_listed_and_removed():
    names("save", "semis", "ON", "NO")
    names("save", "yield", "--formula", "EPS / price")
    assert list(map(json.loads, names("list", "--json").splitlines())) == [
        {"name": "semis", "companies": ["ON", "NO"]},
        {"name": "yield", "formula": "EPS / price"},
    ]
    names("remove", "YIELD")
    assert names("list") == "semis = ON, NO\n"


def test_they_serve_in_a_grid_and_in_a_question(sec):
    cells = by_place(grid(["two makers", "ACME"], ["Owner Earnings", "owner earnings FY2023"]))
    assert [row for row, _ in cells][::2] == ["ACME", "Globex", "Median"]
    assert cells["ACME", "Owner Earnings"].value == 62 * M
    assert cells["ACME", "owner earnings FY2023"].value == 46 * M
    report = research("What were owner earnings of two makers in fiscal 2024?")
    assert [(a.entity, a.value) for a in report.answers] == [
        ("Acme", str(62 * M)),
        ("Globex", str(206 * M)),
    ]


async def test_a_watch_follows_each_company_of_a_list(sec):
    with opened() as queue, closing(News(queue)) as news:
        Watches(queue).add({"name": "w", "topics": ["News?"], "filings": ["two makers"]}, NOW)
        await news.poll(Watches(queue).all(), NOW)
    assert sorted(r.path[-6] for r in sec.requests if "submissions" in r.path) == ["1", "2"]


def test_a_name_is_written_out_once_and_only_as_whole_words():
    saved = Names(formulas={"cash": "cash + short-term investments", "spare": "cash - debt"})
    once = saved.in_question("Spare, free cash flow and cashew sales")
    assert once == "((cash + short-term investments) - debt), free cash flow and cashew sales"
    assert saved.in_question(once) == once


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["save", "b", "--formula", "a * 2"], "by way of itself"),
        (["save", "c", "--formula", "revenue / ("], "missing or misplaced"),
        (["save", "c"], "either some companies"),
        (["save", "=1", "AAPL"], "is not a name"),
        (["remove", "c"], "Nothing is saved"),
    ],
)
def test_a_bad_name_loses_nothing(args, cause):
    names("save", "a", "--formula", "b + revenue")
    with pytest.raises(UsageError, match=cause):
        names(*args)
    assert names("list") == "a = b + revenue\n"


@pytest.mark.parametrize("text", ["lists: [a", "peers: [AAPL]", "lists: {peers: []}", "- a"])
def test_a_broken_file_is_named(text):
    (Settings().folder() / "names.yaml").write_text(text)
    with pytest.raises(UsageError, match=r"names\.yaml"):
        saved_names(Settings())
