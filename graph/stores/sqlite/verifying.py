"""Finding damage: records are checked against their checksums, and the rest against a rebuild.

The work is done on a copy, so the store is only read, and may be in use meanwhile.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from citewalk.graph.stores.sqlite.bulk_connection import BulkConnection
from citewalk.graph.stores.sqlite.failures import DamagedIndexError
from citewalk.graph.stores.sqlite.index.adjacency import Adjacency, Relation, pack
from citewalk.graph.stores.sqlite.write.checksums import source_checksum
from citewalk.graph.stores.sqlite.write.rebuild import derive_all

_NODE = "LEFT JOIN node ON node.key ="
_PARTS = {
    "the papers": [
        "SELECT * FROM heading",
        "SELECT key, citers, refs, complete FROM standing",
        "SELECT value, name FROM total WHERE value",
    ],
    "the ids that are one paper": [
        "SELECT key, paper FROM alias WHERE paper NOTNULL",
        *(f"SELECT * FROM {table}" for table in ("title_match", "refusal", "paper_decision")),
    ],
    "the boards, results and methods": [
        "SELECT kind, id, job, name, weight, words, body FROM node",
        f"SELECT lookup.name, node.id FROM lookup {_NODE} node",
        "SELECT node.id, board, task, year, result.weight, paper, stated_paper, entrant, gaps "
        f"FROM result {_NODE} result.key",
        "SELECT * FROM gap_total WHERE results",
    ],
    "the search index": [
        "SELECT * FROM temp.paper_terms",
        f"SELECT term, col, node.id FROM temp.node_terms {_NODE} doc",
    ],
    "the layout of the tables": ["SELECT name, sql FROM sqlite_schema"],
    "what a write looks up": [
        "SELECT * FROM filing",
        "SELECT * FROM dependency WHERE job IN (SELECT job FROM node)",
    ],
}
_SEARCHES = {"paper_search": "paper_terms", "node_search": "node_terms"}
_KEYS_AT_ONCE = 100_000
# The errors that damaged bytes can raise. ValueError covers bad text, JSON and models.
_SIGNS = (sqlite3.DatabaseError, DamagedIndexError, ValueError, TypeError, LookupError)


class Damage(NamedTuple):
    sources: list[str]  # The sources whose records fail their checksum.
    parts: list[str]  # The other damaged parts of the store.
    can_rebuild: bool


def examine(copy: Path, announce: Callable[[str], None]) -> Damage:
    with closing(BulkConnection(copy, isolation_level=None, check_same_thread=False)) as db:
        announce("Checking the records")
        try:
            db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")
            sources = list(_damaged_sources(db))
        except _SIGNS as error:
            return Damage([], [_structure(error)], can_rebuild=False)
        announce("Checking the indexes")
        faults, before = list(_faults(db)), _digests(db)
        if sources:
            return Damage(sources, faults, can_rebuild=False)
        try:
            derive_all(db, announce)
            is_mended, after = not any(_faults(db)), _digests(db)
        except _SIGNS as error:
            return Damage([], faults or [_structure(error)], can_rebuild=False)
    differing = [part for part in after if after[part] is None or before[part] != after[part]]
    can_rebuild = is_mended and None not in after.values()
    return Damage([], list(dict.fromkeys(faults + differing)), can_rebuild)


def _structure(error: Exception) -> str:
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        raise error
    return "the file's structure"


def _damaged_sources(db: sqlite3.Connection) -> Iterator[str]:
    for key, name, checksum in db.execute(
        "SELECT key, CAST(name AS BLOB), CAST(seal AS BLOB) FROM source"
    ).fetchall():
        try:
            is_whole = source_checksum(db, key).encode() == checksum
        except _SIGNS:
            is_whole = False
        if not is_whole:
            yield (name or b"").decode(errors="replace")
    strays = (
        "SELECT source FROM mention UNION SELECT source FROM entry EXCEPT SELECT key FROM source"
    )
    if db.execute(strays).fetchall():
        yield "one whose name is lost"


def _faults(db: sqlite3.Connection) -> Iterator[str]:
    try:
        if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            yield "the file's structure"
    except _SIGNS as error:
        yield _structure(error)
    try:
        for table, terms in _SEARCHES.items():
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
            db.execute(f"DROP TABLE IF EXISTS temp.{terms}")
            db.execute(
                f"CREATE VIRTUAL TABLE temp.{terms} USING fts5vocab(main, {table}, instance)"
            )
    except _SIGNS:
        yield "the search index"


def _digests(db: sqlite3.Connection) -> dict[str, object]:
    """A digest of each part that ignores node keys and row order, or None if it is unreadable."""
    readers = {part: partial(_sums, db, queries) for part, queries in _PARTS.items()}
    digests: dict[str, object] = {}
    for part, read in (readers | {"the packed citations": partial(_packed, db)}).items():
        try:
            digests[part] = read()
        except _SIGNS:
            digests[part] = None
    return digests


def _sums(db: sqlite3.Connection, queries: list[str]) -> list[int]:
    return [
        sum(xxh3_64_intdigest(ascii(row).encode()) for row in db.execute(query))
        for query in queries
    ]


def _packed(db: sqlite3.Connection) -> list[int]:
    """Sum each relation. A rebuild renumbers results, so roles are compared with `result`."""
    [(last,)] = db.execute("SELECT coalesce(max(key), -1) FROM alias")
    sums = dict.fromkeys(Relation, 0)
    for start in range(0, last + 1, _KEYS_AT_ONCE):
        keys = np.arange(start, min(start + _KEYS_AT_ONCE, last + 1))
        for relation in Relation:
            sums[relation] += int(pack(*Adjacency(db, relation).edges(keys)).sum())
    for stated, guessed in db.execute("SELECT stated, guessed FROM result"):
        sums[Relation.STATED_ROLES] -= int(np.frombuffer(stated, "<i8").sum())
        sums[Relation.GUESSED_ROLES] -= int(np.frombuffer(guessed, "<i8").sum())
    return [total % 2**64 for total in sums.values()]
