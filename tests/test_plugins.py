"""Other packages' engines, providers and readers, found by their dist-info on the path."""

import asyncio
import sys
import textwrap
from datetime import UTC, datetime
from pathlib import Path

import pytest

from deep_inquire import RunError, Settings, UsageError, web_search
from deep_inquire.finance.tools import FinanceTools
from deep_inquire.processor import processes
from deep_inquire.processor.documents import read_document, scan_documents
from deep_inquire.processor.documents.index import DocumentIndex
from deep_inquire.settings import plugins
from deep_inquire.types.figure_queries import FigureQuery
from tests.servers.site import reply, site  # noqa: F401

ENGINE = """
def search(query):
    return [{"url": "https://wiki.example/1", "title": query.text, "date": "2025-03-01"}]
"""
PROVIDER = """
def search(name):
    return [{"ticker": "NRD.OL", "name": "Nordic Fish ASA"}]

def figures(ticker, metric, frequency):
    if (ticker, metric, frequency) == ("NRD.OL", "revenue", "annual"):
        values = {"2023-12-31": 200_000_000, "2024-12-31": 250_000_000}
        return {"values": values, "currency": "NOK", "url": "https://data.example/nrd"}

def quote(ticker):
    return {"price": 12.5, "date": "2025-03-14", "currency": "NOK", "url": "https://data.example"}

def history(ticker, start, end):
    closes = {"2024-12-31": 12, "2023-12-29": 10, "2025-03-14": 12.5}
    bars = [dict(day=day, high=c, low=c, close=c, volume=1) for day, c in closes.items()]
    return {"bars": bars, "dividends": {"2024-12-31": 1}, "currency": "NOK", "url": "https://d.ex"}
"""
BROKEN = [
    ("import not_installed", "could not be loaded: ModuleNotFoundError"),
    ("raise SystemExit(2)", "could not be loaded: SystemExit"),
    ("def search(*a): raise OSError('https://a.example/?key=hunter2 is down')", "OSError"),
    ("def search(*a): return [{'title': 'No address'}]", "wrong shape"),
]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a package where pip would, with one entry point."""
    folder = tmp_path / "site-packages"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=":")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    modules = set()

    def start_afresh():
        plugins.installed.cache_clear()
        plugins._entry_points.cache_clear()
        processes._pool.kill()  # they would keep the old path and modules
        sys.path_importer_cache.pop(str(folder), None)
        for module in modules:
            sys.modules.pop(module, None)

    def package(kind, name, code, function=""):
        modules.add(module := f"acme_{name.strip('.')}")
        (folder / f"{module}.py").write_text(textwrap.dedent(code))
        (info := folder / f"{module}-1.0.dist-info").mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        target = f"{module}:{function}" if function else module
        (info / "entry_points.txt").write_text(f"[deep_inquire.{kind}]\n{name} = {target}\n")
        start_afresh()

    yield package
    start_afresh()


@pytest.fixture
def serper(site, monkeypatch):  # noqa: F811
    site.routes["*"] = reply({"organic": [{"link": "https://web.example/1"}]})
    monkeypatch.setenv("SERPER_API_KEY", "key")
    monkeypatch.setenv("SERPER_BASE_URL", site.url)
    return site


def engines(**settings):
    return [result["engine"] for result in web_search("copper", settings=Settings(**settings))]


async def figures(question, **settings):
    now = datetime(2025, 3, 14, 22, tzinfo=UTC)
    return await FinanceTools(Settings(**settings)).answer(FigureQuery(question=question, now=now))


def test_an_engine_is_asked_beside_the_others_and_the_settings_know_its_name(install, serper):
    install("engines", "wiki", ENGINE, "search")
    assert Settings(search_engines="wiki") and "acme_wiki" not in sys.modules
    ours = web_search("copper")[1]
    assert (ours["engine"], ours["title"], ours["date"]) == ("wiki", "copper", "2025-03-01")
    assert engines(search_engines="Wiki") == ["wiki"]
    assert engines(disabled_engines="wiki") == ["serper"]
    with pytest.raises(UsageError, match=r"'wikki' is none of the engines: serper.*wiki"):
        Settings(search_engines="wikki")


def test_an_engine_for_the_whole_web_stands_in_and_takes_no_name_of_ours(install, serper, caplog):
    install("engines", "kagi", f"{ENGINE}search.whole_web = True", "search")
    install("engines", "serper", ENGINE, "search")
    assert engines() == ["serper"] and len(serper.seen) == 1 and "name is taken" in caplog.text
    serper.routes["*"] = reply({"message": "Not enough credits"}, 400)
    with pytest.warns(UserWarning, match="credit"):
        assert engines() == ["kagi"]


@pytest.mark.parametrize(("code", "cause"), BROKEN)
async def test_a_broken_one_is_named_and_costs_only_its_own(install, serper, code, cause):
    install("engines", "bad", code, "search")
    with pytest.warns(UserWarning, match=rf"bad \(plug-in from acme_bad\).*{cause}") as warned:
        assert engines() == ["serper"]
    assert "hunter2" not in str(warned[0].message)
    with pytest.raises(RunError, match=cause):
        engines(search_engines="bad")

    install("providers", "bad", code)
    install("providers", "nordic", PROVIDER)
    found = await figures("Nordic Fish's revenue in 2024", finance="bad,nordic")
    assert [figure.value for figure in found.figures if figure.headline] == [250_000_000]
    [problem] = found.problems
    assert "acme_bad" in problem.message and cause in problem.message and not problem.fault


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("NRD.OL revenue growth in 2024", 25),
        ("NRD.OL share price", 12.5),
        ("NRD.OL total return in 2024", 30),
    ],
)
async def test_a_provider_gives_figures_that_code_computes_from(install, question, value):
    install("providers", "nordic", PROVIDER)
    found = await figures(question, finance="nordic")
    assert [float(answer.value) for answer in found.answers] == [value]
    assert {f.provider for f in found.figures if not f.inputs} == {
        "nordic (plug-in from acme_nordic)"
    }


async def test_a_readers_files_are_indexed_again_when_it_changes_or_has_failed(install, tmp_path):
    (folder := tmp_path / "docs").mkdir()
    (folder / "mine.ORG").write_text("* Copper\n\nCopper output rose 4% at the mine.")
    (folder / "plant.txt").write_text("Copper output fell at the plant.")

    async def found():
        refs, problems = scan_documents([str(folder)], Settings())
        passages, more = await DocumentIndex(Settings()).search(
            "copper output",
            refs,
            lambda ref: asyncio.to_thread(read_document, ref),
            token_budget=999,
        )
        assert any("plant" in passage.text for passage in passages)
        texts = [f"{passage.heading}: {passage.text}" for passage in passages]
        return " ".join([*texts, *(problem.message for problem in (*problems, *more))])

    reader = "import os\ndef read(data):\n    os.stat('licence')\n    return data.decode()"
    install("readers", ".org", f"{reader}.replace('* ', '# ')", "read")
    assert ".org (plug-in from acme_org) failed: FileNotFoundError" in await found()
    Path("licence").touch()
    assert "Copper: Copper output rose 4%" in await found()
    Path("licence").unlink()
    assert "rose 4%" in await found()  # from the index
    install("readers", ".org", "def read(data): return 'Copper output rose 5%.'", "read")
    assert "rose 5%" in await found() and "acme_org" not in sys.modules
    install("readers", ".org", "import os\ndef read(data): os._exit(3)", "read")
    assert "crashed (exit code 3); that is .org (plug-in from acme_org)" in await found()
