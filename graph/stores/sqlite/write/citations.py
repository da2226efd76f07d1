"""Turning the sources' citations between ids into the graph's citations between papers."""

import sqlite3

import numpy as np

from citewalk.graph import limits
from citewalk.graph.stores.sqlite.database import as_json, as_numbers
from citewalk.graph.stores.sqlite.index.adjacency import (
    INT32,
    Adjacency,
    Keys,
    Pairs,
    Relation,
    distinct,
    keys_of,
    pack,
    unpack,
    without,
)
from citewalk.graph.stores.sqlite.read.editions import ListKey, superseded_lists
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.purpose_index import refresh_purposes
from citewalk.graph.stores.sqlite.write.regroup import Regrouped


def refresh_citations(change: Change, regrouped: Regrouped) -> Keys:
    """Update references and citers, and return the papers whose rows must be rewritten."""
    references = Adjacency(change.db, Relation.REFERENCES)
    citers = Adjacency(change.db, Relation.CITERS)
    affected = regrouped.papers
    affected.add(citers.values(keys_of(regrouped.left)))
    citing = affected.in_order()
    # A large update of the citers rewrites every segment, so updates are saved up.
    step, most_citers = 10 * limits.BATCH_SIZE, 1_600 * limits.BATCH_SIZE
    every_paper = _every_paper(change.db) if len(citing) > step else None
    gained, lost = list[Pairs](), list[Pairs]()
    for start in range(0, len(citing), step):
        papers = citing[start : start + step]
        before, after = pack(*references.edges(papers)), _stated(change, papers, every_paper)
        added, removed = without(after, before), without(before, after)
        references.update(added, removed)
        refresh_purposes(change, papers, after)
        change.totals["citation"] += len(added) - len(removed)
        for pairs, waiting in ((added, gained), (removed, lost)):
            tails, heads = unpack(pairs)
            affected.add(heads)
            waiting.append(pack(heads, tails))
        if papers[-1] == citing[-1] or sum(map(len, gained + lost)) > most_citers:
            citers.update(np.concatenate(gained), np.concatenate(lost))
            gained, lost = [], []
    return affected.in_order()


def _every_paper(db: sqlite3.Connection) -> Keys:
    """An array that maps every alias key to its paper's key."""
    [(last, merged, papers)] = db.execute(
        """
        SELECT (SELECT max(key) FROM alias), group_concat(key), group_concat(paper)
        FROM alias WHERE paper != key
        """
    )
    every = np.arange(last + 1, dtype=INT32)
    every[as_numbers(merged)] = as_numbers(papers)
    return every


def _papers_of(db: sqlite3.Connection, aliases: Keys) -> Keys:
    known = distinct(aliases)
    rows = db.execute(
        """
        SELECT alias.key, paper FROM json_each(?) JOIN alias ON alias.key = value
        WHERE paper != alias.key
        """,
        [as_json(known)],
    ).fetchall()
    if not rows:
        return aliases
    merged, papers = np.array(rows).T
    places = np.searchsorted(merged, aliases).clip(max=len(merged) - 1)
    return np.where(merged[places] == aliases, papers[places], aliases)


def _stated(change: Change, papers: Keys, every_paper: Keys | None) -> Pairs:
    db = change.db
    rows = db.execute(
        """
        SELECT paper, cited, citing, source
        FROM json_each(?) JOIN alias ON paper = value JOIN reference_list ON citing = alias.key
        """,
        [as_json(papers)],
    ).fetchall()
    owners, lists = np.unique(keys_of(row[0] for row in rows), return_counts=True)
    if superseded := superseded_lists(db, owners[lists > 1].tolist()):
        _note_superseded(change, superseded)
        rows = [row for row in rows if row[2:] not in superseded]
    lengths = keys_of(len(row[1]) // INT32.itemsize for row in rows)
    citing = np.repeat(keys_of(row[0] for row in rows), lengths)
    aliases = np.frombuffer(b"".join(row[1] for row in rows), INT32)
    cited = _papers_of(db, aliases) if every_paper is None else every_paper[aliases]
    return distinct(pack(citing, cited)[citing != cited])


def _note_superseded(change: Change, superseded: dict[ListKey, ListKey]) -> None:
    for old, new in superseded.items():
        if change.sources.intersection(sources := (old.source, new.source)):
            change.superseded.update(
                change.db.execute(
                    """
                    SELECT old.name, new.name FROM source AS old, source AS new
                    WHERE old.key = ? AND new.key = ?
                    """,
                    sources,
                )
            )
