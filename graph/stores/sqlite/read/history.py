"""What has changed since a revision, for syncing a copy of the graph."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from citewalk.graph.model.nodes import NODE_TYPES, Node
from citewalk.graph.model.papers import Citation, Paper, PaperDetails
from citewalk.graph.stores.sqlite.read.reader import SqliteReader

WholePaper = tuple[Paper, PaperDetails, dict[str, Citation], str]
"""A paper, its details, its citations by cited id, and its further search terms."""


class History:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.graph = SqliteReader(db)
        self.revision = self.graph.revision

    def number(self, token: str | None) -> int:
        """The number of the revision with this token, or 0 if this store never had it."""
        row = self._db.execute("SELECT number FROM revision WHERE token = ?", [token]).fetchone()
        return int(row[0]) if row else 0

    def size_since(self, number: int) -> int:
        [(size,)] = self._db.execute(
            """
            SELECT (SELECT count(*) FROM paper WHERE revision > ?1)
                 + (SELECT count(*) FROM node WHERE revision > ?1)
                 + (SELECT count(*) FROM removed WHERE revision > ?1)
            """,
            [number],
        )
        return int(size)

    def papers_since(self, number: int, batch: int) -> Iterator[list[WholePaper]]:
        for rows in self._batches("SELECT id, terms FROM paper WHERE revision > ?", number, batch):
            ids = [paper for paper, _ in rows]
            papers, details = self.graph.papers(ids), self.graph.details(ids)
            references = self.graph.neighbours(ids, "references")
            evidence = self.graph.citations(
                [(paper, cited) for paper in ids for cited in references[paper]]
            )
            yield [
                (papers[p], details[p], {c: evidence[p, c] for c in references[p]}, terms)
                for p, terms in rows
            ]

    def nodes_since(self, number: int, batch: int) -> Iterator[list[Node]]:
        for rows in self._batches("SELECT kind, body FROM node WHERE revision > ?", number, batch):
            yield [NODE_TYPES[kind].model_validate_json(body) for kind, body in rows]

    def removed_since(self, number: int, batch: int) -> Iterator[list[tuple[str, str]]]:
        """The kind and id of what was removed and has not come back."""
        query = """
            SELECT kind, id FROM removed
            WHERE revision > ?
              AND NOT EXISTS (SELECT 1 FROM node WHERE (kind, id) = (removed.kind, removed.id))
              AND NOT EXISTS (
                  SELECT 1 FROM alias WHERE kind = 'paper' AND name = removed.id AND paper = key
              )
        """
        return self._batches(query, number, batch)

    def _batches(self, query: str, number: int, batch: int) -> Iterator[list[Any]]:
        cursor = self._db.execute(query, [number])
        while rows := cursor.fetchmany(batch):
            yield rows
