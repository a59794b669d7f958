from deep_inquire.processor.documents import read_document
from deep_inquire.processor.gather import Gatherer
from deep_inquire.settings import Settings
from deep_inquire.types.evidence import Hit, Query, SearchResult
from tests.servers.site import reply

QUESTION = "How much did copper mine output in Chile grow?"


def article(n, head="", more="", **headers):
    text = (
        f"Copper mine output in Chile grew {n}% at site {n}, according to report {n}. "
        f"The operator of site {n} credits richer ore and {n} new trucks for the growth."
    )
    page = (
        f"<html><head><title>Site {n}</title>{head}</head><body><p>{text}</p>{more}</body></html>"
    )
    return reply(page, **headers)


def hits(site, *paths):
    return tuple(
        Hit(
            url=site.url + path,
            title=path,
            snippet=f"Chile copper mine output grew {n}.{n}% to {n}00 tonnes in {n}0 days.",
            position=n,
        )
        for n, path in enumerate(paths, 1)
    )


def gatherer(**settings):
    return Gatherer(Settings(**{"allow_nets": "127.0.0.1/32"} | settings))


async def gather(found=(), using=None, **query):
    async def load(ref):
        return read_document(ref)

    result = SearchResult(query=Query(question=QUESTION, **query), hits=found)
    return await (using or gatherer()).gather(result, load)


def origins(evidence):
    return {"/" + p.url.rpartition("/")[2]: p.origin for p in evidence.passages}


def problems(evidence):
    return " ".join(problem.message for problem in evidence.problems)
