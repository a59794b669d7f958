"""The configured providers, tried in order."""

from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name
from typing import TypeVar

from deep_inquire.finance.providers.base import NoData, Provider, ProviderError, Unavailable
from deep_inquire.net import HttpClient
from deep_inquire.settings import Settings
from deep_inquire.settings.finance import BUILT_IN_PROVIDERS
from deep_inquire.settings.plugins import installed
from deep_inquire.types.outcome import Problem

T = TypeVar("T")

# Each provider's class, and the setting that holds its key if it needs one.
_PROVIDERS = {
    "sec": ("sec.edgar:Edgar", ""),
    "yahoo": ("yahoo:Yahoo", ""),
    "fmp": ("fmp:FinancialModelingPrep", "fmp_api_key"),
    "alphavantage": ("alpha_vantage:AlphaVantage", "alphavantage_api_key"),
    "massive": ("massive:Massive", "massive_api_key"),
}
# What reading a reply of an unforeseen shape raises.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


class Chain:
    """Lasts for one request, and remembers which providers failed in it and why."""

    def __init__(self, providers: Iterable[Provider]) -> None:
        self.providers = list(providers)
        self._unavailable: set[str] = set()
        self._messages: dict[str, None] = {}

    @classmethod
    def configured(cls, settings: Settings, http: HttpClient) -> "Chain":
        chain = cls(())
        is_chosen = "finance" in settings.model_fields_set
        plugins = installed("providers", BUILT_IN_PROVIDERS)
        for name in dict.fromkeys(settings.finance if is_chosen else (*settings.finance, *plugins)):
            if name in plugins:
                from deep_inquire.finance.providers.plugin import PluginProvider

                chain.providers.append(PluginProvider(plugins[name]))
                continue
            path, key = _PROVIDERS[name]
            if not key or getattr(settings, key):
                chain.providers.append(resolve_name(f"{__package__}.{path}")(settings, http))
            elif is_chosen:
                chain.report(f"The finance provider {name} needs {key.upper()}")
        return chain

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(Problem(message=message) for message in list(self._messages))

    @property
    def working(self) -> Iterator[Provider]:
        return (provider for provider in self.providers if provider.label not in self._unavailable)

    def report(self, message: str) -> None:
        self._messages[message] = None

    def first(self, ask: Callable[[Provider], T]) -> T | None:
        """The first answer that a provider gives, or None if none does."""
        for provider in self.working:
            try:
                return ask(provider)
            except NoData:
                continue
            except ProviderError as error:
                if isinstance(error, Unavailable):
                    self._unavailable.add(provider.label)
                self.report(f"{provider.label}: {error}")
            except _MALFORMED as error:
                self.report(f"{provider.label}: its reply was unreadable ({type(error).__name__})")
        return None
