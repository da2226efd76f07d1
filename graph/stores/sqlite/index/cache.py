"""An in-memory cache of the relations that a process reads often.

A copy is kept with its revision's token, and serves only readers of that revision. All copies
together stay within `limits.CACHE_SIZE`.
"""

import sqlite3
import threading
from dataclasses import dataclass

import numpy as np

from citewalk.graph import limits
from citewalk.graph.stores.sqlite.index.adjacency import (
    SEGMENT_BITS,
    Adjacency,
    Keys,
    Lists,
    Relation,
)


@dataclass
class _Copy:
    revision: str
    segments_read: int = 0
    size: int | None = None  # In bytes. It is measured when the copy is first wanted.
    whole: Lists | None = None


_copies: dict[tuple[str, Relation], _Copy] = {}
"""The copies by store file and relation, least recently used first."""
_listing, _reading = threading.Lock(), threading.Lock()


class CachedAdjacency(Adjacency):
    def __init__(
        self, db: sqlite3.Connection, relation: Relation, revision: str, size: int
    ) -> None:
        super().__init__(db, relation)
        [(self._file,)] = db.execute("SELECT file FROM pragma_database_list WHERE name = 'main'")
        with _listing:
            copy = _copies.pop((self._file, relation), None)
            self._copy = copy if copy and copy.revision == revision else _Copy(revision)
            _copies[self._file, relation] = self._copy
        self._segments = ((size - 1) >> SEGMENT_BITS) + 1

    def _holding(self, keys: Keys, *, targets: bool) -> tuple[Keys, Lists]:
        """Load the whole relation once the single reads have cost as much as that would."""
        copy, segments = self._copy, self._segments
        copy.segments_read += len(keys) if targets else min(len(keys), segments // 8)
        if not copy.whole and copy.segments_read > segments:
            with _reading:
                copy.size = copy.size or self.size_in_memory()
                if not copy.whole and _make_room(self._file, copy.size):
                    copy.whole = self._read(np.arange(segments), targets=True)
        return (keys, copy.whole) if copy.whole else super()._holding(keys, targets=targets)


def sizes() -> dict[tuple[str, Relation], int]:
    """The bytes of each copy in memory, by store file and relation."""
    return {name: copy.size or 0 for name, copy in _copies.items() if copy.whole}


def clear() -> None:
    """Forget all copies, so that the next question reads the store as a new process would."""
    with _listing:
        _copies.clear()


def _make_room(file: str, size: int) -> bool:
    """Evict only other stores' copies. A store's own relations would keep evicting each other."""
    with _listing:
        kept = sizes()
        others = [name for name in kept if name[0] != file]
        excess = sum(kept.values()) + size - limits.CACHE_SIZE
        if excess > sum(kept[name] for name in others):
            return False
        for name in others:
            if excess > 0:
                excess -= kept[name]
                del _copies[name]
        return True
