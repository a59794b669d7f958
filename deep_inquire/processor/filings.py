"""Fetches filings by their addresses, for what only they print: segments, products and regions."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.finance.answers.answering import answer_from_documents
from deep_inquire.finance.answers.library import Library
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.listed.by_name import ReadFilings
from deep_inquire.processor.answers import filing_of
from deep_inquire.processor.passages import split_passages
from deep_inquire.processor.web.reader import PageReader
from deep_inquire.settings import Settings
from deep_inquire.types.requests import Asked, Request


def filing_reader(settings: Settings) -> ReadFilings:
    async def read(urls: Sequence[str], asked: Asked) -> Findings:
        reader = PageReader(settings)
        pages = await asyncio.gather(*map(reader.read, urls))

        def answer() -> Findings:
            filings = [filing_of(split_passages(page.document, "web")) for page in pages]
            # They are the company's own, whatever it was called when it filed them.
            request = Request(
                asked=(replace(asked, entities=(filings[0].cover.identity.company,)),)
            )
            return answer_from_documents(request, Library((), filings))

        return await asyncio.to_thread(answer)

    return read
