"""A checksum of each source's records, since SQLite itself does not detect changed bytes."""

import sqlite3
from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_128

from citewalk.graph.stores.sqlite.database import as_json, as_numbers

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
    for source in sources:
        db.execute(
            "UPDATE source SET seal = ? WHERE key = ?", [source_checksum(db, source), source]
        )


def source_checksum(db: sqlite3.Connection, source: int) -> str:
    heading = db.execute("SELECT name, account FROM source WHERE key = ?", [source]).fetchall()
    digest = xxh3_128(as_json(heading).encode())
    for keys, queries in (
        ("SELECT group_concat(alias) FROM mention WHERE source = ?", _OF_ALIASES),
        ("SELECT group_concat(key) FROM entry WHERE source = ?", [_OF_ENTRIES]),
    ):
        ordered = np.sort(as_numbers(db.execute(keys, [source]).fetchone()[0]))
        for start in range(0, len(ordered), _ROWS_AT_ONCE):
            listed = as_json(ordered[start : start + _ROWS_AT_ONCE])
            for query in queries:
                digest.update(db.execute(query, [listed, source]).fetchone()[0] or b"")
    return digest.hexdigest()
