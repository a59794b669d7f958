"""Numbers that measure nothing, as in "ASC 606", "the 767", "due in 1-3 years"."""

import re
from collections.abc import Sequence

from deep_inquire.facts.passages import blocks_of
from deep_inquire.facts.prose.mentions import Mention
from deep_inquire.types.documents import Table
from deep_inquire.verify.gate.evidence.index import EvidenceIndex
from deep_inquire.verify.gate.quotations import normalised

_TITLE = re.compile(r"\b(?:[A-Z]{3,5}|(?:Note|Item|Section|Table|Level|Tier|Topic|Rule)s?) $")
_RUN = re.compile(
    r"(?:(?:more|less) than |over |under |within |up to )?\d+(?: ?(?:-|–|to) ?\d+)? \w+"
)
_MODEL = r"\d{3}[A-Z]?(?:-\d)?\b(?![%,.]\d|%)"
_MODELS = re.compile(rf"\b[Tt]he {_MODEL}(?:(?:,|,? and) {_MODEL})*|\b\d{{3}}-\d\b")
_FACTOR = re.compile(r"(?i)\b(?:divid|multipl)\w+ (?:[a-z ]+ )?by $")
_WINDOW = re.compile(r"(?<=-year) (?:average|CAGR|compound|period)\b")
_FACTORS = (2, 3, 4, 100, 365, 1000)
SPANS = ("days", "weeks", "months", "years")


def is_a_name(mention: Mention, sentence: str, cited: Sequence[str], index: EvidenceIndex) -> bool:
    """Whether it tells a method, or is in a name that the evidence uses. It is then a word."""
    quantity = mention.quantity
    start, end = quantity.span
    if not quantity.text[:1].isdigit() or quantity.currency or quantity.scale:
        return False
    if _is_of_a_method(sentence, mention):
        return True
    passages = [index.passages[key] for key in cited if key in index.passages]
    # "The 500 stores" counts something, and "the 767" does not.
    models = (run for run in _MODELS.finditer(sentence) if run.start() <= start < run.end())
    if not mention.counts and next(models, None):
        return any(re.search(rf"(?<![\d,.$]){quantity.text}\b", p.text) for p in passages)
    if title := not quantity.unit and quantity.text.isdigit() and _TITLE.search(sentence[:start]):
        name = normalised(sentence[title.start() : end])
        is_counted = mention.counts and title[0].isupper()  # "the FDA 12 times"
        return not is_counted and any(name in normalised(passage.text) for passage in passages)
    runs = (run[0] for run in _RUN.finditer(sentence) if run.start() <= start < run.end())
    if quantity.unit not in SPANS or not (run := next(runs, "")):
        return False
    tables = (b for passage in passages for b in blocks_of(passage) if isinstance(b, Table))
    headings = (normalised(cell) for table in tables for cell in table.header[1:])
    return normalised(run) in headings


def _is_of_a_method(sentence: str, mention: Mention) -> bool:
    start, end = mention.quantity.span
    is_a_factor = mention.quantity.value in _FACTORS and not mention.quantity.unit
    is_passive = "ed by" in sentence[:start][-7:]  # "sales multiplied by 3"
    is_told = is_a_factor and not is_passive and _FACTOR.search(sentence[:start])
    return bool(is_told or _WINDOW.match(sentence, end))
