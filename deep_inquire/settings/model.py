"""The language model."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr

from deep_inquire.settings.fields import AsJson, BaseUrl, Env, KeyOf, Section

OPENAI = "https://api.openai.com/v1"

Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def _check_key(key: SecretStr | None) -> SecretStr | None:
    if key and not all("!" <= character <= "~" for character in key.get_secret_value()):
        raise ValueError("a key is ASCII with no spaces; copy it again")
    return key


class ModelSettings(Section):
    llm_api_key: Annotated[
        SecretStr | None,
        Env("LLM_API_KEY", generic="OPENAI_API_KEY"),
        KeyOf("llm_base_url", usual=OPENAI, needed=False, gets_documents=True),
        AfterValidator(_check_key),
    ] = None
    llm_base_url: Annotated[BaseUrl | None, Env("LLM_BASE_URL", generic="OPENAI_BASE_URL")] = None
    research_model: Annotated[str, Env("LLM_MODEL_NAME")] = ""
    planner_model: Annotated[str, Env("LLM_PLANNER_MODEL")] = ""
    llm_workspace_id: Annotated[str, Env("LLM_WORKSPACE_ID"), Field(pattern=r"^[!-~]*$")] = ""
    llm_context_tokens: Annotated[int | None, Env("LLM_CONTEXT_TOKENS"), Field(ge=1024)] = None
    llm_timeout: Annotated[float | None, Env("LLM_TIMEOUT"), Field(gt=0, le=86_400)] = None
    llm_concurrency: Annotated[int, Env("LLM_CONCURRENCY"), Field(ge=1, le=256)] = 32
    planner_effort: Annotated[Effort | None, Env("LLM_PLANNER_EFFORT")] = None
    research_effort: Annotated[Effort | None, Env("LLM_RESEARCH_EFFORT")] = None
    judge_effort: Annotated[Effort | None, Env("LLM_JUDGE_EFFORT")] = None
    llm_prices: Annotated[dict[str, tuple[Dollars, Dollars]], Env("LLM_PRICES"), AsJson] = Field(
        default_factory=dict
    )  # by model: US dollars for a million tokens in, and out

    @property
    def has_model(self) -> bool:
        return self.llm_api_key is not None or self.llm_base_url is not None

    @property
    def model_url(self) -> str:
        return self.llm_base_url or OPENAI

    @property
    def model_host(self) -> str:
        """The host that prompts go to, without any password. Empty if there is no model."""
        return urlsplit(self.model_url).netloc.rpartition("@")[2] if self.has_model else ""
