"""Matching titles again in each block that a write touches."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from citewalk.graph import limits
from citewalk.graph.parallel import Workers
from citewalk.graph.resolve.blocking import LARGEST_BLOCK, alike
from citewalk.graph.resolve.matching import Profile, match_block
from citewalk.graph.resolve.paper_details import PRINTED, Heading, typical
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import Keys, distinct, keys_of, pack, unpack
from citewalk.graph.stores.sqlite.read.details import paper_record
from citewalk.graph.stores.sqlite.write.batch_rules import letters_of
from citewalk.graph.stores.sqlite.write.change import Change, chunks
from citewalk.graph.stores.sqlite.write.title_blocks import MEMBER, Members, apply_moves

_PAIRS_AT_ONCE = 500_000
_A_TASK = 4_000  # The members of blocks that are matched together.
_Row = tuple[int, int, int, str, str, bool]
_Blocks = dict[int, dict[int, list[Any]]]  # The rows of `paper_record`, by block and alias.


def refresh_matches(change: Change, workers: Workers) -> None:
    db, old = change.db, set[_Row]()
    waiting, likely = [np.empty(0, MEMBER)], list[Members]()

    def sift() -> None:
        likely.append(_with_a_likeness(db, np.concatenate(waiting)))
        del waiting[1:]

    for were_shared, shared in apply_moves(db, change.blocks):
        gone = "DELETE FROM title_match WHERE block IN (SELECT value FROM json_each(?)) RETURNING *"
        old.update(db.execute(gone, [as_json(were_shared)]))
        waiting.append(_in_small_blocks(shared))
        if sum(map(len, waiting)) > 100 * limits.BATCH_SIZE:
            sift()
    sift()
    new = set(_matches(db, np.concatenate(likely), workers))
    db.insert("OR FAIL INTO title_match", sorted(new))
    change.aliases.add(alias for row in new ^ old for alias in row[1:3])


def _in_small_blocks(members: Members) -> Members:
    """Drop the blocks that are too large, counting distinct ids rather than records."""
    blocks = np.cumsum(np.diff(members["block"], prepend=-1) != 0)
    sizes = np.bincount(unpack(distinct(pack(blocks, members["alias"])))[0])
    return members.compress(sizes[blocks] <= LARGEST_BLOCK)


def _with_a_likeness(db: sqlite3.Connection, members: Members) -> Members:
    """Keep the members whose title resembles that of another id in the same block."""
    records = distinct(members["record"])
    spellings: dict[str, int] = {}
    titles = chunks(title for (title,) in _read(db, "title", records))
    spelled = chain.from_iterable(map(letters_of, titles))
    numbers = keys_of(spellings.setdefault(letters, len(spellings)) for letters in spelled)
    numbers = numbers[np.searchsorted(records, members["record"])]
    # Many records may give one id the same title, so only one of them is compared.
    blocks = np.cumsum(np.diff(members["block"], prepend=-1) != 0)
    _, owners = np.unique(pack(blocks, members["alias"]), return_inverse=True)
    _, chosen = np.unique(pack(owners, numbers), return_index=True)
    every = np.array(list(spellings), object)
    letters = every[numbers[chosen]]
    lengths = np.fromiter(map(len, every), np.intp)[numbers[chosen]]
    is_kept = np.zeros(len(members), bool)
    for ours, theirs in _pairs(members[chosen]):
        places = alike(letters[ours], letters[theirs], np.minimum(lengths[ours], lengths[theirs]))
        is_kept[owners[chosen[ours[places]]]] = is_kept[owners[chosen[theirs[places]]]] = True
    return members.compress(is_kept[owners])


def _pairs(members: Members) -> Iterator[tuple[Keys, Keys]]:
    """Index pairs of members in one block that have different ids, in batches."""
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


def _matches(db: sqlite3.Connection, members: Members, workers: Workers) -> Iterator[_Row]:
    """Match in chunks. Blocks with the same oldest record stay together, so it is parsed once."""
    starts = np.flatnonzero(np.diff(members["block"], prepend=-1))
    sizes = np.diff(starts, append=len(members))
    oldest = np.repeat(np.minimum.reduceat(members["record"], starts), sizes)
    order = np.argsort(oldest, kind="stable")
    members, oldest = members[order], oldest[order]
    parts = np.split(members, np.searchsorted(oldest, oldest[_A_TASK::_A_TASK]))
    return chain.from_iterable(workers.in_order(_match, (_blocks(db, some) for some in parts)))


def _blocks(db: sqlite3.Connection, members: Members) -> _Blocks:
    records = distinct(members["record"])
    rows = _read(db, "name, title, year, body, secondhand", records)
    said = dict(zip(records.tolist(), rows, strict=True))
    blocks: _Blocks = {}
    for block, record, alias in members.tolist():
        blocks.setdefault(block, {}).setdefault(alias, []).append(said[record])
    return blocks


def _match(blocks: _Blocks) -> list[_Row]:
    profile = cache(lambda row: Profile.of(paper_record(*row)))
    telling, found = cache(_telling), list[_Row]()
    for block, inside in blocks.items():
        key_of = {rows[0][0]: alias for alias, rows in inside.items()}
        profiles = [profile(row) for rows in inside.values() for row in telling(tuple(rows))]
        weights = {rows[0][0]: len(rows) for rows in inside.values()}
        for first, second, basis, reason, same_title in match_block(profiles, weights):
            found.append((block, key_of[first], key_of[second], basis, reason, same_title))
    return found


def _telling(rows: Sequence[Any]) -> Sequence[Any]:
    """Reduce the printed references among one id's records to the most typical one."""
    printed = {row: n for row, n in Counter(rows).items() if row[4] == PRINTED}
    if len(printed) < 2:
        return rows
    headings = {row: Heading._make((*row[:3], PRINTED, _authors(row[3]))) for row in printed}
    usual = typical([headings[row] for row, n in printed.items() for _ in range(n)])
    chosen = max((row for row in printed if headings[row] == usual), key=str)
    return [chosen, *(row for row in rows if row not in printed)]


def _authors(body: str) -> tuple[str, ...]:
    return tuple(json.loads(body).get("authors", ()))


def _read(db: sqlite3.Connection, columns: str, records: Keys) -> sqlite3.Cursor:
    return db.execute(
        f"""
        SELECT {columns} FROM json_each(?) CROSS JOIN paper_record ON paper_record.key = value
        LEFT JOIN alias ON alias.key = alias
        """,
        [as_json(records)],
    )
