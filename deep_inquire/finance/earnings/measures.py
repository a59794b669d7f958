"""What a range or a result is of. One reader names both, so that they can be matched."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from deep_inquire.facts.metrics import catalogue, metric_printed_as, name_for
from deep_inquire.finance.earnings.phrases import (
    EFFECTS,
    IN_PERCENT,
    JOINING,
    NEVER_IN_A_NAME,
    NOUNS,
    PARTICIPLES,
    Phrase,
)

Form = Literal["level", "growth", "change"]  # a change is of a percentage, in points

ALL_ADJUSTED = "all_adjusted"  # a mark: the release says that its guidance is not GAAP
_MOST_WORDS = 4  # of a name, on either side of its noun
_BOTTOM_LINE = re.compile(r"(?:net )?(?:income|earnings)|eps")
_TAXES = {
    "effective_tax_rate": re.compile(r"(?:effective )?(?:income )?tax rates?"),
    "income_tax": re.compile(r"(?:income )?tax provision"),
}
_LIKE_FOR_LIKE = re.compile(r"compar|comp\b|comps|same.store|identical")
_LABELS = {"eps_diluted": "EPS", "buybacks": "share repurchases", "dividends_paid": "dividends"}
_NOT_GAAP = ("free_cash_flow", "ebitda", "ebitda_margin", "free_cash_flow_margin", "net_debt")


@dataclass(frozen=True, kw_only=True)
class Measure:
    name: str  # the catalogue's, or else made of the company's words
    form: Form = "level"
    adjusted: bool = False
    constant_currency: bool = False
    organic: bool = False
    words: str = field(default="", compare=False)
    says_gaap: bool = field(default=False, compare=False)
    continuing: bool = field(default=False, compare=False)  # of continuing operations alone
    in_doubt: bool = field(default=False, compare=False)  # its basis is

    @property
    def is_plain(self) -> bool:
        return not (self.adjusted or self.constant_currency or self.organic)

    @property
    def is_percentage(self) -> bool:
        known = catalogue().get(self.name)
        return known.unit == "%" if known else bool(IN_PERCENT & {*self.name.split("_")})

    @property
    def is_per_share(self) -> bool:
        return self.name.startswith("eps_") or self.name.endswith("per_share")

    @property
    def is_always_growth(self) -> bool:
        """Organic and comparable sales are given as rates with no word for growth."""
        return self.organic or bool(_LIKE_FOR_LIKE.search(self.name))

    @property
    def basis(self) -> str | None:
        """None for a measure that GAAP does not define, and where the release leaves a doubt."""
        if self.constant_currency:
            return "constant currency"
        if not self.is_plain:
            return "adjusted"
        is_defined = self.name in catalogue() and self.name not in _NOT_GAAP
        return "GAAP" if self.says_gaap or (is_defined and not self.in_doubt) else None

    @property
    def metric(self) -> str:
        """With what `basis` has no room for."""
        before = "organic_" * self.organic or "adjusted_" * (
            self.adjusted and self.constant_currency
        )
        return f"{before}{self.name}{f'_{self.form}' * (self.form != 'level')}"

    @property
    def label(self) -> str:
        parts = (
            "GAAP" * (self.says_gaap and self.is_plain and self.name != "revenue"),
            "organic" if self.organic else "adjusted" * self.adjusted,
            "constant-currency" * self.constant_currency,
            self.words,
            self.form * (self.form != "level"),
        )
        return " ".join(filter(None, parts))

    @property
    def _is_adjustable(self) -> bool:
        known = catalogue().get(self.name)
        return self.name != "revenue" and not (known and known.statement == "cash")

    @property
    def _has_discontinued_part(self) -> bool:
        """The lines above net income are those of continuing operations anyway."""
        return self.name == "net_income" or self.is_per_share or "cash" in self.name

    def on_basis_of(self, phrase: Phrase) -> "Measure":
        return replace(
            self,
            adjusted=phrase.has("adjusted")
            and not (phrase.has("organic") or _LIKE_FOR_LIKE.search(self.name)),
            constant_currency=phrase.has("currency"),
            organic=phrase.has("organic"),
            says_gaap=phrase.has("gaap"),
            continuing=phrase.has("continuing") and self._has_discontinued_part,
            in_doubt=phrase.has("excluding") or (phrase.has(ALL_ADJUSTED) and self._is_adjustable),
        )


def measure_of(phrase: Phrase) -> Measure | None:
    """None unless its words are the name of one measure, and no more."""
    name = re.sub(r"\bloss\b", "income", phrase.name.lower())
    name = re.sub(r"(?<=margin) (?:percent(?:age)?|%)$", "", name)
    if name.split()[-1:] == ["eps"] or phrase.has("per_share"):
        if _BOTTOM_LINE.fullmatch(name):
            return Measure(name="eps_diluted", words="EPS").on_basis_of(phrase)
        if not _is_a_name(name.split()):
            return None
        words = f"{_as_printed(phrase).removesuffix('EPS') or ''}"
        words = f"{words}earnings per share" if name.endswith("eps") else f"{words} per share"
        return Measure(name=name_for(words), words=words).on_basis_of(phrase)
    known = next((catalogue()[tax] for tax, words in _TAXES.items() if words.fullmatch(name)), None)
    known = known or metric_printed_as(re.sub(r"^net (?=sales|revenue)", "", name))
    if "margin" in name and known and known.unit != "%":
        known = catalogue()["gross_margin"] if known.name == "gross_profit" else None
    if known and known.kind in ("flow", "ratio") and EFFECTS.isdisjoint(name.split()):
        words = _LABELS.get(known.name, known.label)
        return Measure(name=known.name, words=words).on_basis_of(phrase)
    if not _is_a_name(name.split()):
        return None
    return Measure(name=name_for(name), words=_as_printed(phrase)).on_basis_of(phrase)


def is_loss(phrase: Phrase) -> bool:
    words = {word.lower() for word in phrase.words}
    return "loss" in words and words.isdisjoint(("income", "earnings", "ratio", "profit"))


def is_effect(phrase: Phrase) -> bool:
    return any(word.lower() in EFFECTS for word in phrase.words)


def has_noun(phrase: Phrase) -> bool:
    return any(word.lower() in NOUNS for word in phrase.words)


def _is_a_name(words: list[str]) -> bool:
    """A few words and a noun, and perhaps whose it is: "cash returns to shareholders"."""
    joint = next((place for place, word in enumerate(words) if word in JOINING), len(words))
    own, whose = words[:joint], words[joint + 1 :]
    if not own or own[-1] not in NOUNS or len(own) > _MOST_WORDS + 1 or len(whose) > _MOST_WORDS:
        return False
    lists_two = "and" in own and not NOUNS.isdisjoint(own[: own.index("and")])
    verbs = {word for word in words if word.endswith(("ed", "ing"))} - PARTICIPLES
    is_infinitive = words[joint : joint + 1] == ["to"] and own[-1] != "returns"
    is_wordy = verbs or is_infinitive or NEVER_IN_A_NAME & {*words}
    is_odd = any(word.isdigit() or word in EFFECTS for word in words)
    return not (lists_two or is_wordy or is_odd or {*whose} & {"and", *JOINING})


def _as_printed(phrase: Phrase) -> str:
    """A label's capitals say nothing, but those of "EBIT" or of "sales in Europe" do."""
    is_title = all(word[0].isupper() or word in JOINING for word in phrase.words)
    return " ".join(word.lower() if word.istitle() and is_title else word for word in phrase.words)
