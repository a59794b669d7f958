import json

import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

import deep_inquire
from tests.jobs.redlining import DEBT, RIVALS, SUPPLY, TARIFFS, filing, table
from tests.reading.drawn import drawn
from tests.server.conftest import SESSIONS, api, serve  # noqa: F401
from tests.servers.sec import SecServer

OLD = filing(discussion=table("|2023|2022", "Sales|900|800", "Costs|500|450"))
NEW = filing(
    2024,
    ((SUPPLY[0], SUPPLY[1].replace("12", "6"), SUPPLY[2]), RIVALS, DEBT, TARIFFS),
    table("|2024|2023", "Sales|990|900", "Costs|560|500"),
)


@pytest.fixture
def files(tmp_path):
    folder = tmp_path / "filings"
    folder.mkdir()
    (folder / "a.html").write_text(OLD)
    (folder / "b.html").write_text(NEW)
    return folder / "a.html", folder / "b.html"


def test_two_files_through_dora(cli, files, tmp_path):
    files[1].write_text(NEW.replace("Acme Corp", "Globex Inc"))
    done = cli("diff", *files, "--section", "1A", "--no-web", "--json", "-o", tmp_path / "r.html")
    assert done.returncode == 0 and "different companies" in done.stderr, done.stderr
    added, reworded = map(json.loads, done.stdout.splitlines())
    assert added == {
        "change": "added",
        "section": f"Item 1A. Risk Factors › {TARIFFS[0]}",
        "old": None,
        "new": "\n\n".join(TARIFFS),
    }
    assert (reworded["change"], reworded["old"]) == ("reworded", SUPPLY[1])
    assert "Risk factor added" in (tmp_path / "r.html").read_text()


def test_the_report_sums_up_marks_and_cites(files):
    report = deep_inquire.diff(*files, no_web=True)
    assert report.status == "complete"
    assert report.markdown.startswith(
        "**4 changes: 1 risk factor added; 1 passage reworded; 2 table rows reworded.**"
    )
    assert "about ~~12~~**6** weeks" in report.markdown
    assert "Old [1, Item 1A] · New [2, Item 1A]" in report.markdown
    assert "| Sales | 900 · ~~800~~ | **990** · 900 |" in report.markdown
    assert "3 dates rolled forward" in report.markdown


def test_identical_documents_say_so(files):
    report = deep_inquire.diff(files[0], files[0], no_web=True)
    assert (report.status, report.edits) == ("complete", ())
    assert "the text of the two documents is identical" in report.markdown


def test_the_wrong_order_is_said_first(files):
    assert "order may be wrong" in deep_inquire.diff(*files[::-1], no_web=True).markdown[:40]


def test_a_year_comes_from_the_users_documents_or_else_from_the_sec(files, monkeypatch):
    with SecServer() as sec:
        for name, value in {**sec.env(), "DEEP_INQUIRE_ALLOW_NETS": "127.0.0.1/32"}.items():
            monkeypatch.setenv(name, value)
        recent = {
            "form": ["10-K/A", "10-K", "10-K"],
            "accessionNumber": ["1-25-3", "1-25-2", "1-24-1"],
            "filingDate": ["2025-04-01", "2025-02-04", "2024-02-04"],
            "reportDate": ["2024-12-31", "2024-12-31", "2023-12-31"],
            "primaryDocument": ["amended.htm", "new.htm", "old.htm"],
        }
        sec.replies["/submissions/CIK0000000001.json"] = {"filings": {"recent": recent}}
        sec.replies["/Archives/edgar/data/1/1252/new.htm"] = NEW
        report = deep_inquire.diff(2023, "FY24", company="acme", section="1A", docs=[files[0]])
        assert [edit.weight for edit in report.edits] == ["risk", "figure"], report.reason
        assert [r.path for r in sec.requests if r.path.endswith(".htm")] == [
            "/Archives/edgar/data/1/1252/new.htm"
        ]
        assert "lists none for that year" in deep_inquire.diff(2015, 2024, company="ACME").reason


@pytest.mark.parametrize(
    ("old", "new", "options", "cause"),
    [
        ("a.html", "b.html", {"section": "9B"}, "(a.html): There is no section '9B'"),
        ("a.html", "nowhere.pdf", {}, "nowhere.pdf is not a file"),
        ("a.html", "blank.pdf", {}, "Could not read blank.pdf: it has no text"),
        ("a.html", "huge.txt", {}, "huge.txt is too long to compare"),
        ("a.html", "https://acme.example/b", {}, "the web is turned off"),
        ("2023", "2024", {}, "name the company first"),
        ("2023", "Q2 2024", {"company": "Acme"}, "'Q2 2024' is not a fiscal year"),
        ("2022", "2023", {"company": "Acme", "docs": ["a.html"]}, "for 2022 is not among"),
    ],
)
def test_bad_input_names_its_cause(files, monkeypatch, old, new, options, cause):
    monkeypatch.chdir(files[0].parent)
    files[0].with_name("blank.pdf").write_bytes(drawn(""))
    with files[0].with_name("huge.txt").open("wb") as huge:
        huge.truncate(10**7)
    report = deep_inquire.diff(old, new, no_web=True, **options)
    assert report.status == "failed" and cause in report.reason


def test_uploads_over_http(api, files):  # noqa: F811
    sent = [
        api.post("/api/uploads", params={"name": f.name}, content=f.read_bytes()) for f in files
    ]
    old, new = (reply.json()["id"] for reply in sent)
    job = {"kind": "diff", "old": old, "new": new, "uploads": [old, new], "no_web": True}
    session = f"{SESSIONS}/{api.post('/api/jobs', json=job).json()['id']}"
    api.events(session)
    assert "1 risk factor added" in api.get(session).text


async def test_a_folder_over_mcp(serve, files):  # noqa: F811
    url = serve(serve_folders={"filings": files[0].parent}).url + "/mcp"
    async with streamable_http_client(url) as (read, write, _), ClientSession(read, write) as mcp:
        await mcp.initialize()
        asked = {"old": "a.html", "new": "b.html", "folders": ["filings"], "no_web": True}
        reply = await mcp.call_tool("diff", asked)
    assert "1 risk factor added" in reply.structuredContent["markdown"]


def test_the_cause_of_a_failure_is_told_once(cli, files):
    done = cli("diff", *files, "--section", "9B", "--no-web", "--in-process")

    assert done.returncode and done.stderr.count("There is no section") == 1
