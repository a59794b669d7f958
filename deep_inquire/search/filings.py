"""A question about which filings mention something, as the fields of a full-text search."""

import re
from dataclasses import dataclass
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.ranges import read_when, time_spans, window_of
from deep_inquire.search.questions import read_question
from deep_inquire.text.names import names

_FORM = re.compile(r"(?i)\b(10|8|6|20|40)-?([kqf])s?\b|\b([SF])-([14])s?\b")
_PROXY = re.compile(r"(?i)\bprox(?:y statements?|ies)\b")
_QUOTED = re.compile(r"[\"“]([^\"“”]{2,120})[\"”]")
_ABOUT_FILINGS = re.compile(
    r"(?i)\b(?:SEC|EDGAR|filings?|filed|forms?|their|its|(?:annual|quarterly) reports?)\b"
)
_MOST_WORDS = 6  # each must be in the document
_LONGEST_PHRASE = 3


@dataclass(frozen=True, kw_only=True)
class FilingSearch:
    words: str  # with phrases in quotes
    forms: tuple[str, ...]
    filer: str
    since: date | None
    until: date | None

    @property
    def said(self) -> str:
        """The words may stand far apart in a document."""
        return " and ".join(re.findall(r'"[^"]*"|\S+', self.words))


def read_filing_search(question: str, today: date) -> FilingSearch | None:
    """What comes after "mention" is looked for, and a name before it is the filer."""
    kind = read_question(question).kind
    if not kind.verb:
        return None
    phrases, text = _QUOTED.findall(question), _QUOTED.sub(",", question)
    forms = ["-".join(filter(None, parts)).upper() for parts in _FORM.findall(text)]
    forms += ["DEF 14A"] * bool(_PROXY.search(text))
    text = _ABOUT_FILINGS.sub(",", _PROXY.sub(",", _FORM.sub(",", text)))
    try:
        window = window_of(read_when(text, today), today)
    except UsageError:
        window = None
    for start, end in sorted(time_spans(text), reverse=True):
        text = text[:start] + "," * (end - start) + text[end:]
    before, *after = re.split(kind.verb, text, maxsplit=1, flags=re.IGNORECASE)
    words = [f'"{phrase}"' for phrase in phrases] or _topic(" ".join(after))
    # A capital that only opens the question makes no name, unless something is its own.
    filers = names(re.sub(r"^\W*\w+\b(?! ?['’]s| [A-Z]\w*['’]s)", ",", before))
    if not words or filers[1:]:
        return None
    return FilingSearch(
        words=" ".join(words),
        forms=tuple(dict.fromkeys(forms)),
        filer="".join(filers),
        since=window[0] if window else None,
        until=window[1] if window else None,
    )


def _topic(text: str) -> list[str]:
    """A name is one phrase, and so are a few words that stand together, as "going concern"."""
    topic = read_question(text)
    together = " ".join(topic.concepts)
    is_phrase = together in topic.text and 0 < len(topic.concepts) <= _LONGEST_PHRASE
    parts = (*topic.entities, *topic.places, *([together] if is_phrase else topic.concepts))
    return [f'"{part}"' if " " in part else part for part in parts[:_MOST_WORDS]]
