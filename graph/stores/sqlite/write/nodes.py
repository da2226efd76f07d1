"""Maintaining the `node` table, with its look-ups and its search index."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from citewalk.graph.model.nodes import NODE_TYPES, Node
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.read.lookups import edge_lookup, name_lookup
from citewalk.graph.stores.sqlite.write.change import Change


class Made(NamedTuple):
    """A node that was added (no `old`), changed, removed (no `new`) or unchanged (`old is new`)."""

    key: int
    old: Node | None
    new: Node | None


class _Stored(NamedTuple):
    key: int
    kind: str
    words: str
    body: str


class NodeBatch:
    """Replaces the nodes of some jobs. It reads on construction, and writes only on `save`."""

    def __init__(self, change: Change, jobs: Collection[str]) -> None:
        self._change = change
        self._stored: defaultdict[str, dict[tuple[str, str], _Stored]] = defaultdict(dict)
        for job, node_id, key, kind, words, body in change.db.execute(
            """
            SELECT job, node.id, node.key, kind, words, body
            FROM json_each(?) CROSS JOIN node ON job = value
            """,
            [as_json(jobs)],
        ):
            self._stored[job][kind, node_id] = _Stored(key, kind, words, body)
        self._withdrawn: list[tuple[_Stored, Node]] = []
        self._removed: list[Node] = []
        self._rows: list[tuple[int, str, str, str, str, int, str, int, str]] = []
        self._lookups: list[tuple[str, int]] = []
        self._searched: list[tuple[int, str, str, str]] = []

    def replace(self, job: str, nodes: Iterable[Node]) -> list[Made]:
        """Replace the job's nodes with these. Unchanged nodes keep their revision."""
        stored = self._stored.pop(job, {})
        made = []
        for node in nodes:
            body = node.model_dump_json(exclude_defaults=True)
            row = stored.pop((node.kind, node.id), None)
            if row and row.body == body:
                made.append(Made(row.key, node, node))
                continue
            key = row.key if row else next(self._change.node_keys)
            made.append(Made(key, self._withdraw(row) if row else None, node))
            self._add(key, job, node, body)
        for row in stored.values():
            self._removed.append(self._withdraw(row))
            made.append(Made(row.key, self._removed[-1], None))
        return made

    def save(self) -> None:
        db = self._change.db
        if old := self._withdrawn:
            db.executemany("DELETE FROM node WHERE key = ?", ((row.key,) for row, _ in old))
            db.executemany(
                "DELETE FROM lookup WHERE name = ? AND node = ?",
                ((name, row.key) for row, node in old for name in _lookups(node)),
            )
            db.insert(
                "INTO node_search (node_search, rowid, words, kind, terms)",
                [("delete", r.key, r.words, r.kind, node.terms()) for r, node in old if r.words],
            )
        for node in self._removed:
            self._change.note_removed(node.kind, [node.id])
        db.insert("OR FAIL INTO node", self._rows)
        db.insert("OR IGNORE INTO lookup", self._lookups)
        db.insert("INTO node_search (rowid, words, kind, terms)", self._searched)

    def _add(self, key: int, job: str, node: Node, body: str) -> None:
        kind, revision = node.kind, self._change.revision
        if words := node.words:
            self._searched.append((key, words, kind, node.terms()))
        self._rows.append((key, kind, node.id, job, node.name, node.weight, words, revision, body))
        self._lookups += [(name, key) for name in _lookups(node)]
        self._change.totals[kind] += 1

    def _withdraw(self, row: _Stored) -> Node:
        node = NODE_TYPES[row.kind].model_validate_json(row.body)
        self._withdrawn.append((row, node))
        self._change.totals[row.kind] -= 1
        return node


def replace_nodes(change: Change, job: str, nodes: Iterable[Node]) -> None:
    batch = NodeBatch(change, [job])
    batch.replace(job, nodes)
    batch.save()


def _lookups(node: Node) -> list[str]:
    kind = node.kind
    names = [name_lookup(kind, name) for name in node.names()]
    return names + [edge_lookup(kind, edge.type, edge.target) for edge in node.edges()]
