"""A byline as people and bodies. A name is taken apart only where it is plainly a person's."""

import re
import tomllib
from collections import defaultdict
from importlib.resources import files

from deep_inquire.facts.companies.directory import KNOWN, SUFFIXES, name_key
from deep_inquire.types.publications import Author, is_initials

_LISTS = tomllib.loads((files(__package__) / "authors.toml").read_text("utf-8"))
_WORDS = {name: frozenset(words.split()) for name, words in _LISTS.items()}
_NAME_WORD = re.compile(r"[^\W\d_]+(?:(?:[-'’]|\.-?)[^\W\d_]+)*\.?")
_BETWEEN_PEOPLE = re.compile(r",? (?:and|und|&) |, ")
_LONGEST_NAME = 4  # words, less particles


def authors_of(byline: str, site: str = "") -> tuple[Author, ...]:
    """Each once. A name that is, or starts with, the name of `site` is the publisher's."""
    names = [name for part in byline.split(";") if (name := " ".join(part.split()).strip(" ,…"))]
    found: defaultdict[str, list[Author]] = defaultdict(list)
    authors = []
    for name in names:
        if _plain(name) in _WORDS["nobody"]:
            continue
        is_publisher = bool(
            {name_key(name), name_key(name.split()[0])} & {*map(name_key, site.split("."))}
        )
        people = [] if is_publisher else _people(name, is_listed=len(names) > 1)
        for author in people or [Author(name)]:
            namesakes = found[_plain(author.family)]
            if not any(_is_same(author, other) for other in namesakes):
                namesakes.append(author)
                authors.append(author)
    return tuple(authors)


def author_named(name: str) -> Author:
    """One name from a list of authors."""
    return next(iter(_people(name, is_listed=True)), Author(name)) if name else Author("")


def people_in(line: str) -> list[Author]:
    """Empty unless the line is nothing but people's names, each in its usual order."""
    words = (
        word.title() if line.isupper() and not is_initials(word) else word for word in line.split()
    )
    names = _BETWEEN_PEOPLE.split(" ".join(words).replace(" And ", " and "))
    people = [_person(name, "") if _is_one_person(name) else None for name in names]
    return [person for person in people if person] if all(people) else []


def _is_one_person(name: str) -> bool:
    """Four whole words are as likely two people with nothing between them."""
    whole = [word for word in _proper(name.split()) if not is_initials(word)]
    return len(whole) < _LONGEST_NAME and _could_be_personal(name)


def _is_same(one: Author, other: Author) -> bool:
    """Of one family name: "Troy" is "Troy L.", but "Wei J." is not "Wei K."."""
    shorter, longer = sorted((_plain(each.given).split() for each in (one, other)), key=len)
    return longer[: len(shorter)] == shorter and one.generation == other.generation


def _people(name: str, *, is_listed: bool) -> list[Author]:
    """Empty if it is a body's name, or may be. Among semicolons, a comma inverts one name."""
    parts = _BETWEEN_PEOPLE.split(name)
    generation = next((part for part in parts[1:] if _plain(part) in _WORDS["generations"]), "")
    if generation:
        parts.remove(generation)
    if not all(map(_could_be_personal, parts)) or name_key(name) in KNOWN:
        return []
    if len(parts) == 2 and f"{parts[0]}, " in name:
        family, given = (part.split() for part in parts)
        is_one = len(_proper(family)) == 1 or len(given) == 1 or is_initials(given[-1])
        if is_listed or is_one:
            return [Author(parts[0], parts[1], generation)]
        if not (is_initials(family[0]) and is_initials(given[0])):
            return []  # "García Márquez, Gabriel José" and "Ada Berg, Tam Neil" look alike
    people = [_person(part, generation if len(parts) == 1 else "") for part in parts]
    return [person for person in people if person] if all(people) else []


def _person(name: str, generation: str) -> Author | None:
    words = name.split()
    if _plain(words[0]) in _WORDS["titles"]:
        del words[0]
    if words and _plain(words[-1]) in _WORDS["generations"]:
        generation = words.pop()
    if len(words) < 2 or words[-1].isupper() or words[0].islower():
        return None
    starts = (n for n, word in enumerate(words) if n and _plain(word) in _WORDS["particles"])
    start = next(starts, len(words) - 1)
    return Author(" ".join(words[start:]), " ".join(words[:start]), generation)


def _could_be_personal(name: str) -> bool:
    words = _proper(name.split())
    return 0 < len(words) <= _LONGEST_NAME and all(
        _NAME_WORD.fullmatch(word)
        and (word[0].isupper() or _plain(re.split("[-'’]", word)[0]) in {*_WORDS["particles"], "d"})
        and _plain(word) not in _WORDS["bodies"]
        and (_plain(word) not in SUFFIXES or ("." in word[:-1] and word != "L.P."))
        and (not word.isupper() or is_initials(word) or _plain(word) in _WORDS["generations"])
        for word in words
    )


def _proper(words: list[str]) -> list[str]:
    """The last word is a name whatever it is, as in "Minh Le"."""
    return [word for word in words[:-1] if _plain(word) not in _WORDS["particles"]] + words[-1:]


def _plain(text: str) -> str:
    return text.casefold().replace(".", "")
