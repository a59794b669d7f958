"""Search engines, the crawler and the ranking of sources."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, IPvAnyNetwork, NonNegativeInt, PositiveInt, SecretStr

from deep_inquire.settings.fields import AsJson, BaseUrl, CommaSeparated, Env, KeyOf, Section, Words
from deep_inquire.settings.plugins import known_name

BUILT_IN_ENGINES = (
    "serper", "searxng", "brave", "ddgs", "browser", "wikipedia", "arxiv", "openalex",
    "semantic_scholar", "github", "stack_exchange", "youtube", "x", "edgar", "feeds",
)  # fmt: skip
EngineName = Annotated[
    str, AfterValidator(lambda name: known_name(name, "engines", BUILT_IN_ENGINES))
]
EngineNames = Annotated[tuple[EngineName, ...], CommaSeparated]


def _check_contact(value: str) -> str:
    if value and not (re.fullmatch("[ -~]+", value) and re.search(r"\S@\S|https?://\S", value)):
        raise ValueError("it must hold an email address or a URL, in one line of ASCII")
    return value


class SearchSettings(Section):
    search_engines: EngineNames = ()  # in order of trial; if empty, chosen by the keys that are set
    disabled_engines: EngineNames = ()
    search_quotas: Annotated[dict[EngineName, NonNegativeInt], AsJson] = {}  # noqa: RUF012
    feeds: Words = ()
    wikimedia_contact: Annotated[str, AfterValidator(_check_contact)] = ""

    serper_api_key: Annotated[SecretStr | None, Env("SERPER_API_KEY"), KeyOf("serper_base_url")] = (
        None
    )
    brave_api_key: Annotated[SecretStr | None, Env("BRAVE_API_KEY"), KeyOf("brave_base_url")] = None
    openalex_api_key: Annotated[
        SecretStr | None, Env("OPENALEX_API_KEY"), KeyOf("openalex_base_url")
    ] = None
    semantic_scholar_api_key: Annotated[
        SecretStr | None, Env("SEMANTIC_SCHOLAR_API_KEY"), KeyOf("semantic_scholar_base_url")
    ] = None
    github_token: Annotated[SecretStr | None, Env("GITHUB_TOKEN"), KeyOf("github_base_url")] = None
    stack_exchange_api_key: Annotated[
        SecretStr | None, Env("STACK_EXCHANGE_API_KEY"), KeyOf("stack_exchange_base_url")
    ] = None
    youtube_api_key: Annotated[
        SecretStr | None, Env("YOUTUBE_API_KEY"), KeyOf("youtube_base_url")
    ] = None
    x_bearer_token: Annotated[SecretStr | None, Env("X_BEARER_TOKEN"), KeyOf("x_base_url")] = None

    serper_base_url: Annotated[BaseUrl, Env("SERPER_BASE_URL")] = "https://google.serper.dev"
    searxng_base_url: Annotated[BaseUrl | None, Env("SEARXNG_BASE_URL")] = None
    brave_base_url: BaseUrl = "https://api.search.brave.com"
    browser_search_url: BaseUrl = "https://html.duckduckgo.com/html"
    wikipedia_base_url: BaseUrl = "https://en.wikipedia.org"
    arxiv_base_url: BaseUrl = "https://export.arxiv.org"
    openalex_base_url: BaseUrl = "https://api.openalex.org"
    semantic_scholar_base_url: BaseUrl = "https://api.semanticscholar.org"
    github_base_url: BaseUrl = "https://api.github.com"
    stack_exchange_base_url: BaseUrl = "https://api.stackexchange.com"
    youtube_base_url: BaseUrl = "https://www.googleapis.com"
    x_base_url: BaseUrl = "https://api.x.com"

    allow_nets: Annotated[tuple[IPvAnyNetwork, ...], CommaSeparated] = ()
    page_seconds: Annotated[float, Field(gt=0, le=600)] = 10.0
    max_page_mb: Annotated[float, Field(gt=0, le=1000)] = 25.0
    fetches_per_host: PositiveInt = 6
    cache_mb: PositiveInt = 500
    browser: bool = False
    browser_path: str = ""

    max_articles: PositiveInt = 20
    min_source_score: Annotated[float, Field(ge=0, le=1)] = 0.25
