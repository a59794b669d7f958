-- Times are seconds since the Unix epoch.

CREATE TABLE watches (
    name TEXT PRIMARY KEY,
    spec TEXT NOT NULL
);

-- When a watch's schedule, feed or filer is next due. Watches from config.yaml have rows too.
CREATE TABLE watch_timers (
    watch TEXT NOT NULL,
    source TEXT NOT NULL,
    due REAL NOT NULL,
    seen TEXT,  -- digests of the entries met so far, as JSON; null until the first reading
    error TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (watch, source)
);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    origin TEXT NOT NULL,
    priority REAL NOT NULL,
    question TEXT NOT NULL,
    reason TEXT NOT NULL,
    watch TEXT NOT NULL,
    options TEXT NOT NULL,
    generation INTEGER NOT NULL,
    created REAL NOT NULL,
    status TEXT NOT NULL DEFAULT 'waiting',
    note TEXT NOT NULL DEFAULT '',
    not_before REAL NOT NULL DEFAULT 0,
    started REAL,
    deaths INTEGER NOT NULL DEFAULT 0,
    run_id TEXT NOT NULL DEFAULT '',
    changes INTEGER,
    tokens INTEGER NOT NULL DEFAULT 0,  -- reserved while it runs, then spent
    cost REAL NOT NULL DEFAULT 0
);
CREATE INDEX tasks_by_status ON tasks (status);
CREATE INDEX tasks_by_key ON tasks (key);
CREATE INDEX tasks_by_run ON tasks (run_id);
CREATE INDEX tasks_by_watch ON tasks (watch, question);
CREATE INDEX tasks_by_start ON tasks (started);

-- Notifications not yet delivered. `target` is a digest, since the URL is a secret.
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    target TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    due REAL NOT NULL DEFAULT 0
);

CREATE TRIGGER forget_tasks AFTER DELETE ON runs BEGIN DELETE FROM tasks WHERE run_id = old.id; END;
