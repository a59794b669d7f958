"""JSON replies: the schema that asks for one, and the reading of what comes back."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from deep_inquire.llm.errors import BadReply

Shape = TypeVar("Shape", bound=BaseModel)


def strict_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """The `json_schema` part of a request: every field required, and no others allowed."""
    open_objects: list[object] = []

    def close(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return {"$ref": node["$ref"]}
        node = {name: value for name, value in node.items() if name != "default"}
        for name in node.keys() & {"properties", "$defs"}:
            node[name] = {key: close(value) for key, value in node[name].items()}
        for name in node.keys() & {"anyOf", "prefixItems"}:
            node[name] = [close(option) for option in node[name]]
        if isinstance(node.get("items"), dict):
            node["items"] = close(node["items"])
        if "properties" in node:
            node |= {"required": list(node["properties"]), "additionalProperties": False}
        elif node.get("type") == "object":  # a free mapping, which strict mode cannot express
            open_objects.append(node)
        return node

    closed = close(schema)
    name = re.sub(r"[^A-Za-z0-9_-]", "_", schema.get("title", "reply"))[:64]
    return {"name": name, "schema": closed, "strict": not open_objects}


def parse_reply(text: str, shape: type[Shape]) -> Shape:
    """The object in `text`, despite code fences, chatter and small slips of syntax."""
    import json_repair

    try:
        found = json_repair.loads(text.rpartition("</think>")[2])
    except (ValueError, RecursionError):  # nested too deeply
        found = None
    candidates = found if isinstance(found, list) else [found]
    cause = "it holds no JSON object with the fields asked for"
    for candidate in reversed(candidates):
        if isinstance(candidate, dict) and (not candidate or candidate.keys() & shape.model_fields):
            try:
                return shape.model_validate(candidate)
            except ValidationError as error:
                first = error.errors()[0]
                cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    raise BadReply(f"The model's reply could not be used: {cause}")
