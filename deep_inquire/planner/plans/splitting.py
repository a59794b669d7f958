"""A plan made by rules, for when there is no model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deep_inquire.facts.companies.directory import Directory
from deep_inquire.facts.request.clauses import read_clauses
from deep_inquire.facts.request.signs import (
    is_about_companies,
    is_chain,
    is_numerical,
    needs_arithmetic,
)
from deep_inquire.facts.request.subjects import companies_in
from deep_inquire.facts.things import under_heading
from deep_inquire.planner.plans.comparisons import COMPARES, comparison_asked
from deep_inquire.text.names import names
from deep_inquire.text.words import terms
from deep_inquire.types.plans import Comparison, Plan, StepKind, SubQuestion, Tool

HOP = re.compile(r"#(\d{1,3})(?!\d)")  # not \b, since Chinese puts no space after it
_ASKS = r"(?:why|what|how|who|when|where|which|explain|describe|compare|summari[sz]e)\b"
_CLAUSE_BREAK = re.compile(rf"(?<=\?)\s+|(?<=？)|;\s+(?={_ASKS})|,?\s+and\s+(?={_ASKS})", re.I)
_ONE_FACT = re.compile(
    r"^(?:who|when|where|how (?:many|much|old|long|large|big)|what(?:'s| is| was| year| date)|"
    r"in (?:what|which) year)\b|多少|是谁|哪一?年",
    re.I,
)
_WIDE = re.compile(
    r"\b(?:why|how (?:did|does|do|has|have|is|are)|explain|analy[sz]\w+|trends?|outlook|impact|"
    r"effects?|risks?|strateg\w+|history|overview|state of|driv\w+|reasons?|role|future|"
    r"happening|known|each|summar\w+|(?:last|past) (?:\w+ )?(?:quarters|years))\b|为什么|比较|分析",
    re.I,
)
_WANTS_WORDS = re.compile(
    r"\b(?:why|explain\w*|affect\w*|impact\w*|dr[io]v\w+|reasons?|caus\w+|outlook|guidance|risks?)\b",
    re.I,
)
_SCHOLARLY = re.compile(r"\b(?:papers?|studies|literature|peer.reviewed|meta-analys\w+)\b", re.I)
_REFERS_BACK = re.compile(
    r"^(?:and|but|so|(?:what|how) about)\b|\b(?:it|its|they|their|them|he|she|his|her|those)\b|"
    r"\b(?:that|this)\W*$",
    re.I,
)
_ELLIPSIS = re.compile(r"^(?:and|(?:and )?(?:what|how) about)\b", re.I)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_PRESENT = re.compile(r"(?i)\b(?:who|where) (?:is|are)\b|\b(?:now|today|currently)\b")
_LONGEST_SIMPLE = 14  # words


def split_by_rules(question: str, most: int) -> Plan:
    first, *rest = _questions_in(question)
    clauses = [first, *(standalone(clause, first) for clause in rest)]
    if len(clauses) > most:
        clauses[most - 1 :] = [" ".join(clauses[most - 1 :])]
    is_in_words = not (rest or is_about_companies(question) or needs_arithmetic(question))
    if is_in_words and (sides := comparison_asked(question)) and len(sides.things) < most:
        return _side_by_side(question, sides)
    steps = tuple(routed(number, clause) for number, clause in enumerate(clauses, 1))
    return Plan(question=question, sub_questions=steps, simple=not rest and _is_simple(question))


def _questions_in(text: str) -> list[str]:
    """What only defines a term or says how to answer stays with the question before it."""
    names = companies_in(text, Directory(), guess=False)
    asking = read_clauses(text, names).asking
    breaks = list(_CLAUSE_BREAK.finditer(text))
    pieces, start = [], 0
    for found, end in zip(breaks, [*(one.start() for one in breaks), len(text)][1:], strict=True):
        opens_one = found[0].isspace() and re.match(_ASKS, text[found.end() :], re.I)
        if opens_one or any(begins < end and ends > found.end() for begins, ends in asking):
            pieces.append(text[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in (*pieces, text[start:]) if piece.strip()]


def with_outline(plan: Plan, outline: Sequence[str], most: int) -> Plan:
    """Adds steps for the headings, which share those that are left."""
    steps = [*plan.sub_questions]
    count = min(len(outline), most - len(steps))
    for start in range(count):
        question = under_heading(plan.question, ", ".join(outline[start::count]))
        steps.append(SubQuestion(number=len(steps) + 1, question=question))
    return replace(plan, sub_questions=tuple(steps), simple=plan.simple and not outline)


def routed(number: int, question: str) -> SubQuestion:
    """A step, with the kind and the first tool that its words call for."""
    hops = tuple(n for n in map(int, HOP.findall(question)) if 0 < n < number)
    if is_numerical(question):
        kind: StepKind = "qualitative" if _WANTS_WORDS.search(question) else "numerical"
        return SubQuestion(
            number=number, question=question, kind=kind, tool="finance", depends_on=hops
        )
    scholarly = _SCHOLARLY.search(question)
    return SubQuestion(
        number=number, question=question, tool="scholar" if scholarly else "search", depends_on=hops
    )


def with_tool(step: SubQuestion, kind: StepKind, tool: Tool) -> SubQuestion:
    """A step that rules have routed, with the model's choice taken in.

    Either can send it to finance first. Only a numerical step ends there if it gets its figures.
    """
    if kind == "numerical" or tool == "finance":
        return replace(step, kind="numerical", tool="finance")
    return replace(step, kind="qualitative", tool="finance" if step.tool == "finance" else tool)


def standalone(question: str, before: str) -> str:
    """A question such as "and in 2023?" or "why did it fall?", made whole from the one before."""
    if _ELLIPSIS.match(question):
        new_names, old_names = names(question), names(before)
        new_year = _YEAR.search(question)
        swapped = before
        if new_names and old_names:
            swapped = swapped.replace(old_names[0], " and ".join(new_names))
        if new_year:
            swapped = _YEAR.sub(new_year[0], swapped)
        if swapped != before and set(terms(question)) <= set(terms(swapped)):
            return swapped
    if not terms(question):
        return f"{question.rstrip('?？ ')}: {before}"
    if _REFERS_BACK.search(question) and not names(question):
        has_own_time = _YEAR.search(question) or _PRESENT.search(question)
        subject = names(before) + ([] if has_own_time else _YEAR.findall(before))
        return f"{question} ({', '.join(subject) or before})"
    return question


def _is_simple(question: str) -> bool:
    return (
        bool(_ONE_FACT.search(question) or is_numerical(question))
        and not (_WIDE.search(question) or COMPARES.search(question))
        and len(question.split()) <= _LONGEST_SIMPLE
        and not is_chain(question)
    )


def _side_by_side(question: str, comparison: Comparison) -> Plan:
    """A step for each side, and one that weighs them."""
    points = " and ".join(comparison.points)
    steps = [routed(n, f"{each} {points}".strip()) for n, each in enumerate(comparison.things, 1)]
    weigh = SubQuestion(
        number=len(steps) + 1,
        question=question,
        kind="analytical",
        tool="finance",
        depends_on=tuple(step.number for step in steps),
    )
    table = comparison if comparison.points else None
    return Plan(question=question, sub_questions=(*steps, weigh), comparison=table)
