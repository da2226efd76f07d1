"""Working out again which ids are one paper, for every group that a write touches."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from citewalk.graph.model.tags import Tag
from citewalk.graph.resolve.identity import Link, are_other_works, group
from citewalk.graph.resolve.paper_details import PRINTED
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import KeySet, keys_of
from citewalk.graph.stores.sqlite.index.walks import names_of
from citewalk.graph.stores.sqlite.read.details import over_all_links
from citewalk.graph.stores.sqlite.write.change import Change, chunks, in_batches

_LINKS = over_all_links(
    "SELECT first, second, basis FROM json_each(?1) CROSS JOIN ({links}) ON {end} = value"
)


@dataclass
class Regrouped:
    papers: KeySet = field(default_factory=KeySet)
    """The papers that hold, or held, a touched id."""
    left: set[int] = field(default_factory=set)
    """The papers that lost an id, so that citations of them may now lead elsewhere."""
    refused: list[str] = field(default_factory=list)
    """A message for each join that a record or a decision asked for, but that was refused."""


def regroup(change: Change) -> Regrouped:
    """Regroup the touched ids and all linked to them, in chunks to limit the memory used."""
    outcome, done = Regrouped(), KeySet()
    for chunk in in_batches(change.aliases.in_order()):
        touched = set(chunk[~done.holds(chunk)].tolist())
        links = _linked(change.db, touched)
        linked = {key for first, second, _ in links for key in (first, second)}
        done.add(linked)
        unsettled = _unsettled(change.db, touched - linked)
        outcome.papers.add(touched - linked - unsettled)
        _take_refusals(change.db, touched - linked)
        _move(change, unsettled | linked, _group(change.db, links, linked, outcome), outcome)
    outcome.papers.add(outcome.left)
    return outcome


def _move(change: Change, keys: set[int], paper_of: dict[int, int], outcome: Regrouped) -> None:
    """Point each id at its paper. A group is a paper only if a source mentions one of its ids."""
    db = change.db
    papers = {paper_of.get(key, key) for key in _mentioned(db, keys)}
    outcome.papers.add(papers)
    rows = db.execute(
        "SELECT alias.key, name, paper FROM json_each(?) JOIN alias ON alias.key = value",
        [as_json(sorted(keys))],
    )
    moves = []
    for key, name, old in rows.fetchall():
        new = paper if (paper := paper_of.get(key, key)) in papers else None
        if new != old:
            moves.append((new, key, name, old))
    tabled = _with_tables(db, [name for _, _, name, _ in moves])
    change.invalidate_papers(Tag.TABLES, tabled)  # The papers that these leave, and then join.
    db.executemany("UPDATE alias SET paper = ? WHERE key = ?", (move[:2] for move in moves))
    change.invalidate_papers(Tag.TABLES, tabled)
    outcome.left.update(old for *_, old in moves if old)
    change.invalidate(Tag.PAPER + name for _, _, name, _ in moves)
    ends = {paper for new, _, _, old in moves for paper in (new, old) if paper}
    change.redescribed.add(ends)
    change.invalidate(Tag.IDS + name for name in names_of(db, keys_of(ends)).values())


def _with_tables(db: sqlite3.Connection, ids: list[str]) -> list[str]:
    query = "SELECT DISTINCT value FROM json_each(?) CROSS JOIN filing ON tag = ? || value"
    return [name for (name,) in db.execute(query, [as_json(ids), Tag.TABLES.value])]


def _linked(db: sqlite3.Connection, touched: set[int]) -> set[tuple[int, int, str]]:
    """Every link that can be reached from the touched ids, including links that join nothing."""
    links: set[tuple[int, int, str]] = set()
    beyond: set[int] = set()
    frontier = touched
    while frontier:
        found = set(_for_keys(db, _LINKS, sorted(frontier)))
        links |= found
        frontier = {key for link in found for key in link[:2] if key not in touched} - beyond
        beyond |= frontier
    return links


def _group(
    db: sqlite3.Connection, links: set[tuple[int, int, str]], keys: set[int], outcome: Regrouped
) -> dict[int, int]:
    name = names_of(db, keys_of(keys))
    key = {text: number for number, text in name.items()}
    named = [Link(basis, name[first], name[second]) for first, second, basis in links]
    grouping = group(
        (link for link in named if link.basis != "different"),
        sorted((link.first, link.second) for link in named if link.basis == "different"),
        {Link("record", name[first], name[second]) for first, second in _misprints(db, keys)},
    )
    known = _take_refusals(db, keys)
    for link, reason in grouping.refused.items():
        row = (key[link.first], key[link.second], link.basis)
        db.execute("INSERT INTO refusal VALUES (?, ?, ?, ?)", (*row, reason))
        if link.basis in ("decision", "record") and row not in known:
            outcome.refused.append(f"{link.first} and {link.second} were kept apart: {reason}.")
    return {number: key[grouping.paper_of.get(text, text)] for number, text in name.items()}


def _misprints(db: sqlite3.Connection, keys: set[int]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of ids that only printed references join, and whose titles differ.

    This happens when a reference carries the DOI of an adjacent entry.
    """
    usual_title = """(
        SELECT lower(title) AS usual FROM paper_record WHERE alias = {} AND title NOTNULL
        GROUP BY usual ORDER BY count(*) DESC, usual LIMIT 1
    )"""
    query = f"""
        SELECT first, second, {usual_title.format("first")}, {usual_title.format("second")}
        FROM json_each(?) CROSS JOIN same_id ON first = value
        WHERE EXISTS (SELECT 1 FROM paper_record WHERE alias = second)
        GROUP BY first, second HAVING min(EXISTS (
            SELECT 1 FROM paper_record
            WHERE alias = first AND source = same_id.source AND secondhand = {PRINTED}
        ))
    """
    for first, second, ours, theirs in _for_keys(db, query, keys):
        if are_other_works(ours or "", theirs or ""):
            yield first, second


def _take_refusals(db: sqlite3.Connection, keys: set[int]) -> set[tuple[int, int, str]]:
    query = "DELETE FROM refusal WHERE first IN (SELECT value FROM json_each(?)) RETURNING *"
    return {row[:3] for row in _for_keys(db, query, keys)}


def _mentioned(db: sqlite3.Connection, keys: Iterable[int]) -> set[int]:
    query = (
        "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM mention WHERE alias = value)"
    )
    return {key for (key,) in _for_keys(db, query, keys)}


def _unsettled(db: sqlite3.Connection, keys: set[int]) -> set[int]:
    """The ids that may have to move: no source mentions them, or they belong to another id."""
    query = """
        SELECT value FROM json_each(?) JOIN alias ON alias.key = value
        WHERE paper IS NOT value OR NOT EXISTS (SELECT 1 FROM mention WHERE alias = value)
    """
    return {key for (key,) in _for_keys(db, query, sorted(keys))}


def _for_keys(db: sqlite3.Connection, query: str, keys: Iterable[int]) -> list[Any]:
    return [row for chunk in chunks(keys) for row in db.execute(query, [as_json(chunk)])]
