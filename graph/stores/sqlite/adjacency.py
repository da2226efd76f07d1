"""Sparse lists of integers, packed so that a walk reads a whole frontier with one query.

A row holds the lists of 128 consecutive keys in compressed sparse row form. The rows live in the
store and change in its transactions, so they are never stale, and a small write rewrites only
the few that it touches.
"""

import sqlite3
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.stores.sqlite.database import as_json

Keys = NDArray[np.signedinteger[Any]]
Pairs = NDArray[np.int64]
"""A key in the upper half of each number and a value in the lower, so that they sort by key."""

INT32 = np.dtype("<i4")
_BLOCK_BITS = 7
_BLOCK = 1 << _BLOCK_BITS
_BLOCKS_AT_ONCE = 512


class Relation(IntEnum):
    REFERENCES = 1
    CITERS = 2
    STATED_TIES = 3
    GUESSED_TIES = 4


def keys_of(values: Iterable[int]) -> Keys:
    return np.fromiter(values, np.int64)


def distinct(values: Keys) -> Keys:
    """Like `np.unique`, which takes several times longer on integers."""
    ordered = np.sort(values)
    return ordered.compress(np.diff(ordered, prepend=-1) != 0)


def without(pairs: Pairs, unwanted: Pairs) -> Pairs:
    """Set difference, where `unwanted` is sorted."""
    if not len(unwanted):
        return pairs
    places = np.searchsorted(unwanted, pairs).clip(max=len(unwanted) - 1)
    return pairs.compress(unwanted[places] != pairs)


def pack(keys: Keys, values: Keys) -> Pairs:
    return keys.astype(np.int64) << 32 | values


def unpack(pairs: Pairs) -> tuple[Keys, Keys]:
    return pairs >> 32, pairs & 0xFFFFFFFF


class Adjacency:
    def __init__(self, db: sqlite3.Connection, relation: Relation) -> None:
        self._db = db
        self._first_row = relation << 32

    def lists(self, keys: Keys) -> tuple[Keys, Keys]:
        """The length of each key's list, and all those lists end to end."""
        places, degrees, targets = self._read(keys)
        lengths = degrees[places]
        shifts = np.cumsum(degrees, dtype=np.int64)[places] - np.cumsum(lengths, dtype=np.int64)
        picks = np.repeat(shifts, lengths)
        picks += np.arange(len(picks))
        return lengths, targets[picks]

    def values(self, keys: Keys) -> Keys:
        return self.lists(keys)[1]

    def edges(self, keys: Keys) -> tuple[Keys, Keys]:
        """Each value of the keys, beside its key."""
        lengths, values = self.lists(keys)
        return np.repeat(keys, lengths), values

    def lengths(self, keys: Keys) -> Keys:
        places, degrees, _ = self._read(keys, targets=False)
        return degrees[places]

    def update(self, added: Pairs, removed: Pairs) -> None:
        added, removed = np.sort(added), np.sort(removed)
        shift = 32 + _BLOCK_BITS
        touched = distinct(np.concatenate([added >> shift, removed >> shift]))
        for start in range(0, len(touched), _BLOCKS_AT_ONCE):
            blocks = touched[start : start + _BLOCKS_AT_ONCE]
            first, last = np.searchsorted(added, [blocks[0] << shift, (blocks[-1] + 1) << shift])
            keys = (blocks[:, None] * _BLOCK + np.arange(_BLOCK)).ravel()
            kept = without(pack(*self.edges(keys)), removed)
            self._write(blocks, distinct(np.concatenate([kept, added[first:last]])))

    def _read(self, keys: Keys, *, targets: bool = True) -> tuple[Keys, Keys, Keys]:
        """The blocks that hold the keys, end to end, and the place of each key in them."""
        homes = keys >> _BLOCK_BITS
        blocks = distinct(homes)
        rows = self._db.execute(
            """
            SELECT coalesce(degrees, zeroblob(:empty)), iif(:targets, coalesce(targets, x''), x'')
            FROM json_each(:blocks) LEFT JOIN adjacency ON block = :first + value
            """,
            {
                "blocks": as_json(blocks),
                "first": self._first_row,
                "empty": _BLOCK * INT32.itemsize,
                "targets": targets,
            },
        ).fetchall()
        degrees = np.frombuffer(b"".join([row[0] for row in rows]), INT32)
        values = np.frombuffer(b"".join([row[1] for row in rows]), INT32)
        if targets and (len(degrees) != len(blocks) * _BLOCK or degrees.sum() != len(values)):
            damage = sqlite3.DatabaseError("an adjacency block does not add up")
            damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
            raise damage
        return np.searchsorted(blocks, homes) * _BLOCK + keys % _BLOCK, degrees, values

    def _write(self, blocks: Keys, pairs: Pairs) -> None:
        keys, values = unpack(pairs)
        ends = np.searchsorted(keys, (blocks + 1) * _BLOCK)[:-1]
        parts = zip(blocks.tolist(), np.split(keys, ends), np.split(values, ends), strict=True)
        self._db.executemany(
            "INSERT OR REPLACE INTO adjacency VALUES (?, ?, ?)",
            (
                (
                    self._first_row + block,
                    np.bincount(owners % _BLOCK, minlength=_BLOCK).astype(INT32).tobytes(),
                    targets.astype(INT32).tobytes(),
                )
                for block, owners, targets in parts
            ),
        )
