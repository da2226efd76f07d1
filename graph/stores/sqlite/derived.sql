-- The tables that `rebuild` derives from those in records.sql. A change here needs a migration too.

-- The tags of each entry, by which rules look it up.
CREATE TABLE filing (tag TEXT, entry INTEGER, PRIMARY KEY (tag, entry)) WITHOUT ROWID;
CREATE INDEX filing_by_entry ON filing (entry);

---- Identity ----

-- The decisions about papers, by alias key.
CREATE TABLE paper_decision (
    first INTEGER, second INTEGER, same INTEGER NOT NULL, PRIMARY KEY (first, second)
) WITHOUT ROWID;
CREATE INDEX paper_decision_by_second ON paper_decision (second);

-- Records are compared only within a block: see title_blocks.py.
CREATE TABLE blocking (bucket INTEGER PRIMARY KEY, members BLOB NOT NULL);

CREATE TABLE title_match (
    block INTEGER, first INTEGER, second INTEGER, basis TEXT, reason TEXT,
    same_title INTEGER NOT NULL,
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

-- What a paper's records say. `key` is the alias key of `id`. `byline` is from `people.byline_of`.
-- `words` and `short` are the title's words and short names, and `terms` the other search terms.
CREATE TABLE heading (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL, title TEXT, year INTEGER,
    words TEXT NOT NULL, short TEXT NOT NULL, byline TEXT NOT NULL, terms TEXT NOT NULL
);

-- What the index reads of a heading. read/search.py explains the marks.
CREATE VIEW searched AS SELECT key,
    iif(words = '', '', '_' || replace(words, ' ', ' _') || ' =' || length(words))
    || iif(short = '', '', ' #' || replace(short, ' ', ' #')) || ' ' || terms AS tokens
FROM heading;
CREATE VIRTUAL TABLE paper_search USING fts5 (
    tokens, content = searched, content_rowid = key,
    tokenize = "ascii tokenchars '_=#'", detail = none, columnsize = 0
);
-- Larger pieces are merged less often, which halves the time of indexing.
INSERT INTO paper_search (paper_search, rank) VALUES ('hashsize', 67108864), ('automerge', 8);

-- What a paper's citations say. It is apart, so that a new citation rewrites only a narrow row.
CREATE TABLE standing (
    key INTEGER PRIMARY KEY, citers INTEGER NOT NULL, refs INTEGER NOT NULL,
    complete INTEGER NOT NULL, revision INTEGER NOT NULL
);
CREATE INDEX standing_by_revision ON standing (revision);

CREATE VIEW paper AS SELECT * FROM heading CROSS JOIN standing USING (key);

-- Citations and roles, packed for walking: see adjacency.py.
CREATE TABLE adjacency (
    segment INTEGER PRIMARY KEY, degrees_sum INTEGER NOT NULL, targets_sum INTEGER NOT NULL,
    degrees BLOB NOT NULL, targets BLOB NOT NULL
);

-- `job` is the run of a rule that made the node: see resolve/rules.py.
CREATE TABLE node (
    key INTEGER PRIMARY KEY, revision INTEGER NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL,
    job TEXT NOT NULL, name TEXT NOT NULL, weight INTEGER NOT NULL, words TEXT NOT NULL,
    body TEXT NOT NULL, UNIQUE (kind, id)
);
CREATE INDEX node_by_job ON node (job);
CREATE INDEX node_by_revision ON node (revision);
CREATE VIRTUAL TABLE node_search USING fts5 (
    words, kind, terms, content = '', tokenize = ascii, detail = column, columnsize = 0
);
CREATE TABLE lookup (name TEXT, node INTEGER, PRIMARY KEY (name, node)) WITHOUT ROWID;

CREATE TABLE dependency (tag TEXT, job TEXT, PRIMARY KEY (tag, job)) WITHOUT ROWID;
CREATE INDEX dependency_by_job ON dependency (job);

-- What questions ask of many results at once, so that they parse no `body`. `year` is 0 if it is
-- not known. `paper` follows a guess, and `stated_paper` does not. `entrant` is an Entrant as JSON.
-- `stated` and `guessed` are the result's pairs in `adjacency`, and `gaps` its gap bits: see
-- result_index.py and role_bits.py.
CREATE TABLE result (
    key INTEGER PRIMARY KEY, board TEXT NOT NULL, task TEXT NOT NULL, year INTEGER NOT NULL,
    weight INTEGER NOT NULL, paper TEXT, stated_paper TEXT, entrant TEXT NOT NULL,
    gaps INTEGER NOT NULL, stated BLOB NOT NULL, guessed BLOB NOT NULL
);
CREATE INDEX result_by_board ON result (board, year, gaps);
CREATE INDEX result_by_task ON result (task);
CREATE TABLE gap_total (
    gaps INTEGER, task TEXT, results INTEGER NOT NULL, PRIMARY KEY (gaps, task)
) WITHOUT ROWID;
