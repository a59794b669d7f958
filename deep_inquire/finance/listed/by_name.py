"""One metric of one company, asked for by name: what the command and the MCP tool share."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from deep_inquire.errors import RunError, UsageError
from deep_inquire.facts.companies.directory import UnknownCompany
from deep_inquire.facts.metrics import require_metric
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.formulas import flatten, json_number, period_of
from deep_inquire.finance.listed.answering import answer_from_providers
from deep_inquire.finance.listed.lookup import Lookup, asking_for
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.net import HttpClient
from deep_inquire.net.threads import in_thread
from deep_inquire.settings import Settings
from deep_inquire.types.figures import Figure
from deep_inquire.types.requests import Asked, Breakdown, Frequency, Term, Timeframe

_EVERY_PERIOD = 1000
_PERIODS_OF_A_SEGMENT = 3

ReadFilings = Callable[[Sequence[str], Asked], Awaitable[Findings]]


@dataclass(frozen=True)
class Facts:
    found: Findings
    warnings: list[str]


async def find_facts(
    settings: Settings,
    name: str,
    metric_name: str,
    *,
    frequency: Frequency = "annual",
    last: int | None = None,
    as_of: date | None = None,
    segment: str = "",
    by: Breakdown = "",
    read_filings: ReadFilings | None = None,
) -> Facts:
    """Raises UsageError for an unknown company or metric, and RunError if nothing is found.

    Segments are in the filings alone, which `read_filings` fetches and answers from.
    """
    metric = require_metric(metric_name)
    if not settings.finance:
        raise UsageError("No finance provider is on: DEEP_INQUIRE_FINANCE is none")
    chain = Chain.configured(settings, HttpClient(settings))
    lookup = Lookup(chain, datetime.now().astimezone(), as_of)
    directory = await in_thread(lookup.directory)
    try:
        company = await in_thread(lookup.company, name.strip(), directory)
    except UnknownCompany as error:
        if directory or not chain.problems:
            raise
        raise RunError(". ".join([f"Cannot look up {name!r}", *_warnings(chain)])) from error
    count = last or (None if metric.kind in ("market", "document") else _EVERY_PERIOD)
    count = last or _PERIODS_OF_A_SEGMENT if segment or by else count
    unit = "year" if frequency == "annual" else "quarter"
    asked = asking_for(metric.name, Timeframe(frequency=frequency, count=count, unit=unit))
    term = Term(wording=f"{segment} {metric.label}".strip(), metric=metric.name, words=segment)
    asked = replace(asked, label=term.wording, entities=(company.name,), terms=(term,), by=by)
    found = await answer_from_providers(lookup, [company], asked)
    if (segment or by) and found.urls and read_filings:
        found = replace(await read_filings(found.urls, asked), passages=[])
    if not last:  # all that there is was asked for
        found.missing = [
            a.missing for a in found.answers if a.missing and (a.period or not found.figures)
        ] or found.missing * (not found.figures)
    if not (found.answered or found.urls):
        raise RunError(". ".join([f"Missing: {'; '.join(found.missing)}", *_warnings(chain)]))
    return Facts(found, [*_warnings(chain), *(f"Missing: {what}" for what in found.missing)])


def _warnings(chain: Chain) -> list[str]:
    return [problem.message for problem in chain.problems]


def figure_row(figure: Figure) -> dict[str, Any]:
    period = period_of(figure)
    return {
        "value": json_number(figure.value),
        "unit": figure.unit,
        "start": period.start and period.start.isoformat(),
        "end": period.end.isoformat(),
        "label": period.label,
        "source": figure.url,
        "formula": figure.formula or None,
        "metric": figure.metric,
        "segment": figure.segment or None,
        "tag": figure.tag or None,
        "accession": figure.accession or None,
        "filed": figure.filed and figure.filed.isoformat(),
        "note": figure.note or None,
        "inputs": list(dict.fromkeys(source.url for source in flatten([figure])[1:])),
    }
