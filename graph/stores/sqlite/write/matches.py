"""Comparing again the records of each block that a write touches."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from citewalk.graph.resolve.blocking import LARGEST_BLOCK, alike, letters_of
from citewalk.graph.resolve.matching import Profile, match_block
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import Keys, distinct, pack, unpack
from citewalk.graph.stores.sqlite.read.details import paper_record
from citewalk.graph.stores.sqlite.write.change import CHUNK, Change
from citewalk.graph.stores.sqlite.write.title_blocks import Members, apply_moves

_PAIRS_AT_ONCE = 500_000
_Row = tuple[int, int, int, str, str, bool]


def refresh_matches(change: Change) -> None:
    db = change.db
    were_shared, shared = apply_moves(db, change.blocks)
    old = db.execute(
        "DELETE FROM title_match WHERE block IN (SELECT value FROM json_each(?)) RETURNING *",
        [as_json(were_shared)],
    ).fetchall()
    new = set(_matches(db, _with_a_likeness(db, _in_small_blocks(shared))))
    db.insert("OR FAIL INTO title_match", sorted(new))
    change.aliases.update(alias for row in new.symmetric_difference(old) for alias in row[1:3])


def _in_small_blocks(members: Members) -> Members:
    """A block's size is the number of ids in it, however many records give each."""
    blocks = np.cumsum(np.diff(members["block"], prepend=-1) != 0)
    sizes = np.bincount(unpack(distinct(pack(blocks, members["alias"])))[0])
    return members.compress(sizes[blocks] <= LARGEST_BLOCK)


def _with_a_likeness(db: sqlite3.Connection, members: Members) -> Members:
    """The members whose title is anything like that of another id in their block."""
    records = distinct(members["record"])
    letters = np.array([letters_of(title) for (title,) in _read(db, "title", records)], object)
    homes = np.searchsorted(records, members["record"])
    letters, lengths = letters[homes], np.fromiter(map(len, letters), np.intp)[homes]
    is_kept = np.zeros(len(members), bool)
    for ours, theirs in _pairs(members):
        places = alike(letters[ours], letters[theirs], np.minimum(lengths[ours], lengths[theirs]))
        is_kept[ours[places]] = is_kept[theirs[places]] = True
    return members.compress(is_kept)


def _pairs(members: Members) -> Iterator[tuple[Keys, Keys]]:
    """The places of each two members of one block with different ids, the nearest first."""
    blocks, aliases = members["block"], members["alias"]
    places, distance = np.arange(len(members)), 0
    while len(places):
        distance += 1
        places = places[places + distance < len(members)]
        places = places[blocks[places] == blocks[places + distance]]
        ours = places[aliases[places] != aliases[places + distance]]
        for start in range(0, len(ours), _PAIRS_AT_ONCE):
            some = ours[start : start + _PAIRS_AT_ONCE]
            yield some, some + distance


def _matches(db: sqlite3.Connection, members: Members) -> Iterator[_Row]:
    """A chunk of whole blocks at a time."""
    cuts = np.searchsorted(members["block"], members["block"][CHUNK::CHUNK])
    for some in np.split(members, cuts):
        records = distinct(some["record"])
        said = _read(db, "name, title, year, body", records)
        profiles = {
            key: Profile.of(paper_record(*row))
            for key, row in zip(records.tolist(), said, strict=True)
        }
        blocks: defaultdict[int, dict[Profile, int]] = defaultdict(dict)
        for block, record, alias in some.tolist():
            blocks[block][profiles[record]] = alias
        for block, inside in blocks.items():
            key_of = {profile.id: alias for profile, alias in inside.items()}
            for first, second, basis, reason, same_title in match_block(list(inside)):
                yield block, key_of[first], key_of[second], basis, reason, same_title


def _read(db: sqlite3.Connection, columns: str, records: Keys) -> sqlite3.Cursor:
    return db.execute(
        f"""
        SELECT {columns} FROM json_each(?) CROSS JOIN paper_record ON paper_record.key = value
        LEFT JOIN alias ON alias.key = alias
        """,
        [as_json(records)],
    )
