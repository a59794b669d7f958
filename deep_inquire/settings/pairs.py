"""Which server a service is asked at, and which key it gets.

A key belongs to the address written beside it or, with none there, to the service's usual address.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from deep_inquire.errors import UsageError

Place = Literal["keywords", "environment", ".env.secret", ".env", "config.yaml"]


@dataclass(frozen=True)
class Given:
    """A value, and where the user would go to change it."""

    value: Any
    place: str


@dataclass(frozen=True)
class Pair:
    """What one place says of one service. At least one of the two is there."""

    place: Place
    key: Given | None
    address: Given | None


def choose_pair(
    pairs: Sequence[Pair],
    generic: Sequence[Pair],
    usual: str | None,
    *,
    needs_key: bool,
    gets_documents: bool,
) -> tuple[Given | None, Given | None]:
    """The key and the address in force, from pairs in order of rank.

    `generic` are those under names that other programs read too. Raises UsageError rather than
    guess which server a key is for.
    """

    def server(pair: Pair) -> str:
        return str((pair.address and pair.address.value) or usual).rstrip("/")

    if not (ranked := pairs or generic):
        return None, None
    first = ranked[0]
    chosen = next((pair for pair in ranked if pair.address), first)
    key = next((p.key for p in (*pairs, *generic) if p.key and server(p) == server(chosen)), None)
    if server(first) != server(chosen):
        # A whole pair in a file of ours stands, whatever key the shell holds for other uses.
        if not (chosen.key and chosen.place != ".env" and first.place != "keywords"):
            raise _apart(first.key, chosen.address)
    elif key is None and (needs_key or chosen.place == ".env"):
        for other in ranked:
            if other.key and (chosen.place == ".env" or not other.address):
                raise _apart(other.key, chosen.address)
    if gets_documents and chosen.place == ".env":
        # That file may be another program's, in whatever folder the user happens to work.
        for other in pairs:
            if other.place == "config.yaml" and server(other) != server(chosen):
                raise _rivals(chosen, other)
    if pairs and chosen.address is None:
        for other in generic:
            if other.place == first.place and not other.key and server(other) != server(chosen):
                raise _apart(key, other.address)
    return key, chosen.address


def _rivals(*pairs: Pair) -> UsageError:
    here, home = (given.place for pair in pairs if (given := pair.address or pair.key))
    return UsageError(
        f"{here} and {home} are for different servers, so nothing was sent to either. To use the "
        "first, move its lines to .env.secret. To use the second, remove them or work in another "
        "folder."
    )


def _apart(key: Given | None, address: Given | None) -> UsageError:
    assert key and address
    return UsageError(
        f"It is not clear that the key {key.place} is meant for the server that {address.place} "
        "names, so it was sent nowhere. Set a key and its address in one place, under names that "
        "begin alike, or remove one of them."
    )
