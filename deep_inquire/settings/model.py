"""The language model."""

from typing import Annotated

from pydantic import SecretStr

from deep_inquire.settings.fields import BaseUrl, Env, Section


class ModelSettings(Section):
    llm_api_key: Annotated[SecretStr | None, Env("LLM_API_KEY", "OPENAI_API_KEY")] = None
    llm_base_url: Annotated[BaseUrl | None, Env("LLM_BASE_URL", "OPENAI_BASE_URL")] = None
    research_model: Annotated[str, Env("LLM_MODEL_NAME")] = ""
    planner_model: Annotated[str, Env("LLM_PLANNER_MODEL")] = ""

    @property
    def has_model(self) -> bool:
        return self.llm_api_key is not None or self.llm_base_url is not None
