"""OpenAlex and Semantic Scholar over a small graph of papers, in the shapes that they send."""

from urllib.parse import parse_qsl, urlsplit

from tests.servers.site import reply


def doi_of(number):
    return f"10.5555/paper.{number}"


def openalex(site, papers, retracted=()):
    """`papers` has each one's abstract and the papers that it cites, by its number."""

    def work(n):
        index = {}
        for place, word in enumerate(papers[n][0].split()):
            index.setdefault(word, []).append(place)
        source = {"display_name": "Journal of Mines", "type": "journal"}
        return {
            "id": f"https://openalex.org/W{n}",
            "doi": f"https://doi.org/{doi_of(n)}",
            "title": f"Paper {n}",
            "type": "article",
            "publication_year": 2020,
            "publication_date": "2020-01-01",
            "primary_location": {"landing_page_url": f"{site.url}/{n}", "source": source},
            "open_access": {"is_oa": False, "oa_url": None},
            "authorships": [{"author": {"display_name": "Ada Berg"}}],
            "biblio": {"volume": "7", "issue": None, "first_page": "11", "last_page": "11"},
            "is_retracted": n in retracted,
            "cited_by_count": n,
            "abstract_inverted_index": index,
        }

    def works(handler):
        params = dict(parse_qsl(urlsplit(handler.path).query))
        name, _, values = params.get("filter", "search:").partition(":")
        asked = set(values.split("|"))
        fits = {
            "search": lambda n: n == 1,
            "doi": lambda n: doi_of(n) in asked,
            "cites": lambda n: any(f"W{cited}" in asked for cited in papers[n][1]),
            "cited_by": lambda n: any(f"W{m}" in asked and n in papers[m][1] for m in papers),
        }[name]
        found = [work(n) for n in papers if fits(n)]
        if "select" in params:
            found = [{field: one[field] for field in params["select"].split(",")} for one in found]
        reply({"meta": {"count": len(found)}, "results": found})(handler)

    site.routes["/works"] = works


def semantic_scholar(site, papers, number):
    """Its publisher withholds the paper's references, as many do."""
    citing = [
        {
            "paperId": f"{n:040x}",
            "externalIds": {"DOI": doi_of(n), "CorpusId": n},
            "url": f"{site.url}/{n}",
            "title": f"Paper {n}",
            "abstract": abstract,
            "year": 2020,
            "openAccessPdf": {"url": "", "status": "CLOSED"},
            "publicationTypes": None,
            "journal": {"name": "Journal of Mines", "volume": "7", "pages": " 11 - 19 "},
            "authors": [{"authorId": "1", "name": "A. Berg"}],
        }
        for n, (abstract, cited) in papers.items()
        if number in cited
    ]
    links = [{"citingPaper": one} for one in (*citing, {"paperId": None, "title": "Unmatched"})]
    path = f"/graph/v1/paper/DOI:{doi_of(number)}"
    site.routes[f"{path}/citations"] = reply({"offset": 0, "data": links})
    site.routes[f"{path}/references"] = reply({"data": None, "citingPaperInfo": {}})
