"""A question about insiders' trades or a manager's holdings, read by rules or by the model."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import BaseModel

from deep_inquire.errors import UsageError
from deep_inquire.facts.companies.directory import SUFFIXES
from deep_inquire.facts.periods.ranges import read_when, time_spans
from deep_inquire.facts.request.tokens import listed
from deep_inquire.types.requests import Dealing, OwnershipAsked, OwnershipMeasure, Timeframe

_FORM_4, _FORM_13F = re.compile(r"(?i)\bforms? 4s?\b"), re.compile(r"(?i)\b(?:forms? )?13-?fs?\b")
_WORD = re.compile(r"\w+(?:[.&-]\w+)*|&|['’]s?\b|[^\w\s]")
_BOUGHT, _SOLD, _CHANGED = listed("bought"), listed("sold"), listed("traded")
_INSIDERS, _ROLES = listed("insiders"), listed("insider_roles")
_PORTFOLIO, _HOLD, _STOCK = listed("portfolio"), listed("holding"), listed("stock")
_KNOWN = _BOUGHT | _SOLD | _CHANGED | _INSIDERS | _ROLES | _PORTFOLIO | _HOLD | _STOCK
_KNOWN |= listed("around_ownership")
_PICKING = frozenset(("largest", "biggest", "top", "most", "which", "who"))  # a row, not a total
_COUNTED: dict[str, OwnershipMeasure] = {"shares": "shares"}
_COUNTED |= dict.fromkeys(("positions", "holdings", "stocks"), "positions")
_HELD = r"(?:shares of|stock of|(?:stake|position|holdings) in) {0}|{0} (?:shares|stock|stake)"
_BEFORE_THE_SUBJECT = ("did", "does", "do", "has", "have", "is", "by")


class OwnershipDraft(BaseModel):
    kind: Literal["none", "insiders", "holdings"]
    filer: str = ""
    party: str = ""
    period: str = ""
    direction: Dealing = ""
    measure: OwnershipMeasure = ""


def may_be_about_ownership(question: str) -> bool:
    """Whether the model is worth asking."""
    words = set(_WORD.findall(question.lower()))
    has_form = _FORM_4.search(question) or _FORM_13F.search(question)
    deals = words & (_BOUGHT | _SOLD | _HOLD) and words & _STOCK
    return bool(has_form or deals or words & _INSIDERS or _PORTFOLIO & set(_WORD.findall(question)))


def from_draft(draft: OwnershipDraft, question: str, today: date) -> OwnershipAsked | None:
    """None if it asks for no such thing, or drops or changes a period that the question names."""
    try:
        when, named = read_when(draft.period, today), read_when(_FORM_4.sub("", question), today)
    except UsageError:
        return None
    is_moved = (named.points and when.points != named.points) or named.fiscal > when.fiscal
    is_unread = (draft.period.strip() or named.count) and not _is_a_period(when)
    if draft.kind == "none" or not draft.filer.strip() or is_moved or is_unread:
        return None
    return OwnershipAsked(
        kind=draft.kind,
        filer=draft.filer.strip(),
        party=draft.party.strip(),
        when=when,
        direction=draft.direction,
        measure=draft.measure,
    )


def read_ownership(question: str, today: date) -> OwnershipAsked | None:
    """With a word that rules cannot place, only a form's own name gets tables, and no figure."""
    if not may_be_about_ownership(question):
        return None
    form = "insiders" if _FORM_4.search(question) else "holdings" * bool(_FORM_13F.search(question))
    text = _FORM_13F.sub(",", _FORM_4.sub(",", question))
    text = re.sub(r"(?i)\bthis year\b", "year to date", text)
    try:
        when = read_when(text, today)
        is_dated = all(_is_a_period(read_when(text[a:b], today)) for a, b in time_spans(text))
    except UsageError:
        return None
    for start, end in time_spans(text):
        text = text[:start] + "," + " " * (end - start - 1) + text[end:]
    names, subject, words = _names_and_words(_WORD.findall(text))
    is_whole = is_dated and all(word in _KNOWN for word in words if word.isalnum())
    if not 0 < len(names) < 3 or not (is_whole or form):
        return None
    said, other = set(words), next((name for name in names if name != subject), "")
    direction, measure = _direction(said), _measure(words) if is_whole else ""
    if other and subject not in _subjects(text, names):
        return None  # a list of names, or no telling which of them acts
    if form == "insiders" or said & (_INSIDERS | _ROLES):
        if other and said & _INSIDERS:
            return None
        if not (form or direction) or len(said & _ROLES) + len(names) > 2 or said & _HOLD:
            return None
        filer, party = (other, subject) if other else (subject, "".join(said & _ROLES))
        return OwnershipAsked(
            kind="insiders",
            filer=filer,
            party=party,
            when=when,
            direction=direction,
            measure=measure,
        )
    is_listed = form or said & _PORTFOLIO or "stocks" in said
    if not (is_listed or other):
        return None  # a company that buys shares is buying back its own
    if other and not re.search(_HELD.format(re.escape(other)), text):
        return None  # it may be the buyer, or the occasion
    if "portfolio" in said and not (form or other or said & _STOCK):
        measure = ""  # a bank's or a drug maker's is another thing
    return OwnershipAsked(
        tentative=not form,
        kind="holdings" if is_listed or not direction else "either",
        filer=subject,
        party=other,
        when=when,
        direction=direction,
        measure=measure,
    )


def _is_a_period(when: Timeframe) -> bool:
    return bool(when.points or when.count or when.year_to_date or when.frequency == "ttm")


def _names_and_words(tokens: Sequence[str]) -> tuple[list[str], str, list[str]]:
    """Runs of capitalised words, the one of them that acts or owns, and all other words."""
    runs: list[tuple[int, list[str]]] = []
    words = []
    for number, token in enumerate(tokens):
        carries_on = runs and runs[-1][0] + len(runs[-1][1]) == number
        is_capital = token != token.lower()
        following = "".join(tokens[number + 1 : number + 2])
        is_link = token == "&" or (token == "of" and following.istitle())  # Bank of America
        if carries_on and (is_link or (is_capital and token.lower() in SUFFIXES)):
            runs[-1][1].append(token)
        elif not is_capital or token.lower() in _KNOWN:
            words.append(token.lower())
        elif carries_on:
            runs[-1][1].append(token)
        else:
            runs.append((number, [token]))
    names = [" ".join(run) for _, run in runs]
    return names, next(iter((*_subjects(" ".join(tokens), names), *names)), ""), words


def _subjects(text: str, names: Sequence[str]) -> list[str]:
    """As in "did X sell" and "X's stake"."""
    leads = "|".join(_BEFORE_THE_SUBJECT)
    owners = [name for name in names if re.search(rf"{re.escape(name)} ?['’]", text)]
    acting = [name for name in names if re.search(rf"(?i)\b(?:{leads}) {re.escape(name)}", text)]
    joined = r"(?: ?['’]s?)? ?(?:and|or|,) ".join(map(re.escape, names))
    is_list = len(names) > 1 and re.search(joined, text)
    return [] if is_list or len(acting or owners) > 1 else acting or owners


def _direction(words: set[str]) -> Dealing:
    bought, sold = words & _BOUGHT, words & _SOLD
    if (bought and sold) or "net" in words or (words & _CHANGED and not (bought or sold)):
        return "either"
    return "bought" if bought else "sold" if sold else ""


def _measure(words: Sequence[str]) -> OwnershipMeasure:
    text = f" {' '.join(words)} "
    if _PICKING & {*words}:
        return ""
    if counted := re.search(r" (?:how many|number of) (\w+)", text):
        return _COUNTED.get(counted[1], "")
    return "dollars" if re.search(" (?:how much|value|worth) ", text) else ""
