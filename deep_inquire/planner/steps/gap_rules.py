"""Follow-ups made by rules, for when there is no model."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from deep_inquire.facts.request.signs import is_chain
from deep_inquire.planner.plans.wording import coverage, passage_terms, words_not_in
from deep_inquire.planner.state.run import Run
from deep_inquire.planner.steps.digest import is_private, is_thin
from deep_inquire.planner.steps.hops import likely_answers
from deep_inquire.text.names import names
from deep_inquire.types.claims import Conflict
from deep_inquire.types.plans import StepResult, SubQuestion

ENOUGH_COVERAGE = 0.75  # of the question's terms, by one passage


def follow_ups_by_rules(run: Run) -> Iterator[SubQuestion]:
    """Most useful first, and taking turns among the branches that are still open."""
    parents = {result.sub_question.parent for result in run.results.values()}
    leaves = [
        result
        for number, result in sorted(run.results.items())
        if number not in parents and result.sub_question.kind != "analytical"
    ]
    turns = zip_longest(_on_conflicts(run), *(_carry_on(run, leaf) for leaf in leaves))
    return filter(None, chain.from_iterable(turns))


def deepened(run: Run, result: StepResult) -> Iterator[SubQuestion]:
    """Further into a branch: its pages and the names in its evidence by turns, then a search."""
    turns = zip_longest(_explore(run, result, worst_tier=3), _bridges(run, result))
    yield from filter(None, chain.from_iterable(turns))
    step = result.sub_question
    yield SubQuestion(
        number=0, question=result.question, parent=step.number, private=result.private
    )
    yield from _broaden(run, result)


def public_conflicts(run: Run) -> list[Conflict]:
    """Those whose subject is safe to search for."""
    return [
        conflict
        for conflict in run.pool.conflicts
        if not run.guards_documents or all(p.url.startswith("http") for p in conflict.positions)
    ]


def _carry_on(run: Run, result: StepResult) -> Iterator[SubQuestion]:
    if result.figures and not result.missing:
        return
    if is_thin(result):
        yield from _broaden(run, result)
    question = _root(run, result).question
    if any(coverage(question, [passage]) >= ENOUGH_COVERAGE for passage in result.passages):
        return
    yield from islice(_explore(run, result, worst_tier=1), 1)
    if is_chain(question):
        yield from _bridges(run, result)


def _broaden(run: Run, result: StepResult) -> Iterator[SubQuestion]:
    """Fewer words find more on the web. Documents were already searched word by word."""
    step = result.sub_question
    if run.options.no_web or result.private or step.parent is not None:
        return
    subjects = names(result.question)
    others = [w for w in words_not_in(result.question, set()) if w not in " ".join(subjects)]
    key_words = sorted(others, key=len, reverse=True)[: max(1, len(others) // 2)]
    broader = " ".join([*subjects, *(word for word in others if word in key_words)])
    yield SubQuestion(number=0, question=broader, parent=step.number)


def _on_conflicts(run: Run) -> Iterator[SubQuestion]:
    for conflict in public_conflicts(run):
        if conflict.resolution != "open":
            continue
        keys = {position.key for position in conflict.positions}
        holders = (n for n, r in sorted(run.results.items()) if keys & {p.key for p in r.passages})
        parent = next(holders, min(run.results, default=None))
        yield SubQuestion(number=0, question=f"{conflict.subject} official figure", parent=parent)


def _explore(run: Run, result: StepResult, worst_tier: int) -> Iterator[SubQuestion]:
    pages = [p for p in result.passages if p.url.startswith("http") and p.tier <= worst_tier]
    for url in dict.fromkeys(() if run.options.no_web else (page.url for page in pages)):
        yield SubQuestion(
            number=0,
            question=result.question,
            tool="visit",
            target=url,
            parent=result.sub_question.number,
            private=result.private,
        )


def _bridges(run: Run, result: StepResult) -> Iterator[SubQuestion]:
    """Asks what the best passage leaves open, about the names that it brings up."""
    if not result.passages:
        return
    best = result.passages[0]
    rest = " ".join(words_not_in(_root(run, result).question, passage_terms(best)))
    private = run.guards_documents and (result.private or any(map(is_private, result.passages)))
    for name in likely_answers(result.question, result.passages)[:3]:
        yield SubQuestion(
            number=0,
            question=f"{name} {rest}".strip(),
            parent=result.sub_question.number,
            private=private,
        )


def _root(run: Run, result: StepResult) -> StepResult:
    parent = run.results.get(result.sub_question.parent or 0)
    return _root(run, parent) if parent else result
