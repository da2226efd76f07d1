"""Reading what the sources say of papers' citations, beyond the fact that they exist."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby
from operator import itemgetter

from citewalk.graph.model.records import CitationContext
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.read.editions import ListKey, superseded_lists

Contexts = dict[int, list[str]]
"""By the key of each cited paper, its `CitationContext`s as JSON."""


def has_any(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM citation_context LIMIT 1").fetchall())


def contexts_of(db: sqlite3.Connection, papers: Collection[int]) -> Iterator[tuple[int, Contexts]]:
    """Yield the key of each paper that has contexts.

    An edition's are left out if a later edition replaces it, unless that is a bare reference list.
    """
    rows = db.execute(
        """
        SELECT value, other.paper, body, citing, source FROM json_each(?)
        CROSS JOIN alias AS own ON own.paper = value
        CROSS JOIN citation_context ON citing = own.key
        CROSS JOIN alias AS other ON other.key = cited
        """,
        [as_json(papers)],
    )
    for paper, own in groupby(rows, itemgetter(0)):
        listed, found = list(own), defaultdict(list)
        with_text = {ListKey(*row[3:]) for row in listed if '"places"' in row[2]}
        later = superseded_lists(db, [paper]) if len(with_text) > 1 else {}
        for _, cited, body, *list_key in listed:
            if later.get(ListKey(*list_key)) not in with_text:
                found[cited].append(body)
        yield paper, found


def parsed(bodies: list[str]) -> list[CitationContext]:
    return [CitationContext.model_validate_json(body) for body in bodies]
