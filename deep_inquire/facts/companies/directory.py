"""Names and tickers to companies."""

import difflib
import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from deep_inquire.errors import UsageError
from deep_inquire.text.caches import while_busy

NAMES = tomllib.loads((Path(__file__).with_name("names.toml")).read_text("utf-8"))
SUFFIXES = frozenset(NAMES["suffixes"].split())
TICKER = re.compile(r"\^?[A-Z]{1,6}(?:[.-][A-Z]{1,3})?(?:=[XF])?|\d{4,6}\.[A-Z]{1,2}")
_STATE = re.compile(r"\s*/\s*\w{0,3}/?$")  # "COSTCO WHOLESALE CORP /NEW"


class UnknownCompany(UsageError):
    """No company has the name."""


class AmbiguousCompany(UsageError):
    """Several companies have the name."""


@dataclass(frozen=True)
class Company:
    ticker: str
    title: str = ""  # its legal name
    cik: int | None = None

    @property
    def name(self) -> str:
        if known := NAMES["known"].get(self.ticker):
            return str(known[0])
        return display_name(self.title) or self.ticker

    @classmethod
    def known_as(cls, name: str) -> "Company | None":
        """The company with this everyday name, which needs no network to know."""
        return cls(ticker) if (ticker := KNOWN.get(name_key(name))) else None

    @property
    def aliases(self) -> tuple[str, ...]:
        names = (self.ticker, *NAMES["known"].get(self.ticker, ()), self.title)
        return tuple(dict.fromkeys(name for name in names if name and name != self.name))


def display_name(title: str) -> str:
    """A legal name as a report would write it: "NORVIK CORPORATION" is "Norvik"."""
    words = _STATE.sub("", title).split()
    while len(words) > 1 and re.sub(r"\W", "", words[-1]).lower() in SUFFIXES | {""}:
        words.pop()
    name = " ".join(words[1:] if words[1:] and words[0].lower() == "the" else words).rstrip(",")
    is_word = len(name) > 4 or (len(name) == 4 and len(re.findall("[AEIOU]", name)) > 1)
    return name.title() if name.isupper() and is_word else name


def name_words(name: str) -> list[str]:
    """A name without case, punctuation or legal suffixes."""
    text = unicodedata.normalize("NFKD", _STATE.sub("", name)).lower().replace(".com", " com")
    words = [w for w in re.findall(r"\w+", re.sub(r"['’.\u0300-\u036f]", "", text)) if w != "and"]
    while len(words) > 1 and words[-1] in SUFFIXES:
        words.pop()
    return words[1:] if len(words) > 1 and words[0] == "the" else words


@while_busy(4096)
def name_key(name: str) -> str:
    return "".join(name_words(name))


KNOWN = {name_key(name): ticker for ticker, names in NAMES["known"].items() for name in names}


def is_called(names: Sequence[str], name: str, *, exact: bool = True) -> bool:
    """Whether `name` is one of a company's `names`; or, unless `exact`, how one of them begins."""
    if not name:
        return False
    keys = set(map(name_key, names))
    everyday = KNOWN.get(name_key(name)) or (name if name in NAMES["known"] else "")
    if name_key(name) in keys or (
        everyday and everyday in {KNOWN.get(key) for key in keys} | {*names}
    ):
        return True
    words = name_words(name)
    return not exact and any(name_words(own)[: len(words)] == words for own in names)


class Directory:
    """Listed companies, largest first. It may be empty: everyday names are known regardless."""

    def __init__(self, companies: Iterable[Company] = ()) -> None:
        self._by_ticker = {company.ticker: company for company in companies}

    def __bool__(self) -> bool:
        return bool(self._by_ticker)

    def by_ticker(self, ticker: str) -> Company | None:
        spelled = ticker.upper()
        return self._by_ticker.get(spelled) or self._by_ticker.get(re.sub("[./ ]", "-", spelled))

    def named(self, name: str) -> list[Company]:
        """The companies with just this name."""
        if ticker := KNOWN.get(name_key(name)):
            return [self.by_ticker(ticker) or Company(ticker)]
        return self._names[0].get(name_key(name), [])

    def starting(self, name: str) -> list[Company]:
        """The companies whose names begin with these words."""
        return self._names[1].get(name_key(name), [])

    @cached_property
    def _names(self) -> tuple[dict[str, list[Company]], dict[str, list[Company]]]:
        whole, begun = defaultdict(list), defaultdict(list)
        seen = set()
        for company in self._by_ticker.values():
            if company.cik not in seen:  # one listing stands for all of a company's shares
                seen.add(company.cik)
                words = name_words(company.title)
                whole["".join(words)].append(company)
                for count in range(1, len(words)):
                    begun["".join(words[:count])].append(company)
        return whole, begun

    @cached_property
    def _rank(self) -> dict[Company, int]:
        return {company: index for index, company in enumerate(self._by_ticker.values())}

    def resolve(self, text: str) -> Company:
        """The one company that a ticker or a name stands for."""
        if (text.isupper() or name_key(text) not in KNOWN) and (found := self.by_ticker(text)):
            return found
        matches = self.named(text) or self.starting(text)
        if matches and name_key(text) not in KNOWN and name_words(text) == text.lower().split():
            # "Delta" is some small company's whole name, but may well mean a larger one.
            larger = [c for c in self.starting(text) if self._rank[c] < self._rank[matches[0]]]
            matches = larger + matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise AmbiguousCompany(f"{text!r} could be {_listed(matches)}. Give the ticker")
        raise UnknownCompany(f"No listed company is called {text!r}{self._nearest(text)}")

    def _nearest(self, text: str) -> str:
        tickers = difflib.get_close_matches(text.upper(), self._by_ticker, n=40, cutoff=0.7)
        names = difflib.get_close_matches(name_key(text), self._names[0], n=2, cutoff=0.75)
        close = [self._by_ticker[ticker] for ticker in tickers]
        close += [self._names[0][name][0] for name in names]
        # A slip of the finger most likely meant a large company.
        likely = sorted(set(close), key=self._rank.__getitem__)[:3]
        return f"; did you mean {_listed(likely)}?" if likely else ""


def directory_of(companies: dict[str, tuple[str, ...]]) -> Directory:
    """Of the companies that some documents are about, each given with its aliases."""
    listings = []
    for number, (name, aliases) in enumerate(companies.items()):
        ticker = next((alias for alias in aliases if alias.isupper() and len(alias) < 7), "")
        listings.append(Company(ticker or f"#{number}", name, number))
    return Directory(listings)


def _listed(companies: list[Company]) -> str:
    shown = ", ".join(f"{company.ticker} ({company.title})" for company in companies[:8])
    return shown + (f" or {len(companies) - 8} more" if len(companies) > 8 else "")
