"""A chat request and its reply, as a responder sees them."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

Json = dict[str, Any]
CHARS_PER_TOKEN = 4

_EVIDENCE = re.compile(r"^\[([EF]\d+)\] (.*(?:\n(?!\[[EF]\d+\] ).+)*)", re.MULTILINE)
_OF_THE_MOMENT = re.compile(r"^Today is .*|\d", re.MULTILINE)


def tokens(text: str) -> int:
    return math.ceil(len(text) / CHARS_PER_TOKEN)


@dataclass(frozen=True)
class Chat:
    body: Json

    @property
    def text(self) -> str:
        """The contents of all messages, joined."""
        contents = (message.get("content") or "" for message in self.body.get("messages", []))
        return "\n".join(
            content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
            for content in contents
        )

    @property
    def seed(self) -> str:
        """The same at any hour and on any port, so that a test gets the same replies each time."""
        return _OF_THE_MOMENT.sub("", self.text)

    @property
    def schema(self) -> Json | None:
        """The JSON schema that the answer must follow, if there is one."""
        return ((self.body.get("response_format") or {}).get("json_schema") or {}).get("schema")

    @property
    def title(self) -> str:
        """The schema's title, which is the name of its pydantic class. Empty for prose."""
        return (self.schema or {}).get("title", "")

    @property
    def evidence(self) -> dict[str, str]:
        """The text of each key, which runs to the next key or blank line."""
        return dict(_EVIDENCE.findall(self.text))

    @property
    def instructions(self) -> str:
        """The prompt without its evidence."""
        return _EVIDENCE.sub("", self.text)

    @property
    def words(self) -> int | None:
        """The length asked for."""
        lengths = re.findall(r"about (\d[\d,]*) words", self.instructions, re.IGNORECASE)
        return int(lengths[-1].replace(",", "")) if lengths else None

    @property
    def cap(self) -> int | None:
        return self.body.get("max_completion_tokens") or self.body.get("max_tokens")


@dataclass(frozen=True)
class Reply:
    """What the model says. With no `text`, it says what it would have said by default."""

    text: str | None = None
    status: int = 200
    broken: Literal["", "cut", "eof"] = ""  # halfway, the connection drops or the stream ends
    delay_s: float = 0.0  # added to the time to the first token
    report: bool = False  # the final report of another agent, which cites by link


Responder = Callable[[Chat], Reply | None]
