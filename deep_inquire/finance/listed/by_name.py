"""One metric of one company, asked for by name: what the command and the MCP tool share."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from deep_inquire.errors import RunError, UsageError
from deep_inquire.facts.companies.directory import UnknownCompany
from deep_inquire.facts.metrics import require_metric
from deep_inquire.facts.periods.calendars import Frequency
from deep_inquire.facts.periods.ranges import When
from deep_inquire.finance.compute.analysis import Findings
from deep_inquire.finance.compute.formulas import flatten, json_number, period_of
from deep_inquire.finance.listed.answering import answer_from_providers
from deep_inquire.finance.listed.lookup import Lookup
from deep_inquire.finance.providers.chain import Chain
from deep_inquire.finance.request import Request
from deep_inquire.net import HttpClient
from deep_inquire.net.threads import in_thread
from deep_inquire.settings import Settings
from deep_inquire.types.figures import Figure

_EVERY_PERIOD = 1000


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
) -> Facts:
    """Raises UsageError for an unknown company or metric, and RunError if nothing is found."""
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
    when = When(
        frequency=frequency, count=count, unit="year" if frequency == "annual" else "quarter"
    )
    found = await answer_from_providers(lookup, [company], Request(metrics=(metric,), when=when))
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
        "tag": figure.tag or None,
        "accession": figure.accession or None,
        "filed": figure.filed and figure.filed.isoformat(),
        "note": figure.note or None,
        "inputs": list(dict.fromkeys(source.url for source in flatten([figure])[1:])),
    }
