from datetime import date

import pytest

from deep_inquire import research
from deep_inquire.search.filings import read_filing_search
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Query
from tests.servers.sec import SecServer

SEARCH = "/LATEST/search-index"
QUESTION = 'Which 10-K filings mention "going concern" in 2024?'


def found(cik, name, file="a.htm", kind="10-K"):
    filing = {"ciks": [f"{cik:010}"], "display_names": [f"{name}  (TICK)  (CIK {cik:010})"]}
    filing |= {"form": "10-K", "file_type": kind, "file_date": "2024-03-01"}
    return {"_id": f"{cik:010}-24-000007:{file}", "_source": filing}


@pytest.fixture
def sec(monkeypatch):
    with SecServer() as server:
        hits = [found(1, "Acme Corp"), found(1, "Acme Corp", "b.htm", "EX-99"), found(2, "Globex")]
        server.replies[SEARCH] = {"hits": {"total": {"value": 331, "relation": "eq"}, "hits": hits}}
        for name, value in server.env().items():
            monkeypatch.setenv(name, value)
        yield server


async def search(question):
    return await Searcher(Settings(search_engines="edgar")).search(Query(question=question))


@pytest.mark.parametrize(
    ("question", "words", "forms", "filer"),
    [
        ("Which 8-Ks disclosed a ransomware attack?", '"ransomware attack"', ("8-K",), ""),
        (
            "Companies that mention Silicon Valley Bank in their 10k",
            '"Silicon Valley Bank"',
            ("10-K",),
            "",
        ),
        ("Which of Apple's filings mention tariffs?", "tariffs", (), "Apple"),
        ("Find SEC filings containing the phrase “stablecoin”", '"stablecoin"', (), ""),
    ],
)
def test_a_question_becomes_the_fields_of_a_search(question, words, forms, filer):
    wanted = read_filing_search(question, date(2025, 3, 14))
    assert (wanted.words, wanted.forms, wanted.filer) == (words, forms, filer)


async def test_each_filer_is_one_hit_at_its_documents_address(sec):
    result = await search(QUESTION)
    (request,) = sec.requests
    assert request.query == {
        "q": '"going concern"',
        "forms": "10-K",
        "dateRange": "custom",
        "startdt": "2024-01-01",
        "enddt": "2024-12-31",
    }
    assert [hit.author for hit in result.hits] == ["Acme Corp", "Globex"]
    assert (
        result.hits[0].url == "https://www.sec.gov/Archives/edgar/data/1/000000000124000007/a.htm"
    )
    assert "one of 331 documents" in result.hits[0].snippet


async def test_other_questions_do_not_go_to_the_sec(sec):
    await search("Why did copper prices rise?")
    assert sec.requests == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((403, "Undeclared"), "SEC_USER_AGENT"), ({"errorMessage": "Bad query"}, "Bad query")],
)
async def test_a_refusal_is_not_taken_for_no_filings(sec, reply, cause):
    sec.replies[SEARCH] = reply
    (problem,) = (await search(QUESTION)).problems
    assert cause in problem.message


def test_a_report_quotes_the_filing_that_was_found(no_model, sec, monkeypatch):
    monkeypatch.setenv("DEEP_INQUIRE_SEARCH_ENGINES", "edgar")
    monkeypatch.setenv("DEEP_INQUIRE_ALLOW_NETS", "127.0.0.0/8")
    words = "Our losses raise substantial doubt about our ability to continue as a going concern."
    sec.replies["/Archives/edgar/data/1/000000000124000007/a.htm"] = f"<html><p>{words}</p></html>"
    report = research(QUESTION, depth="surface")
    assert "Acme Corp" in report.markdown
    assert "Globex" in report.markdown
    assert any(words in passage.text for passage in report.evidence)
