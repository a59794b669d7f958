import asyncio
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from deep_inquire.errors import UsageError
from deep_inquire.facts.request.reading import read_request
from deep_inquire.processor.documents import DocumentIndex, read_document, scan_documents
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query
from tests.reading.files import filing, pdf


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "My Notes"
    folder.mkdir()
    (folder / "Kettle plan.MD").write_text("# Launch\nThe kettle ships in March.")
    (folder / "budget.txt").write_text("Marketing gets 40,000 euros.")
    return folder


class Library:
    def __init__(self, folder):
        self.folder, self.loaded, self.index = folder, [], DocumentIndex(Settings())

    async def load(self, ref):
        self.loaded.append(ref.name)
        return read_document(ref)

    async def search(self, question):
        refs, _ = scan_documents([str(self.folder)], Settings())
        return await self.index.search(question, refs, self.load, token_budget=2000)


async def test_a_folder_is_read_once_and_again_only_where_it_changed(folder):
    library = Library(folder)
    await asyncio.gather(*(library.search("kettle") for _ in range(4)))
    assert sorted(library.loaded) == ["Kettle plan.MD", "budget.txt"]
    (folder / "Kettle plan.MD").write_text("# Launch\nThe kettle ships in April.")
    later = Library(folder)
    [passage], _ = await later.search("kettle")
    assert (later.loaded, passage.text) == (["Kettle plan.MD"], "The kettle ships in April.")
    (folder / "Kettle plan.MD").unlink()
    assert await later.search("kettle") == ([], [])


async def test_the_index_is_rebuilt_for_another_version(folder, home):
    await Library(folder).search("kettle")
    [index] = home.glob("cache/documents-*.sqlite3")
    older = index.rename(index.with_name("documents-00000000.sqlite3"))
    os.utime(older, (0, 0))
    library = Library(folder)
    await library.search("kettle")
    assert len(library.loaded) == 2
    assert not older.exists()


async def test_a_damaged_index_is_a_fault_that_names_the_file(folder, home):
    await Library(folder).search("kettle")
    [index] = home.glob("cache/documents-*.sqlite3")
    index.write_bytes(b"nonsense" * 999)
    _, [problem] = await Library(folder).search("kettle")
    assert problem.fault
    assert index.name in problem.message


async def test_a_file_that_changes_after_the_scan_is_skipped(folder):
    refs, _ = scan_documents([str(folder / "budget.txt")], Settings())
    (folder / "budget.txt").write_text("Marketing gets nothing.")
    library = Library(folder)
    passages, [problem] = await library.index.search(
        "marketing", refs, library.load, token_budget=99
    )
    assert not passages
    assert "budget.txt: it has changed" in problem.message


async def test_the_company_and_year_pick_the_filing_and_a_metric_its_statement(tmp_path):
    folder = tmp_path / "filings"
    folder.mkdir()
    filings = [("Acme Corp", 2023, 11), ("Acme Corp", 2024, 22), ("Borealis Inc.", 2024, 33)]
    for number, details in enumerate(filings):
        (folder / f"{number}.pdf").write_bytes(filing(*details))
    for company, year, capex in filings:
        question = f"What was {company.split()[0]}'s capex in FY{year}?"
        passages, _ = await Library(folder).search(question)
        assert passages[0].page == 3
        assert f"({capex})" in passages[0].text
    assert await Library(folder).search("What was Zenith's capex in 2024?") == ([], [])


def test_missing_paths_and_too_many_files_are_usage_errors(folder):
    with pytest.raises(UsageError, match="No such file or folder: nowhere"):
        scan_documents(["nowhere"], Settings())
    with pytest.raises(UsageError, match="max_documents"):
        scan_documents([str(folder)], Settings(max_documents=1))


def test_find_skips_bad_files_by_name_while_other_processes_index_too(cli, folder):
    (folder / "cut.pdf").write_bytes(b"%PDF-1.7 and no more")
    (folder / "photo.png").write_bytes(b"\x89PNG")
    os.mkfifo(folder / "pipe.txt")
    with ThreadPoolExecutor(3) as pool:
        results = list(
            pool.map(lambda _: cli("find", "kettle", "--docs", folder, "--json"), range(3))
        )
    for result in results:
        assert result.returncode == 0, result.stderr
        found = json.loads(result.stdout)
        assert (found["title"], found["page"]) == ("Launch", None)
        assert found["url"] == (folder / "Kettle plan.MD").as_uri()
        assert all(name in result.stderr for name in ("cut.pdf: it is a broken", "photo", "pipe"))


def test_read_prints_a_file_or_says_why_not(cli, folder):
    document = json.loads(cli("read", folder / "budget.txt", "--json").stdout)
    assert (document["title"], document["text"]) == ("budget", "Marketing gets 40,000 euros.")
    (folder / "empty.txt").touch()
    result = cli("read", folder / "empty.txt")
    assert result.returncode == 1
    assert "empty.txt: it is empty" in result.stderr
    assert cli("read", (folder / "budget.txt").as_uri()).returncode == 2


def test_read_fetches_a_url_only_through_the_guard(cli, folder, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/budget.txt"
        refused = cli("read", url)
        monkeypatch.setenv("DEEP_INQUIRE_ALLOW_NETS", "127.0.0.0/8")
        allowed = cli("read", url)
        server.shutdown()
    assert (refused.returncode, refused.stdout) == (1, "")
    assert allowed.stdout == "Marketing gets 40,000 euros.\n"


def test_the_scanned_pages_of_a_pdf_are_named_and_the_rest_is_read(cli, tmp_path):
    scan = '#image(bytes((250, 251, 252, 255)), format: (encoding: "luma8", width: 2, height: 2))'
    pages = ["The kettle ships in May.", scan, scan, "", "It costs little.", scan]
    (file := tmp_path / "mixed.pdf").write_bytes(pdf("\n#pagebreak()\n".join(pages)))
    for result in (cli("find", "kettle", "--docs", file), cli("read", file)):
        assert "ships in May" in result.stdout
        assert "Skipped part of" in result.stderr
        assert "mixed.pdf: pp. 2-3, 6 may be scanned" in result.stderr


async def test_another_companys_filing_is_read_only_when_a_question_needs_it(tmp_path, home):
    (folder := tmp_path / "filings").mkdir()
    (folder / "a.pdf").write_bytes(filing("Acme Corp", 2024, "310"))
    (folder / "b.pdf").write_bytes(filing("Borel Inc", 2024, "470"))
    (folder / "c.pdf").write_bytes(pdf("A note on capex at Acme in 2024, with no cover."))
    library = Library(folder)
    refs = tuple(scan_documents([str(folder)], Settings())[0])

    async def consult(question, request=None):
        library.loaded.clear()
        query = Query(run_id="", question=question, documents=refs, request=request)
        return await library.index.consult(query, library.load)

    question = "What was Acme's capex in 2024?"
    cold = await consult(question)
    assert sorted(library.loaded) == ["a.pdf", "a.pdf", "b.pdf", "c.pdf", "c.pdf"]  # covers first
    assert [answer.value for answer in cold.answers] == ["310000000"]
    # A model's request that misreads a name: rules read the question again, and find the right one.
    misread = read_request("What was Zenith Corp's capex in 2024?", date.today())
    other = await consult("What was the capex of Acme and Borel in 2024?", misread)
    assert library.loaded == ["b.pdf"]
    assert "470000000" in [answer.value for answer in other.answers]
    assert await consult(question) == cold and not library.loaded
