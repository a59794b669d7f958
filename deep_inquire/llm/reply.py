"""Reading a reply's chunks: the visible text, how it ended and what it used."""

from typing import Any

from deep_inquire.text.tokens import count_tokens

_OPEN, _CLOSE = "<think>", "</think>"


class ThoughtFilter:
    """Drops `<think>…</think>` from text that arrives in pieces, however they cut the tags."""

    def __init__(self, thinking: bool = False) -> None:
        self.saw_thought = False
        self.saw_lone_end = False
        self._presumed = self._thinking = thinking
        self._held = ""

    def feed(self, piece: str) -> str:
        self._held += piece
        visible = ""
        while tags := [(self._held.find(t), t) for t in (_OPEN, _CLOSE) if t in self._held]:
            at, tag = min(tags)
            visible += "" if self._thinking else self._held[:at]
            self.saw_lone_end |= tag == _CLOSE and not self._thinking
            self.saw_thought, self._presumed, self._thinking = True, False, tag == _OPEN
            self._held = self._held[at + len(tag) :]
        if self._thinking:
            return visible
        at = self._held.rfind("<")
        if at < 0 or not any(tag.startswith(self._held[at:]) for tag in (_OPEN, _CLOSE)):
            at = len(self._held)
        visible, self._held = visible + self._held[:at], self._held[at:]
        return visible

    def flush(self) -> str:
        """What was held back in case it was a tag, or a thought that turned out not to be one."""
        return self._held if self._presumed or not self._thinking else ""


class Reply:
    """One attempt's reply, so far. Any part of a chunk may be missing or null."""

    def __init__(self, opens_in_thought: bool) -> None:
        self.thoughts = ThoughtFilter(opens_in_thought)
        self.accepted = False
        self.shown = False
        self.reasoned = False
        self.finish = ""
        self.refusal = ""
        self.server = ""
        self.prompt_tokens = 0  # as reported; 0 if it was not
        self.completion_tokens = 0
        self.raw = ""  # all that was generated, reasoning too

    @property
    def estimated_tokens(self) -> int:
        return count_tokens(self.raw)

    def read(self, chunk: dict[str, Any]) -> str:
        """Takes in a chunk, or a whole completion, and returns its visible text."""
        self.accepted = True
        self.server = _field(chunk, "system_fingerprint", str) or self.server
        usage = _field(chunk, "usage", dict)
        self.prompt_tokens = _field(usage, "prompt_tokens", int) or self.prompt_tokens
        self.completion_tokens = _field(usage, "completion_tokens", int) or self.completion_tokens
        choice: object = next(iter(_field(chunk, "choices", list)), {})
        self.finish = _field(choice, "finish_reason", str) or self.finish
        delta = _field(choice, "delta", dict) or _field(choice, "message", dict)
        reasoning = _field(delta, "reasoning_content", str) or _field(delta, "reasoning", str)
        content = _field(delta, "content", str) or "".join(
            _field(part, "text", str) for part in _field(delta, "content", list)
        )
        self.refusal += _field(delta, "refusal", str)
        self.raw += reasoning + content
        visible = self.thoughts.feed(content)
        self.reasoned |= bool(reasoning) or self.thoughts.saw_thought
        return self._show(visible)

    def flush(self) -> str:
        return self._show(self.thoughts.flush())

    def _show(self, text: str) -> str:
        text = text if self.shown else text.lstrip()
        self.shown |= bool(text)
        return text


def _field(holder: object, name: str, kind: type) -> Any:
    value = holder.get(name) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()
