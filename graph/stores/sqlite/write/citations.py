"""Turning the sources' citations between ids into the graph's citations between papers."""

import sqlite3

import numpy as np

from citewalk.graph.stores.sqlite.database import as_json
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
from citewalk.graph.stores.sqlite.write.change import Change
from citewalk.graph.stores.sqlite.write.regroup import Regrouped

_PAPERS_AT_ONCE = 200_000


def refresh_citations(change: Change, regrouped: Regrouped) -> Keys:
    """Bring both directions up to date. Returns the papers that need a new row."""
    references = Adjacency(change.db, Relation.REFERENCES)
    citers = Adjacency(change.db, Relation.CITERS)
    redirected = citers.values(keys_of(regrouped.left))
    citing = distinct(np.concatenate([keys_of(regrouped.papers), redirected]))
    affected = citing
    for start in range(0, len(citing), _PAPERS_AT_ONCE):
        papers = citing[start : start + _PAPERS_AT_ONCE]
        before, after = pack(*references.edges(papers)), _stated(change.db, papers)
        added, removed = without(after, before), without(before, after)
        references.update(added, removed)
        citers.update(_reversed(added), _reversed(removed))
        change.totals["citation"] += len(added) - len(removed)
        affected = distinct(np.concatenate([affected, unpack(added)[1], unpack(removed)[1]]))
    return affected


def papers_of(db: sqlite3.Connection, aliases: Keys) -> Keys:
    """The paper key for each alias key."""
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


def _stated(db: sqlite3.Connection, papers: Keys) -> Pairs:
    rows = db.execute(
        """
        SELECT paper, cited
        FROM json_each(?) JOIN alias ON paper = value JOIN reference_list ON citing = alias.key
        """,
        [as_json(papers)],
    ).fetchall()
    lengths = keys_of(len(cited) // INT32.itemsize for _, cited in rows)
    citing = np.repeat(keys_of(paper for paper, _ in rows), lengths)
    cited = papers_of(db, np.frombuffer(b"".join(cited for _, cited in rows), INT32))
    return distinct(pack(citing, cited)[citing != cited])


def _reversed(pairs: Pairs) -> Pairs:
    citing, cited = unpack(pairs)
    return pack(cited, citing)
