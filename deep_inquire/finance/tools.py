"""The finance worker: a numerical question in, figures out."""

from deep_inquire.finance.analysis import Findings
from deep_inquire.finance.formulas import flatten
from deep_inquire.finance.lookup import Lookup
from deep_inquire.finance.mentions import find_mentions
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.finance.request import read_request
from deep_inquire.finance.routing import is_about_companies
from deep_inquire.net import HttpClient
from deep_inquire.net.threads import in_thread
from deep_inquire.settings import Settings
from deep_inquire.types.figures import FigureQuery, FigureReply


class FinanceTools:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._http = HttpClient(settings)

    async def answer(self, query: FigureQuery) -> FigureReply:
        found = Findings()
        chain = Chain.configured(self._settings, self._http)
        if query.providers and is_about_companies(query.question):
            lookup = Lookup(chain, query.now, query.as_of)
            directory = await in_thread(lookup.directory)
            mentions = [m for m in find_mentions(query.question, directory) if m.certain]
            companies = list(dict.fromkeys(lookup.company(m.text, directory) for m in mentions))
            found = await lookup.answer(
                companies, read_request(query.question, mentions, lookup.today)
            )
        return FigureReply(
            figures=tuple(flatten(found.figures)),
            notes=tuple(found.notes),
            missing=tuple(found.missing),
            problems=chain.problems,
        )
