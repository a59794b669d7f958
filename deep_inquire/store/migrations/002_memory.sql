-- Times are ISO 8601 in UTC. `terms` columns hold search terms, which the indexes below follow.

CREATE TABLE topics (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    terms TEXT NOT NULL,
    private INTEGER NOT NULL,  -- asked of the user's documents, or with the web off
    updated TEXT NOT NULL
);

-- One for each run that was learned from, with what it changed.
CREATE TABLE lessons (
    run_id TEXT PRIMARY KEY,
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    question TEXT NOT NULL,
    status TEXT NOT NULL,
    watched INTEGER NOT NULL,
    at TEXT NOT NULL,
    added INTEGER NOT NULL DEFAULT 0,
    superseded INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX lessons_by_topic ON lessons (topic, at);

CREATE TABLE sources (
    url TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    own INTEGER NOT NULL,  -- one of the user's documents
    record TEXT NOT NULL,  -- the Source
    checked TEXT,
    outcome TEXT NOT NULL DEFAULT ''
);

CREATE TABLE sites (site TEXT PRIMARY KEY, reliability REAL NOT NULL);

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    digest TEXT NOT NULL,
    record TEXT NOT NULL,  -- the Passage
    terms TEXT NOT NULL,
    read TEXT NOT NULL,
    stale INTEGER NOT NULL DEFAULT 0,
    UNIQUE (url, digest)
);

-- A web search that was really made, and the passages that it found.
CREATE TABLE lookups (
    id INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES lessons ON DELETE CASCADE,
    signature TEXT NOT NULL,
    scope TEXT NOT NULL,
    breadth INTEGER NOT NULL,
    at TEXT NOT NULL
);
CREATE INDEX lookups_by_signature ON lookups (signature);
CREATE INDEX lookups_by_run ON lookups (run_id);

CREATE TABLE lookup_passages (
    lookup INTEGER NOT NULL REFERENCES lookups ON DELETE CASCADE,
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    position INTEGER NOT NULL,
    PRIMARY KEY (lookup, passage)
) WITHOUT ROWID;
CREATE INDEX lookup_passages_by_passage ON lookup_passages (passage);

-- Facts with one `subject` and another `value`, or one `role` and another `holder`, cannot
-- both be current.
CREATE TABLE facts (
    id INTEGER PRIMARY KEY,
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    run_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    terms TEXT NOT NULL,
    subject TEXT NOT NULL,
    value TEXT NOT NULL,
    role TEXT NOT NULL,
    holder TEXT NOT NULL,
    confidence TEXT NOT NULL,
    url TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    passage INTEGER REFERENCES passages ON DELETE CASCADE,
    quote TEXT NOT NULL,
    published TEXT,
    seen TEXT NOT NULL,
    superseded TEXT,
    doubted INTEGER NOT NULL DEFAULT 0  -- its source is gone, or no longer says it
);
CREATE INDEX facts_by_topic ON facts (topic);
CREATE INDEX facts_by_subject ON facts (subject);
CREATE INDEX facts_by_role ON facts (role) WHERE role != '';
CREATE INDEX facts_by_url ON facts (url);
CREATE INDEX facts_by_passage ON facts (passage);

CREATE TABLE entities (id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL);

CREATE TABLE aliases (
    key TEXT NOT NULL,
    private INTEGER NOT NULL,
    name TEXT NOT NULL,
    entity INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE,
    PRIMARY KEY (key, private)
) WITHOUT ROWID;
CREATE INDEX aliases_by_entity ON aliases (entity);

CREATE TABLE mentions (
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    entity INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    PRIMARY KEY (fact, entity)
) WITHOUT ROWID;
CREATE INDEX mentions_by_entity ON mentions (entity, topic);
CREATE INDEX mentions_by_topic ON mentions (topic, entity);

CREATE TABLE relations (
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    subject INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE,
    predicate TEXT NOT NULL,
    object INTEGER NOT NULL REFERENCES entities ON DELETE CASCADE,
    PRIMARY KEY (fact, subject, predicate, object)
) WITHOUT ROWID;
CREATE INDEX relations_by_subject ON relations (subject);
CREATE INDEX relations_by_object ON relations (object);

CREATE TABLE topic_links (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    PRIMARY KEY (topic, other)
) WITHOUT ROWID;
CREATE INDEX topic_links_by_other ON topic_links (other);

CREATE TABLE gaps (
    topic INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- gap or contradiction
    text TEXT NOT NULL,
    run_id TEXT NOT NULL,
    PRIMARY KEY (topic, text)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE topic_index USING fts5 (terms, content = topics, content_rowid = id);
CREATE TRIGGER topic_added AFTER INSERT ON topics BEGIN
    INSERT INTO topic_index (rowid, terms) VALUES (new.id, new.terms);
END;
CREATE TRIGGER topic_removed AFTER DELETE ON topics BEGIN
    INSERT INTO topic_index (topic_index, rowid, terms) VALUES ('delete', old.id, old.terms);
END;

CREATE VIRTUAL TABLE fact_index USING fts5 (terms, content = facts, content_rowid = id);
CREATE TRIGGER fact_added AFTER INSERT ON facts BEGIN
    INSERT INTO fact_index (rowid, terms) VALUES (new.id, new.terms);
END;
CREATE TRIGGER fact_removed AFTER DELETE ON facts BEGIN
    INSERT INTO fact_index (fact_index, rowid, terms) VALUES ('delete', old.id, old.terms);
END;

CREATE VIRTUAL TABLE passage_index USING fts5 (terms, content = passages, content_rowid = id);
CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO passage_index (rowid, terms) VALUES (new.id, new.terms);
END;
CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO passage_index (passage_index, rowid, terms) VALUES ('delete', old.id, old.terms);
END;
