import pytest

from deep_inquire import research
from deep_inquire.search.searcher import Searcher
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Hit, Query, SourceFilter
from tests.crawl.pages import QUESTION, article, gather, gatherer, problems
from tests.servers.scholarly import doi_of, openalex, semantic_scholar
from tests.servers.site import reply


def on_copper(n):
    return f"Copper mine output in Chile grew by {n}.5% in the survey of {n} mines."


PAPERS = {
    1: (on_copper(1), [2, 3]),
    2: (on_copper(2), [5]),
    3: ("A general method for counting things.", []),
    4: (on_copper(4), [1]),
    5: (on_copper(5), []),
}


@pytest.fixture
def services(site):
    openalex(site, PAPERS, retracted=[4])
    semantic_scholar(site, PAPERS, 1)
    for n in PAPERS:
        tags = f'<meta name="citation_title" content="Paper {n}">'
        site.routes[f"/{n}"] = article(n, f'{tags}<meta name="citation_doi" content="{doi_of(n)}">')
    urls = dict.fromkeys(("openalex_base_url", "semantic_scholar_base_url"), site.url)
    return {"allow_nets": "127.0.0.1/32", **urls}


async def from_paper_1(site, settings, **query):
    query = {"look_up": "web", "link_depth": 2, "pages_per_source": 3, "max_sources": 5} | query
    found = await gather((Hit(url=f"{site.url}/1"),), gatherer(**settings), **query)
    return found, {int(p.url[-1]): p.publication for p in found.passages}


@pytest.mark.parametrize(
    ("limits", "read"),
    [
        ({"link_depth": 1}, {1}),
        ({}, {1, 2, 4}),
        ({"link_depth": 3}, {1, 2, 4, 5}),
        ({"link_depth": 3, "max_sources": 1}, {1, 2, 4}),
        ({"filter": SourceFilter(block=("127.0.0.1/2",))}, {1, 4}),
    ],
)
async def test_references_and_citing_papers_on_the_subject_are_read(site, services, limits, read):
    found, papers = await from_paper_1(site, services, **limits)

    assert set(papers) == read and not found.problems
    assert {n for n in papers if papers[n].retracted} == read & {4}
    assert (papers[1].byline, papers[1].venue, papers[1].pages) == (
        *("Ada Berg", "Journal of Mines", "11"),
    )


async def test_semantic_scholar_stands_in_and_what_is_missing_is_said(site, services):
    site.routes["/works"] = reply(status=403)
    found, papers = await from_paper_1(site, services)

    assert set(papers) == {1, 4} and papers[4].pages == "11–19"
    assert "Retractions were not checked: OpenAlex has blocked us" in problems(found)
    assert "Semantic Scholar withholds the references" in problems(found)
    assert not any(problem.fault for problem in found.problems)


@pytest.mark.parametrize(
    ("options", "is_sent"),
    [({"no_web": True, "share_docs": True}, False), ({}, False), ({"share_docs": True}, True)],
)
def test_a_users_doi_leaves_only_when_documents_are_shared(site, services, options, is_sent):
    with open("mine.ris", "w") as file:
        file.write(f"TY  - JOUR\nTI  - Paper 4\nDO  - {doi_of(4)}\nAB  - {on_copper(4)}\nER  - ")
    settings = Settings(**services, search_engines="openalex")

    report = research(QUESTION, docs=["mine.ris"], depth="shallow", settings=settings, **options)

    sent = " ".join(str(seen.params) for seen in site.requests("/works"))
    assert (doi_of(4) in sent) is is_sent and bool(sent) is ("no_web" not in options)
    assert "4.5%" in report.markdown and ("retracted]" in report.markdown) is is_sent


async def test_hyphens_are_not_sent_to_semantic_scholar_and_arxiv_is_asked_for_one_page(site):
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/2101.0000{n}v1</id><title>Paper {n}</title>"
        f'<link href="{site.url}/abs/{n}"/><summary>{on_copper(n)}</summary></entry>'
        for n in range(1, 6)
    )
    site.routes |= {
        "/api/query": reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'),
        "/graph/v1/paper/search": reply({"total": 0, "offset": 0}),
        "/robots.txt": reply("User-agent: *\nCrawl-delay: 15"),
        "/pdf/1": article(1),
    }
    urls = dict.fromkeys(("arxiv_base_url", "semantic_scholar_base_url"), site.url)
    searcher = Searcher(Settings(**urls, search_engines="arxiv,semantic_scholar"))

    found = await searcher.search(Query(question="GLP-1 trials", vertical="scholar"))
    evidence = await gather(found.hits)

    assert "GLP 1" in site.requests("/graph/v1/paper/search")[0].params["query"]
    assert len({p.publication.arxiv for p in evidence.passages}) == 5
    assert evidence.usage.pages == 1 and not evidence.problems
