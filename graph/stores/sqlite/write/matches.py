"""Keeping the blocks, and comparing again the records of each block that a write touches."""

from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from citewalk.graph.resolve.matching import LARGEST_BLOCK, Profile, blocks_of, match_block
from citewalk.graph.stores.sqlite.adjacency import distinct
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.evidence import paper_record
from citewalk.graph.stores.sqlite.write.change import CHUNK, Change, chunks

_TITLES = """
    SELECT record.alias, title FROM mention
    CROSS JOIN paper_record AS record USING (alias, source)
    WHERE source = ? AND title IS NOT NULL
"""


def leave_blocks(change: Change, source: int) -> None:
    for rows in chunks(change.db.execute(_TITLES, [source])):
        members = [(block, alias, source) for alias, title in rows for block in blocks_of(title)]
        change.db.executemany(
            "DELETE FROM blocking WHERE (block, alias, source) = (?, ?, ?)", members
        )
        change.blocks.extend(block for block, _, _ in members)


def refresh_matches(change: Change) -> None:
    for source in change.sources:
        _join_blocks(change, source)
    touched = distinct(np.frombuffer(change.blocks, np.int64))
    for start in range(0, len(touched), CHUNK):
        blocks = as_json(touched[start : start + CHUNK])
        old = change.db.execute(
            "DELETE FROM title_match WHERE block IN (SELECT value FROM json_each(?)) RETURNING *",
            [blocks],
        ).fetchall()
        new = _compare(change, blocks)
        change.db.executemany("INSERT INTO title_match VALUES (?, ?, ?, ?, ?)", new)
        change.aliases.update(alias for row in new.symmetric_difference(old) for alias in row[1:3])


def _join_blocks(change: Change, source: int) -> None:
    """In order of block, because a large index takes rows in random order ten times slower."""
    blocks, aliases = array("q"), array("q")
    for alias, title in change.db.execute(_TITLES, [source]):
        for block in blocks_of(title):
            blocks.append(block)
            aliases.append(alias)
    order = np.argsort(blocks)
    for start in range(0, len(order), CHUNK):
        part = order[start : start + CHUNK]
        columns = (np.frombuffer(column, np.int64)[part].tolist() for column in (blocks, aliases))
        change.db.executemany(
            f"INSERT OR IGNORE INTO blocking VALUES (?, ?, {source:d})", zip(*columns, strict=True)
        )
    change.blocks += blocks


def _compare(change: Change, blocks: str) -> set[tuple[int, int, int, str, str]]:
    crowds = change.db.execute(
        """
        SELECT block, group_concat(DISTINCT alias) FROM blocking
        WHERE block IN (SELECT value FROM json_each(?))
        GROUP BY block HAVING count(*) > 1
        """,
        [blocks],
    )
    listed = {block: list(map(int, aliases.split(","))) for block, aliases in crowds}
    members = {block: keys for block, keys in listed.items() if 1 < len(keys) <= LARGEST_BLOCK}
    profiles = _profiles(change, {key for keys in members.values() for key in keys})
    rows = set()
    for block, keys in members.items():
        inside = {
            profile: key for key in keys for profile, homes in profiles[key] if block in homes
        }
        key_of = {profile.id: key for profile, key in inside.items()}
        for first, second, basis, reason in match_block(list(inside)):
            rows.add((block, key_of[first], key_of[second], str(basis), reason))
    return rows


def _profiles(change: Change, aliases: Iterable[int]) -> dict[int, list[tuple[Profile, set[int]]]]:
    profiles = defaultdict(list)
    for alias, title, year, body in change.db.execute(
        """
        SELECT alias, title, year, body FROM json_each(?) JOIN paper_record ON alias = value
        WHERE title IS NOT NULL
        """,
        [as_json(aliases)],
    ):
        profiles[alias].append((Profile.of(paper_record(title, year, body)), blocks_of(title)))
    return profiles
