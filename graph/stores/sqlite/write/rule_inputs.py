"""`RuleInputs` over the store's tables. It records the tag of everything that a rule reads."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from itertools import chain
from typing import Any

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


def read_entry(entry_type: str, body: str) -> Entry:
    return _ENTRY_TYPES[entry_type].model_validate_json(body)


class StoreInputs:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._graph = SqliteReader(db)
        self._papers: dict[str, Paper] = {}
        self._catalogue: dict[str, dict[str, list[Said[MethodRecord]]]] = {}
        self._filed: dict[str, list[Said[Any]]] = {}
        self._users: dict[str, list[Result]] = {}
        self._reported: dict[str, list[Result]] = {}
        self._tables = lru_cache(_PAPERS_KEPT)(self._read_tables)
        self._unused = tuple(prefix for prefix in Tag if not self._has_any(prefix))
        self.tags: set[str] = set()

    def read_ahead(self, jobs: Collection[str]) -> None:
        """Prefetch the entries, results and papers that these jobs will ask for."""
        self._filed = self._read_entries(jobs)
        self._users, self._reported = {job: [] for job in jobs}, {}
        for job, body in self._db.execute(
            """
            SELECT value, body FROM json_each(?)
            CROSS JOIN lookup ON lookup.name = ? || value CROSS JOIN node ON node.key = node
            """,
            [as_json(jobs), name_lookup("result", "")],
        ):
            self._users[job].append(Result.model_validate_json(body))
        names = {name for said in self._filed.values() for _, e in said for name in e.papers()}
        for result in chain.from_iterable(self._users.values()):
            stated_paper = result.paper and result.paper.followed(inferred=False)
            names.update((result.stated_origin, stated_paper))
        self._read_papers([name for name in names if name and name not in self._papers])

    def filed(self, tag: str, entry_type: type[AnyEntry]) -> list[Said[AnyEntry]]:
        self.tags.add(tag)
        if tag.startswith(self._unused):
            return []
        if tag not in self._filed:
            self._filed |= self._read_entries([tag])
        return [said for said in self._filed[tag] if type(said.record) is entry_type]

    def has_paper(self, any_id: str) -> bool:
        self.tags.add(Tag.PAPER + any_id)
        return self._graph.paper_with(any_id) is not None

    def paper(self, any_id: str) -> Paper:
        if any_id not in self._papers:
            self._read_papers([any_id])
        paper = self._papers[any_id]
        self.tags.update((Tag.PAPER + any_id, Tag.PAPER + paper.id))
        return paper

    def short_named(self, name: str) -> list[Paper]:
        if not (short := squash(name)):
            return []
        self.tags.add(Tag.SHORT_NAME + short)
        rows = self._db.execute(
            """
            SELECT id, title, year, citers, refs, complete FROM paper
            WHERE key IN (SELECT rowid FROM paper_search WHERE paper_search MATCH ?) ORDER BY id
            """,
            [search.short_named(short)],
        )
        return [Paper(*row) for row in rows]

    def declared_different(self, first: str, second: str) -> bool:
        self.tags.update((Tag.IDS + first, Tag.IDS + second))
        found = self._db.execute(
            """
            SELECT 1 FROM paper_decision
            JOIN alias AS one ON one.key = first JOIN alias AS other ON other.key = second
            WHERE NOT same AND one.paper != other.paper
              AND one.paper IN (SELECT key FROM alias WHERE name IN (?1, ?2))
              AND other.paper IN (SELECT key FROM alias WHERE name IN (?1, ?2))
            """,
            [first, second],
        )
        return found.fetchone() is not None

    def ids_of(self, paper: str) -> list[str]:
        self.tags.add(Tag.IDS + paper)
        aliases = self._db.execute(
            "SELECT name FROM alias WHERE paper = (SELECT key FROM alias WHERE name = ?)", [paper]
        )
        return sorted(name for (name,) in aliases)

    def stated_methods(self, paper: str) -> list[str]:
        names: set[str] = set()
        for alias in self.ids_of(paper):
            self.tags.add(Tag.ORIGIN + alias)
            rows = self._db.execute(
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
        self.tags.update(tags := [Tag.TABLES + name for name in self.ids_of(paper)])
        if Tag.TABLES in self._unused:
            return []
        query = "SELECT DISTINCT entry FROM json_each(?) CROSS JOIN filing ON tag = value"
        return [self._tables(key) for (key,) in self._db.execute(query, [as_json(tags)])]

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

    def _read_entries(self, tags: Collection[str]) -> dict[str, list[Said[Any]]]:
        filed: dict[str, list[Said[Any]]] = {tag: [] for tag in tags}
        for tag, source, entry_type, body in self._db.execute(
            """
            SELECT tag, source.name, entry.type, body
            FROM json_each(?) CROSS JOIN filing ON tag = value
            JOIN entry ON entry.key = filing.entry JOIN source ON source.key = entry.source
            ORDER BY source.name, entry.key
            """,
            [as_json(tags)],
        ):
            filed[tag].append(Said(source, read_entry(entry_type, body)))
        return filed

    def _read_tables(self, key: int) -> Tables:
        [(body,)] = self._db.execute("SELECT body FROM entry WHERE key = ?", [key])
        return Tables(PaperTables.model_validate_json(body))

    def _read_papers(self, ids: Collection[str]) -> None:
        rows = self._db.execute(
            """
            SELECT name, paper.id, title, year, citers, refs, complete
            FROM json_each(?) JOIN alias ON name = value JOIN paper ON paper.key = alias.paper
            """,
            [as_json(ids)],
        )
        self._papers.update((row[0], Paper(*row[1:])) for row in rows)

    def _has_any(self, prefix: Tag) -> bool:
        query = f"SELECT 1 FROM filing WHERE tag GLOB '{prefix}*' LIMIT 1"
        return bool(self._db.execute(query).fetchall())
