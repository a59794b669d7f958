"""What memory suggests researching next. Nothing private is ever suggested: it would go out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from deep_inquire.memory.sql import LITERALS, stamp
from deep_inquire.store.database import Database

OUTDATED_DAYS = 30
TRENDING_DAYS, TRENDING_RUNS = 7, 3
_MOST_OF_A_KIND = 20

# Each public topic with its newest run.
_TOPICS = """
    (SELECT id, name, run_id, status, max(at) AS at FROM topics JOIN lessons ON topic = id
     WHERE NOT private GROUP BY id)
"""
# Entities of the topics that were researched lately, with how much is known of each.
_ENTITIES = f"""
    SELECT entities.id, entities.name, count(*) AS facts, count(DISTINCT t.id) AS topics,
        min(t.name) AS first, max(t.name) AS last,
        (SELECT run_id FROM lessons JOIN mentions USING (topic) WHERE entity = entities.id
         ORDER BY at DESC LIMIT 1) AS run_id,
        EXISTS (SELECT 1 FROM relations WHERE subject = entities.id OR object = entities.id) AS tied
    FROM topics t JOIN mentions ON topic = t.id JOIN entities ON entities.id = entity
    WHERE NOT private AND updated >= ? AND kind NOT IN {LITERALS}
    GROUP BY entities.id HAVING count(*) > 1 ORDER BY count(*) DESC LIMIT 100
"""


@dataclass(frozen=True, kw_only=True)
class Signal:
    kind: str
    key: str  # the same for as long as the cause is
    question: str
    reason: str
    score: float  # from 0 to 1
    run_id: str  # of the run that caused it


def find_signals(database: Database, now: datetime) -> list[Signal]:
    """Strongest first."""
    month_ago = stamp(now - timedelta(days=OUTDATED_DAYS))
    found = [
        *_of_topics(database, month_ago),
        *_of_gaps(database, month_ago),
        *_trending(database, now),
        *_of_entities(database, month_ago),
    ]
    return sorted(found, key=lambda signal: -signal.score)


def _signal(
    kind: str, cause: object, question: str, reason: str, score: float, run_id: str
) -> Signal:
    return Signal(
        kind=kind,
        key=f"{kind}:{cause}",
        question=question,
        reason=reason,
        score=round(min(1.0, score), 2),
        run_id=run_id,
    )


def _of_topics(database: Database, month_ago: str) -> Iterator[Signal]:
    for row in database.rows(
        f"""SELECT * FROM {_TOPICS} t WHERE status = 'no_evidence' AND at >= ?
        AND NOT EXISTS (SELECT 1 FROM facts WHERE topic = t.id) ORDER BY at DESC LIMIT ?""",
        month_ago,
        _MOST_OF_A_KIND,
    ):
        reason = "It was asked, and nothing was found."
        yield _signal("unknown_topic", row["id"], row["name"], reason, 0.9, row["run_id"])
    for row in database.rows(
        f"""SELECT t.*, max(seen) AS newest FROM {_TOPICS} t JOIN facts ON topic = t.id
        WHERE at < ?1 GROUP BY t.id HAVING newest < ?1 ORDER BY newest DESC LIMIT ?2""",
        month_ago,
        _MOST_OF_A_KIND,
    ):
        day = row["newest"][:10]
        reason = f"Nothing about it has been read since {day}."
        yield _signal(
            "outdated_info", f"{row['id']}:{day}", row["name"], reason, 0.8, row["run_id"]
        )


def _of_gaps(database: Database, month_ago: str) -> Iterator[Signal]:
    for kind in ("contradiction", "gap"):
        for row in database.rows(
            """SELECT * FROM gaps JOIN topics ON id = topic
            WHERE kind = ? AND NOT private AND updated >= ? ORDER BY updated DESC LIMIT ?""",
            kind,
            month_ago,
            _MOST_OF_A_KIND,
        ):
            text, cause = row["text"], f"{row['id']}:{row['text']}"
            if kind == "gap":
                reason = f"Research on “{row['name']}” left it open."
                yield _signal("memory_gap", cause, text, reason, 0.75, row["run_id"])
            else:
                question = f"Sources disagree. Which is right? {text}"
                reason = f"Sources on “{row['name']}” disagree."
                yield _signal("contradiction_detected", cause, question, reason, 0.9, row["run_id"])


def _trending(database: Database, now: datetime) -> Iterator[Signal]:
    for row in database.rows(
        """SELECT id, name, run_id, max(at), count(*) AS runs FROM topics JOIN lessons ON topic = id
        WHERE NOT private AND NOT watched AND at >= ? GROUP BY id HAVING runs >= ?
        ORDER BY runs DESC LIMIT ?""",
        stamp(now - timedelta(days=TRENDING_DAYS)),
        TRENDING_RUNS,
        _MOST_OF_A_KIND,
    ):
        yield _signal(
            "trending_topic",
            f"{row['id']}:{now:%G-%V}",
            f"Latest news: {row['name']}",
            f"It was asked {row['runs']} times in {TRENDING_DAYS} days.",
            0.55 + 0.05 * row["runs"],
            row["run_id"],
        )


def _of_entities(database: Database, month_ago: str) -> Iterator[Signal]:
    for row in database.rows(_ENTITIES, month_ago):
        name, facts, topics = row["name"], row["facts"], row["topics"]
        asked = [name.casefold() in row[end].casefold() for end in ("first", "last")]
        if topics >= 3:
            kind, question = "interest_trend", f"What are the latest developments about {name}?"
            reason, score = f"{name} came up in {topics} recent topics.", 0.55 + 0.05 * topics
        elif topics == 2 and not any(asked):
            kind = "unexpected_link"
            question = f"How does {name} connect “{row['first']}” and “{row['last']}”?"
            reason, score = f"Neither topic is about {name}, yet both name it.", 0.6 + 0.05 * facts
        elif any(asked):
            continue
        elif row["tied"]:
            kind, question = "related_topic", f"What is known about {name}?"
            reason, score = f"{name} is tied to “{row['first']}”.", 0.5 + 0.05 * facts
        else:
            kind, question = "graph_gap", f"What is {name}, and how does it bear on: {row['first']}"
            reason, score = f"{facts} facts name {name}, but no relation does.", 0.45 + 0.05 * facts
        yield _signal(kind, name.casefold(), question, reason, score, row["run_id"])
