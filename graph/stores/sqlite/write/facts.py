"""`Facts` over the store's tables, noting under a topic everything that a rule reads."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, get_args

from citewalk.graph.model.nodes import Benchmark, Paper, Result
from citewalk.graph.model.records import (
    BenchmarkRecord,
    DatasetRecord,
    Entry,
    MethodRecord,
    ResultRecord,
)
from citewalk.graph.model.scores import Direction
from citewalk.graph.model.text import squash
from citewalk.graph.resolve.facts import Said
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.reader import SqliteReader

_ENTRY_TYPES = {entry.__name__: entry for entry in get_args(Entry)}


def catalogue_topic(squashed: str) -> str:
    return f"catalogue:{squashed[:3]}"


class StoreFacts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._graph = SqliteReader(db)
        self._papers: dict[str, Paper] = {}
        self._catalogue: dict[str, dict[str, list[Said[MethodRecord]]]] = {}
        self.topics: set[str] = set()

    def paper(self, any_id: str) -> Paper:
        if any_id not in self._papers:
            [row] = self._db.execute(
                """
                SELECT id, title, year, citers, refs, complete
                FROM alias JOIN paper ON paper.key = alias.paper WHERE name = ?
                """,
                [any_id],
            )
            self._papers[any_id] = Paper(*row)
        paper = self._papers[any_id]
        self.topics.update((f"paper:{any_id}", f"paper:{paper.id}"))
        return paper

    def titles_starting(self, name: str) -> list[Paper]:
        self.topics.add(f"short:{squash(name)}")
        called = self._graph.papers_called(name)
        return [paper for paper in called if paper.name.startswith(f"{name}:")]

    def declared_different(self, first: str, second: str) -> bool:
        self.topics.update((f"ids:{first}", f"ids:{second}"))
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

    def stated_methods(self, paper: str) -> list[str]:
        self.topics.add(f"ids:{paper}")
        aliases = self._db.execute(
            "SELECT name FROM alias WHERE paper = (SELECT key FROM alias WHERE name = ?)", [paper]
        ).fetchall()
        names: set[str] = set()
        for (alias,) in aliases:
            self.topics.add(f"origin:{alias}")
            rows = self._db.execute(
                """
                SELECT DISTINCT
                    coalesce(json_extract(body, '$.method'), json_extract(body, '$.name'))
                FROM filing JOIN entry ON entry.key = filing.entry WHERE topic = ?
                """,
                [f"origin:{alias}"],
            )
            names.update(name for (name,) in rows)
        return sorted(names)

    def same_boards(self, board: str) -> list[str]:
        rows = self._db.execute(
            """
            WITH RECURSIVE same (board) AS (
                VALUES (?)
                UNION SELECT first FROM board_decision JOIN same ON second = board
                UNION SELECT second FROM board_decision JOIN same ON first = board
            )
            SELECT board FROM same
            ORDER BY board IN (SELECT second FROM board_decision), board
            """,
            [board],
        )
        return [name for (name,) in rows]

    def directions(self, boards: Iterable[str]) -> dict[str, Direction]:
        rows = self._db.execute(
            """
            SELECT metric, direction FROM json_each(?) JOIN direction_decision ON board = value
            ORDER BY json_each.key DESC
            """,
            [as_json(boards)],
        )
        return dict(rows)

    def board_records(self, board: str) -> list[Said[BenchmarkRecord | ResultRecord]]:
        return self._entries(f"board:{board}")

    def method_records(self, key: str) -> list[Said[MethodRecord]]:
        return self._entries(f"method:{key}")

    def results_using(self, key: str) -> list[Result]:
        return self._graph.named(Result, f"method:{key}")

    def catalogued(self, squashed: str) -> list[Said[MethodRecord]]:
        # A name makes a dozen look-ups, nearly all in vain. Its beginning stands for them all.
        topic = catalogue_topic(squashed)
        self.topics.add(topic)
        if topic not in self._catalogue:
            self._catalogue[topic] = defaultdict(list)
            for said in self._entries(topic):
                self._catalogue[topic][squash(said.record.name)].append(said)
        return self._catalogue[topic].get(squashed, [])

    def dataset_records(self, key: str) -> list[Said[DatasetRecord]]:
        return self._entries(f"dataset:{key}")

    def datasets_called(self, name: str) -> list[DatasetRecord]:
        return [record for _, record in self._entries(f"variant:{name}")]

    def boards_on(self, dataset: str) -> list[tuple[str, list[str]]]:
        boards = self._graph.pointing_to(Benchmark, "ON_DATASET", [dataset])
        return [(board.dataset, board.sources) for board in boards]

    def _entries(self, topic: str) -> list[Said[Any]]:
        self.topics.add(topic)
        rows = self._db.execute(
            """
            SELECT source.name, type, body
            FROM filing
            JOIN entry ON entry.key = filing.entry JOIN source ON source.key = entry.source
            WHERE topic = ? ORDER BY source.name, entry.key
            """,
            [topic],
        )
        return [
            Said(source, _ENTRY_TYPES[entry_type].model_validate_json(body))
            for source, entry_type, body in rows
        ]
