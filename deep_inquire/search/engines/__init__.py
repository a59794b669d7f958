"""The table of engines. Those that search the whole web stand in for each other in this order."""

from deep_inquire.search.engine import Engine
from deep_inquire.search.engines.arxiv import Arxiv
from deep_inquire.search.engines.brave import Brave
from deep_inquire.search.engines.browser import BrowserSearch
from deep_inquire.search.engines.edgar import EdgarSearch
from deep_inquire.search.engines.feeds import Feeds
from deep_inquire.search.engines.github import GitHub
from deep_inquire.search.engines.metasearch import Ddgs
from deep_inquire.search.engines.openalex import OpenAlex
from deep_inquire.search.engines.searxng import Searxng
from deep_inquire.search.engines.semantic_scholar import SemanticScholar
from deep_inquire.search.engines.serper import Serper
from deep_inquire.search.engines.stack_exchange import StackExchange
from deep_inquire.search.engines.wikipedia import Wikipedia
from deep_inquire.search.engines.x import X
from deep_inquire.search.engines.youtube import YouTube
from deep_inquire.settings import Settings
from deep_inquire.settings.plugins import installed
from deep_inquire.settings.search import BUILT_IN_ENGINES, EngineName

ENGINES: dict[EngineName, type[Engine]] = {
    "serper": Serper,
    "searxng": Searxng,
    "brave": Brave,
    "ddgs": Ddgs,
    "browser": BrowserSearch,
    "wikipedia": Wikipedia,
    "arxiv": Arxiv,
    "openalex": OpenAlex,
    "semantic_scholar": SemanticScholar,
    "github": GitHub,
    "stack_exchange": StackExchange,
    "youtube": YouTube,
    "x": X,
    "edgar": EdgarSearch,
    "feeds": Feeds,
}


def engine_class(name: EngineName) -> type[Engine]:
    if name in ENGINES:
        return ENGINES[name]
    from deep_inquire.search.engines.plugin import plugin_engine

    return plugin_engine(installed("engines", BUILT_IN_ENGINES)[name])


def missing_setting(name: EngineName, settings: Settings) -> str | None:
    needs = ENGINES[name].needs if name in ENGINES else None
    return needs if needs and not getattr(settings, needs) else None


def enabled_engines(settings: Settings) -> list[EngineName]:
    """Those that the user listed; or else the plug-ins, with Serper or all others that can run."""
    names = list(settings.search_engines)
    if not names:
        serper = settings.serper_api_key and "serper" not in settings.disabled_engines
        others = ["edgar", "feeds"] if serper else list(ENGINES)
        defaults = ["serper", *installed("engines", BUILT_IN_ENGINES), *others]
        names = [name for name in defaults if not missing_setting(name, settings)]
    return [name for name in dict.fromkeys(names) if name not in settings.disabled_engines]
