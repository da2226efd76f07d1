"""Full-text search. Words are letters and digits only, so they cannot be query syntax."""

import sqlite3
from collections.abc import Sequence

from citewalk.graph.model.text import squash
from citewalk.graph.stores.reader import SearchHit

Found = tuple[int, list[SearchHit]]


def all_of(column: str, words: Sequence[str], prefix: bool = False) -> str:
    return " AND ".join(f'{column}: "{word}"' for word in words) + ("*" if prefix else "")


def papers(db: sqlite3.Connection, words: Sequence[str], limit: int, prefix: bool) -> Found:
    matching = "key IN (SELECT rowid FROM paper_search WHERE paper_search MATCH :query)"
    rows = db.execute(
        f"""
        SELECT id, coalesce(title, id), citers,
               :words != '' AND (words = :words OR instr(' ' || short || ' ', :short)) AS exact
        FROM paper WHERE {matching if words else "true"}
        ORDER BY exact DESC, citers DESC, id LIMIT :limit
        """,
        {
            "query": all_of("words", words, prefix),
            "words": " ".join(words),
            "short": f" {squash(' '.join(words))} ",
            "limit": limit,
        },
    )
    hits = [SearchHit("paper", id_, name, bool(exact), citers) for id_, name, citers, exact in rows]
    if words:
        [(total,)] = db.execute(
            "SELECT count(*) FROM paper_search WHERE paper_search MATCH ?",
            [all_of("words", words, prefix)],
        )
    else:
        [(total,)] = db.execute("SELECT count(*) FROM paper")
    return total, hits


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
            "query": f"kind: {kind} AND {all_of('words', words, prefix)}",
            "kind": kind,
            "words": " ".join(words),
            "limit": limit,
        },
    ).fetchall()
    hits = [SearchHit(kind, id_, name, bool(exact), weight) for id_, name, weight, exact, _ in rows]
    return rows[0][-1] if rows else 0, hits[:limit]
