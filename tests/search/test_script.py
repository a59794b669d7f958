"""Search, rank and write from a script."""

import pytest

from deep_inquire import RunError, Settings, UsageError, web_search
from deep_inquire.generator import ResearchGenerator
from tests.rig import QUESTION
from tests.servers.site import reply

SCRIPT = f"""
from deep_inquire import web_search
from deep_inquire.generator import ResearchGenerator
from deep_inquire.processor import ArticleProcessor

results = web_search({QUESTION!r})
articles = ArticleProcessor(results).process()
for chunk in ResearchGenerator(articles).generate_stream():
    if chunk["type"] == "completion":
        print(chunk["content"], end="")
"""


def test_a_script_searches_ranks_and_streams_a_cited_report(rig, capsys):
    exec(SCRIPT, {})
    assert "[1]" in capsys.readouterr().out
    assert QUESTION in rig.requests("llm")[0].prompt


def test_articles_that_were_not_searched_for_are_their_own_subject():
    fact = "Chile's copper output rose 4% in 2024 as new mines opened."
    articles = [{"title": "Copper output in Chile", "url": "https://a.example/1", "snippet": fact}]
    chunks = list(ResearchGenerator(articles).generate_stream())
    assert fact in "".join(chunk["content"] for chunk in chunks if chunk["type"] == "completion")
    assert list(ResearchGenerator([]).generate_stream())[-1]["metadata"]["status"] == "no_evidence"


def test_results_keep_to_the_sites_and_dates_and_a_failure_is_not_an_empty_list(site):
    days = {"a": "2024-05-01", "b": "2024-05-01", "c": "2020-01-01"}
    site.routes["*"] = reply(
        {"organic": [{"link": f"https://{name}.example/", "date": d} for name, d in days.items()]}
    )
    settings = Settings(serper_api_key="key", serper_base_url=site.url)
    found = web_search("ore", since="2024-01-01", block_sites="b.example", settings=settings)
    assert [result["url"] for result in found] == ["https://a.example/"]
    site.routes["*"] = reply({"organic": []})
    assert web_search("ore", settings=settings) == []
    site.routes["*"] = reply(status=403)
    with pytest.raises(RunError, match="SERPER_API_KEY"):
        web_search("ore", settings=settings)
    for bad in ({"query": " "}, {"query": ["ore"]}, {"since": "soon"}, {"vertical": "maps"}):
        with pytest.raises(UsageError):
            web_search(**{"query": "ore"} | bad, settings=settings)
