"""Keeping each paper's heading, and its place in the search index, in step with its records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

import numpy as np
from pydantic_core import from_json

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.ids import arxiv_month
from citewalk.graph.model.people import byline_of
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
from citewalk.graph.stores.sqlite.database import as_json, as_numbers
from citewalk.graph.stores.sqlite.index.adjacency import Keys, KeySet, distinct, keys_of, without
from citewalk.graph.stores.sqlite.write.batch_rules import searched_as
from citewalk.graph.stores.sqlite.write.change import Change, in_batches

_ROW_NUMBER = re.compile(r"id:\d{1,4}")
_TOKENS = "value, tokens FROM json_each(?) CROSS JOIN searched ON searched.key = value"
_Row = tuple[int, str, str | None, int | None, str, str, str, str]  # Of the table `heading`.
_Rows = dict[int, _Row]


class Headings:
    """A new id's first record gives its heading at once. Only the other papers are read back."""

    def __init__(self, change: Change) -> None:
        self._change, self._db = change, change.db
        [(self._first_new,)] = self._db.execute("SELECT coalesce(max(key), 0) + 1 FROM alias")
        self._described = KeySet()
        self._waiting: dict[int, Searchable] = {}
        self._unsaved: tuple[_Rows, _Rows] = {}, {}

    def offer(self, keys: Keys, said: Iterable[Searchable]) -> None:
        """Take what some records say, each of the id with that key."""
        is_first = np.zeros(len(keys), bool)
        is_first[np.unique(keys, return_index=True)[1]] = True
        is_first &= (keys >= self._first_new) & ~self._described.holds(keys)
        self._described.add(keys[is_first])
        self._change.redescribed.add(keys[~is_first])
        self._waiting.update(compress(zip(keys.tolist(), said, strict=True), is_first.tolist()))
        if len(self._waiting) >= limits.BATCH_SIZE:
            self._describe_waiting()

    def finish(self) -> Keys:
        """Call this once ids are grouped. Returns the keys that turn out to name no paper."""
        [(last,)] = self._db.execute("SELECT coalesce(max(key), 0) FROM alias")
        new, stale = np.arange(self._first_new, last + 1), self._change.redescribed
        stale.add(new[~self._described.holds(new)])
        for keys in in_batches(stale.in_order()):
            query = "SELECT group_concat(paper) FROM json_each(?) JOIN alias ON alias.key = value"
            stale.add(as_numbers(self._db.execute(query, [as_json(keys)]).fetchone()[0]))
        self._describe_waiting()
        self._save()
        absent = KeySet()
        for keys in in_batches(stale.in_order()):
            stored, said = self._stored(keys), self._records(keys)
            self._save()
            self._unsaved = stored, _rows({key: self._merged(key, said[key]) for key in said})
            absent.add(without(keys, distinct(keys_of(said))))
        self._save()
        return absent.in_order()

    def _describe_waiting(self) -> None:
        """The batch before is saved first, so that SQLite writes it while this one is prepared."""
        self._save()
        keys, waiting, self._waiting = keys_of(self._waiting), self._waiting, {}
        for key in keys[self._change.redescribed.holds(keys)].tolist():
            del waiting[key]
        self._unsaved = {}, _rows(waiting)

    def _stored(self, keys: Keys) -> _Rows:
        query = "SELECT heading.* FROM json_each(?) CROSS JOIN heading ON heading.key = value"
        return {row[0]: row for row in self._db.execute(query, [as_json(keys)])}

    def _records(self, keys: Keys) -> dict[int, list[Any]]:
        """Each paper's ids with their records. An id that has none gets a row of nulls."""
        said = defaultdict(list)
        for row in self._db.execute(
            """
            SELECT paper, alias.key, name, title, year, secondhand, source,
                   json_extract(body, '$.authors'), json_extract(body, '$.author_ids'),
                   json_extract(body, '$.abstract')
            FROM json_each(?) JOIN alias ON paper = value
            LEFT JOIN paper_record ON paper_record.alias = alias.key
            """,
            [as_json(keys)],
        ):
            said[row[0]].append(row)
        return said

    def _merged(self, key: int, rows: list[Any]) -> Searchable:
        """Merge the records of one paper, in the same way as `paper_details.describe`."""
        name, (title, year) = next(row[2] for row in rows if row[1] == key), rows[0][3:5]
        if len(rows) > 1:
            said = [Heading._make((*row[2:6], tuple(from_json(row[7] or "[]")))) for row in rows]
            fits = of_one_work(said)
            _, title, year, *_ = choose_heading(name, list(compress(said, fits)))
            if stranger := unrelated_title(said, fits):
                doubt = f"{name} is titled both “{title}” and “{stranger}”."
                self._note(name, doubt, {row[6] for row in rows if row[3]})
            rows = list(compress(rows, fits))
        authors = fullest(from_json(row[7]) for row in rows if row[7])
        byline = byline_of(authors, (from_json(row[8]) for row in rows if row[8]))
        return name, title, year, byline, longest(row[9] for row in rows)

    def _note(self, paper: str, doubt: str, sources: set[int]) -> None:
        if sources.isdisjoint(self._change.sources):
            return
        if _ROW_NUMBER.fullmatch(paper) and len(sources) > 1:
            raise InvalidInputError(
                f"{doubt} Two tables seem to number their own rows, which would mix their "
                f"papers up. Give one other ids, such as mine:{paper[3:]}. Nothing was loaded."
            )
        self._change.doubts[paper] = doubt

    def _save(self) -> None:
        (old, new), self._unsaved = self._unsaved, ({}, {})
        change, db = self._change, self._db
        for key in [key for key, row in old.items() if row == new.get(key)]:
            del old[key], new[key]
        change.invalidate(_tags(old, new))
        change.totals["paper"] += len(new) - len(old)
        if old:
            change.note_removed("paper", (row[1] for key, row in old.items() if key not in new))
            columns = "paper_search (paper_search, rowid, tokens)"
            db.for_each(f"INSERT INTO {columns} SELECT 'delete', {_TOKENS}", [*old])
            db.for_each("DELETE FROM heading WHERE key IN (SELECT value FROM json_each(?))", [*old])
        if new:
            db.insert("OR FAIL INTO heading", new.values())
            columns = "paper_search (rowid, tokens)"
            db.for_each(f"INSERT INTO {columns} SELECT {_TOKENS}", sorted(new))


def _rows(said: dict[int, Searchable]) -> _Rows:
    papers = [paper if paper[2] else _dated_by_id(paper) for paper in said.values()]
    return {
        key: (key, name, title, year, words, short, byline, terms)
        for key, (name, title, year, byline, _), (words, short, terms) in zip(
            said, papers, searched_as(papers), strict=True
        )
    }


def _dated_by_id(paper: Searchable) -> Searchable:
    name, title, _, byline, abstract = paper
    return name, title, int(month[:4]) if (month := arxiv_month([name])) else None, byline, abstract


def _tags(old: _Rows, new: _Rows) -> Iterator[str]:
    """The tags of the papers that came or went, or that changed their title or year."""
    for ours, theirs in ((old, new), (new, old)):
        for key, row in ours.items():
            if key not in theirs or row[:4] != theirs[key][:4]:
                yield Tag.PAPER + row[1]
                yield from (Tag.SHORT_NAME + name for name in row[5].split())
