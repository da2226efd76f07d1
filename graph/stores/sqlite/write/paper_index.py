"""Keeping the `paper` table and its search index in step with the records."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.people import Author, byline, ids_by_name
from citewalk.graph.model.tags import Tag
from citewalk.graph.model.terms import Searchable
from citewalk.graph.resolve.paper_details import (
    Heading,
    choose_heading,
    fullest,
    longest,
    of_one_work,
    unrelated_title,
)
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import Adjacency, Keys, Relation
from citewalk.graph.stores.sqlite.read.editions import superseded_lists
from citewalk.graph.stores.sqlite.write.batch_rules import searched_as
from citewalk.graph.stores.sqlite.write.change import Change

_ROW_NUMBER = re.compile(r"id:\d{1,4}")
_CLAIMS = "SELECT source FROM mention WHERE alias = ? AND complete"
_Described = tuple[Searchable, str | None]  # A paper, and its byline as JSON.


class _Row(NamedTuple):
    key: int
    id: str
    title: str | None
    year: int | None
    citers: int
    refs: int
    complete: int
    words: str
    short: str
    revision: int
    terms: str
    byline: str | None

    def same_to_rules(self, other: "_Row") -> bool:
        ours, theirs = ((r.title, r.year, r.complete) for r in (self, other))
        return ours == theirs


def refresh_papers(change: Change, keys: Keys) -> None:
    """Save each batch after reading the next, so that SQLite writes while Python prepares rows."""
    last = None
    for start in range(0, len(keys), limits.BATCH_SIZE):
        batch = _Batch(change, keys[start : start + limits.BATCH_SIZE])
        if last:
            last.save()
        batch.describe()
        last = batch
    if last:
        last.save()


class _Batch:
    def __init__(self, change: Change, keys: Keys) -> None:
        self._change = change
        db, listed = change.db, [as_json(keys)]
        stored = db.execute(
            "SELECT paper.* FROM json_each(?) JOIN paper ON paper.key = value", listed
        )
        self._old = {row[0]: _Row(*row[: len(_Row._fields)]) for row in stored}
        self._new: dict[int, _Row] = {}
        self._said = db.execute(
            """
            SELECT paper, alias.key, name, title, year, secondhand, source,
                   EXISTS (SELECT 1 FROM mention WHERE mention.alias = alias.key AND complete),
                   json_extract(body, '$.authors'), json_extract(body, '$.abstract'),
                   json_extract(body, '$.declared_references'),
                   json_extract(body, '$.references_complete'), json_extract(body, '$.author_ids')
            FROM json_each(?) JOIN alias ON paper = value
            LEFT JOIN paper_record ON paper_record.alias = alias.key
            """,
            listed,
        ).fetchall()
        self._said = _without_superseded_claims(db, self._said)
        self._keys = keys.tolist()
        self._citers = Adjacency(db, Relation.CITERS).lengths(keys).tolist()
        self._references = Adjacency(db, Relation.REFERENCES).lengths(keys).tolist()

    def describe(self) -> None:
        said = defaultdict(list)
        for row in self._said:
            said[row[0]].append(row)
        papers, more = [], []
        for key, citers, references in zip(self._keys, self._citers, self._references, strict=True):
            if rows := said.get(key):
                paper, listed = _sole(rows[0]) if _is_sole(rows) else self._chosen(key, rows)
                papers.append(paper)
                more.append((key, citers, references, int(_is_complete(rows, references)), listed))
        revision = self._change.revision
        for paper, (key, *counts, listed), (words, short, terms) in zip(
            papers, more, searched_as(papers), strict=True
        ):
            row = key, *paper[:3], *counts, words, short, revision, terms, listed
            self._new[key] = _Row._make(row)

    def save(self) -> None:
        change, old, new = self._change, self._old, self._new
        same = {key for key, row in old.items() if key in new and row.same_to_rules(new[key])}
        outdated = [row for key, row in old.items() if key not in same]
        fresh = [row for key, row in new.items() if key not in same]
        if change.has_readers:
            before, after = ({r.id for r in rows if r.complete} for rows in (outdated, fresh))
            change.completed |= before ^ after
        change.invalidate(Tag.PAPER + row.id for row in outdated + fresh)
        change.invalidate(
            Tag.SHORT_NAME + name for row in outdated + fresh for name in row.short.split()
        )
        same = {key for key in same if old[key].terms == new[key].terms}
        change.totals["paper"] += len(new) - len(old)

        gone = [row for row in outdated if row.key not in new]
        change.db.executemany("DELETE FROM paper WHERE key = ?", ((row.key,) for row in gone))
        change.note_removed("paper", (row.id for row in gone))
        change.db.insert("OR REPLACE INTO paper", new.values())
        change.db.insert(
            "INTO paper_search (paper_search, rowid, words, short, letters, terms)",
            (("delete", *entry) for entry in _searchable(old, same)),
        )
        change.db.insert(
            "INTO paper_search (rowid, words, short, letters, terms)", _searchable(new, same)
        )

    def _chosen(self, key: int, rows: list[Any]) -> _Described:
        """Merge several records of one paper, in the same way as `paper_details.describe`."""
        name = next(name for _, alias, name, *_ in rows if alias == key)
        said = [
            Heading._make((*row[2:6], tuple(from_json(row[8])) if row[8] else ())) for row in rows
        ]
        fits = of_one_work(said)
        chosen = choose_heading(name, list(compress(said, fits)))
        stranger = unrelated_title(said, fits)
        if stranger and any(row[3] and row[6] in self._change.sources for row in rows):
            doubt = f"{name} is titled both “{chosen.title}” and “{stranger}”."
            if _ROW_NUMBER.fullmatch(name) and len({row[6] for row in rows if row[3]}) > 1:
                raise InvalidInputError(
                    f"{doubt} Two tables seem to number their own rows, which would mix their "
                    f"papers up. Give one other ids, such as mine:{name[3:]}. Nothing was loaded."
                )
            self._change.doubts[name] = doubt
        authors, abstract = _about(list(compress(rows, fits)))
        names, ids = [a.name for a in authors], [one for a in authors for one in a.ids]
        listed = to_json(authors).decode() if authors else None
        return Searchable(name, chosen.title, chosen.year, names, ids, abstract), listed


def _without_superseded_claims(db: sqlite3.Connection, rows: list[Any]) -> list[Any]:
    """Ignore a claim that a reference list is complete if a later edition replaced that list."""
    claiming = {row[0] for row in rows if row[11]}
    records = Counter(row[0] for row in rows if row[0] in claiming)
    superseded = superseded_lists(db, [paper for paper, number in records.items() if number > 1])
    is_complete = {
        alias: any((alias, source) not in superseded for (source,) in db.execute(_CLAIMS, [alias]))
        for alias, _ in superseded
    }
    return [(*r[:7], is_complete[r[1]], *r[8:]) if r[1] in is_complete else r for r in rows]


def _is_sole(rows: list[Any]) -> bool:
    """Whether the fast path applies: a single record, with a year and without author ids."""
    return len(rows) == 1 and rows[0][4] and not rows[0][12]


def _sole(row: Any) -> _Described:
    names = from_json(row[8]) if row[8] else ()
    listed = to_json([(name, ()) for name in names]).decode() if names else None
    return Searchable(row[2], row[3], row[4], names, (), row[9]), listed


def _is_complete(rows: list[Any], loaded: int) -> bool:
    """Whether a source gave the whole reference list, and no source declares a longer one."""
    if not any(row[7] for row in rows):
        return False
    given = max(loaded, *(row[10] or 0 if row[11] else 0 for row in rows))
    return all((row[10] or 0) <= given for row in rows)


def _about(rows: list[Any]) -> tuple[Sequence[Author], str | None]:
    if not (said := [row[8:10] for row in rows if row[8] or row[9]]):
        return (), None
    authors = fullest(from_json(names or "[]") for names, _ in said)
    ids = ids_by_name(authors, (from_json(row[12]) for row in rows if row[12]))
    return byline(authors, ids), longest(text for _, text in said)


def _searchable(rows: dict[int, _Row], but: set[int]) -> Iterator[tuple[int, str, str, int, str]]:
    changed = (row for key, row in rows.items() if key not in but and (row.words or row.terms))
    return ((r.key, r.words, r.short, len(r.words), r.terms) for r in changed)
