"""Keeping each paper's counts of citations, and whether its reference list is complete."""

import sqlite3
from collections import defaultdict

import numpy as np

from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import Adjacency, Keys, Relation, keys_of, without
from citewalk.graph.stores.sqlite.read.editions import superseded_lists
from citewalk.graph.stores.sqlite.write.change import Change, in_batches


def refresh_standings(change: Change, keys: Keys, absent: Keys) -> None:
    db, keys = change.db, without(keys, absent)
    db.for_each(
        "DELETE FROM standing WHERE key IN (SELECT value FROM json_each(?))", absent.tolist()
    )
    for papers in in_batches(keys):
        citers = Adjacency(db, Relation.CITERS).lengths(papers)
        references = Adjacency(db, Relation.REFERENCES).lengths(papers)
        claimed = _claimed(db, papers)
        places = np.searchsorted(papers, keys_of(claimed))
        complete = np.zeros(len(papers), bool)
        complete[places] = references[places] >= keys_of(claimed.values())
        if change.has_readers:
            change.completed.add(complete_among(db, papers) ^ set(papers[complete].tolist()))
        rows = np.column_stack([papers, citers, references, complete])
        db.insert("OR REPLACE INTO standing", ((*row, change.revision) for row in rows.tolist()))


def _claimed(db: sqlite3.Connection, papers: Keys) -> dict[int, int]:
    """The papers whose whole list a source gave, each with the references that it must have.

    That number is 0 unless another source declares a longer list.
    """
    claims = db.execute(
        """
        SELECT paper, alias.key, source FROM json_each(?) CROSS JOIN alias ON paper = value
        CROSS JOIN mention ON mention.alias = alias.key WHERE complete
        """,
        [as_json(papers)],
    ).fetchall()
    superseded = superseded_lists(db, {claim[0] for claim in claims})
    needed = {claim[0]: 0 for claim in claims if claim[1:] not in superseded}
    declared = defaultdict(list)
    for paper, length, is_whole in db.execute(
        """
        SELECT paper, json_extract(body, '$.declared_references') AS declared,
               json_extract(body, '$.references_complete') NOTNULL
        FROM json_each(?) CROSS JOIN alias ON paper = value
        CROSS JOIN paper_record ON paper_record.alias = alias.key WHERE declared
        """,
        [as_json(needed)],
    ):
        declared[paper].append((length, is_whole))
    return needed | {paper: 0 if max(said)[1] else max(said)[0] for paper, said in declared.items()}


def complete_among(db: sqlite3.Connection, papers: Keys) -> set[int]:
    query = "SELECT key FROM standing WHERE key IN (SELECT value FROM json_each(?)) AND complete"
    return {key for (key,) in db.execute(query, [as_json(papers)])}
