"""The words of headings, cells and questions, in the form in which they are compared."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

from deep_inquire.errors import RunError
from deep_inquire.text.words import terms

WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


class Declined(RunError):
    """Why a table cannot answer, in words for the user."""


class Ambiguous(Declined):
    """It names the candidates."""


@cache
def word_list(section: str, name: str) -> frozenset[str]:
    listed = WORDS[section][name]
    return frozenset(listed.split() if isinstance(listed, str) else listed)


def folded(value: str) -> str:
    """The same for "West", "WEST." and "Ｗｅｓｔ"."""
    return unicodedata.normalize("NFKC", value).casefold().strip().removesuffix(".")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def heading_words(heading: str) -> list[str]:
    """Also those of "unitPrice"."""
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))


def stem(word: str) -> str:
    return "".join(terms(word)) or word


def quoted(names: list[str], joint: str = "or", most: int = 12) -> str:
    shown = [f"“{name[:80]}”" for name in names[:most]]
    shown += [f"{len(names) - most:,} more"] * (len(names) > most)
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if shown[1:] else "".join(shown)
