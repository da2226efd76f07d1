"""Removing credentials from the records of an older store, during its upgrade."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from typing import Any

from pydantic_core import to_json

from citewalk.graph.model.privacy import (
    download_name,
    public_settings,
    public_text,
    without_credentials,
)
from citewalk.graph.stores.sqlite.write.checksums import source_checksum, store_checksums

# For each table that holds JSON: the column with its source's key, and the JSON column.
_BODIES = {
    "source": ("key", "account"),
    "entry": ("source", "body"),
    "paper_record": ("source", "body"),
    "citation_context": ("source", "body"),
}
_ADDRESS_FIELDS = {"links", "repositories", "url", "place", "reason"}
# Two ids that differed only in their token are joined, in each source that has the first.
_MENTIONS = """
    FROM alias AS one JOIN mention ON mention.alias = one.key JOIN alias AS other
    WHERE one.name = ? AND other.name = ?
"""
_JOIN_IDS = (
    f"INSERT OR IGNORE INTO mention SELECT other.key, source, 0 {_MENTIONS}",
    f"INSERT OR IGNORE INTO same_id SELECT one.key, other.key, source {_MENTIONS}",
)
_Update = tuple[str, tuple[object, ...]]


def scrub(db: sqlite3.Connection) -> None:
    """Only a source whose old checksum was valid gets a new one, so no damage is covered up."""
    updates: list[_Update] = []
    sources = _renamed(db, "source", "http", download_name)
    aliases = _renamed(db, "alias", "url:", without_credentials)
    for table, renamed in (("source", sources), ("alias", aliases)):
        statement = f"UPDATE {table} SET name = ? WHERE name = ?"
        updates += [(statement, (new, old)) for old, new in renamed.items()]
    for old, new in aliases.items():
        if (plain := without_credentials(old)) != new:
            updates += [(statement, (new, plain)) for statement in _JOIN_IDS]
    changed = {
        key
        for old in (*sources, *aliases)
        for (key,) in db.execute(
            """
            SELECT key FROM source WHERE name = ?1
            UNION SELECT source FROM alias JOIN mention ON mention.alias = key WHERE name = ?1
            """,
            [old],
        )
    }
    for table, (owner, column) in _BODIES.items():
        rows = db.execute(
            f"""
            SELECT rowid, {owner}, {column} FROM {table}
            WHERE instr({column}, '://') OR instr({column}, '"url:') OR instr({column}, '"config"')
            """
        )
        for row, source, body in rows:
            said = json.loads(body)
            if (public := _public(said, "", aliases)) != said:
                statement = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
                updates.append((statement, (to_json(public).decode(), row)))
                changed.add(source)
    checksums = dict(db.execute("SELECT key, seal FROM source"))
    whole = [key for key in changed if checksums.get(key) == source_checksum(db, key)]
    for update in updates:
        db.execute(*update)
    store_checksums(db, whole)


def forget_removed(db: sqlite3.Connection) -> None:
    """Delete ids with credentials from `removed`. A sync finds them in Neo4j by itself."""
    db.create_function("without_credentials", 1, without_credentials)
    db.execute("DELETE FROM removed WHERE id GLOB 'url:*' AND id != without_credentials(id)")


def _renamed(
    db: sqlite3.Connection, table: str, start: str, public: Callable[[str], str]
) -> dict[str, str]:
    """Map names to public ones. If several collide, the last loaded gets the plain name."""
    rows = db.execute(f"SELECT key, name FROM {table} WHERE name GLOB '{start}*'").fetchall()
    taken, renamed = {name for _, name in rows}, {}
    for key, name in sorted(rows, reverse=True):
        if (new := public(name)) != name:
            renamed[name] = f"{new}#{key}" if new in taken else new
            taken.add(renamed[name])
    return renamed


def _public(value: Any, field: str, aliases: Mapping[str, str]) -> Any:
    match value:
        case dict() if field == "config":
            return public_settings(value)
        case dict():
            return {name: _public(item, name, aliases) for name, item in value.items()}
        case list():
            return [_public(item, field, aliases) for item in value]
        case str() if field == "file" and value.startswith("http"):
            return download_name(value)
        case str() if field in _ADDRESS_FIELDS:
            return public_text(value)
        case str():
            return aliases.get(value, value)
    return value
