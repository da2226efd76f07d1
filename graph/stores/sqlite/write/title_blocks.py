"""Which titled records are in which block.

A block is a 63-bit hash. A row (a bucket) holds the members of all blocks with the same first 14
bits, so a million titles take thousands of rows rather than millions.
"""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import Keys, KeySet, distinct
from citewalk.graph.stores.sqlite.write.batch_rules import block_names

MEMBER = np.dtype([("block", "<i8"), ("record", "<i4"), ("alias", "<i4")])
Members = NDArray[np.void]
Titled = Iterable[tuple[int, int, str]]  # Each record's key, its alias and its title.

_BUCKET_SHIFT = 63 - 14
_BUCKETS_AT_ONCE = 1024


@dataclass
class Moves:
    joined: list[Members] = field(default_factory=list)
    left: list[Members] = field(default_factory=list)

    def join(self, records: Titled) -> None:
        self.joined += _members(records)

    def leave(self, records: Titled) -> None:
        """Also forget records that joined during this write, since their keys may be reused."""
        if gone := list(_members(records)):
            keys = np.concatenate([part["record"] for part in gone])
            self.joined = [part[~np.isin(part["record"], keys)] for part in self.joined]
            self.left += gone


def apply_moves(db: sqlite3.Connection, moves: Moves) -> Iterator[tuple[Keys, Members]]:
    """Update the blocks, some buckets at a time.

    Yields the touched blocks that had several records before, and the members of those that do now.
    """
    joined, left = moves.joined, moves.left
    moves.joined, moves.left = [], []
    buckets = KeySet()
    for part in joined + left:
        buckets.add(part["block"] >> _BUCKET_SHIFT)
    every = buckets.in_order()
    for start in range(0, len(every), _BUCKETS_AT_ONCE):
        some = every[start : start + _BUCKETS_AT_ONCE]
        before, coming, leaving = _read(db, some), _within(joined, some), _within(left, some)
        touched = distinct(np.concatenate([coming["block"], leaving["block"]]))
        after = _in_order([before[~np.isin(before["record"], leaving["record"])], coming])
        _write(db, some, after)
        were_shared = distinct(_without_singletons(before, touched)["block"])
        yield were_shared, _without_singletons(after, touched)


def _members(records: Titled) -> Iterator[Members]:
    """Yield the records' block memberships in chunks, each sorted by block."""
    records = iter(records)
    while chunk := list(islice(records, 20_000)):
        keys, aliases, titles = zip(*chunk, strict=True)
        places, names = block_names(titles)
        members = np.empty(len(names), MEMBER)
        hashes = map(xxh3_64_intdigest, map(str.encode, names))
        members["block"] = np.fromiter(hashes, np.uint64, len(names)) >> 1
        members["record"], members["alias"] = np.take(keys, places), np.take(aliases, places)
        yield _in_order([members])


def _in_order(parts: list[Members]) -> Members:
    members = np.concatenate([np.empty(0, MEMBER), *parts])
    return members[np.argsort(members["block"])]


def _within(parts: list[Members], buckets: Keys) -> Members:
    first, end = int(buckets[0]) << _BUCKET_SHIFT, int(buckets[-1] + 1) << _BUCKET_SHIFT
    inside = (p[bisect_left(p["block"], first) : bisect_left(p["block"], end)] for p in parts)
    return np.concatenate([np.empty(0, MEMBER), *inside])


def _without_singletons(members: Members, touched: Keys) -> Members:
    """The members of those touched blocks that have at least two."""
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
