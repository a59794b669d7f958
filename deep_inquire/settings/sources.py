"""Where settings come from: the environment, then the .env files, then config.yaml."""

import difflib
import io
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic.fields import FieldInfo

from deep_inquire.errors import UsageError
from deep_inquire.settings.fields import Env
from deep_inquire.text.decoding import decode_text


@dataclass(frozen=True)
class Given:
    """A value, and where the user would go to change it."""

    value: Any
    place: str


def variable_names(name: str, field: FieldInfo) -> tuple[str, ...]:
    own = [n for extra in field.metadata if isinstance(extra, Env) for n in extra.names]
    return (*own, f"DEEP_INQUIRE_{name.upper()}")


def gather(fields: Mapping[str, FieldInfo], overrides: Mapping[str, Any]) -> dict[str, Given]:
    """The winning value of every setting that has one."""
    given = {name: Given(value, name) for name, value in overrides.items()}
    layers: list[tuple[str, Mapping[str, str]]] = [("", os.environ)]
    layers += [(f" in {name}", _read_dotenv(Path(name))) for name in (".env.secret", ".env")]
    for suffix, variables in layers:
        for name, field in fields.items():
            for variable in variable_names(name, field):
                if value := variables.get(variable, "").strip():
                    given.setdefault(name, Given(value, variable + suffix))
    home = given.get("home", Given(user_data_path("deep-inquire", appauthor=False), "home"))
    given["home"] = Given(Path(home.value).expanduser().absolute(), home.place)
    config = given["home"].value / "config.yaml"
    for name, value in _read_config(config).items():
        if value is not None:
            given.setdefault(str(name), Given(value, f"{name} in {config}"))
    for name in given.keys() - fields.keys():
        near = difflib.get_close_matches(name.lower(), fields, n=1)
        hint = f"; did you mean {near[0]}?" if near else ""
        raise UsageError(f"Unknown setting {given[name].place}{hint}")
    return given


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
