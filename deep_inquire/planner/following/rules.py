"""A follow-up, made by rules into the earlier request with one or more of its parts changed.

The result is a whole question, since each worker reads one with the names that it holds. Where
it asks for figures, it is read back here, and stands only if nothing else has changed.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from deep_inquire.errors import UsageError
from deep_inquire.facts.periods.ranges import read_when
from deep_inquire.facts.request.reading import read_request
from deep_inquire.planner.following.parts import Parts, Place, any_of
from deep_inquire.planner.following.periods import (
    RELATIVE,
    THEN,
    Periods,
    is_timed,
    with_preposition,
    without_preposition,
)
from deep_inquire.text.words import terms
from deep_inquire.types.requests import Request, Timeframe

_OPENER = re.compile(rf"(?i)(?:{any_of('openers')}[ ,]*)+")
_OWNER = re.compile(f"(?i){any_of('owners')}")
_SUBJECT = re.compile(f"(?i){any_of('subjects')}")
_BESIDE = re.compile(f"(?i){any_of('beside')}")
_ALONE = re.compile(f"(?i){any_of('alone')}")
_IDLE = re.compile(rf"(?i){any_of('idle', 'beside', 'alone', 'openers', 'subjects')}|'s|\W")
_POINTER = re.compile(f"(?i){any_of('pointers')}")
_POINTS_BACK = re.compile(rf"(?i){any_of('subjects', 'pointers')}")
_STANDS_FOR = re.compile(rf"(?i){any_of('subjects', 'owners', 'persons')}|{any_of('pointers')}$")
_ASKS = re.compile(r"(?i)(?:wh|how\b|did\b|do|is\b|was\b|were\b|are\b|ha[sv]|compare|show|list)")
_NO_SUMS = "rules do not compute with an earlier answer"


class Unplaced(UsageError):
    """Rules cannot tell what a follow-up changes."""


def in_full(question: str, before: str, today: date) -> str:
    """A question that stands alone comes back as it is. Raises `Unplaced` rather than guess."""
    try:
        return _FollowUp(question, before, today).in_full()
    except UsageError as error:
        raise Unplaced(
            f"“{question}” could not be read as a change to “{before}”: "
            f"{str(error).rstrip('.')}. Ask it as a whole question."
        ) from None


def last_in_full(questions: Sequence[str], today: date) -> str:
    """Each follows the one before. An earlier one that could not be placed changed nothing."""
    whole, *rest = questions
    for question in rest[:-1]:
        with suppress(Unplaced):
            whole = in_full(question, whole, today)
    return in_full(rest[-1], whole, today) if rest else whole


class _FollowUp:
    def __init__(self, question: str, before: str, today: date) -> None:
        self._question, self._today = question, today
        self._old = Parts(_plain(before))
        text = _plain(question)
        self._opener = opener[0] if (opener := _OPENER.match(text)) else ""
        self._new = Parts(text[len(self._opener) :].rstrip("?.! "))
        self._periods = Periods(self._new, self._old, today)
        request = read_request(self._old.text, today)
        self._asked = request.asked
        # A line that no metric names is taken for a figure if it is asked for at a time.
        self._is_for_figures = self._old.names_a_line or any(
            not one.tentative or (one.when.points and not request.wants_words)
            for one in self._asked
        )

    def in_full(self) -> str:
        new = self._new
        if new.names_a_line:
            return self._with_its_line()
        if relative := RELATIVE.search(new.text):
            rest = Parts(new.text.replace(relative[0], " "))
            if not _left_over(rest):
                return self._with_its_subjects(rest, self._periods.shifted(relative))
        if not (left := _left_over(new)):
            if (new.owners or new.when) and self._leans:
                return self._with_its_subjects(new, self._periods.asked())
        elif self._is_for_figures:
            if new.of_kind("operations", "by", "basis") and not new.of_kind("word", "number"):
                return self._with_its_operation()
            if self._opener and not (_ASKS.match(new.text) or _OWNER.search(new.text)):
                raise UsageError(f"rules cannot tell what “{left}” narrows or replaces")
        return self._for_words()

    @property
    def _leans(self) -> bool:
        """ "And Walmart?" and "What was it in 2023?" do. "What is Walmart?" does not."""
        text = self._new.text
        is_bare = self._is_for_figures and not (_ASKS.match(text) and self._new.owners)
        return bool(self._opener or is_bare or _POINTS_BACK.search(text))

    def _with_its_subjects(self, new: Parts, time: str) -> str:
        """The earlier question, of other companies or another time."""
        old = self._old
        changes: list[tuple[Place, str]] = []
        if old.of_kind("operations") and re.search(r"(?i)\b(?:value|amount)\b", new.text):
            raise UsageError("rules cannot tell whether the figure or its change is meant")
        compares = any(token.value == "compare" for token in new.tokens) or bool(
            new.tokens and new.tokens[0].is_("join")  # "versus 2022"
        )
        owners = self._owners(new, compares) if new.owners else []
        if owners:
            if not old.who:
                raise UsageError("rules cannot tell whose place that name takes")
            changes.append((old.who, _joined(owners)))
        if time:
            if compares and not owners:
                time = f"{self._periods.earlier()} and {without_preposition(time)}"
            changes.append(self._periods.in_place_of_the_earlier(time))
        text = old.text
        for (start, end), words in sorted(changes, reverse=True):
            text = text[:start] + words + text[end:]
        if old.names_a_line or not owners:
            self._check(text, owners, time)
        return text

    def _owners(self, new: Parts, compares: bool) -> list[str]:
        """A company joins a comparison, and takes the place of one that stood alone."""
        old = self._old.owners
        if not (self._opener or new.companies or new.text.find(new.owners[0])):
            raise UsageError(f"rules cannot tell whether {new.owners[0]} is a name")
        if re.search(r"(?i)\binstead of\b", new.text):
            *added, gone = new.owners
            if not added or gone not in old:
                raise UsageError("rules cannot tell what it replaces")
            return [name for one in old for name in (added if one == gone else [one])]
        if _ALONE.search(new.text) or set(new.owners) <= set(old):
            return new.owners
        joins = compares or len(old) > 1 or _BESIDE.search(self._question)
        return list(dict.fromkeys([*old, *new.owners])) if joins else new.owners

    def _check(self, text: str, owners: list[str], time: str) -> None:
        before, after = (
            read_request(one, self._today, guess=bool(owners)) for one in (self._old.text, text)
        )
        when = read_when(time, self._today)
        keeps_time = not time or all(
            (one.when.points, one.when.count) == (when.points, when.count) for one in after.asked
        )
        named = set(Parts(text).owners)
        if _lines(before) != _lines(after) or not keeps_time or not set(owners) <= named:
            raise UsageError("that would change more of it than was asked")

    def _with_its_line(self) -> str:
        """Its own words, with the earlier companies and time where it names none."""
        new, text = self._new, self._new.text
        if self._is_for_figures and _computes_on_an_answer(new):
            raise UsageError(_NO_SUMS)
        refers = _has_loose(_OWNER, new) or _has_loose(_SUBJECT, new) or THEN.search(text)
        if not self._opener and (new.owners or not (refers or _is_only_lines(new))):
            return self._question
        if not (self._is_for_figures or self._old.owners):
            return self._for_words()
        if relative := RELATIVE.search(text):
            if Parts(text.replace(relative[0], " ")).of_kind("time", "operations"):
                raise UsageError(f"rules cannot tell what “{relative[0]}” is counted from")
            text = text.replace(relative[0], self._periods.shifted(relative))
        elif not new.years and self._old.years and read_when(text, self._today).points:
            text = text.replace(new.at(new.when), self._periods.asked(), bool(new.when))
        if not new.companies:
            text = self._owned(text)
        elif _OWNER.search(text) or _SUBJECT.search(text) or _BESIDE.search(text):
            raise UsageError("it names both a company and a line, and leans on the earlier ones")
        is_current = any(m.metric.kind in ("market", "document") for m in new.metrics)
        if not (relative or is_current or is_timed(new, self._today)) and self._periods.earlier():
            text = THEN.sub("", text).strip() + f" {with_preposition(self._periods.earlier())}"
        for one in read_request(whole := _as_a_question(text), self._today).asked:
            if one.unread and not one.tentative:
                raise UsageError(one.unread)
        return whole

    def _with_its_operation(self) -> str:
        """ "And by segment?" and "How much did it grow?" keep the earlier line."""
        new, asked = self._new, self._asked
        if (
            not asked
            or new.owners
            or any(one.unread or one.tentative or {*one.operations} - {"compare"} for one in asked)
        ):
            raise UsageError("rules cannot tell what it applies to")
        if RELATIVE.search(new.text) or _left_over(new, "operations", "by", "basis"):
            raise UsageError("rules cannot place all of its words")
        operations = [token.value for token in new.of_kind("operations")]
        time = self._periods.asked() or self._periods.earlier()
        when = read_when(time, self._today)
        if (
            not {*operations} <= {"growth", "yoy", "qoq"}
            and len(when.points) + (when.count or 0) < 2
        ):
            raise UsageError("it does not say over which periods")
        basis, by = ([new.at((t.start, t.end)) for t in new.of_kind(k)] for k in ("basis", "by"))
        lines = _joined([" ".join([*basis, one.label, *operations, *by]) for one in asked])
        return _as_a_question(f"{self._owned(f'its {lines}')} {with_preposition(time)}".strip())

    def _for_words(self) -> str:
        """A question for words keeps its own, and is told what "it" was."""
        new, old = self._new, self._old
        if new.owners:
            return self._question
        leans = bool(self._opener) or _has_loose(_STANDS_FOR, new) or not terms(new.text)
        if self._is_for_figures and not new.wants_words:
            leans = leans or _has_loose(_POINTER, new)
            if _computes_on_an_answer(new):
                raise UsageError(_NO_SUMS)
            if leans and new.of_kind("time", "number", "operations"):
                raise UsageError("rules cannot tell which figure it asks for")
        if _has_loose(_OWNER, new) and old.companies:
            return _as_a_question(self._owned(new.text))
        if not leans:
            return self._question
        subject = ", ".join([*old.owners, *(() if new.years else old.years)])
        is_enough = old.owners and terms(new.text) and not self._is_for_figures
        return f"{self._question} ({subject if is_enough else old.text.rstrip('?. ')})"

    def _owned(self, text: str) -> str:
        owners = self._old.owners
        pronoun = _OWNER.search(text) or _SUBJECT.search(text)
        if not owners:  # as of one company's documents
            return _OWNER.sub("the", text)
        if not pronoun:
            return f"{text} for {_joined(owners)}"
        if len(owners) > 1 and pronoun[0].lower() in ("it", "its", "the company", "the company's"):
            raise UsageError(f"“{pronoun[0]}” could be {' or '.join(owners)}")
        name = _joined(owners)
        name += "'s" * (pronoun.re is _OWNER and not name.endswith("'s"))
        return text[: pronoun.start()] + name + text[pronoun.end() :]


def _left_over(parts: Parts, *placed: str) -> str:
    """Its words that name no company and no time, and are not idle."""
    text = parts.text
    spans = [(t.start, t.end) for t in parts.of_kind(*placed)]
    spans += [(t.start, t.end) for t in parts.tokens if t.value == "compare" or t.is_("join")]
    spans += parts.places_of_owners
    for start, end in [*spans, *filter(None, [parts.when])]:
        text = text[:start] + " " * (end - start) + text[end:]
    if placed:
        text = re.sub(rf"(?i)\bmuch\b|{any_of('owners')}", " ", text)
    return " ".join(_IDLE.sub(" ", text).split())


def _computes_on_an_answer(parts: Parts) -> bool:
    """As "What is that divided by 2?" and "What is the net change?" do."""
    signs = [token for token in parts.of_kind("arithmetic") if not token.is_("join", "margin")]
    operations = parts.of_kind("operations")
    names_one = any(
        _POINTER.fullmatch(parts.text[: t.start].rstrip().rpartition(" ")[2]) for t in operations
    )
    computes = signs or names_one or (operations and not parts.names_a_line)
    names_little = not parts.names_a_line and len(parts.of_kind("word", "time")) < 2
    points_back = names_little or _POINTER.search(THEN.sub("", parts.text))
    return bool(computes and points_back and not (parts.owners or parts.wants_words))


def _has_loose(pronoun: re.Pattern[str], parts: Parts) -> bool:
    """Whether one comes before the question has named anything that it could stand for."""
    found = pronoun.search(parts.text)
    kinds = [token.kind for token in parts.tokens if found and token.start < found.start()]
    return bool(found) and "metric" not in kinds and kinds.count("word") < 2


def _is_only_lines(parts: Parts) -> bool:
    """As "What was net income?" is, and "What is net income?" or "How is it taxed?" are not."""
    return not parts.of_kind("word") and not re.match(r"(?i)what(?: is| are|'s)|how do", parts.text)


def _lines(request: Request) -> list[object]:
    return [
        replace(
            one,
            entities=(),
            when=Timeframe(),
            tentative=False,
            operations=tuple(name for name in one.operations if name != "compare"),
        )
        for one in request.asked
    ]


def _as_a_question(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}?" if _ASKS.match(text) else f"What was {text}?"


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").split())
