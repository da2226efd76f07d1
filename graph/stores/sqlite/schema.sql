-- Format 1. A change to this file needs a migration in database.py.

---- What sources said and users decided. Everything below this part is derived from it. ----

CREATE TABLE revision (number INTEGER PRIMARY KEY, token TEXT NOT NULL);

CREATE TABLE source (key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

-- Every paper id ever seen. `paper` is derived: the key of the preferred id of the paper that
-- has this id, or NULL while nothing mentions it.
CREATE TABLE alias (key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, paper INTEGER);
CREATE INDEX alias_by_paper ON alias (paper);

-- `complete`: the source gave this paper's whole reference list.
CREATE TABLE mention (
    alias INTEGER, source INTEGER, complete INTEGER NOT NULL, PRIMARY KEY (alias, source)
) WITHOUT ROWID;
CREATE INDEX mention_by_source ON mention (source);

-- `body`: the PaperRecord as JSON, without the fields that have a column.
CREATE TABLE paper_record (
    key INTEGER PRIMARY KEY, alias INTEGER NOT NULL, source INTEGER NOT NULL,
    title TEXT, year INTEGER, secondhand INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX paper_record_by_alias ON paper_record (alias);

-- Two ids that one record gave together.
CREATE TABLE same_id (
    first INTEGER, second INTEGER, source INTEGER, PRIMARY KEY (first, second, source)
) WITHOUT ROWID;
CREATE INDEX same_id_by_second ON same_id (second);

-- `cited`: alias keys, as little-endian 32-bit integers.
CREATE TABLE reference_list (citing INTEGER NOT NULL, source INTEGER NOT NULL, cited BLOB NOT NULL);
CREATE INDEX reference_list_by_citing ON reference_list (citing);

CREATE TABLE citation_context (
    citing INTEGER NOT NULL, cited INTEGER NOT NULL, source INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX citation_context_by_ends ON citation_context (citing, cited);

-- Records of boards, results, methods and datasets, each filed under the topics that read it.
CREATE TABLE entry (
    key INTEGER PRIMARY KEY, source INTEGER NOT NULL, type TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX entry_by_source ON entry (source);
CREATE TABLE filing (topic TEXT, entry INTEGER, PRIMARY KEY (topic, entry)) WITHOUT ROWID;
CREATE INDEX filing_by_entry ON filing (entry);

CREATE TABLE paper_decision (
    first INTEGER, second INTEGER, same INTEGER NOT NULL, PRIMARY KEY (first, second)
) WITHOUT ROWID;
CREATE INDEX paper_decision_by_second ON paper_decision (second);

CREATE TABLE board_decision (first TEXT, second TEXT, PRIMARY KEY (first, second)) WITHOUT ROWID;

CREATE TABLE direction_decision (
    board TEXT, metric TEXT, direction TEXT NOT NULL, PRIMARY KEY (board, metric)
) WITHOUT ROWID;

---- Identity ----

-- Records are compared only within a block; `block` is the hash of a blocking key.
CREATE TABLE blocking (
    block INTEGER, alias INTEGER, source INTEGER, PRIMARY KEY (block, alias, source)
) WITHOUT ROWID;

CREATE TABLE title_match (
    block INTEGER, first INTEGER, second INTEGER, basis TEXT, reason TEXT,
    PRIMARY KEY (block, first, second, basis, reason)
) WITHOUT ROWID;
CREATE INDEX title_match_by_first ON title_match (first);
CREATE INDEX title_match_by_second ON title_match (second);

CREATE TABLE refusal (
    first INTEGER, second INTEGER, basis TEXT, reason TEXT NOT NULL,
    PRIMARY KEY (first, second, basis)
) WITHOUT ROWID;

---- The resolved graph. `revision` columns tell a sync what has changed. ----

CREATE TABLE total (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

-- `key` is the alias key of `id`. `words` and `short` are the title as it is searched.
CREATE TABLE paper (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL, title TEXT, year INTEGER,
    citers INTEGER NOT NULL, refs INTEGER NOT NULL, complete INTEGER NOT NULL,
    words TEXT NOT NULL, short TEXT NOT NULL, revision INTEGER NOT NULL
);
CREATE INDEX paper_by_revision ON paper (revision);
CREATE VIRTUAL TABLE paper_search USING fts5 (
    words, short, content = paper, content_rowid = key,
    tokenize = ascii, detail = column, columnsize = 0
);

-- Citations and ties, packed for walking: see adjacency.py.
CREATE TABLE adjacency (block INTEGER PRIMARY KEY, degrees BLOB NOT NULL, targets BLOB NOT NULL);

-- `unit` is the run of a rule that made the node: see units.py.
CREATE TABLE node (
    key INTEGER PRIMARY KEY, kind TEXT NOT NULL, id TEXT NOT NULL, unit TEXT NOT NULL,
    name TEXT NOT NULL, weight INTEGER NOT NULL, words TEXT NOT NULL, revision INTEGER NOT NULL,
    body TEXT NOT NULL, UNIQUE (kind, id)
);
CREATE INDEX node_by_unit ON node (unit);
CREATE INDEX node_by_revision ON node (revision);
CREATE VIRTUAL TABLE node_search USING fts5 (
    words, kind, content = '', tokenize = ascii, detail = column, columnsize = 0
);
CREATE TABLE lookup (name TEXT, node INTEGER, PRIMARY KEY (name, node)) WITHOUT ROWID;

CREATE TABLE removed (
    kind TEXT, id TEXT, revision INTEGER NOT NULL, PRIMARY KEY (kind, id)
) WITHOUT ROWID;
CREATE INDEX removed_by_revision ON removed (revision);

CREATE TABLE dependency (topic TEXT, unit TEXT, PRIMARY KEY (topic, unit)) WITHOUT ROWID;
CREATE INDEX dependency_by_unit ON dependency (unit);

-- What each result has put into the adjacency, and why it may be unchecked: see ties.py.
CREATE TABLE tie (
    result INTEGER PRIMARY KEY, task TEXT NOT NULL, gaps INTEGER NOT NULL,
    stated BLOB NOT NULL, guessed BLOB NOT NULL
);
CREATE INDEX tie_by_task ON tie (task);
CREATE TABLE gap_total (
    gaps INTEGER, task TEXT, results INTEGER NOT NULL, PRIMARY KEY (gaps, task)
) WITHOUT ROWID;
