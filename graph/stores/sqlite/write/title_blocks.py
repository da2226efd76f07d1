"""Which titled records are in which block.

A block is a 63-bit hash. A row holds the members of all blocks that share their first 14 bits, so
a million titles cost thousands of rows rather than millions, and a few titles a few rows.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.resolve.blocking import blocks_of
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import Keys, distinct

MEMBER = np.dtype([("block", "<i8"), ("record", "<i4"), ("alias", "<i4")])
Members = NDArray[np.void]
Titled = Iterable[tuple[int, int, str]]
"""Each record's key, its alias and its title."""

_BUCKET_SHIFT = 63 - 14
_BUCKETS_AT_ONCE = 1024


@dataclass
class Moves:
    joined: list[Members] = field(default_factory=list)
    left: list[Members] = field(default_factory=list)

    def join(self, records: Titled) -> None:
        self.joined += _members(records)

    def leave(self, records: Titled) -> None:
        """A record that joined in this same write is simply forgotten: its key may be reused."""
        if gone := list(_members(records)):
            keys = np.concatenate([part["record"] for part in gone])
            self.joined = [part[~np.isin(part["record"], keys)] for part in self.joined]
            self.left += gone


def apply_moves(db: sqlite3.Connection, moves: Moves) -> tuple[Keys, Members]:
    """The touched blocks that held several records before, and the members of those that do now."""
    joined, left = (_in_order(parts) for parts in (moves.joined, moves.left))
    moves.joined, moves.left = [], []
    touched = distinct(np.concatenate([joined["block"], left["block"]]))
    buckets = distinct(touched >> _BUCKET_SHIFT)
    were_shared, shared = [touched[:0]], [joined[:0]]
    for start in range(0, len(buckets), _BUCKETS_AT_ONCE):
        some = buckets[start : start + _BUCKETS_AT_ONCE]
        before = _read(db, some)
        leaving = _within(left, some)["record"]
        after = _in_order([before[~np.isin(before["record"], leaving)], _within(joined, some)])
        _write(db, some, after)
        were_shared.append(distinct(_without_singletons(before, touched)["block"]))
        shared.append(_without_singletons(after, touched))
    return np.concatenate(were_shared), np.concatenate(shared)


def _members(records: Titled) -> Iterator[Members]:
    records = iter(records)
    while chunk := list(islice(records, 20_000)):
        keys, aliases, titles = zip(*chunk, strict=True)
        blocks = list(map(blocks_of, titles))
        counts = list(map(len, blocks))
        members = np.empty(sum(counts), MEMBER)
        members["block"] = list(chain.from_iterable(blocks))
        members["record"], members["alias"] = np.repeat(keys, counts), np.repeat(aliases, counts)
        yield members


def _in_order(parts: list[Members]) -> Members:
    members = np.concatenate([np.empty(0, MEMBER), *parts])
    return members[np.argsort(members["block"])]


def _within(members: Members, buckets: Keys) -> Members:
    first, end = np.searchsorted(members["block"] >> _BUCKET_SHIFT, [buckets[0], buckets[-1] + 1])
    return members[first:end]


def _without_singletons(members: Members, touched: Keys) -> Members:
    """The members of the touched blocks that hold two or more."""
    blocks = members["block"]
    shared = members.compress(
        (np.diff(blocks, prepend=-1) == 0) | (np.diff(blocks, append=-1) == 0)
    )
    places = np.searchsorted(touched, shared["block"]).clip(max=len(touched) - 1)
    return shared.compress(touched[places] == shared["block"])


def _read(db: sqlite3.Connection, buckets: Keys) -> Members:
    rows = db.execute(
        "SELECT members FROM json_each(?) CROSS JOIN blocking ON bucket = value", [as_json(buckets)]
    )
    return np.frombuffer(b"".join(members for (members,) in rows), MEMBER)


def _write(db: sqlite3.Connection, buckets: Keys, members: Members) -> None:
    parts = np.split(members, np.searchsorted(members["block"] >> _BUCKET_SHIFT, buckets[1:]))
    db.executemany(
        "INSERT OR REPLACE INTO blocking VALUES (?, ?)",
        zip(buckets.tolist(), (part.tobytes() for part in parts), strict=True),
    )
