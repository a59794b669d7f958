"""The user is told when a finance provider or the SEC holds a run up."""

import asyncio
import threading

import pytest

from deep_inquire import Settings, research
from deep_inquire.net.limits import Deadline, RateLimit, SharedRateLimit
from deep_inquire.net.threads import in_thread, start_thread
from deep_inquire.net.waits import hearing_of_waits, tell_of_wait
from deep_inquire.store.runs import Store
from tests.flow.conftest import TEST_NODES, started, wiring
from tests.jobs.grids import sec_serving
from tests.servers.canned import CannedServer
from tests.servers.sec import SecServer

REVENUE = "What was ACME's revenue in 2024?"
FACTS = "/api/xbrl/companyfacts/CIK0000000001.json"
FILING = "/Archives/edgar/data/1/000000000125000008/a.htm"
PAGE = f"<html><body><p>{'Acme makes anvils in Ohio, and sells them by post. ' * 20}</p></body>"
LIMITED = "Waiting for {}: it is limiting our rate (HTTP 429)."


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    """However slow the machine is, a pause is not over before the next request comes."""
    for kind in (RateLimit, SharedRateLimit):
        monkeypatch.setattr(kind, "_clock", staticmethod(lambda: 1000.0))


def limit_once(server, path, then=None):
    refusals, then = [(429, "Too many", ("Retry-After", "0.05"))], then or server.replies[path]
    server.replies[path] = lambda request: refusals.pop() if refusals else then


def waits_told(settings):
    with Store(settings) as store:
        [run] = store.runs(2)
        said = [e.data["message"] for e in store.events(run.id) if e.kind == "PROGRESS"]
    return [line for line in said if line.startswith("Waiting for") and "the model" not in line]


@pytest.fixture
def sec(no_model, monkeypatch):
    with sec_serving(monkeypatch) as server:
        yield server


@pytest.mark.parametrize("is_limited", [False, True])
def test_a_wait_for_the_secs_figures_is_told_once(sec, is_limited):
    if is_limited:
        limit_once(sec, FACTS)
    assert research(REVENUE).figures
    assert waits_told(Settings()) == [LIMITED.format("the SEC")] * is_limited


def test_a_wait_for_a_filing_is_told(sec):
    limit_once(sec, FILING, PAGE)
    report = research("Where are anvils made?", urls=[f"https://www.sec.gov{FILING}"])
    assert any("Ohio" in passage.text for passage in report.evidence)
    assert set(waits_told(Settings())) == {LIMITED.format("the SEC")}


def test_a_wait_for_a_vendor_is_told_by_its_name(no_model, monkeypatch):
    with CannedServer() as fmp:
        row = {"date": "2024-12-31", "reportedCurrency": "USD", "revenue": 7}
        limit_once(fmp, "/stable/income-statement", [row])
        variables = {"DEEP_INQUIRE_FINANCE": "fmp", "FMP_API_KEY": "k", "FMP_BASE_URL": fmp.url}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        assert research(REVENUE).figures[0].value == 7
    assert waits_told(Settings()) == [LIMITED.format("Financial Modeling Prep")]


async def test_a_long_queue_is_told_and_a_short_one_is_not():
    rate, heard = RateLimit(per_second=1, label="Acme Data"), []
    with hearing_of_waits(heard.append):
        for expected in ([], [], ["Waiting for Acme Data: it has a rate limit."]):
            await in_thread(list, rate.turn(Deadline(1000)))
            assert heard == expected


async def test_a_thread_that_was_left_behind_tells_no_one():
    may_go, heard = threading.Event(), []
    with hearing_of_waits(heard.append):
        late = start_thread(lambda: may_go.wait() and tell_of_wait("Too late"))
    may_go.set()
    await asyncio.wrap_future(late)
    assert heard == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("node", "module", "question", "flags"),
    [
        ("finance-tools", "finance", REVENUE, ()),
        (
            "article-processor",
            "processor",
            "Who makes anvils?",
            ("--url", f"https://www.sec.gov{FILING}"),
        ),
    ],
)
def test_word_of_a_wait_crosses_the_dataflow(tmp_path_factory, node, module, question, flags):
    nodes = wiring("dataflow.yml")
    nodes[node]["path"] = str(TEST_NODES / "still_clock.py")
    nodes[node]["env"] = {"DEEP_INQUIRE_MESSAGES": "numbered", "NODE": module}
    with SecServer() as sec, started(nodes, tmp_path_factory.mktemp("flow"), **sec.env()) as flow:
        limit_once(sec, FILING, PAGE) if flags else limit_once(sec, FACTS)
        terminal = flow.terminal(question, flags=("--depth", "surface", *flags))
        terminal.communicate()
        assert terminal.returncode == 0
        assert set(waits_told(Settings(home=flow.home))) == {LIMITED.format("the SEC")}
