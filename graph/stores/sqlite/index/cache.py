"""A relation that a process keeps reading is read whole once, and then kept in memory.

The copy is kept under its revision's token, so it serves only readers of that very state.
"""

import sqlite3
import threading
from dataclasses import dataclass, field

import numpy as np

from citewalk.graph.stores.sqlite.index.adjacency import (
    SEGMENT_BITS,
    Adjacency,
    Keys,
    Lists,
    Relation,
)

_MOST_PAPERS = 4_000_000  # Their citations take about 200 MB each way.


@dataclass
class _Copy:
    revision: str
    segments_read: int = 0
    whole: Lists | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_copies: dict[Relation, _Copy] = {}


class CachedAdjacency(Adjacency):
    def __init__(
        self, db: sqlite3.Connection, relation: Relation, revision: str, size: int
    ) -> None:
        super().__init__(db, relation)
        copy = _copies.get(relation)
        if not copy or copy.revision != revision:
            copy = _copies[relation] = _Copy(revision)
        self._copy = copy
        self._size = size

    def _holding(self, keys: Keys, *, targets: bool) -> tuple[Keys, Lists]:
        """Reading it whole pays once as many segments have been read singly as there are."""
        copy, segments = self._copy, ((self._size - 1) >> SEGMENT_BITS) + 1
        copy.segments_read += len(keys) if targets else min(len(keys), segments // 8)
        if not copy.whole and copy.segments_read > segments and self._size <= _MOST_PAPERS:
            with copy.lock:
                copy.whole = copy.whole or self._read(np.arange(segments), targets=True)
        return (keys, copy.whole) if copy.whole else super()._holding(keys, targets=targets)
