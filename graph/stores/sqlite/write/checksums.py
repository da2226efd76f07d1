"""A checksum of each source's records, since SQLite itself does not detect changed bytes."""

import sqlite3
from collections.abc import Iterable

from xxhash import xxh3_128

from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.write.change import chunks

_ROWS_AT_ONCE = 20_000  # Part of the store's format: another size gives other checksums.
_OF_ALIASES = [
    f"SELECT CAST(group_concat(json_array({columns})) AS BLOB) FROM json_each(?1) CROSS JOIN {rows}"
    for columns, rows in (
        (
            "alias, complete, name",
            "mention ON (alias, source) = (value, ?2) JOIN alias ON alias.key = alias",
        ),
        ("alias, title, year, secondhand, body", "paper_record ON (alias, source) = (value, ?2)"),
        ("first, second", "same_id ON (first, source) = (value, ?2)"),
        ("citing, hex(cited)", "reference_list ON (citing, source) = (value, ?2)"),
        ("citing, cited, body", "citation_context ON (citing, source) = (value, ?2)"),
    )
]
_OF_ENTRIES = """
    SELECT CAST(group_concat(json_array(entry.type, body)) AS BLOB)
    FROM json_each(?1) CROSS JOIN entry ON (entry.key, source) = (value, ?2)
"""


def store_checksums(db: sqlite3.Connection, sources: Iterable[int]) -> None:
    rows = [(source_checksum(db, source), source) for source in sources]
    db.executemany("UPDATE source SET seal = ? WHERE key = ?", rows)


def source_checksum(db: sqlite3.Connection, source: int) -> str:
    heading = db.execute("SELECT name, account FROM source WHERE key = ?", [source]).fetchall()
    digest = xxh3_128(as_json(heading).encode())
    for keys, queries in (
        ("SELECT alias FROM mention WHERE source = ? ORDER BY alias", _OF_ALIASES),
        ("SELECT key FROM entry WHERE source = ? ORDER BY key", [_OF_ENTRIES]),
    ):
        for chunk in chunks((key for (key,) in db.execute(keys, [source])), _ROWS_AT_ONCE):
            listed = as_json(chunk)
            for query in queries:
                digest.update(db.execute(query, [listed, source]).fetchone()[0] or b"")
    return digest.hexdigest()
