"""Sparse lists of integers, packed so that a walk reads a whole frontier with one query.

A row holds the lists of 128 consecutive keys in compressed sparse row form. The rows live in the
store and change in its transactions, so they are never stale, and a small write rewrites only the
few that it touches. Every key has a row and every row has checksums, so damage cannot be mistaken
for a paper without citations.
"""

import sqlite3
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from citewalk.graph.model.purposes import COMBINATIONS, Purposes
from citewalk.graph.stores.reader import Side
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.failures import DamagedIndexError

Keys = NDArray[np.signedinteger[Any]]
Pairs = NDArray[np.int64]
"""A key in the upper half of each number and a value in the lower, so that they sort by key."""

INT32 = np.dtype("<i4")
SEGMENT_BITS = 7
_SEGMENT = 1 << SEGMENT_BITS
_SEGMENTS_AT_ONCE = 512
_FROM = "FROM json_each(?) CROSS JOIN adjacency ON segment = value"
_DEGREES = f"SELECT segment, degrees_sum, degrees {_FROM}"
_WITH_TARGETS = f"SELECT segment, degrees_sum, degrees, targets_sum, targets {_FROM}"


class Relation(IntEnum):
    REFERENCES = 1
    CITERS = 2
    STATED_ROLES = 3
    GUESSED_ROLES = 4
    # The references and citers again, for each of `COMBINATIONS`.
    USED, COMPARED, USED_AND_COMPARED, MENTIONED = range(5, 9)
    USING, COMPARING, USING_AND_COMPARING, MENTIONING = range(9, 13)


BY_PURPOSE: dict[Side, dict[Purposes, Relation]] = {
    "references": {kind: Relation(Relation.USED + n) for n, kind in enumerate(COMBINATIONS)},
    "citers": {kind: Relation(Relation.USING + n) for n, kind in enumerate(COMBINATIONS)},
}


def keys_of(values: Iterable[int]) -> Keys:
    return np.fromiter(values, np.int64)


def distinct(values: Keys) -> Keys:
    """Like `np.unique`, which takes several times longer on integers."""
    ordered = np.sort(values)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered.compress(is_first)


def without(pairs: Pairs, unwanted: Pairs) -> Pairs:
    """Set difference, where `unwanted` is sorted."""
    if not len(unwanted) or not len(pairs):
        return pairs
    places = np.searchsorted(unwanted, pairs).clip(max=len(unwanted) - 1)
    return pairs.compress(unwanted[places] != pairs)


def pack(keys: Keys, values: Keys) -> Pairs:
    return keys.astype(np.int64) << 32 | values


def unpack(pairs: Pairs) -> tuple[Keys, Keys]:
    return pairs >> 32, pairs & 0xFFFFFFFF


class KeySet:
    """A set of keys with one byte per possible key. A Python set takes 70 bytes per member."""

    def __init__(self) -> None:
        self._has = np.zeros(1, bool)

    def add(self, keys: "Keys | Iterable[int]") -> None:
        keys = keys if isinstance(keys, np.ndarray) else keys_of(keys)
        if (largest := keys.max(initial=0)) >= len(self._has):
            old, self._has = self._has, np.zeros(largest + largest // 4 + 1, bool)
            self._has[: len(old)] = old
        self._has[keys] = True

    def holds(self, keys: Keys) -> NDArray[np.bool_]:
        return (keys < len(self._has)) & self._has.take(keys, mode="clip")

    def in_order(self) -> Keys:
        return np.flatnonzero(self._has)


class Lists(NamedTuple):
    """Consecutive lists: the length of each, its end offset, and all their values concatenated."""

    degrees: Keys
    ends: Keys
    targets: Keys


class Adjacency:
    """One relation, read from the store on every call."""

    def __init__(self, db: sqlite3.Connection, relation: Relation) -> None:
        self._db = db
        self._first_row = relation << 32

    def lists(self, keys: Keys) -> tuple[Keys, Keys]:
        """The length of each key's list, and those lists concatenated."""
        places, (degrees, ends, targets) = self._holding(keys, targets=True)
        lengths = degrees[places]
        picks = np.repeat(ends[places] - np.cumsum(lengths, dtype=ends.dtype), lengths)
        picks += np.arange(len(picks), dtype=picks.dtype)
        return lengths, targets.take(picks)

    def values(self, keys: Keys) -> Keys:
        return self.lists(keys)[1]

    def edges(self, keys: Keys) -> tuple[Keys, Keys]:
        """Two parallel arrays: each key repeated, and the values in its list."""
        lengths, values = self.lists(keys)
        return np.repeat(keys, lengths), values

    def lengths(self, keys: Keys) -> Keys:
        places, lists = self._holding(keys, targets=False)
        return lists.degrees[places]

    def size_in_memory(self) -> int:
        """The bytes that the whole relation would take as `Lists`."""
        [(size,)] = self._db.execute(
            "SELECT total(2 * length(degrees) + length(targets)) FROM adjacency "
            "WHERE segment >= ?1 AND segment < ?1 + (1 << 32)",
            [self._first_row],
        )
        return int(size)

    def update(self, added: Pairs, removed: Pairs) -> None:
        added, removed = distinct(added), np.sort(removed)
        shift = 32 + SEGMENT_BITS
        touched = distinct(np.concatenate([added >> shift, removed >> shift]))
        for start in range(0, len(touched), _SEGMENTS_AT_ONCE):
            segments = touched[start : start + _SEGMENTS_AT_ONCE]
            first, last = np.searchsorted(
                added, [segments[0] << shift, (segments[-1] + 1) << shift]
            )
            keys = (segments[:, None] * _SEGMENT + np.arange(_SEGMENT)).ravel()
            kept = without(pack(*self.edges(keys)), removed)
            new = without(added[first:last], kept)
            self._write(segments, np.insert(kept, np.searchsorted(kept, new), new))

    def _holding(self, keys: Keys, *, targets: bool) -> tuple[Keys, Lists]:
        """Each key's index in the segments that hold the keys, and those segments' lists."""
        homes = keys >> SEGMENT_BITS
        segments = distinct(homes)
        places = np.searchsorted(segments, homes) * _SEGMENT + keys % _SEGMENT
        return places, self._read(segments, targets=targets)

    def _read(self, segments: Keys, *, targets: bool) -> Lists:
        query = _WITH_TARGETS if targets else _DEGREES
        cursor = self._db.execute(query, [as_json(segments.astype(np.int64) + self._first_row)])
        degrees, values = [_checked([])], [_checked([])]
        while rows := cursor.fetchmany(_SEGMENTS_AT_ONCE):
            degrees.append(_checked([row[:3] for row in rows]))
            values.append(_checked([(row[0], *row[3:]) for row in rows if targets]))
        lengths = np.concatenate(degrees)
        if len(lengths) != len(segments) * _SEGMENT:
            raise DamagedIndexError
        return Lists(lengths, np.cumsum(lengths, dtype=np.int32), np.concatenate(values))

    def _write(self, segments: Keys, pairs: Pairs) -> None:
        keys, values = unpack(pairs)
        ends = np.searchsorted(keys, (segments + 1) * _SEGMENT)[:-1]
        degrees = np.bincount(
            np.searchsorted(segments, keys >> SEGMENT_BITS) * _SEGMENT + keys % _SEGMENT,
            minlength=len(segments) * _SEGMENT,
        )
        rows = zip(
            (segments + self._first_row).tolist(),
            degrees.astype(INT32).reshape(-1, _SEGMENT),
            np.split(values.astype(INT32), ends),
            strict=True,
        )
        self._db.executemany(
            "INSERT OR REPLACE INTO adjacency VALUES (?, ?, ?, ?, ?)",
            (_row(segment, lengths.tobytes(), lists.tobytes()) for segment, lengths, lists in rows),
        )


def make_room(db: sqlite3.Connection, first_key: int, last_key: int) -> None:
    """Give every relation an empty list for each of these keys that has none."""
    segments = range(first_key >> SEGMENT_BITS, (last_key >> SEGMENT_BITS) + 1)
    empty = bytes(_SEGMENT * INT32.itemsize)
    db.executemany(
        "INSERT OR IGNORE INTO adjacency VALUES (?, ?, ?, ?, ?)",
        (
            _row((relation << 32) + segment, empty, b"")
            for relation in Relation
            for segment in segments
        ),
    )


def _row(segment: int, degrees: bytes, targets: bytes) -> tuple[int, int, int, bytes, bytes]:
    return segment, _checksum(segment, degrees), _checksum(segment, targets), degrees, targets


def _checksum(segment: int, content: bytes) -> int:
    return xxh3_64_intdigest(content, segment) >> 1


def _checked(parts: list[tuple[int, int, bytes]]) -> Keys:
    for segment, expected, content in parts:
        if not isinstance(content, bytes) or _checksum(segment, content) != expected:
            raise DamagedIndexError
    return np.frombuffer(b"".join([content for _, _, content in parts]), INT32)
