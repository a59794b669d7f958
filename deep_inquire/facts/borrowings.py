"""Total debt from a filing's tagged borrowings, each counted once.

Tags do not say which lines hold which, so that is worked out from the sums that agree.
"""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import combinations

_ROUNDING = Decimal("0.001")
_DISCOUNT = Decimal("0.05")  # how far the amount owed usually lies from the carrying amount


class Unclear(Exception):
    """The tags allow more than one total."""


def agree(one: Decimal, other: Decimal, within: Decimal = _ROUNDING) -> bool:
    return abs(one - other) <= abs(other) * within


class Borrowings:
    """One balance sheet's debt. `groups` is the `borrowings` table of metrics.toml."""

    def __init__(self, groups: Mapping[str, Sequence[str]], values: Mapping[str, Decimal]) -> None:
        self._groups = groups
        self._values = values
        self.note = ""

    def sum(self, tags: Iterable[str]) -> Decimal:
        return sum((self._values[tag] for tag in tags), Decimal(0))

    def could_total(self, value: Decimal) -> bool:
        """False if the lines exceed it: some filers put a total's tag on a part of their debt."""
        noncurrent = self.sum(self._tagged("noncurrent")[:1])
        short = self.sum(self._tagged("short_term"))
        if noncurrent and short and agree(value, noncurrent + short):
            return True  # the short-term line holds the current maturities
        due = max(self.sum(self._tagged("current")), self.sum(self._tagged("maturing")[:1]) + short)
        kinds = self._tagged("noncurrent_kinds") + self._tagged("noncurrent_apart")
        if any(value < self._values[tag] * (1 - _DISCOUNT) for tag in kinds):
            return False
        # Some filers' noncurrent line includes its current part, and is then the total itself.
        return value >= (noncurrent + due) * (1 - _ROUNDING) or (
            not short and noncurrent <= value < noncurrent + self.sum(self._tagged("maturing")[:1])
        )

    def add_up(self) -> list[str]:
        """The tags whose sum is the debt. Short-term lines alone are not taken for all of it."""
        whole = self._tagged("long_term")[:1]
        noncurrent = self._noncurrent(whole)
        maturing = self._line("maturing")
        if not (whole or maturing or self._tagged("current") or self._tagged("assets")):
            return []  # a note's figures, for a day that has no balance sheet in this filing
        if noncurrent:
            return self._classified(noncurrent, maturing, whole)
        if whole:
            return self._from_long_term(whole, maturing)
        return self._by_kind()

    def _tagged(self, group: str) -> list[str]:
        """For each entry of the group, the first of its tags that the filing has."""
        found = ([t for t in e.split("|") if t in self._values] for e in self._groups[group])
        return [tags[0] for tags in found if tags]

    def _line(self, group: str) -> list[str]:
        return self._tagged(group)[:1] or self._distinct(self._tagged(f"{group}_kinds"))

    def _distinct(self, tags: list[str]) -> list[str]:
        """`tags` without those that repeat another, or are parts of a subtotal among them."""
        kept = sorted((t for t in tags if self._values[t]), key=lambda tag: -self._values[tag])
        for tag in list(kept):
            if tag in kept:
                parts = self._making(self._values[tag], kept[kept.index(tag) + 1 :])
                kept = [other for other in kept if other not in parts]
        return kept or tags[:1]

    def _making(self, total: Decimal, tags: list[str]) -> tuple[str, ...]:
        """The fewest of `tags` that add up to `total`, if any do."""
        subsets = (subset for size in range(1, 5) for subset in combinations(tags, size))
        return next((subset for subset in subsets if agree(self.sum(subset), total)), ())

    def _noncurrent(self, whole: list[str]) -> list[str]:
        kinds, apart = self._tagged("noncurrent_kinds"), self._tagged("noncurrent_apart")
        if not (line := self._tagged("noncurrent")[:1]):
            found = self._distinct(kinds + apart)
            # Beside a total, kinds that do not come near it are only some of its parts.
            reach = self.sum(found + self._line("maturing"))
            return [] if whole and reach < self.sum(whole) * (1 - _DISCOUNT) else found
        size = self.sum(line)
        larger = [tag for tag in kinds + apart if self._values[tag] > size * (1 + _DISCOUNT)]
        if whole and not larger:
            rest = self.sum(whole) - size - self.sum(self._line("maturing"))
            return line + list(self._making(rest, kinds + apart) if rest > 0 else ())
        if not larger and not self._making(size, kinds + apart):
            for tag in apart:
                if self._values[tag] > size * _DISCOUNT:
                    raise Unclear(f"no total shows whether {line[0]} includes {tag}")
        return line + self._distinct(larger)

    def _classified(
        self, noncurrent: list[str], maturing: list[str], whole: list[str]
    ) -> list[str]:
        current, short = self._tagged("current"), self._line("short_term")
        if current and self.sum(current) >= max(self.sum(maturing), self.sum(short)):
            return noncurrent + current
        if current and not self._making(self.sum(current), maturing + short):
            return noncurrent + current + max(maturing, short, key=self.sum)
        leaves_none_current = whole and self.sum(whole) == self.sum(noncurrent)
        if leaves_none_current and self.sum(maturing) and not self._tagged("short_term"):
            if not self.sum(self._tagged("paper")):
                raise Unclear(f"{whole[0]} equals {noncurrent[0]}, yet {maturing[0]} is not zero")
            self.note = (
                f"{whole[0]} equals {noncurrent[0]}, so commercial paper and current maturities "
                "are taken to be classed as long-term, and are not added"
            )
            return noncurrent
        exceeds = self.sum(whole) > self.sum(noncurrent) * (1 + _DISCOUNT)
        if exceeds and not maturing and len(self._tagged("noncurrent")) < 2:
            return whole + short  # its current part has a tag of the filer's own
        return noncurrent + self._due_soon(maturing, short)

    def _due_soon(self, maturing: list[str], short: list[str]) -> list[str]:
        if not (self.sum(maturing) and self.sum(short)):
            return maturing + short
        within = self._tagged("short_term_kinds") if self._tagged("short_term") else []
        rest = self.sum(short) - self.sum(maturing)
        if rest == 0 or self._making(rest, within):
            self.note = f"{maturing[0]} is taken to be within {short[0]}, and is counted once"
            return short
        return maturing + short

    def _from_long_term(self, whole: list[str], maturing: list[str]) -> list[str]:
        """Filers put this tag on long-term debt both with and without its current part."""
        size, short = self.sum(whole), self._line("short_term")
        for tag in self._tagged("kinds"):
            if self._values[tag] > size * (1 + _DISCOUNT):
                raise Unclear(f"{whole[0]} is below {tag}, which should be a part of it")
        current = self._tagged("current")
        due = maturing or ([] if self.sum(current) == self.sum(short) else current)
        if self.sum(due) in (0, size) or whole[0].endswith("IncludingCurrentMaturities"):
            return whole + (short if self.sum(short) != self.sum(maturing) else [])
        if owed := self.sum(self._tagged("owed")):
            with_due = abs(size + self.sum(due) - owed) < abs(size - owed)
            if agree(size + self.sum(due) * with_due, owed, _DISCOUNT):
                return whole + ((current or self._due_soon(due, short)) if with_due else short)
        if self.sum(due) > size:
            return whole + (current or self._due_soon(due, short))
        raise Unclear(f"no total shows whether {whole[0]} includes {due[0]}")

    def _by_kind(self) -> list[str]:
        """A balance sheet with no current part, such as a REIT's, lists debt by its kind."""
        if not (kinds := self._tagged("kinds")):
            return []
        tags = self._distinct(kinds + self._line("short_term"))
        if owed := self._tagged("owed"):
            if not agree(self.sum(tags), self.sum(owed), _DISCOUNT):
                raise Unclear(f"{' + '.join(tags)} does not come to {owed[0]}")
        elif self.sum(tags) * 2 < self._liabilities():
            raise Unclear(
                f"{' + '.join(tags)} is under half of liabilities, and may be only a part"
            )
        return tags

    def _liabilities(self) -> Decimal:
        equity = self._tagged("equity")
        implied = self.sum(self._tagged("assets")) - self.sum(equity) if equity else Decimal(0)
        return self.sum(self._tagged("liabilities")) or implied
