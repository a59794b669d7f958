"""The model's JSON: the answer written for a schema's title, or any instance of the schema."""

import importlib
import importlib.util
import math
import random
import re
from typing import Any

from tests.rig.chat import Chat, Json
from tests.rig.content import phrase


def json_answer(chat: Chat) -> Any:
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", chat.title).lower().strip("_")
    module = f"tests.rig.answers.{name}"
    if name.isidentifier() and importlib.util.find_spec(module):
        return importlib.import_module(module).answer(chat)
    return instance(chat.schema, random.Random(chat.seed))


def instance(schema: Json, rng: random.Random, root: Json | None = None) -> Any:
    """A value valid under `schema`. Ignores `pattern`, `format` and recursive references."""
    root = root or schema
    if "$ref" in schema:
        target = root
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        return instance(target, rng, root)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return schema["enum"][0]
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        option = next((o for o in options if o.get("type") != "null"), options[0])
        return instance(option, rng, root)
    kind = schema.get("type", "object")
    if isinstance(kind, list):
        kind = next((k for k in kind if k != "null"), "null")
    if kind == "object":
        return {k: instance(v, rng, root) for k, v in schema.get("properties", {}).items()}
    if kind == "array":
        count = min(max(3, schema.get("minItems", 0)), schema.get("maxItems", math.inf))
        return [instance(schema.get("items", {"type": "string"}), rng, root) for _ in range(count)]
    if kind == "string":
        return phrase(rng).ljust(schema.get("minLength", 0), ".")[: schema.get("maxLength")]
    if kind in ("integer", "number"):
        step = 1 if kind == "integer" else 1e-6
        low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + step)
        high = schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - step)
        return min(max(1, low), high)
    return False if kind == "boolean" else None
