"""Lets a worker read a write that is not committed, by asking the writer to run its queries."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from citewalk.graph.parallel import Workers, ask


def workers_reading(db: sqlite3.Connection) -> Workers:
    return Workers(lambda query, parameters: db.execute(query, parameters).fetchall())


class ParentConnection:
    def execute(self, query: str, parameters: object = ()) -> Iterator[Any]:
        rows: list[Any] = ask(query, parameters)
        return iter(rows)
