"""The entities that rules can find in a sentence."""

import re
import unicodedata

from deep_inquire.facts.periods.naming import periods_in, without_periods
from deep_inquire.memory.cues import first_cued
from deep_inquire.memory.lesson import Entity
from deep_inquire.text.names import names
from deep_inquire.text.numbers import find_quantities

_LEGAL_FORM = re.compile(r"^the | (?:inc|corp|corporation|co|ltd|llc|plc|gmbh|ag|sa|nv|asa)$")
_TITLE = "(?:Mrs|Mr|Ms|Dr|Prof|President|Senator|CEO|Chief Executive)"
_CALENDAR = re.compile(
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)"
)


def name_key(name: str) -> str:
    """The same for "Apple", "APPLE" and "Apple Inc."."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace(".", "")
    return _LEGAL_FORM.sub("", " ".join(re.findall(r"[\w$€£¥%&]+", plain)))


def find_entities(sentence: str, context: str) -> list[Entity]:
    """`context` is the text around, which shows whether an opening word is a name."""
    found: dict[str, Entity] = {}
    for name in names(without_periods(sentence)):
        if _CALENDAR.fullmatch(name) or not _is_name(name, sentence, context):
            continue
        kind = first_cued(name, "law", "event", "organisation", "place") or "name"
        name = re.sub(rf"^{_TITLE}\b ?", "", name)
        if re.search(rf"\b{_TITLE}\.? {re.escape(name)}", sentence):
            kind = "person"
        short = re.search(rf"{re.escape(name)}\.? \((?:\w+: ?)?([A-Z]{{2,6}})\)", sentence)
        aliases = (short[1],) if short and short[1][0] == name[:1] else ()
        found[name] = Entity(name, kind, aliases)
    known = {alias for entity in found.values() for alias in entity.aliases}
    amounts = (q.text for q in find_quantities(sentence) if q.currency or q.unit)
    return [
        *(entity for name, entity in found.items() if name and name not in known),
        *(Entity(str(when), "date") for when in periods_in(sentence) if when.year),
        *(Entity(amount, "amount") for amount in amounts),
    ]


def _is_name(name: str, sentence: str, context: str) -> bool:
    if " " in name or not name.istitle():
        return True
    word = re.escape(name)
    inside = rf"(?<=[a-z,;] ){word}\b|\b{word}(?:['’]s| \([A-Z])"
    return bool(re.search(inside, f"{sentence}\n{context}"))
