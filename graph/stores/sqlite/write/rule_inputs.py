"""`RuleInputs` over the store's tables. It records the tag of everything that a rule reads."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache
from itertools import chain
from typing import Any

from pydantic_core import from_json

from citewalk.graph.model.decisions import DECISIONS, FormerIds, WatchDecision
from citewalk.graph.model.manuscript import PaperTables
from citewalk.graph.model.nodes import Benchmark, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import STATEMENTS, Entry, MethodRecord
from citewalk.graph.model.tags import Tag, catalogue_tag
from citewalk.graph.model.text import squash
from citewalk.graph.resolve.inputs import AnyEntry, Said
from citewalk.graph.resolve.table_rows import Tables
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.read import search
from citewalk.graph.stores.sqlite.read.lookups import name_lookup
from citewalk.graph.stores.sqlite.read.reader import SqliteReader

_ENTRY_TYPES: dict[str, type[Entry]] = {
    entry.type: entry for entry in (*STATEMENTS, *DECISIONS, WatchDecision, FormerIds, PaperTables)
}
_PAPERS_KEPT = 400  # The tables of this many papers stay in memory for the next board.
_DESCRIPTIONS, _MANY_LOOK_UPS = (Tag.VARIANT, Tag.DATASET, Tag.CATALOGUE), 200


def read_entry(entry_type: str, body: str) -> Entry:
    return _ENTRY_TYPES[entry_type].model_validate_json(body)


class StoreInputs:
    """A query from a worker is slow, so most of what rules ask is read in bulk beforehand."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.tags: set[str] = set()
        self._graph = SqliteReader(db)
        self._papers: dict[str, Paper] = {}
        self._ids: dict[str, list[str]] = {}
        self._tabled: dict[str, list[int]] = {}
        self._catalogue: dict[str, dict[str, list[Said[MethodRecord]]]] = {}
        self._filed: dict[str, list[Said[Any]]] = {}
        self._looked_up = Counter[str]()
        self._whole: dict[str, dict[str, list[Any]]] = {}
        self._short: dict[str, list[Paper]] = {}
        self._users: dict[str, list[Result]] = {}
        self._reported: dict[str, list[Result]] = {}
        self._tables = lru_cache(_PAPERS_KEPT)(self._read_tables)

    def read_ahead(self, jobs: Collection[str]) -> None:
        """Read the entries, results and papers that these jobs will ask for."""
        rows = self._entries("json_each(?) CROSS JOIN filing ON tag = value", as_json(jobs))
        self._filed, self._reported = {job: _parsed(rows[job]) for job in jobs}, {}
        self._users = {job: [] for job in jobs if job.startswith(Tag.METHOD)}
        for job, body in self.db.execute(
            """
            SELECT value, body FROM json_each(?)
            CROSS JOIN lookup ON lookup.name = ? || value CROSS JOIN node ON node.key = node
            """,
            [as_json(self._users), name_lookup("result", "")],
        ):
            self._users[job].append(Result.model_validate_json(body))
        self._short = self._read_short({squash(j.removeprefix(Tag.METHOD)) for j in self._users})
        names = {name for said in self._filed.values() for _, e in said for name in e.papers()}
        for result in chain.from_iterable(self._users.values()):
            stated_paper = result.paper and result.paper.followed(inferred=False)
            names.update((result.stated_origin, stated_paper))
        self._read_papers([name for name in names if name and name not in self._papers])

    def filed(self, tag: str, entry_type: type[AnyEntry]) -> list[Said[AnyEntry]]:
        self.tags.add(tag)
        if tag not in self._filed:
            self._filed[tag] = _parsed(self._entries_under(tag))
        return [said for said in self._filed[tag] if type(said.record) is entry_type]

    def has_paper(self, any_id: str) -> bool:
        self.tags.add(Tag.PAPER + any_id)
        if any_id not in self._papers:
            self._read_papers([any_id])
        return any_id in self._papers

    def paper(self, any_id: str) -> Paper:
        if any_id not in self._papers:
            self._read_papers([any_id])
        paper = self._papers[any_id]
        self.tags.add(Tag.PAPER + any_id)
        if paper.id != any_id:
            self.tags.add(Tag.PAPER + paper.id)
        return paper

    def short_named(self, name: str) -> list[Paper]:
        if not (short := squash(name)):
            return []
        self.tags.add(Tag.SHORT_NAME + short)
        if short not in self._short:
            self._short |= self._read_short([short])
        return self._short[short]

    def declared_different(self, first: str, second: str) -> bool:
        self.tags.update((Tag.IDS + first, Tag.IDS + second))
        found = self.db.execute(
            """
            SELECT 1 FROM paper_decision
            JOIN alias AS one ON one.key = first JOIN alias AS other ON other.key = second
            WHERE NOT same AND one.paper != other.paper
              AND one.paper IN (SELECT key FROM alias WHERE name IN (?1, ?2))
              AND other.paper IN (SELECT key FROM alias WHERE name IN (?1, ?2))
            """,
            [first, second],
        )
        return any(found)

    def ids_of(self, paper: str) -> list[str]:
        self.tags.add(Tag.IDS + paper)
        if paper not in self._ids:
            self._read_papers([paper])
        return self._ids[paper]

    def stated_methods(self, paper: str) -> list[str]:
        names: set[str] = set()
        for alias in self.ids_of(paper):
            self.tags.add(Tag.ORIGIN + alias)
            rows = self.db.execute(
                """
                SELECT DISTINCT
                    coalesce(json_extract(body, '$.method'), json_extract(body, '$.name'))
                FROM filing JOIN entry ON entry.key = filing.entry WHERE tag = ?
                """,
                [Tag.ORIGIN + alias],
            )
            names.update(name for (name,) in rows)
        return sorted(names)

    def results_using(self, key: str) -> list[Result]:
        self.tags.add(tag := Tag.METHOD + key)
        if tag not in self._users:
            return self._graph.named(Result, tag)
        return sorted(self._users[tag], key=lambda result: result.id)

    def results_in(self, paper: str) -> list[Result]:
        self.tags.add(Tag.REPORTS + paper)
        if paper not in self._reported:
            self._reported[paper] = self._graph.pointing_to(Result, "REPORTED_IN", [paper])
        return self._reported[paper]

    def tables(self, paper: str) -> list[Tables]:
        self.tags.add(Tag.TABLES + paper)
        if paper not in self._tabled:
            self._read_papers([paper])
        return list(map(self._tables, self._tabled[paper]))

    def catalogued(self, squashed: str) -> list[Said[MethodRecord]]:
        tag = catalogue_tag(squashed)
        self.tags.add(tag)
        if tag not in self._catalogue:
            self._catalogue[tag] = defaultdict(list)
            for said in self.filed(tag, MethodRecord):
                self._catalogue[tag][squash(said.record.name)].append(said)
        return self._catalogue[tag].get(squashed, [])

    def boards_on(self, dataset: str) -> list[tuple[str, list[str]]]:
        boards = self._graph.pointing_to(Benchmark, "ON_DATASET", [dataset])
        return [(board.dataset, board.sources) for board in boards]

    def _entries_under(self, tag: str) -> list[Any]:
        """All tags of one kind are read at once, when single look-ups have cost about as much."""
        kind = tag[: tag.index(":") + 1]
        self._looked_up[kind] += 1
        if kind not in _DESCRIPTIONS or self._looked_up[kind] < _MANY_LOOK_UPS:
            return self._entries("(SELECT * FROM filing WHERE tag = ?) AS filing", tag)[tag]
        if kind not in self._whole:
            within = "(SELECT * FROM filing WHERE tag >= ?1 AND tag < ?1 || x'ff') AS filing"
            self._whole[kind] = self._entries(within, kind)
        return self._whole[kind].get(tag, [])

    def _entries(self, filings: str, parameter: str) -> defaultdict[str, list[Any]]:
        found = defaultdict(list)
        for row in self.db.execute(
            f"""
            SELECT tag, source.name, entry.type, body FROM {filings}
            CROSS JOIN entry ON entry.key = filing.entry JOIN source ON source.key = entry.source
            ORDER BY source.name, entry.key
            """,
            [parameter],
        ):
            found[row[0]].append(row)
        return found

    def _read_short(self, names: Collection[str]) -> dict[str, list[Paper]]:
        found: dict[str, list[Paper]] = {name: [] for name in names if name}
        queries = list(found)
        for place, *row in self.db.execute(
            """
            SELECT json_each.key, heading.id, title, year FROM json_each(?)
            CROSS JOIN paper_search ON paper_search MATCH value
            CROSS JOIN heading ON heading.key = paper_search.rowid ORDER BY heading.id
            """,
            [as_json(map(search.short_named, queries))],
        ):
            found[queries[place]].append(_without_citations(*row))
        return found

    def _read_tables(self, key: int) -> Tables:
        [(body,)] = self.db.execute("SELECT body FROM entry WHERE key = ?", [key])
        return Tables(PaperTables.model_validate_json(body))

    def _read_papers(self, ids: Collection[str]) -> None:
        for name, paper, title, year, aliases, tables in self.db.execute(
            f"""
            SELECT name, heading.id, title, year,
                (SELECT json_group_array(name) FROM alias WHERE paper = heading.key),
                (SELECT json_group_array(DISTINCT entry) FROM alias
                 CROSS JOIN filing ON tag = '{Tag.TABLES}' || name WHERE paper = heading.key)
            FROM json_each(?) CROSS JOIN alias ON name = value JOIN heading ON heading.key = paper
            """,
            [as_json(ids)],
        ):
            self._papers[name] = self._papers[paper] = _without_citations(paper, title, year)
            self._ids[paper], self._tabled[paper] = sorted(from_json(aliases)), from_json(tables)


def _parsed(rows: list[Any]) -> list[Said[Any]]:
    return [Said(source, read_entry(entry_type, body)) for _, source, entry_type, body in rows]


def _without_citations(paper: str, title: str | None, year: int | None) -> Paper:
    return Paper(paper, title, year, citers=0, references=0, complete=False)
