import pytest
from hypothesis import given
from hypothesis import strategies as st

from deep_inquire.errors import UsageError
from deep_inquire.processor import ArticleProcessor
from deep_inquire.processor.ranking.urls import page_key


def result(link, title="Note", snippet="", **more):
    return {"link": link, "title": title, "snippet": snippet, **more}


RESULTS = [
    result("https://a.example/cats", "Cats", "A long snippet about cats, and then more on cats."),
    result("https://b.example/copper?utm_source=x", "Copper prices", "Copper prices rose."),
    result("http://www.b.example/copper/amp/#top", "Copper prices", "Copper prices rose."),
    result("file:///notes.txt"),
]
REPLY = {"searchParameters": {"q": "copper prices"}, "organic": RESULTS}


@pytest.mark.parametrize("results", [REPLY, [REPLY, REPLY], RESULTS])
def test_duplicates_go_and_the_relevant_come_first(results):
    articles = ArticleProcessor(results, query="copper prices").process()
    assert [a["url"] for a in articles] == ["https://b.example/copper", "https://a.example/cats"]
    assert articles[0]["source"] == "b.example"
    assert articles[0]["relevance"] > articles[1]["relevance"]
    assert {"credibility", "freshness", "completeness"} < articles[0]["score_parts"].keys()


@pytest.mark.parametrize("metric", ["snippet_length", lambda article: -len(article["title"])])
def test_the_caller_may_give_the_metric(metric):
    assert ArticleProcessor(REPLY, metric=metric).process()[0]["title"] == "Cats"


def test_the_best_twenty_go_on():
    many = [result(f"https://a.example/{n}") for n in range(30)]
    assert [a["url"] for a in ArticleProcessor(many).process()] == [r["link"] for r in many[:20]]


@pytest.mark.parametrize("results", ["text", None, [1], [{"title": "a"}], {"statusCode": 403}])
def test_bad_results_are_refused(results):
    with pytest.raises(UsageError):
        ArticleProcessor(results)


@pytest.mark.parametrize(
    ("link", "publisher", "tier"),
    [
        ("https://www.sec.gov/a", "", 1),
        ("https://sec.gov.example.com/a", "", 3),
        ("https://sec.gov@example.com/a", "", 3),
        ("https://notreuters.com/a", "Reuters", 3),
        ("https://www.cnbc.com/a", "", 2),
        ("https://www.bloomberg.com/opinion/a", "", 3),
        ("https://www.reuters.com/plus/a", "", 3),
        ("https://finance.yahoo.com/news/a", "Yahoo Finance", 1),
        ("https://finance.yahoo.com/news/a", "Reuters", 2),
        ("https://finance.yahoo.com/news/a", "Some Stock Blog", 3),
    ],
)
def test_tiers(link, publisher, tier):
    assert ArticleProcessor([result(link, source=publisher)]).process()[0]["tier"] == tier


def test_users_extend_the_tiers_and_the_unsafe_list(home):
    home.mkdir()
    (home / "sites.yaml").write_text("primary: {sites: [b.example]}\nunsafe: {sites: [a.example]}")
    assert [a["tier"] for a in ArticleProcessor(REPLY).process()] == [1]
    (home / "sites.yaml").write_text("mine: {tier: 9}")
    with pytest.raises(UsageError, match="tier"):
        ArticleProcessor(REPLY).process()


def test_a_syndicated_copy_gives_way_but_a_different_figure_stays():
    text = "Copper rose {}% on Monday as strikes at two mines in Chile cut supply, traders said"
    copies = [
        result("https://a.example/1", "Copper climbs on strikes - A News", text.format(4)),
        result("https://reuters.com/1", "Copper climbs on strikes | Reuters", text.format(4)),
        result("https://c.example/1", "Copper climbs on strikes", text.format(9)),
    ]
    kept = {article["source"] for article in ArticleProcessor(copies).process()}
    assert kept == {"reuters.com", "c.example"}


def test_page_keys():
    assert page_key("https://a-com.cdn.ampproject.org/c/s/a.com/x.amp") == page_key(
        "http://a.com/x"
    )
    assert page_key("https://a.com/x?id=1") != page_key("https://a.com/x?id=2")


@given(st.text("a.:/[]@\\%?#&=1 ", max_size=20))
def test_any_link_gives_a_web_article_or_none(tail):
    articles = ArticleProcessor([result(f"http://{tail}")]).process()
    assert all(article["url"].startswith("http://") and article["source"] for article in articles)
