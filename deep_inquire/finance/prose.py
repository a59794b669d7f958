"""Yearly figures in the sentences of pages and documents, where they leave no doubt."""

import re
from collections.abc import Iterator
from datetime import date
from pathlib import PurePosixPath

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import Directory
from deep_inquire.facts.companies.mentions import find_mentions
from deep_inquire.facts.metrics import find_metrics
from deep_inquire.finance.compute.formulas import new_figure
from deep_inquire.finance.request import read_request
from deep_inquire.text.numbers import Quantity, find_quantities
from deep_inquire.text.sentences import split_sentences
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure, Period

NOT_A_REPORT = re.compile(
    r"(?i)\b(?:expect|estimat|predict|target|forecast|guid|will|could|would|analyst|half|"
    r"(?:six|nine) months|over |under |more than|less than|nearly|almost|excluding)"
)
_A_CHANGE = re.compile(r"(?i)\b(?:by|up|down|rose|fell|grew|\w+creased?(?: of)?)\s*$")
_YEAR = re.compile(r"(?<![\d$.,])(?:19|20)\d\d(?!\d)")


def is_level(amount: Quantity, sentence: str) -> bool:
    """Whether an amount is what a figure was, rather than how far it moved."""
    return not amount.in_range and not _A_CHANGE.search(sentence[: amount.span[0]])


def read_prose(passage: Passage) -> Iterator[Figure]:
    """From sentences with one metric, and as many amounts as years: they pair off in order."""
    for sentence in split_sentences(passage.text):
        years = [int(year) for year in _YEAR.findall(sentence)]
        if not years or "|" in sentence or NOT_A_REPORT.search(sentence):
            continue
        if len(named := find_metrics(sentence)) != 1:
            continue
        amounts = [q for q in find_quantities(sentence) if q.currency and is_level(q, sentence)]
        if not len(amounts) == len(years) == len(set(years)):
            continue
        # A capital at the start proves nothing: "Cloud revenue" is not Cloud's revenue.
        owners = [
            mention
            for mention in find_mentions(sentence, Directory())
            if mention.end <= named[0].start
            and (mention.certain or sentence[mention.end : named[0].start] != " ")
        ]
        try:
            request = read_request(sentence, owners, date.today())
        except UsageError:
            continue
        metric = named[0].metric
        is_plain = metric.kind in ("flow", "balance") and not request.qualifier
        is_loss = "loss" in sentence.lower()  # the sign is in the words, and may be of one year
        if not is_plain or is_loss or len(owners) > 1 or request.when.frequency != "annual":
            continue
        for year, amount in zip(years, amounts, strict=True):
            yield new_figure(
                value=amount.value,
                unit=amount.currency,
                currency=amount.currency,
                entity=owners[0].text if owners else source_name(passage),
                metric=metric.name,
                metric_label=metric.label,
                period=Period(
                    start=date(year, 1, 1),
                    end=date(year, 12, 31),
                    label=f"FY{year}",
                    fiscal_year=year,
                    dated=False,
                ),
                origin="document" if passage.origin == "document" else "web",
                page=passage.page,
                url=passage.url,
                note=f"stated as {amount.text}",
            )


def source_name(passage: Passage) -> str:
    """Whose figures these are taken to be. A filing's title goes on to its form and period."""
    return re.split(r" Form \d", passage.title)[0] or PurePosixPath(passage.url).name
