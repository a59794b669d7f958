"""Chat clients ask the chat's model for titles and tags. Code answers those, with no research."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from deep_inquire.net.formats.fields import dig

_OPEN_WEBUI = re.compile(r"\s*### Task:")
# LibreChat and others ask in prose, and then paste the conversation in.
_ASKS_FOR_TITLE = re.compile(
    r"\A.{0,400}?\b(?:title\b.{0,80}?\b(?:conversation|chat)|concise title)\b", re.I | re.S
)
_PASTED_TURN = re.compile(r"^\W{0,4}(?:user|human)\W{0,3}:\s*\"?(.+)", re.I | re.M)
_EMPTY_LISTS = ("tags", "follow_ups", "queries")
_TITLE_WORDS = 8


def background_reply(
    messages: Sequence[str],
    marked_task: str = "",
    response_format: Mapping[str, Any] | None = None,
    tools: Sequence[Mapping[str, Any]] = (),
) -> dict[str, Any] | None:
    """The reply's fields, if this is a client's own housekeeping and not a user's question."""
    text = "\n".join(messages)
    asked = _PASTED_TURN.search(text)
    title = " ".join((asked[1] if asked else "Research").rstrip('"').split()[:_TITLE_WORDS])[:80]
    if filled := _title_object(dig(response_format, "json_schema", "schema"), title):
        return {"content": filled}
    # An agent may have such a tool too, so the conversation must be pasted in as well.
    function = dig(tools[0], "function") if asked and len(tools) == 1 else None
    if filled := _title_object(dig(function, "parameters"), title):
        call = {"name": dig(function, "name"), "arguments": filled}
        return {"tool_calls": [{"index": 0, "id": "title", "type": "function", "function": call}]}
    # Open WebUI opens the same way when it puts a user's question with retrieved context.
    wraps_question = "<context>" in messages[-1] and "<chat_history>" not in messages[-1]
    if marked_task or (_OPEN_WEBUI.match(messages[-1]) and not wraps_question):
        wanted: dict[str, object] = {name: [] for name in _EMPTY_LISTS if f'"{name}"' in text}
        wanted = wanted or ({"text": ""} if '"text"' in text else {"title": title})
        return {"content": json.dumps(wanted)}
    if not (asked and any(map(_ASKS_FOR_TITLE.search, messages))):
        return None
    is_json = dig(response_format, "type") == "json_object"
    return {"content": json.dumps({"title": title}) if is_json else title}


def _title_object(schema: object, title: str) -> str:
    """As JSON, if the schema wants a title and at most its language, which is left unknown."""
    fields = dig(schema, "properties")
    if isinstance(fields, Mapping) and fields.keys() - {"language"} == {"title"}:
        return json.dumps(dict.fromkeys(fields, "") | {"title": title})
    return ""
