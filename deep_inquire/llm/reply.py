"""Reading a reply's chunks: the visible text, how it ended and what it used."""

import re
from typing import Any

from deep_inquire.text.tokens import count_tokens

_TAGS = [f"<{end}{name}>" for end in ("", "/") for name in ("think", "thinking", "thought")]
_TAG = re.compile("|".join(_TAGS))


class ThoughtFilter:
    """Drops `<think>…</think>` from text that arrives in pieces, however they cut the tags."""

    def __init__(self, thinking: bool = False) -> None:
        self.saw_thought = False
        self.saw_lone_end = False  # the template wrote the opening tag
        self.lone_end_at = 0  # where it stood in the text of that `feed`
        self._presumed = self._thinking = thinking
        self._held = ""

    def feed(self, piece: str) -> str:
        self._held += piece
        visible = ""
        while tag := _TAG.search(self._held):
            closes = tag[0].startswith("</")
            visible += "" if self._thinking else self._held[: tag.start()]
            if closes and not self.saw_thought:
                self.saw_lone_end, self.lone_end_at = True, len(visible)
            self.saw_thought, self._presumed, self._thinking = True, False, not closes
            self._held = self._held[tag.end() :]
        if self._thinking:
            return visible
        at = self._held.rfind("<")
        if at < 0 or not any(tag.startswith(self._held[at:]) for tag in _TAGS):
            at = len(self._held)
        visible, self._held = visible + self._held[:at], self._held[at:]
        return visible

    def flush(self) -> str:
        """What was held back in case it was a tag, or a thought that turned out not to be one."""
        return self._held if self._presumed or not self._thinking else ""


class Reply:
    """One attempt's reply, so far. Any part of a chunk may be missing or null."""

    def __init__(self, opens_in_thought: bool) -> None:
        self.opens_in_thought = opens_in_thought
        self.thoughts = ThoughtFilter(opens_in_thought)
        self.accepted = False
        self.shown = False
        self.reasoned = False
        self.finish = ""
        self.refusal = ""
        self.is_from_ollama = False
        self.prompt_tokens = 0  # as reported; 0 if it was not
        self.completion_tokens = 0
        self.raw = ""  # all that was generated, reasoning too
        self.held = ""  # visible text that is not released yet
        self._visible = ""
        self._counts_thought = False

    @property
    def estimated_tokens(self) -> int:
        return count_tokens(self.raw)

    @property
    def visible_tokens(self) -> int:
        return count_tokens(self._visible)

    @property
    def is_capped(self) -> bool:
        return self.finish in ("length", "max_tokens")

    @property
    def is_broken(self) -> bool:
        unfinished = ("", "error", "abort", "insufficient_system_resource")
        return self.finish in unfinished and not self.refusal

    def has_hidden_thought(self, cap: int) -> bool:
        """By the usage or, since some servers report none, by a cap that so little text reached."""
        return self._counts_thought or (self.is_capped and self.estimated_tokens < cap / 2)

    def read(self, chunk: dict[str, Any]) -> None:
        """Takes in a chunk, or a whole completion."""
        self.accepted = True
        self.is_from_ollama |= chunk.get("system_fingerprint") == "fp_ollama"
        if usage := _field(chunk, "usage", dict):
            self._read_usage(usage)
        choice: object = next(iter(_field(chunk, "choices", list)), {})
        self.finish = _field(choice, "finish_reason", str) or self.finish
        delta = _field(choice, "delta", dict) or _field(choice, "message", dict)
        reasoning = _field(delta, "reasoning_content", str) or _field(delta, "reasoning", str)
        content = _field(delta, "content", str) or "".join(
            _field(part, "text", str) for part in _field(delta, "content", list)
        )
        self.refusal += _field(delta, "refusal", str)
        self.raw += reasoning + content
        had_lone_end, visible = self.thoughts.saw_lone_end, self.thoughts.feed(content)
        if self.thoughts.saw_lone_end and not had_lone_end:
            self.held = self._visible = ""
            visible = visible[self.thoughts.lone_end_at :]
        self.reasoned |= bool(reasoning) or self.thoughts.saw_thought
        self._hold(visible)

    def release(self, *, ended: bool = False) -> str:
        if ended:
            self._hold(self.thoughts.flush())
        text, self.held = self.held, ""
        self.shown |= bool(text)
        return text

    def _hold(self, text: str) -> None:
        text = text if self._visible else text.lstrip()
        self._visible += text
        self.held += text

    def _read_usage(self, usage: dict[str, Any]) -> None:
        self.prompt_tokens = _field(usage, "prompt_tokens", int) or self.prompt_tokens
        written = _field(usage, "completion_tokens", int)
        # Gemini bills thought, but counts it only in the total.
        billed = _field(usage, "total_tokens", int) - self.prompt_tokens if written else 0
        self.completion_tokens = max(written, billed) or self.completion_tokens
        thought = _field(_field(usage, "completion_tokens_details", dict), "reasoning_tokens", int)
        self._counts_thought |= thought > 0 or billed > written


def _field(holder: object, name: str, kind: type) -> Any:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()
