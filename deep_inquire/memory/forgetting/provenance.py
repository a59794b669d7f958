"""What memory does not record of a fact, read again from the stored reports."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime

from deep_inquire.memory.learning.extraction import extract
from deep_inquire.memory.lesson import Lesson
from deep_inquire.memory.sql import LISTED
from deep_inquire.processor.ranking.urls import Addresses
from deep_inquire.store.database import Database
from deep_inquire.store.runs import Store
from deep_inquire.text.words import terms

_RUNS_READ = 50  # of a topic; a watch may have hundreds

# The facts that these runs added, and those whose quotations they renewed.
_AT_STAKE = f"""
    SELECT DISTINCT facts.topic, subject, value, facts.run_id FROM lessons JOIN facts USING (topic)
    WHERE lessons.run_id IN {LISTED} AND (facts.run_id = lessons.run_id OR seen = at)
    AND facts.superseded IS NULL AND NOT doubted
"""
_OTHER_LESSONS = f"""
    SELECT run_id, at, private FROM lessons JOIN topics ON topics.id = topic
    WHERE topic = ? AND run_id NOT IN {LISTED} AND run_id IN (SELECT id FROM runs)
    ORDER BY run_id IN {LISTED} DESC, at DESC LIMIT {_RUNS_READ}
"""


def found_by_others(database: Database, store: Store, runs: Collection[str]) -> Iterator[Lesson]:
    """The facts of `runs` as other runs found them. Memory credits a fact to the first alone."""
    going = json.dumps([*runs])
    at_stake = database.rows(_AT_STAKE, going)
    for topic in {row["topic"] for row in at_stake}:
        wanted = {(row["subject"], row["value"]) for row in at_stake if row["topic"] == topic}
        credited = json.dumps([row["run_id"] for row in at_stake])
        for row in database.rows(_OTHER_LESSONS, topic, going, credited):
            if not wanted:
                break
            at = datetime.fromisoformat(row["at"])
            empty = Lesson(
                run_id=row["run_id"], question="", status="", at=at, private=bool(row["private"])
            )
            whole = extract(store.report(row["run_id"]), empty)
            if facts := tuple(f for f in whole.facts if (f.subject, f.value) in wanted):
                wanted -= {(fact.subject, fact.value) for fact in facts}
                keys = tuple(passage.key for passage in whole.passages)
                yield replace(whole, facts=facts, reused=keys)


def resting_on(addresses: Addresses, store: Store, run_id: str) -> set[str]:
    """A run's facts that drew on these sources, among others. Memory credits only one."""
    report = store.report(run_id)
    keys = {passage.key for passage in report.evidence if passage.url in addresses}
    figures = addresses.reach(report.figures)
    keys |= {figure.key for figure in report.figures if figure.id in figures}
    # A claim's evidence is what its check needed, which may not be all that its writer used.
    words = {word for one in report.evidence if one.key in keys for word in terms(one.text)}
    words -= {word for one in report.evidence if one.key not in keys for word in terms(one.text)}
    part = replace(
        report,
        claims=tuple(
            claim
            for claim in report.claims
            if keys.intersection(claim.evidence) or words.intersection(terms(claim.text))
        ),
        figures=tuple(replace(one, headline=one.id in figures) for one in report.figures),
    )
    empty = Lesson(run_id=run_id, question="", status="", at=datetime.now())
    return {fact.text for fact in extract(part, empty).facts}
