"""What one model on one server accepts, and the request that follows from it."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any, Self

from deep_inquire.llm.catalog import family, table
from deep_inquire.llm.prompt import Prompt
from deep_inquire.llm.structured import strict_schema

Json = dict[str, Any]

_TEMPERATURE = 0.2
_SMALLEST_CAP = 256


def says(meaning: str, error: str) -> bool:
    """Whether a server's error text has this meaning."""
    return bool(re.search(table("quirks")["says"][meaning], error, re.IGNORECASE))


@dataclass(frozen=True)
class Quirks:
    token_parameter: str = "max_tokens"  # some servers ignore the newer name without a word
    temperature: bool = True
    effort: str = ""  # sent unless the user sets one
    stream_usage: bool = True
    json_modes: tuple[str, ...] = ("json_schema", "json_object")  # then the prompt alone
    cache_breakpoint: bool = False
    thinking_off_for_json: bool = False
    reasons: bool = False  # seen to reason unasked
    opens_in_thought: bool = False  # its template writes `<think>`, so only the end tag is seen
    max_output: int = 1_000_000
    context_tokens: int = 32_000
    timeout: float = 25.0  # twice this, for a plan and then a report, is under a minute

    @classmethod
    def known(cls, base_url: str, model: str) -> Self:
        quirks = cls()
        for row in table("quirks")["known"]:
            at_server = re.search(row.get("url", ""), base_url + "/")
            if at_server and re.search(row.get("model", ""), family(model)):
                quirks = replace(quirks, **row["set"])
        return quirks

    def corrected(self, request: Json, error: str) -> Self | None:
        """These quirks with the lesson of a refused request, or None if it teaches nothing."""
        cap = request.get("max_tokens") or request["max_completion_tokens"]
        for lesson in table("quirks")["lesson"]:
            if lesson["sent"] in request and re.search(lesson["says"], error, re.IGNORECASE):
                return replace(self, **lesson["set"])
        if says("cap_too_high", error) and cap > _SMALLEST_CAP:
            return replace(self, max_output=cap // 2)
        if refused := request.get("response_format", {}).get("type"):  # the wording varies widely
            return replace(self, json_modes=tuple(m for m in self.json_modes if m != refused))
        return None

    def headroom(self, effort: str) -> int:
        tokens: int = table("quirks")["headroom"][effort or ("medium" if self.reasons else "none")]
        return tokens

    def request(
        self, model: str, prompt: Prompt, cap: int, effort: str, schema: Json | None
    ) -> Json:
        body: Json = {"model": model, "stream": True, self.token_parameter: cap}
        if self.stream_usage:
            body["stream_options"] = {"include_usage": True}
        if effort:
            body["reasoning_effort"] = effort
        if self.temperature and effort in ("", "none"):
            body["temperature"] = _TEMPERATURE
        if schema is not None:
            mode = next(iter(self.json_modes), "")
            if mode == "json_schema":
                body["response_format"] = {"type": mode, mode: strict_schema(schema)}
            else:
                shape = f"Reply with one JSON object that follows this schema: {json.dumps(schema)}"
                prompt = Prompt(prompt.stable, f"{prompt.task}\n\n{shape}")
                body |= {"response_format": {"type": mode}} if mode else {}
            if self.thinking_off_for_json:
                body["enable_thinking"] = False
        # One user message: the stable part holds text from pages, which must not speak as system.
        return body | {"messages": [{"role": "user", "content": self._content(prompt)}]}

    def _content(self, prompt: Prompt) -> str | list[Json]:
        if not (self.cache_breakpoint and prompt.stable):
            return prompt.text
        mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
        return [
            {"type": "text", "text": prompt.stable + "\n\n"} | mark,
            {"type": "text", "text": prompt.task},
        ]
