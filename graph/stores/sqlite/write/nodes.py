"""Maintaining the `node` table, with its look-ups and its search index."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from citewalk.graph.model.nodes import NODE_TYPES, Node
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.read.lookups import edge_lookup, name_lookup
from citewalk.graph.stores.sqlite.write.change import Change

_Row = tuple[str, str, str, str, int, str, str]  # The columns of `node` after `revision`.
_Indexed = tuple[int, str, str, str, list[str]]  # A node's key, words, kind, terms and look-ups.


class Made(NamedTuple):
    """A node that was added (no `old`), changed, removed (no `new`) or unchanged (`old is new`)."""

    key: int
    old: Node | None
    new: Node | None


@dataclass
class NodeRows:
    """What some jobs change, as plain data. Until it is saved, new nodes have the keys -1, -2…"""

    rows: dict[int, _Row] = field(default_factory=dict)
    indexed: list[_Indexed] = field(default_factory=list)
    withdrawn: list[_Indexed] = field(default_factory=list)
    removed: list[tuple[str, str]] = field(default_factory=list)
    new_keys: int = 0

    def save(self, change: Change) -> Callable[[int], int]:
        """Returns a function that gives each node's final key."""
        db, last = change.db, change.last_node
        change.last_node += self.new_keys

        def final(key: int) -> int:
            return key if key > 0 else last - key

        if old := self.withdrawn:
            db.executemany("DELETE FROM node WHERE key = ?", (node[:1] for node in old))
            db.executemany(
                "DELETE FROM lookup WHERE name = ? AND node = ?",
                ((name, key) for key, *_, names in old for name in names),
            )
            db.insert(
                "INTO node_search (node_search, rowid, words, kind, terms)",
                (("delete", *node[:4]) for node in old if node[1]),
            )
        for kind, node_id in self.removed:
            change.note_removed(kind, [node_id])
        new = [(final(node[0]), *node[1:]) for node in self.indexed]
        db.insert(
            "OR FAIL INTO node",
            ((final(key), change.revision, *row) for key, row in self.rows.items()),
        )
        db.insert("OR IGNORE INTO lookup", [(name, node[0]) for node in new for name in node[4]])
        db.insert(
            "INTO node_search (rowid, words, kind, terms)", (node[:4] for node in new if node[1])
        )
        change.totals.update(node[2] for node in new)
        change.totals.subtract(Counter(node[2] for node in old))
        return final


class NodeBatch:
    """Compares what some jobs make with what is stored. It reads only on construction."""

    def __init__(self, db: sqlite3.Connection, jobs: Collection[str]) -> None:
        self.changes = NodeRows()
        self._stored = defaultdict[str, dict[tuple[str, str], tuple[int, str]]](dict)
        for job, kind, node_id, key, body in db.execute(
            "SELECT job, kind, node.id, node.key, body "
            "FROM json_each(?) CROSS JOIN node ON job = value",
            [as_json(jobs)],
        ):
            self._stored[job][kind, node_id] = key, body

    def replace(self, job: str, nodes: Iterable[Node]) -> list[Made]:
        """Replace the job's nodes with these. Unchanged nodes keep their revision."""
        stored, changes, made = self._stored.pop(job, {}), self.changes, []
        for node in nodes:
            kind, body = node.kind, node.model_dump_json(exclude_defaults=True)
            key, before = stored.pop((kind, node.id), (0, ""))
            if before == body:
                made.append(Made(key, node, node))
                continue
            if not key:
                changes.new_keys += 1
                key = -changes.new_keys
            made.append(Made(key, self._withdraw(key, kind, before) if before else None, node))
            changes.indexed.append(indexed := _indexed(key, node))
            changes.rows[key] = kind, node.id, job, node.name, node.weight, indexed[1], body
        for (kind, node_id), (key, body) in stored.items():
            changes.removed.append((kind, node_id))
            made.append(Made(key, self._withdraw(key, kind, body), None))
        return made

    def _withdraw(self, key: int, kind: str, body: str) -> Node:
        node = NODE_TYPES[kind].model_validate_json(body)
        self.changes.withdrawn.append(_indexed(key, node))
        return node


def replace_nodes(change: Change, job: str, nodes: Iterable[Node]) -> None:
    batch = NodeBatch(change.db, [job])
    batch.replace(job, nodes)
    batch.changes.save(change)


def _indexed(key: int, node: Node) -> _Indexed:
    kind, words = node.kind, node.words
    names = [name_lookup(kind, name) for name in node.names()]
    names += [edge_lookup(kind, edge.type, edge.target) for edge in node.edges()]
    return key, words, kind, node.terms() if words else "", names
