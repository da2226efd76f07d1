"""Full-text search. Words are letters and digits only, so they cannot be query syntax.

In the index of papers, `_` marks a title's word, `#` its short name, and `=` its length.
"""

import sqlite3
from collections.abc import Sequence

import numpy as np

from citewalk.graph.model.text import squash
from citewalk.graph.stores.reader import COMMON, SearchHit, Terms, rarity
from citewalk.graph.stores.sqlite.database import as_json, as_numbers
from citewalk.graph.stores.sqlite.index.adjacency import Keys, distinct
from citewalk.graph.stores.sqlite.index.walks import Walker

Found = tuple[int, list[SearchHit]]
_IN_TITLE, _ANYWHERE = ["_"], ["_", ""]


def short_named(name: str) -> str:
    return f'"#{squash(name)}"'


def titled(words: Sequence[str]) -> str:
    """A query for the exact title. It matches the words and the length, so a few others may fit."""
    return f'{_all_of("_", words)} AND "={len(" ".join(words))}"'


def papers(
    db: sqlite3.Connection, walker: Walker, words: Sequence[str], limit: int, prefix: bool
) -> Found:
    """Search titles. A common word matches very many, so only the likely top rows are read."""
    if words:
        matches = _matching(db, _all_of("_", words, prefix))
        exact = _matching(db, f"({titled(words)}) OR {short_named(' '.join(words))}")
        exact = np.intersect1d(exact, matches, assume_unique=True)
    else:
        matches = as_numbers(db.execute("SELECT group_concat(key) FROM standing").fetchone()[0])
        exact = matches[:0]
    rows = db.execute(
        """
        SELECT paper.id, coalesce(title, paper.id), citers,
               :words != '' AND (words = :words OR instr(' ' || short || ' ', :short)) AS exact
        FROM json_each(:keys) CROSS JOIN paper ON paper.key = value
        ORDER BY exact DESC, citers DESC, paper.id LIMIT :limit
        """,
        {
            "keys": as_json(distinct(np.append(exact, walker.most_cited(matches, limit)))),
            "words": " ".join(words),
            "short": f" {squash(' '.join(words))} ",
            "limit": limit,
        },
    )
    hits = [SearchHit("paper", id_, name, bool(exact), citers) for id_, name, citers, exact in rows]
    return len(matches), hits


def nodes(
    db: sqlite3.Connection, kind: str, words: Sequence[str], limit: int, prefix: bool
) -> Found:
    matching = "key IN (SELECT rowid FROM node_search WHERE node_search MATCH :query)"
    rows = db.execute(
        f"""
        SELECT id, name, weight, :words != '' AND words = :words AS exact, count(*) OVER ()
        FROM node WHERE {matching if words else "kind = :kind"}
        ORDER BY exact DESC, weight DESC, id LIMIT max(:limit, 1)
        """,
        {
            "query": f"kind: {kind} AND words: ({_all_of('', words, prefix)})",
            "kind": kind,
            "words": " ".join(words),
            "limit": limit,
        },
    ).fetchall()
    hits = [SearchHit(kind, id_, name, bool(exact), weight) for id_, name, weight, exact, _ in rows]
    return rows[0][-1] if rows else 0, hits[:limit]


def with_terms(
    db: sqlite3.Connection, walker: Walker, kind: str, terms: Terms, limit: int, anywhere: bool
) -> Found:
    if kind == "paper":
        marks = _ANYWHERE if anywhere else _IN_TITLE
        matches = _matching(db, " AND ".join(_any_of(marks, forms) for forms in terms))
        rows = db.execute(
            """
            SELECT paper.id, coalesce(title, paper.id), citers, ?
            FROM json_each(?) CROSS JOIN paper ON paper.key = value
            ORDER BY citers DESC, paper.id LIMIT ?
            """,
            [len(matches), as_json(walker.most_cited(matches, max(limit, 1))), max(limit, 1)],
        ).fetchall()
    else:
        columns = "{words terms}" if anywhere else "words"
        query = " AND ".join(f"{columns}: {_any_of([''], forms)}" for forms in terms)
        rows = db.execute(
            """
            SELECT id, name, weight, count(*) OVER () FROM node
            WHERE key IN (SELECT rowid FROM node_search WHERE node_search MATCH ?)
            ORDER BY weight DESC, id LIMIT ?
            """,
            [f"kind: {kind} AND {query}", max(limit, 1)],
        ).fetchall()
    hits = [SearchHit(kind, id_, name, False, weight) for id_, name, weight, _ in rows[:limit]]
    return rows[0][-1] if rows else 0, hits


def with_any(
    db: sqlite3.Connection, walker: Walker, terms: Terms, limit: int, papers: int
) -> dict[str, int]:
    lists, weights = list[Keys](), list[int]()
    for forms in terms:
        titled = _matching(db, _any_of(_IN_TITLE, forms), COMMON + 1)
        if len(titled) <= COMMON:
            holders = distinct(np.append(titled, _matching(db, _any_of([""], forms), COMMON + 1)))
            if len(holders) and (weight := rarity(len(holders), papers)):
                lists += holders, titled
                weights += weight, weight
    if not lists:
        return {}
    sums = np.bincount(np.concatenate(lists), np.repeat(weights, list(map(len, lists))))
    found = np.flatnonzero(sums > 0)
    least = np.sort(sums[found])[-limit:][0]
    tied = walker.most_cited(found[sums[found] == least], limit)
    keys = np.append(found[sums[found] > least], tied)
    rows = db.execute(
        "SELECT value, paper.id, citers FROM json_each(?) CROSS JOIN paper ON paper.key = value",
        [as_json(keys)],
    )
    best = sorted((-int(sums[key]), -citers, paper) for key, paper, citers in rows)[:limit]
    return {paper: -weight for weight, _, paper in best}


def _all_of(mark: str, words: Sequence[str], prefix: bool = False) -> str:
    return " AND ".join(f'"{mark}{word}"' for word in words) + ("*" if prefix else "")


def _any_of(marks: Sequence[str], forms: Sequence[str]) -> str:
    """A form that ends in `*` stands for all that begin so."""
    stems = tuple(form[:-1] for form in forms if form.endswith("*"))
    forms = [form for form in forms if form.endswith("*") or not form.startswith(stems)]
    each = (_all_of(m, [form.rstrip("*")], form.endswith("*")) for form in forms for m in marks)
    return f"({' OR '.join(each)})"


def _matching(db: sqlite3.Connection, query: str, most: int = -1) -> Keys:
    [(keys,)] = db.execute(
        """
        SELECT group_concat(rowid)
        FROM (SELECT rowid FROM paper_search WHERE paper_search MATCH ? LIMIT ?)
        """,
        [query, most],
    )
    return as_numbers(keys)
