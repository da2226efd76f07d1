"""Keeping the `paper` table and its search index in step with the records."""

import sqlite3
from collections import defaultdict
from typing import NamedTuple

from citewalk.graph.model.text import fold, short_names, squash
from citewalk.graph.resolve.papers import Heading, choose_heading, unrelated_title
from citewalk.graph.stores.sqlite.adjacency import Adjacency, Keys, Relation
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.write.change import CHUNK, Change


class _Row(NamedTuple):
    key: int
    id: str
    title: str | None
    year: int | None
    citers: int
    refs: int
    complete: bool
    words: str
    short: str
    revision: int

    def same_to_rules(self, other: "_Row | None") -> bool:
        return other is not None and (
            (self.title, self.year, self.complete) == (other.title, other.year, other.complete)
        )


def refresh_papers(change: Change, keys: Keys) -> None:
    for start in range(0, len(keys), CHUNK):
        chunk = keys[start : start + CHUNK]
        rows = change.db.execute(
            "SELECT paper.* FROM json_each(?) JOIN paper ON paper.key = value", [as_json(chunk)]
        )
        old = {row[0]: _Row(*row) for row in rows}
        new = _describe(change, chunk)
        gone = [row for key, row in old.items() if key not in new]
        change.db.executemany("DELETE FROM paper WHERE key = ?", ((row.key,) for row in gone))
        change.db.executemany(
            "INSERT OR REPLACE INTO paper VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", new.values()
        )
        change.note_removed("paper", (row.id for row in gone))
        change.totals["paper"] += len(new) - len(old)

        outdated = [row for key, row in old.items() if not row.same_to_rules(new.get(key))]
        fresh = [row for key, row in new.items() if not row.same_to_rules(old.get(key))]
        _reindex(change.db, outdated, fresh)
        changed = [*outdated, *fresh]
        change.completed |= _complete(outdated) ^ _complete(fresh)
        change.invalidate(f"paper:{row.id}" for row in changed)
        change.invalidate(f"short:{name}" for row in changed for name in row.short.split())


def _describe(change: Change, keys: Keys) -> dict[int, _Row]:
    db, listed = change.db, [as_json(keys)]
    names = {}
    retitled = set()
    said = defaultdict(list)
    for paper, alias, name, title, year, secondhand in db.execute(
        """
        SELECT paper, alias.key, name, title, year, secondhand
        FROM json_each(?) JOIN alias ON paper = value LEFT JOIN paper_record ON alias = alias.key
        """,
        listed,
    ):
        if alias == paper:
            names[paper] = name
        if alias in change.titled:
            retitled.add(paper)
        if title or year:
            said[paper].append(Heading(name, title, year, secondhand))
    complete = {
        paper
        for (paper,) in db.execute(
            """
            SELECT paper
            FROM json_each(?) JOIN alias ON paper = value JOIN mention ON alias = alias.key
            WHERE complete
            """,
            listed,
        )
    }
    citers = Adjacency(db, Relation.CITERS).lengths(keys).tolist()
    references = Adjacency(db, Relation.REFERENCES).lengths(keys).tolist()
    rows = {}
    for key, cited_by, cites in zip(keys.tolist(), citers, references, strict=True):
        if key in names:
            heading = choose_heading(names[key], said[key])
            title = heading.title or ""
            if key in retitled and (stranger := unrelated_title(heading, said[key])):
                change.doubts[heading.id] = (
                    f"{heading.id} is titled both “{title}” and “{stranger}”."
                )
            searchable = fold(title), " ".join(map(squash, short_names(title)))
            rows[key] = _Row(
                key, *heading[:3], cited_by, cites, key in complete, *searchable, change.revision
            )
    return rows


def _complete(rows: list[_Row]) -> set[str]:
    return {row.id for row in rows if row.complete}


def _reindex(db: sqlite3.Connection, outdated: list[_Row], fresh: list[_Row]) -> None:
    db.executemany(
        "INSERT INTO paper_search (paper_search, rowid, words, short) VALUES ('delete', ?, ?, ?)",
        ((row.key, row.words, row.short) for row in outdated if row.words),
    )
    db.executemany(
        "INSERT INTO paper_search (rowid, words, short) VALUES (?, ?, ?)",
        ((row.key, row.words, row.short) for row in fresh if row.words),
    )
