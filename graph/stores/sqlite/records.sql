-- What sources said and users decided. A change to this file needs a step in migrations.py.

CREATE TABLE revision (number INTEGER PRIMARY KEY, token TEXT NOT NULL);

-- `account` is an Account as JSON. A decision is a source of its own, and has no account.
-- `seal` is the checksum of all the source's records. `outdated` is 1 for a paper that was read by
-- a version that did not keep where it cites.
CREATE TABLE source (
    key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, account TEXT, seal TEXT, outdated INTEGER
);

-- Every paper id ever seen. `paper` is derived: the key of the preferred id of the paper that
-- has this id, or NULL while nothing mentions it.
CREATE TABLE alias (key INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, paper INTEGER);
CREATE INDEX alias_by_paper ON alias (paper);

-- The ids that each source mentions. `complete` means that it gave the whole reference list.
CREATE TABLE mention (
    alias INTEGER, source INTEGER, complete INTEGER NOT NULL, PRIMARY KEY (alias, source)
) WITHOUT ROWID;
CREATE INDEX mention_by_source ON mention (source);

-- `secondhand` is 1 for someone's note about the paper, and 2 for a printed reference.
-- `body` is the PaperRecord as JSON, without defaults or the fields that have a column.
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

-- `cited` holds alias keys, as little-endian 32-bit integers.
CREATE TABLE reference_list (citing INTEGER NOT NULL, source INTEGER NOT NULL, cited BLOB NOT NULL);
CREATE INDEX reference_list_by_citing ON reference_list (citing);

CREATE TABLE citation_context (
    citing INTEGER NOT NULL, cited INTEGER NOT NULL, source INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX citation_context_by_ends ON citation_context (citing, cited);

-- Records of boards, results, methods, datasets and decisions. `type` is `Entry.type`.
CREATE TABLE entry (
    key INTEGER PRIMARY KEY, source INTEGER NOT NULL, type TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX entry_by_source ON entry (source);

-- The papers and nodes that have left the graph, so that a sync can remove them too.
CREATE TABLE removed (
    kind TEXT, id TEXT, revision INTEGER NOT NULL, PRIMARY KEY (kind, id)
) WITHOUT ROWID;
CREATE INDEX removed_by_revision ON removed (revision);
