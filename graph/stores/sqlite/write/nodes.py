"""Keeping the `node` table, with its look-ups and its search index."""

from collections.abc import Iterable
from typing import NamedTuple

from citewalk.graph.model.nodes import NODE_TYPES, SEARCHED_KINDS, Node
from citewalk.graph.model.text import fold
from citewalk.graph.stores.sqlite.reader import edge_lookup, name_lookup
from citewalk.graph.stores.sqlite.write.change import Change


class Revised(NamedTuple):
    """A node that was added (no `old`), changed, or removed (no `new`)."""

    key: int
    old: Node | None
    new: Node | None


def replace_nodes(change: Change, unit: str, nodes: Iterable[Node]) -> list[Revised]:
    """Make these the unit's nodes. Those that are as they were keep their revision."""
    db = change.db
    rows = db.execute("SELECT kind, id, key, words, body FROM node WHERE unit = ?", [unit])
    stored = {(kind, node_id): rest for kind, node_id, *rest in rows}
    revised = []
    for node in nodes:
        body = node.model_dump_json(exclude_defaults=True)
        key, old_words, old_body = stored.pop((node.kind, node.id), (None, "", None))
        if body == old_body:
            continue
        old = _withdraw(change, key, node.kind, old_words, old_body) if key else None
        revised.append(Revised(_insert(change, key, unit, node, body), old, node))
    for (kind, node_id), (key, words, body) in stored.items():
        revised.append(Revised(key, _withdraw(change, key, kind, words, body), None))
        change.note_removed(kind, [node_id])
    return revised


def _insert(change: Change, key: int | None, unit: str, node: Node, body: str) -> int:
    words = fold(node.name) if node.kind in SEARCHED_KINDS else ""
    row = (key, node.kind, node.id, unit, node.name, node.weight, words, change.revision, body)
    key = change.db.execute("INSERT INTO node VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
    assert key is not None
    change.db.executemany("INSERT INTO lookup VALUES (?, ?)", _lookups(node, key))
    if words:
        change.db.execute(
            "INSERT INTO node_search (rowid, words, kind) VALUES (?, ?, ?)", [key, words, node.kind]
        )
    change.totals[node.kind] += 1
    return key


def _withdraw(change: Change, key: int, kind: str, words: str, body: str) -> Node:
    node = NODE_TYPES[kind].model_validate_json(body)
    change.db.execute("DELETE FROM node WHERE key = ?", [key])
    change.db.executemany("DELETE FROM lookup WHERE name = ? AND node = ?", _lookups(node, key))
    if words:
        change.db.execute(
            "INSERT INTO node_search (node_search, rowid, words, kind) VALUES ('delete', ?, ?, ?)",
            [key, words, kind],
        )
    change.totals[kind] -= 1
    return node


def _lookups(node: Node, key: int) -> set[tuple[str, int]]:
    names = {(name_lookup(node.kind, name), key) for name in node.names()}
    return names | {(edge_lookup(node.kind, e.type, e.target), key) for e in node.edges()}
