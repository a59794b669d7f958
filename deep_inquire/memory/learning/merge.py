"""Writes a lesson into the graph, inside the caller's transaction."""

import hashlib
import json
from sqlite3 import Connection, Row

from deep_inquire.memory.learning.entities import name_key
from deep_inquire.memory.learning.topics import link_topics, topic_for
from deep_inquire.memory.lesson import Entity, Fact, Lesson, is_own
from deep_inquire.memory.sql import indexed, insert, stamp
from deep_inquire.types.codec import to_plain
from deep_inquire.verify.gate.quotations import contains, normalised


def merge(connection: Connection, lesson: Lesson) -> None:
    """A run that was learned from already changes nothing."""
    known = connection.execute("SELECT 1 FROM lessons WHERE run_id = ?", (lesson.run_id,))
    if not known.fetchone():
        _Merger(connection, lesson, topic_for(connection, lesson)).run()


def merge_again(connection: Connection, lesson: Lesson) -> None:
    """Puts a learned run's own words and sources in place of the same facts from another run."""
    known = connection.execute("SELECT topic FROM lessons WHERE run_id = ?", (lesson.run_id,))
    if row := known.fetchone():
        _Merger(connection, lesson, row[0]).replace_facts()


class _Merger:
    def __init__(self, connection: Connection, lesson: Lesson, topic: int) -> None:
        self._db = connection
        self._lesson = lesson
        self._at = stamp(lesson.at)
        self._topic = topic
        self._passages: dict[str, Row] = {}
        self._read = normalised(" ".join(passage.text for passage in lesson.passages))
        self._added = self._superseded = 0

    def run(self) -> None:
        lesson = self._lesson
        self._add_evidence()
        self._replace_gaps()
        for fact in lesson.facts:
            self._add_fact(fact)
        insert(
            self._db,
            "lessons",
            run_id=lesson.run_id,
            topic=self._topic,
            question=lesson.question,
            status=lesson.status,
            watched=lesson.watched,
            at=self._at,
            added=self._added,
            superseded=self._superseded,
        )
        self._add_lookups()
        link_topics(self._db, self._topic)

    def replace_facts(self) -> None:
        self._add_evidence()
        for fact in self._lesson.facts:
            self._db.execute(
                """DELETE FROM facts
                WHERE topic = ? AND subject = ? AND value = ? AND superseded IS NULL""",
                (self._topic, fact.subject, fact.value),
            )
            self._insert_fact(fact, outdated=False)

    def _add_evidence(self) -> None:
        for source in self._lesson.sources:
            self._db.execute(
                """INSERT INTO sources (url, title, own, record) VALUES (?1, ?2, ?3, ?4)
                ON CONFLICT DO UPDATE SET title = ?2, record = ?4""",
                (source.url, source.title, is_own(source.url), json.dumps(to_plain(source))),
            )
        for passage in self._lesson.passages:
            # Being reused must not make a passage younger.
            self._passages[passage.key] = self._db.execute(
                """INSERT INTO passages (url, digest, record, terms, read) VALUES (?, ?, ?, ?, ?5)
                ON CONFLICT DO UPDATE
                SET read = iif(?6, read, max(read, ?5)), stale = stale AND ?6
                RETURNING id, read""",
                (
                    passage.url,
                    hashlib.sha256(passage.text.encode()).hexdigest()[:24],
                    json.dumps(to_plain(passage)),
                    indexed(f"{passage.title} {passage.text}"),
                    self._at,
                    passage.key in self._lesson.reused,
                ),
            ).fetchone()

    def _add_lookups(self) -> None:
        for lookup in self._lesson.lookups:
            number = insert(
                self._db,
                "lookups",
                run_id=self._lesson.run_id,
                signature=lookup.signature,
                scope=lookup.scope,
                breadth=lookup.breadth,
                at=self._at,
            )
            found = (self._passages[key] for key in lookup.passages if key in self._passages)
            self._db.executemany(
                "INSERT OR IGNORE INTO lookup_passages VALUES (?, ?, ?)",
                [(number, passage["id"], position) for position, passage in enumerate(found)],
            )

    def _replace_gaps(self) -> None:
        if self._lesson.status == "complete":
            self._db.execute("DELETE FROM gaps WHERE topic = ?", (self._topic,))
        for gap in self._lesson.gaps:
            self._add_gap("gap", gap)
        for contradiction in self._lesson.contradictions:
            self._add_gap("contradiction", contradiction)

    def _add_gap(self, kind: str, text: str) -> None:
        insert(
            self._db, "gaps", topic=self._topic, kind=kind, text=text, run_id=self._lesson.run_id
        )

    def _add_fact(self, fact: Fact) -> None:
        passage = self._passages.get(fact.passage)
        seen = passage["read"] if passage else self._at
        alike = self._db.execute(
            """SELECT facts.*, private FROM facts JOIN topics ON topics.id = topic
            WHERE subject = ? OR (role = ? AND role != '') ORDER BY facts.id""",
            (fact.subject, fact.role),
        ).fetchall()
        current = [row for row in alike if not row["superseded"]]
        rivals = [row for row in current if _differs(row, fact)]
        outdated = self._settle(fact, rivals)
        for row in alike if outdated else current:
            same = (row["topic"], row["subject"], row["value"])
            if same == (self._topic, fact.subject, fact.value):
                if row["url"] == fact.url and seen > row["seen"]:
                    self._db.execute(
                        """UPDATE facts SET seen = ?, passage = ?, quote = ?, doubted = 0
                        WHERE id = ?""",
                        (seen, passage and passage["id"], fact.quote, row["id"]),
                    )
                return self._add_entities(row["id"], fact)
        return self._insert_fact(fact, outdated=outdated)

    def _insert_fact(self, fact: Fact, *, outdated: bool) -> None:
        passage = self._passages.get(fact.passage)
        copied = (
            "kind",
            "text",
            "subject",
            "value",
            "role",
            "holder",
            "confidence",
            "url",
            "quote",
        )
        number = insert(
            self._db,
            "facts",
            **{name: getattr(fact, name) for name in copied},
            topic=self._topic,
            run_id=self._lesson.run_id,
            terms=indexed(fact.text),
            passage=passage and passage["id"],
            published=fact.published and fact.published.isoformat(),
            seen=passage["read"] if passage else self._at,
            superseded=self._at if outdated else None,
        )
        self._added += 1
        self._add_entities(number, fact)

    def _settle(self, fact: Fact, rivals: list[Row]) -> bool:
        """Supersedes the rivals that `fact` replaces. True if it is itself out of date."""
        outdated = False
        ours = fact.published.isoformat() if fact.published else ""
        for rival in rivals:
            theirs, same_source = rival["published"] or "", rival["url"] == fact.url
            still_said = contains(self._read, rival["quote"])
            if rival["run_id"] == self._lesson.run_id or (same_source and still_said):
                continue  # the report has weighed these against each other
            if not same_source and (is_own(fact.url) or is_own(rival["url"])):
                continue
            if same_source or rival["doubted"] or "" < theirs < ours:
                self._db.execute(
                    "UPDATE facts SET superseded = ? WHERE id = ?", (self._at, rival["id"])
                )
                if not still_said:
                    self._db.execute(
                        "UPDATE passages SET stale = 1 WHERE id = ?", (rival["passage"],)
                    )
                self._superseded += 1
            elif "" < ours < theirs:
                outdated = True
            elif self._lesson.private or not rival["private"]:
                self._add_gap("contradiction", f"{rival['text']} / {fact.text}")
        return outdated

    def _add_entities(self, number: int, fact: Fact) -> None:
        ends = (Entity(name) for one in fact.relations for name in (one.subject, one.object))
        entities = (entity for entity in (*fact.entities, *ends) if name_key(entity.name))
        for entity in entities:
            known = self._entity(entity)
            insert(self._db, "mentions", fact=number, entity=known, topic=self._topic)
        for relation in fact.relations:
            one, other = (self._entity(Entity(n)) for n in (relation.subject, relation.object))
            if one != other:
                said = relation.predicate
                insert(
                    self._db, "relations", fact=number, subject=one, predicate=said, object=other
                )

    def _entity(self, entity: Entity) -> int:
        """Finds or adds it, and joins the entities that turn out to be one."""
        # Private topics have entities of their own, so that no name crosses from them.
        private = self._lesson.private
        names = {name_key(name): name for name in (*entity.aliases, entity.name) if name_key(name)}
        rows = self._db.execute(
            """SELECT DISTINCT entity FROM aliases
            WHERE key IN (SELECT value FROM json_each(?)) AND private = ? ORDER BY entity""",
            (json.dumps(list(names)), private),
        ).fetchall()
        number, *others = [int(row[0]) for row in rows] or [
            insert(self._db, "entities", name=entity.name, kind=entity.kind)
        ]
        for other in others:
            for table, column in _NAMING_ENTITIES:
                self._db.execute(
                    f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", (number, other)
                )
            self._db.execute("DELETE FROM entities WHERE id = ?", (other,))
        for key, name in names.items():
            insert(self._db, "aliases", key=key, private=private, name=name, entity=number)
        self._db.execute(
            """UPDATE entities SET kind = iif(kind = 'name', ?1, kind),
            name = iif(length(?2) > length(name), ?2, name) WHERE id = ?3""",
            (entity.kind, entity.name, number),
        )
        return number


_NAMING_ENTITIES = (
    ("aliases", "entity"),
    ("mentions", "entity"),
    ("relations", "subject"),
    ("relations", "object"),
)


def _differs(row: Row, fact: Fact) -> bool:
    if row["subject"] == fact.subject:
        return bool(row["value"] != fact.value)
    return bool(row["holder"] != fact.holder)
