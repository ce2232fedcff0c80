"""The formats of the state database."""

# Paths are BLOBs, since a file's name need not be UTF-8.
_FORMAT_1 = """
CREATE TABLE blobs (hash TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE operations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time REAL NOT NULL,
    agent BLOB NOT NULL,
    author TEXT NOT NULL,
    action TEXT NOT NULL,
    summary TEXT NOT NULL,
    prompt_delta INTEGER NOT NULL,
    stored_delta INTEGER NOT NULL,
    exact INTEGER NOT NULL,
    undoes INTEGER REFERENCES operations,
    unfinished TEXT,
    folders_made TEXT NOT NULL DEFAULT '[]',
    notes TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX operations_by_agent ON operations (agent);
CREATE INDEX operations_by_undoes ON operations (undoes);
CREATE TABLE edits (
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path BLOB NOT NULL,
    before TEXT REFERENCES blobs,
    after TEXT REFERENCES blobs,
    mode INTEGER,
    PRIMARY KEY (operation, position)
);
CREATE INDEX edits_by_path ON edits (path);
CREATE TABLE agents (agent BLOB PRIMARY KEY, first_seen REAL NOT NULL);
CREATE TABLE files (path BLOB PRIMARY KEY, hash TEXT REFERENCES blobs);
CREATE TABLE agent_files (agent BLOB NOT NULL, path BLOB NOT NULL, PRIMARY KEY (agent, path));
CREATE TABLE notes (block TEXT PRIMARY KEY, standing TEXT NOT NULL);
CREATE TABLE rejections (
    agent BLOB NOT NULL, queue TEXT NOT NULL, subject TEXT NOT NULL, PRIMARY KEY (agent, subject)
);
"""
_FORMAT_2 = """
CREATE TABLE samples (
    agent BLOB NOT NULL,
    tokenizer TEXT NOT NULL,
    time REAL NOT NULL,
    operation INTEGER NOT NULL,
    sent TEXT NOT NULL,
    stored TEXT NOT NULL
);
CREATE INDEX samples_by_agent ON samples (agent, tokenizer);
CREATE TABLE passages (agent BLOB NOT NULL, text TEXT NOT NULL, PRIMARY KEY (agent, text));
"""
_FORMAT_3 = """
CREATE TABLE chunks (id INTEGER PRIMARY KEY, hash BLOB NOT NULL UNIQUE, content BLOB NOT NULL);
ALTER TABLE blobs ADD COLUMN chunks TEXT;
ALTER TABLE operations ADD COLUMN open_until REAL;
ALTER TABLE edits ADD COLUMN target BLOB;
ALTER TABLE files ADD COLUMN target BLOB;
ALTER TABLE files ADD COLUMN mode INTEGER;
ALTER TABLE agents ADD COLUMN looked INTEGER NOT NULL DEFAULT 0;
UPDATE files SET target = real_path(path);
CREATE INDEX edits_by_before ON edits (before);
CREATE INDEX edits_by_after ON edits (after);
CREATE INDEX files_by_hash ON files (hash);
CREATE INDEX open_operations ON operations (agent) WHERE open_until IS NOT NULL;
CREATE INDEX unfinished_operations ON operations (id) WHERE unfinished IS NOT NULL;
CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent BLOB NOT NULL,
    kind TEXT NOT NULL,
    time REAL NOT NULL,
    message TEXT NOT NULL,
    overwritten INTEGER REFERENCES operations ON DELETE CASCADE,
    closed_by INTEGER
);
CREATE TABLE alert_operations (
    alert INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE,
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
    PRIMARY KEY (operation, alert)
);
CREATE INDEX operations_by_alert ON alert_operations (alert);
CREATE TABLE arrivals (
    block TEXT PRIMARY KEY,
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
    batch INTEGER NOT NULL,
    time REAL NOT NULL
);
CREATE INDEX arrivals_by_operation ON arrivals (operation);
CREATE TABLE verdicts (
    agent BLOB NOT NULL,
    wording TEXT NOT NULL,
    verdict TEXT NOT NULL,
    operation INTEGER NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (agent, wording)
);
"""
_FORMAT_4 = """
CREATE TABLE arrival_days (
    block TEXT NOT NULL,
    day TEXT NOT NULL,
    operation INTEGER NOT NULL REFERENCES operations ON DELETE CASCADE,
    PRIMARY KEY (block, day)
) WITHOUT ROWID;
CREATE INDEX arrival_days_by_operation ON arrival_days (operation);
INSERT INTO arrival_days SELECT block, date(operations.time, 'unixepoch', 'localtime'), id
    FROM arrivals JOIN operations ON id = operation;
"""
_FORMAT_5 = """
ALTER TABLE operations ADD COLUMN via TEXT NOT NULL DEFAULT '';
CREATE TABLE submissions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    ids TEXT NOT NULL,
    agent BLOB NOT NULL,
    queue TEXT NOT NULL,
    path BLOB NOT NULL,
    target BLOB NOT NULL,
    reason TEXT NOT NULL,
    drafter TEXT NOT NULL,
    proposed REAL NOT NULL,
    time REAL NOT NULL,
    outcome TEXT NOT NULL DEFAULT 'waiting',
    remark TEXT NOT NULL DEFAULT '',
    comment TEXT NOT NULL DEFAULT '',
    via TEXT NOT NULL DEFAULT '',
    operation INTEGER REFERENCES operations ON DELETE CASCADE,
    base TEXT REFERENCES blobs,
    new TEXT REFERENCES blobs
);
CREATE INDEX submissions_by_agent ON submissions (agent);
CREATE INDEX submissions_by_operation ON submissions (operation);
CREATE INDEX submissions_by_base ON submissions (base);
CREATE INDEX submissions_by_new ON submissions (new);
"""
_FORMAT_6 = """
CREATE INDEX files_by_target ON files (target);
CREATE INDEX agent_files_by_path ON agent_files (path);
CREATE INDEX rejections_by_subject ON rejections (subject);
CREATE INDEX verdicts_by_operation ON verdicts (operation);
"""
#: Each leads from the format before it. A released step never changes.
MIGRATIONS = (_FORMAT_1, _FORMAT_2, _FORMAT_3, _FORMAT_4, _FORMAT_5, _FORMAT_6)
VERSION = len(MIGRATIONS)
