"""Share counts that were tagged in thousands or millions, or as placeholders."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from deep_inquire.facts.metrics import Metric, catalogue
from deep_inquire.finance.providers.sec.facts import CompanyFacts, Dates, FiledValue

_SLIPS = {
    Decimal(10**3): "in thousands",
    Decimal(10**6): "in millions",
    Decimal("0.001"): "a thousand times too high",
    Decimal("0.000001"): "a million times too high",
}
_DRIFT = Decimal("1.3")  # how far two true counts in one filing usually differ, at most
_PLACEHOLDER = 1000  # a count this many times below all the others in its filing
_COARSEST_EPS = Decimal("0.05")  # below this, rounding to cents hides the count

Versions = dict[Dates, list[FiledValue]]


class ShareCounts:
    """A company's counts, each held against the others that its filing gives or implies."""

    def __init__(self, facts: CompanyFacts) -> None:
        self._facts = facts
        self._implied: dict[str, list[Decimal]] = defaultdict(list)  # by accession
        self._covers: dict[str, list[Decimal]] = defaultdict(list)
        for accession, count in _income_over_eps(facts):
            self._implied[accession].append(count)
        for cover in facts.tagged("EntityCommonStockSharesOutstanding"):
            if cover.value > 0:
                self._covers[cover.accession].append(cover.value)

    def versions(self, metric: Metric) -> Versions:
        """As `CompanyFacts.versions`, in whole shares and without placeholders."""
        filed = self._facts.versions(metric)
        witnesses: dict[str, list[tuple[FiledValue, Decimal]]] = defaultdict(list)
        for versions in filed.values():
            proven = [f.value for f in versions if _near_any(f.value, self._implied[f.accession])]
            for fact in versions:
                witnesses[fact.accession] += [(fact, value) for value in proven]
        mended = {
            dates: [kept for fact in versions if (kept := self._mend(fact, witnesses))]
            for dates, versions in filed.items()
        }
        return {dates: versions for dates, versions in mended.items() if versions}

    def _mend(
        self, fact: FiledValue, witnesses: dict[str, list[tuple[FiledValue, Decimal]]]
    ) -> FiledValue | None:
        if fact.value <= 0:
            return None
        on_cover = fact.tag.startswith("dei:")
        own = self._implied[fact.accession] + ([] if on_cover else self._covers[fact.accession])
        # With no evidence of its own, a filing is held against the periods that it repeats.
        repeated = [
            value
            for other, value in witnesses[fact.accession]
            if _near_any(other.value, [fact.value])
        ]
        references = own or repeated
        if not references or _near_any(fact.value, references):
            return fact
        for factor, how in _SLIPS.items():
            if _near_any(fact.value * factor, references):
                (term,) = fact.terms
                note = f"tagged {how} ({fact.value:,f}), as the company's other figures show"
                whole = Decimal(round(term.value * factor))
                return replace(fact, terms=(term._replace(value=whole),), note=note)
        return None if fact.value * _PLACEHOLDER < min(references) else fact


def _income_over_eps(facts: CompanyFacts) -> Iterator[tuple[str, Decimal]]:
    incomes = {
        (fact.accession, dates, fact.unit): fact.value
        for dates, versions in facts.versions(catalogue()["net_income"]).items()
        for fact in versions
    }
    for dates, versions in facts.versions(catalogue()["eps_diluted"]).items():
        for eps in versions:
            income = incomes.get((eps.accession, dates, eps.unit[:3]), 0)
            if abs(eps.value) >= _COARSEST_EPS and income * eps.value > 0:
                yield eps.accession, income / eps.value


def _near_any(count: Decimal, others: list[Decimal]) -> bool:
    return any(other / _DRIFT <= count <= other * _DRIFT for other in others)
