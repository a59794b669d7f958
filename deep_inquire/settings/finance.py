"""Financial data providers and calculation."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from deep_inquire.settings.fields import AsJson, BaseUrl, CommaSeparated, Env, KeyOf, Section
from deep_inquire.settings.plugins import known_name

BUILT_IN_PROVIDERS = ("sec", "yahoo", "fmp", "alphavantage", "massive")
ProviderName = Annotated[
    str, AfterValidator(lambda name: known_name(name, "providers", BUILT_IN_PROVIDERS))
]


def _none_is_empty(names: Any) -> Any:
    return () if names in (["none"], ("none",)) else names


def _check_header(value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise ValueError("it is sent as an HTTP header, so it must be one line of ASCII")
    return value


class McpServer(Section):
    """An outside MCP server: a command to start, or the URL of one that is running."""

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, SecretStr] = Field(default_factory=dict)
    url: BaseUrl | None = None
    headers: dict[str, SecretStr] = Field(default_factory=dict)
    tools: tuple[str, ...] = ()  # those that may be called; all of them if empty

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        return self


class FinanceSettings(Section):
    finance: Annotated[
        tuple[ProviderName, ...], BeforeValidator(_none_is_empty), CommaSeparated
    ] = BUILT_IN_PROVIDERS  # and then the plug-ins, unless this is set
    sec_user_agent: Annotated[str, Env("SEC_USER_AGENT"), AfterValidator(_check_header)] = ""
    sec_base_url: Annotated[BaseUrl | None, Env("SEC_BASE_URL")] = None
    yahoo_base_url: Annotated[BaseUrl | None, Env("YAHOO_BASE_URL")] = None
    fmp_api_key: Annotated[SecretStr | None, Env("FMP_API_KEY"), KeyOf("fmp_base_url")] = None
    fmp_base_url: Annotated[BaseUrl, Env("FMP_BASE_URL")] = "https://financialmodelingprep.com"
    alphavantage_api_key: Annotated[
        SecretStr | None,
        Env("ALPHAVANTAGE_API_KEY", "ALPHA_VANTAGE_API_KEY"),
        KeyOf("alphavantage_base_url"),
    ] = None
    alphavantage_base_url: Annotated[BaseUrl, Env("ALPHAVANTAGE_BASE_URL")] = (
        "https://www.alphavantage.co"
    )
    massive_api_key: Annotated[
        SecretStr | None, Env("MASSIVE_API_KEY", "POLYGON_API_KEY"), KeyOf("massive_base_url")
    ] = None
    massive_base_url: Annotated[BaseUrl, Env("MASSIVE_BASE_URL")] = "https://api.massive.com"
    conflict_tolerance: Annotated[float, Field(ge=0, le=1)] = 0.01
    mcp_servers: Annotated[dict[str, McpServer], AsJson] = Field(default_factory=dict)
