"""Bringing Neo4j up to the store's latest revision.

A small change is one transaction, so readers never notice it. A large one goes in batches, under
a marker that tells readers to wait and tells the next sync where to start again.
"""

import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.progress import Progress
from citewalk.graph.stores.neo4j import layout, writes
from citewalk.graph.stores.neo4j.connection import Connection, Transaction
from citewalk.graph.stores.neo4j.marker import Marker, move_marker, read_marker
from citewalk.graph.stores.sqlite.read.history import History
from citewalk.graph.stores.sqlite.store import SqliteStore

_BATCH = 2_500


class Written(NamedTuple):
    written: int
    removed: int


Step = Callable[[Transaction], tuple[int, int]]
"""Writes one batch, and returns how many nodes it wrote and removed."""


def sync(store: SqliteStore, neo4j: Connection, *, force: bool) -> Written:
    """Update Neo4j from the store. Raises `TakenOverError` if another sync starts meanwhile."""
    # Read the marker first, so that the store's snapshot is at least as new as its revision.
    found = neo4j.write(read_marker)
    with store.history() as history:
        is_ours = all(history.number(token) for token in (found.revision, found.target) if token)
        if not is_ours and not force:
            raise InvalidInputError(
                f"Neo4j at {neo4j.address.shown} holds the graph of another store, or of a later "
                "copy of this one. `citewalk sync --force` replaces that graph."
            )
        is_usable = is_ours and found.run and found.layout == layout.VERSION and not found.clearing
        if is_usable and not force and not found.target and found.revision == history.revision:
            return Written(0, 0)
        return _Run(neo4j, history, found, store.progress).write(afresh=force or not is_usable)


class _Run:
    def __init__(
        self, neo4j: Connection, history: History, found: Marker, progress: Progress
    ) -> None:
        self._neo4j = neo4j
        self._history = history
        self._marker = found
        self._progress = progress
        self._run = secrets.token_hex(8)
        self._prepared = 0

    def write(self, *, afresh: bool) -> Written:
        history = self._history
        if afresh or self._marker.indexes < len(layout.SCHEMA):
            for statement in (*layout.SCHEMA, "CALL db.awaitIndexes(590)"):
                self._neo4j.write(partial(_execute, statement))
        if afresh:
            self._clear()
        since = history.number(self._marker.revision)
        size = history.size_since(since)
        self._progress.stage("Writing to Neo4j", size, lambda: self._prepared)
        steps = self._steps(since, are_new=afresh)
        counts = list(history.graph.counts())
        finished = Marker(
            history.revision, run=self._run, counts=counts, indexes=len(layout.SCHEMA)
        )
        if size <= _BATCH:
            outcomes = self._commit(finished, list(steps))
        else:
            running = replace(self._marker, target=history.revision, run=self._run)
            self._commit(running, [])
            outcomes = self._in_batches(running, steps)
            self._commit(finished, [])
        return Written(sum(n for n, _ in outcomes), sum(n for _, n in outcomes))

    def _clear(self) -> None:
        clearing = Marker(target=self._history.revision, clearing=True, run=self._run)
        while self._commit(clearing, [lambda tx: (0, writes.clear_some(tx))]) != [(0, 0)]:
            pass
        self._commit(replace(clearing, clearing=False), [])

    def _steps(self, since: int, *, are_new: bool) -> Iterator[Step]:
        """Removals come last, when no remaining node points to the removed ones."""
        history = self._history
        for papers in map(history.papers, history.keys_since("paper", since, _BATCH)):
            yield self._writing([layout.paper_vertex(*paper) for paper in papers], are_new)
        for nodes in map(history.nodes, history.keys_since("node", since, _BATCH)):
            yield self._writing([layout.node_vertex(node) for node in nodes], are_new)
        for removed in () if are_new else history.removed_since(since, _BATCH):
            yield partial(_removing, [layout.key_of(*name) for name in removed])
        if not are_new:
            yield lambda tx: (0, writes.remove_credentials(tx))

    def _writing(self, vertices: list[layout.Vertex], are_new: bool) -> Step:
        self._prepared += len(vertices)
        attempts = 0

        def step(tx: Transaction) -> tuple[int, int]:
            # A retry may follow a commit whose reply was lost, so the nodes may already exist.
            nonlocal attempts
            attempts += 1
            return writes.write_vertices(tx, vertices, are_new=are_new and attempts == 1), 0

        return step

    def _in_batches(self, marker: Marker, steps: Iterator[Step]) -> list[tuple[int, int]]:
        """The next batch is read from the store while the server works on this one."""
        outcomes = []
        pending: Future[list[tuple[int, int]]] | None = None
        with ThreadPoolExecutor(1) as sender:
            for step in steps:
                outcomes += pending.result() if pending else []
                pending = sender.submit(self._commit, marker, [step])
        return outcomes + (pending.result() if pending else [])

    def _commit(self, marker: Marker, steps: list[Step]) -> list[tuple[int, int]]:
        def work(tx: Transaction) -> list[tuple[int, int]]:
            move_marker(tx, self._marker, marker)
            return [step(tx) for step in steps]

        outcomes = self._neo4j.write(work)
        self._marker = marker
        return outcomes


def _execute(statement: str, tx: Transaction) -> None:
    tx.run(statement).consume()


def _removing(keys: list[str], tx: Transaction) -> tuple[int, int]:
    return 0, writes.remove_vertices(tx, keys)
