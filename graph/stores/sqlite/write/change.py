"""What the stages of one write tell each other."""

import sqlite3
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from citewalk.graph.stores.sqlite.database import as_json

Item = TypeVar("Item")
CHUNK = 20_000


def chunks(items: Iterable[Item], size: int = CHUNK) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


@dataclass
class Change:
    db: sqlite3.Connection
    revision: int
    aliases: set[int] = field(default_factory=set)
    """The ids about which something was said or unsaid."""
    sources: set[int] = field(default_factory=set)
    """The sources that were loaded."""
    blocks: "array[int]" = field(default_factory=lambda: array("q"))
    """The blocks whose records must be compared again."""
    units: set[str] = field(default_factory=set)
    """The rules that must run again."""
    completed: set[str] = field(default_factory=set)
    """The papers whose reference list became, or ceased to be, complete."""
    titled: set[int] = field(default_factory=set)
    """The ids that were given a title."""
    doubts: dict[str, str] = field(default_factory=dict)
    """For each paper that may be two, because its titles have nothing in common, a sentence."""
    totals: Counter[str] = field(default_factory=Counter)

    def invalidate(self, topics: Iterable[str]) -> None:
        """Have every unit that read one of the topics run again."""
        for chunk in chunks(topics):
            rows = self.db.execute(
                "SELECT unit FROM json_each(?) JOIN dependency ON topic = value", [as_json(chunk)]
            )
            self.units.update(unit for (unit,) in rows)

    def note_removed(self, kind: str, ids: Iterable[str]) -> None:
        self.db.executemany(
            "INSERT OR REPLACE INTO removed VALUES (?, ?, ?)",
            ((kind, node_id, self.revision) for node_id in ids),
        )
