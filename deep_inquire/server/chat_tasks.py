"""Chat clients ask the chat's model for titles and tags. Code answers those, with no research."""

import json
import re
from collections.abc import Sequence

_OPEN_WEBUI = re.compile(r"\s*### Task:")
# LibreChat and others ask in prose, and then paste the conversation in.
_ASKS_FOR_TITLE = re.compile(r"\A.{0,400}?\btitle\b.{0,80}?\b(?:conversation|chat)\b", re.I | re.S)
_PASTED_TURN = re.compile(r"^\W{0,4}(?:user|human)\W{0,3}:\s*\"?(.+)", re.I | re.M)
_EMPTY_LISTS = ("tags", "follow_ups", "queries")
_TITLE_WORDS = 8


def background_reply(messages: Sequence[str], marked_task: str = "") -> str | None:
    """The answer, if these messages are a client's own housekeeping and not a user's question."""
    text = "\n".join(messages)
    asked = _PASTED_TURN.search(text)
    title = " ".join((asked[1] if asked else "Research").rstrip('"').split()[:_TITLE_WORDS])[:80]
    # Open WebUI opens the same way when it puts a user's question with retrieved context.
    wraps_question = "<context>" in messages[-1] and "<chat_history>" not in messages[-1]
    if marked_task or (_OPEN_WEBUI.match(messages[-1]) and not wraps_question):
        wanted: dict[str, object] = {name: [] for name in _EMPTY_LISTS if f'"{name}"' in text}
        return json.dumps(wanted or ({"text": ""} if '"text"' in text else {"title": title}))
    return title if asked and any(map(_ASKS_FOR_TITLE.search, messages)) else None
