"""What the market data vendors have in common."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal, InvalidOperation

from deep_inquire.facts.companies.directory import Company
from deep_inquire.facts.metrics import Metric
from deep_inquire.facts.periods.calendars import DAY, FiscalCalendar, add_months
from deep_inquire.finance.compute.formulas import new_figure
from deep_inquire.finance.providers.base import HOUR, Line, NoData, Reported
from deep_inquire.text.numbers import plain
from deep_inquire.text.safety import defuse
from deep_inquire.types.evidence import Passage
from deep_inquire.types.figures import Figure

QUOTE_SECONDS = 15.0
STATEMENT_SECONDS = 48 * HOUR
_PASSAGE_CHARACTERS = 1200


def number(value: object) -> Decimal | None:
    """Vendors write a missing number as null, NaN, "None" or "-"."""
    try:
        found = Decimal(str(value))
    except InvalidOperation:
        return None
    return plain(found) if found.is_finite() else None


def required(value: object) -> Decimal:
    if (found := number(value)) is None:
        raise NoData
    return found


def require_us_listing(company: Company) -> str:
    """For vendors that give prices with no currency, which is known for US listings alone."""
    if not company.ticker.replace("-", "").isalpha() or company.ticker.endswith("-USD"):
        raise NoData
    return company.ticker


def history_seconds(end: date) -> float:
    """How long prices up to `end` may be kept. The last bar moves until its market closes."""
    return 6 * HOUR if end < datetime.now(UTC).date() - DAY else QUOTE_SECONDS


def vendor_line(
    company: Company,
    metric: Metric,
    frequency: Reported,
    *,
    rows: Mapping[date, tuple[object, str]],
    year_ends: Iterable[date],
    provider: str,
    url: str,
) -> Line:
    """`rows` has each period's last day, with its value and currency."""
    calendar = FiscalCalendar.from_year_ends(year_ends)
    name, months = (calendar.year, 12) if frequency == "annual" else (calendar.quarter, 3)
    figures: list[Figure] = []
    periods = []
    for end, (raw, currency) in sorted(rows.items()):
        periods.append(
            name(end, None if metric.kind == "balance" else add_months(end, -months) + DAY)
        )
        if (value := number(raw)) is not None:
            figure = new_figure(
                value=abs(value) if metric.outflow else value,
                unit=metric.unit_in(currency),
                currency="" if metric.unit else currency,
                entity=company.name,
                aliases=company.aliases,
                metric=metric.name,
                metric_label=metric.label,
                period=periods[-1],
                basis="as reported",
                read_at=datetime.now(UTC),
                provider=provider,
                url=url,
            )
            figures.append(figure)
    return Line(tuple(figures), tuple(periods))


def transcript_passages(turns: Iterable[tuple[str, str]], *, title: str, url: str) -> list[Passage]:
    """What each speaker said, in pieces small enough to cite."""
    from deep_inquire.text.sentences import split_sentences

    passages = []
    for speaker, speech in turns:
        pieces = [""]
        for sentence in split_sentences(speech):
            if len(pieces[-1]) + len(sentence) > _PASSAGE_CHARACTERS:
                pieces.append("")
            pieces[-1] += f" {sentence.strip()}"
        lead = f"{speaker}:" if speaker else ""
        passages += [
            Passage(
                text=defuse(f"{lead}{piece}".strip()), url=url, title=title, origin="tool", tier=1
            )
            for piece in filter(None, pieces)
        ]
    if not passages:
        raise NoData
    return passages


def table_passage(
    title: str, url: str, heading: Sequence[str], rows: Iterable[Sequence[str]]
) -> Passage:
    lines = [heading, ["---"] * len(heading), *rows]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return Passage(text=defuse(f"{title}\n\n{table}"), url=url, title=title, origin="tool", tier=2)
