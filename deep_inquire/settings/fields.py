"""The building blocks of the settings' sections."""

import json
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict


class Section(BaseModel):
    """A group of settings. `Settings` inherits them all, so their names share one namespace."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True
    )


class Env:
    """The variables that set a field, first one first, besides DEEP_INQUIRE_<FIELD>.

    `generic` is one that other programs read too. Ours outrank it, wherever it stands.
    """

    def __init__(self, *names: str, generic: str = "") -> None:
        self.names = names
        self.generic = generic


@dataclass(frozen=True)
class KeyOf:
    """Marks a key, and names the field with its server's address. The two are read as a pair."""

    address: str
    usual: str = ""  # the address, if that field has no default
    needed: bool = True
    gets_documents: bool = False


def _split(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


def _parse_json(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value


def _check_url(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must be a URL that starts with http:// or https://")
    return value.rstrip("/")


CommaSeparated = BeforeValidator(_split)
"""A list that a variable gives as `a,b,c`."""

AsJson = BeforeValidator(_parse_json)
"""A mapping or nested value that a variable gives as JSON."""

Words = Annotated[tuple[str, ...], CommaSeparated]
BaseUrl = Annotated[str, AfterValidator(_check_url)]
