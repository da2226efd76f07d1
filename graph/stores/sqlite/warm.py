"""A relation that a process keeps reading is read whole once, and then kept in memory.

The copy is kept under its revision's token, so it serves only readers of that very state.
"""

import sqlite3
import threading
from dataclasses import dataclass, field

import numpy as np

from citewalk.graph.stores.sqlite.adjacency import BLOCK_BITS, Adjacency, Keys, Lists, Relation

_MOST_PAPERS = 4_000_000  # Their citations take about 200 MB each way.


@dataclass
class _Copy:
    revision: str
    blocks_read: int = 0
    whole: Lists | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


_copies: dict[Relation, _Copy] = {}


class WarmAdjacency(Adjacency):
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
        """Reading it whole pays once as many blocks have been read singly as there are."""
        copy, blocks = self._copy, ((self._size - 1) >> BLOCK_BITS) + 1
        copy.blocks_read += len(keys) if targets else min(len(keys), blocks // 8)
        if not copy.whole and copy.blocks_read > blocks and self._size <= _MOST_PAPERS:
            with copy.lock:
                copy.whole = copy.whole or self._read(np.arange(blocks), targets=True)
        return (keys, copy.whole) if copy.whole else super()._holding(keys, targets=targets)
