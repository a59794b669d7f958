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
    thinking_off: bool = False  # unless the user sets an effort
    reasons: bool = False  # seen to reason unasked
    opens_in_thought: bool | None = None  # its template writes `<think>`; None if not yet known
    max_output: int = 1_000_000
    context_tokens: int = 32_000

    @classmethod
    def known(cls, base_url: str, model: str) -> Self:
        quirks = cls()
        for row in table("quirks")["known"]:
            at_server = re.search(row.get("url", ""), base_url + "/")
            if at_server and re.search(row.get("model", ""), family(model)):
                quirks = replace(quirks, **row["set"])
        return quirks

    def correction(self, request: Json, error: str) -> tuple[Json, bool]:
        """The changes to try after a refused request, and whether the error itself names them."""
        cap = request.get("max_tokens") or request["max_completion_tokens"]
        for lesson in table("quirks")["lesson"]:
            if lesson["sent"] in request and re.search(lesson["says"], error, re.IGNORECASE):
                return lesson["set"], True
        if says("cap_too_high", error) and cap > _SMALLEST_CAP:
            return {"max_output": cap // 2}, True
        if refused := request.get("response_format", {}).get("type"):  # the wording varies widely
            modes = tuple(mode for mode in self.json_modes if mode != refused)
            return {"json_modes": modes}, says("json_mode", error)
        return {}, False

    def headroom(self, effort: str) -> int:
        unasked = self.reasons and effort in ("", "none")
        tokens: int = table("quirks")["headroom"]["medium" if unasked else effort or "none"]
        return tokens

    def request(
        self, model: str, prompt: Prompt, cap: int, chosen: str | None, schema: Json | None
    ) -> Json:
        """`chosen` is the user's reasoning effort."""
        effort = chosen or self.effort
        body: Json = {"model": model, "stream": True, self.token_parameter: cap}
        if self.stream_usage:
            body["stream_options"] = {"include_usage": True}
        if effort:
            body["reasoning_effort"] = effort
        if self.thinking_off and not chosen:
            body["thinking"] = {"type": "disabled"}
        if self.cache_breakpoint:  # or each prompt's one-off end is cached too, at a surcharge
            body["prompt_cache_options"] = {"mode": "explicit"}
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
