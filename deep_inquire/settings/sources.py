"""Where settings come from: the environment, then the .env files, then config.yaml.

The loader is our own because an error must name its file, and a key must stay with its address.
"""

import difflib
import io
import os
from collections import ChainMap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic.fields import FieldInfo

from deep_inquire.errors import UsageError
from deep_inquire.settings.fields import Env, KeyOf
from deep_inquire.settings.pairs import Given, Pair, Place, choose_pair
from deep_inquire.text.decoding import decode_text

Layers = dict[Place, dict[str, Given]]  # what each place sets, the highest in rank first


def gather(fields: Mapping[str, FieldInfo], overrides: Mapping[str, Any]) -> dict[str, Given]:
    """The winning value of every setting that has one."""
    own: Layers = {"keywords": {name: Given(value, name) for name, value in overrides.items()}}
    generic: Layers = {}
    for place in ("environment", ".env.secret", ".env"):
        own[place], generic[place] = _read_variables(fields, place)
    usual_home = Given(user_data_path("deep-inquire", appauthor=False), "home")
    home = _winners(own).get("home", usual_home)
    home = Given(Path(home.value).expanduser().absolute(), home.place)
    config = home.value / "config.yaml"
    own["config.yaml"] = {
        str(name): Given(value, f"{name} in {config}")
        for name, value in _read_config(config).items()
        if value is not None
    }
    given = _winners(own) | {"home": home}
    for name in given.keys() - fields.keys():
        near = difflib.get_close_matches(name.lower(), fields, n=1)
        hint = f"; did you mean {near[0]}?" if near else ""
        raise UsageError(f"Unknown setting {given[name].place}{hint}")
    for name, field in fields.items():
        for link in (extra for extra in field.metadata if isinstance(extra, KeyOf)):
            keyless = overrides.get(name, ...) is None
            ours, theirs = (_pairs(each, name, link.address, keyless) for each in (own, generic))
            usual = link.usual or fields[link.address].default
            pair = choose_pair(
                ours, theirs, usual, needs_key=link.needed, gets_documents=link.gets_documents
            )
            for half, entry in zip((name, link.address), pair, strict=True):
                given.pop(half, None)
                given |= {half: entry} if entry else {}
    return given


def _winners(layers: Layers) -> dict[str, Given]:
    return dict(ChainMap(*layers.values()))


def _pairs(layers: Layers, key: str, address: str, keyless: bool) -> list[Pair]:
    pairs = (
        Pair(place, None if keyless else layer.get(key), layer.get(address))
        for place, layer in layers.items()
    )
    return [pair for pair in pairs if pair.key or pair.address]


def _read_variables(
    fields: Mapping[str, FieldInfo], place: Place
) -> tuple[dict[str, Given], dict[str, Given]]:
    """The fields that a place sets under our own names, and under generic ones."""
    variables = os.environ if place == "environment" else _read_dotenv(Path(place))
    suffix = "" if place == "environment" else f" in {place}"
    own: dict[str, Given] = {}
    generic: dict[str, Given] = {}
    for name, field in fields.items():
        env = next((extra for extra in field.metadata if isinstance(extra, Env)), Env())
        for variable in (*env.names, f"DEEP_INQUIRE_{name.upper()}", env.generic):
            if value := variables.get(variable, "").strip():
                found = generic if variable == env.generic else own
                found.setdefault(name, Given(value, variable + suffix))
    return own, generic


def _read(path: Path) -> str:
    try:
        return decode_text(path.read_bytes()) if path.is_file() else ""
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {path}: {error}") from error


def _read_dotenv(path: Path) -> dict[str, str]:
    variables = {}
    for binding in parse_stream(io.StringIO(_read(path))):
        if binding.error:
            raise UsageError(f"Line {binding.original.line} of {path} is not NAME=value")
        if binding.key and binding.value:
            variables[binding.key] = binding.value
    return variables


def _read_config(path: Path) -> dict[Any, Any]:
    if not (text := _read(path)).strip():
        return {}
    import yaml

    try:
        config = yaml.safe_load(text.replace("\xa0", " "))  # as pasted from a web page
    except yaml.YAMLError as error:
        # The parser's own message quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise UsageError(f"{path} is not valid YAML{where}") from None
    if not isinstance(config, dict | None):
        raise UsageError(f"{path} must hold lines of `name: value`")
    return config or {}
