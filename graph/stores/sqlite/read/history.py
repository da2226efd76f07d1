"""What has changed since a revision, for syncing a copy of the graph."""

import sqlite3
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

from citewalk.graph.model.nodes import NODE_TYPES, Node
from citewalk.graph.model.papers import Citation, Paper, PaperDetails
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.read.reader import SqliteReader

Table = Literal["paper", "node"]
WholePaper = tuple[Paper, PaperDetails, dict[str, Citation], str]
"""A paper, its details, its citations by cited id, and its further search terms."""


class History:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.graph = SqliteReader(db)
        self.revision = self.graph.revision

    @property
    def path(self) -> Path:
        [(file,)] = self._db.execute("SELECT file FROM pragma_database_list WHERE name = 'main'")
        return Path(file)

    def number(self, token: str | None) -> int:
        """The number of the revision with this token, or 0 if this store never had it."""
        row = self._db.execute("SELECT number FROM revision WHERE token = ?", [token]).fetchone()
        return int(row[0]) if row else 0

    def size_since(self, number: int) -> int:
        [(size,)] = self._db.execute(
            """
            SELECT (SELECT count(*) FROM standing WHERE revision > ?1)
                 + (SELECT count(*) FROM node WHERE revision > ?1)
                 + (SELECT count(*) FROM removed WHERE revision > ?1)
            """,
            [number],
        )
        return int(size)

    def keys_since(self, table: Table, number: int, batch: int) -> Iterator[list[int]]:
        """Batches for `papers` or `nodes`."""
        query = f"SELECT key FROM {'standing' if table == 'paper' else table} WHERE revision > ?"
        return ([key for (key,) in rows] for rows in self._batches(query, number, batch))

    def papers(self, keys: list[int]) -> list[WholePaper]:
        terms = dict(self._rows("id, terms", "paper", keys))
        papers, details = self.graph.papers(terms), self.graph.details(terms)
        references = self.graph.neighbours(terms, "references")
        plain = self._plain_citations(keys)
        pairs = [(p, cited) for p in terms if p not in plain for cited in references[p]]
        evidence = self.graph.citations(pairs)
        return [
            (papers[p], details[p], {c: plain.get(p) or evidence[p, c] for c in references[p]}, own)
            for p, own in terms.items()
        ]

    def nodes(self, keys: list[int]) -> list[Node]:
        rows = self._rows("kind, body", "node", keys)
        return [NODE_TYPES[kind].model_validate_json(body) for kind, body in rows]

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

    def _plain_citations(self, keys: list[int]) -> dict[str, Citation]:
        """Most papers have their references from one source, which says no more about them."""
        rows = self._db.execute(
            """
            SELECT named.name, source.name FROM json_each(?)
            CROSS JOIN alias AS named ON named.key = value
            CROSS JOIN alias AS own ON own.paper = value
            CROSS JOIN reference_list AS list ON citing = own.key
            CROSS JOIN source ON source.key = list.source
            WHERE NOT EXISTS (
                SELECT 1 FROM alias JOIN citation_context ON citing = alias.key WHERE paper = value
            )
            GROUP BY value HAVING count(*) = 1
            """,
            [as_json(keys)],
        )
        stated_by = cache(lambda source: Citation(sources=[source]))
        return {paper: stated_by(source) for paper, source in rows}

    def _rows(self, columns: str, table: Table, keys: list[int]) -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE key IN (SELECT value FROM json_each(?))"
        return self._db.execute(query, [as_json(keys)]).fetchall()

    def _batches(self, query: str, number: int, batch: int) -> Iterator[list[Any]]:
        cursor = self._db.execute(query, [number])
        while rows := cursor.fetchmany(batch):
            yield rows
