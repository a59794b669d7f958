"""A grid through the dataflow, the page and MCP, and one that is killed."""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from deep_inquire import Settings
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.jobs.grid.periods import Reader
from deep_inquire.store.runs import Store
from tests.browser import chromium_page
from tests.jobs.grids import ACME, GLOBEX, facts_fetched, sec_serving
from tests.processes import start, wait_for
from tests.server.conftest import serving

ASKED = ("--row", "ACME", "--row", "GLBX", "--column", "revenue")
MARKUP = "<img src=x onerror=\"document.title='run'\">"


@pytest.fixture
def sec(monkeypatch):
    """Globex's figures wait for `sec.release`."""
    with sec_serving(monkeypatch) as sec:
        path = "/api/xbrl/companyfacts/CIK0000000002.json"
        facts, sec.release = sec.replies[path], threading.Event()
        sec.replies[path] = lambda request: sec.release.wait(120) and facts
        yield sec
        sec.release.set()


def stored():
    with Store(Settings()) as store:
        return store.runs(1) and store.report(store.find("last"))


def test_a_killed_grid_keeps_its_cells_and_the_dataflow_does_the_rest(sec, cli, home):
    with start("grid", *ASKED, "--in-process") as process:
        wait_for(lambda: (report := stored()) and any(cell.value for cell in report.cells))
        process.send_signal(signal.SIGKILL)
    report = stored()
    assert report.status == "interrupted"
    assert [(cell.value, cell.unfinished) for cell in report.cells] == [(ACME, False), (None, True)]
    assert "| $780 million |" in report.markdown and "1 is not finished" in report.markdown

    sec.release.set()
    for cached in home.glob("cache/http*"):
        cached.rename(cached.with_name(f"old-{cached.name}"))
    sec.requests.clear()
    done = cli("resume", "last")
    assert done.returncode == 0, done.stderr
    assert "$2.38 billion" in done.stdout and facts_fetched(sec) == ["2"]
    assert [cell.value for cell in stored().cells] == [ACME, GLOBEX, (ACME + GLOBEX) / 2]


def test_a_company_that_is_slow_to_come_holds_up_no_other():
    waiting, release = threading.Event(), threading.Event()

    def slow(asked):
        waiting.set()
        release.wait(120)
        return Findings()

    with ThreadPoolExecutor() as threads:
        threads.submit(lambda: Reader(slow).periods)
        waiting.wait()
        other = threads.submit(lambda: Reader(lambda asked: Findings()).periods)
        try:
            assert other.result(60) == []
        finally:
            release.set()


def test_the_command_prints_each_cell_and_writes_the_grid(sec, cli, tmp_path):
    sec.release.set()
    done = cli("grid", *ASKED, "--json", "-o", tmp_path / "x.csv", "--in-process")
    first = json.loads(done.stdout.splitlines()[0])
    assert first.pop("source").startswith(sec.url)
    assert first == {
        "row": "ACME",
        "column": "revenue",
        "value": ACME,
        "unit": "USD",
        "text": "$780 million",
        "period": "FY2024",
        "missing": None,
        "note": "",
        "kind": "figure",
        "page": None,
    }
    assert f"GLBX,{GLOBEX},USD,FY2025" in (tmp_path / "x.csv").read_text()


def test_on_the_page_cells_arrive_outlive_a_cancel_and_get_another_column(sec):
    with serving(Settings(serve_port=0)) as url, chromium_page(base_url=url) as page:
        page.goto("/#/jobs/grid")
        page.get_by_label("Rows").fill(f"ACME\nGLBX\n{MARKUP}")
        page.get_by_label("Columns").fill("revenue")
        page.get_by_role("button", name="Run", exact=True).click()
        cells = page.get_by_role("region", name="Cells so far")
        cells.get_by_role("link", name="$780 million").wait_for()
        assert "has not reached" in cells.get_by_role("row", name="GLBX").inner_text()
        assert cells.get_by_role("rowheader", name=MARKUP).count() == 1
        page.get_by_role("button", name="Cancel").click()
        page.locator(".status.cancelled").wait_for()
        page.reload()
        cells.get_by_role("link", name="$780 million").wait_for()

        sec.release.set()
        page.get_by_label("New column").fill("net margin")
        page.keyboard.press("Enter")
        page.get_by_role("heading", name="Sources", exact=True).wait_for()
        row = page.locator(".report").get_by_role("row", name="Globex").first.inner_text()
        assert "$2.38 billion" in row and "10.0%" in row and not cells.is_visible()


async def test_the_mcp_tool_gives_the_cells(sec):
    sec.release.set()
    with serving(Settings(serve_port=0)) as url:
        streams = streamable_http_client(f"{url}/mcp")
        async with streams as (read, write, _), ClientSession(read, write) as session:
            await session.initialize()
            result = await session.call_tool("grid", {"rows": ["ACME"], "columns": ["revenue"]})
    assert [row["value"] for row in result.structuredContent["rows"]] == [ACME]
