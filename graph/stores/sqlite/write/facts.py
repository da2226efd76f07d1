"""`Facts` over the store's tables, noting under a topic everything that a rule reads."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection
from itertools import chain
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
from citewalk.graph.stores.sqlite.reader import SqliteReader, name_lookup

_ENTRY_TYPES = {entry.__name__: entry for entry in get_args(Entry)}
_FILED_KINDS = ("catalogue", "dataset", "method", "variant")


def catalogue_topic(squashed: str) -> str:
    return f"catalogue:{squashed[:3]}"


class StoreFacts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._graph = SqliteReader(db)
        self._papers: dict[str, Paper] = {}
        self._catalogue: dict[str, dict[str, list[Said[MethodRecord]]]] = {}
        self._filed: dict[str, list[Said[Any]]] = {}
        self._users: defaultdict[str, list[Result]] = defaultdict(list)
        self._joined = {b for pair in db.execute("SELECT * FROM board_decision") for b in pair}
        self._directed = {board for (board,) in db.execute("SELECT board FROM direction_decision")}
        self._empty = tuple(f"{kind}:" for kind in _FILED_KINDS if not self._has_any(kind))
        self.topics: set[str] = set()

    def read_ahead(self, units: Collection[str]) -> None:
        """Read at once what these units will ask for: their entries, results and papers."""
        self._filed = self._read_entries(units)
        self._users.clear()
        for unit, body in self._db.execute(
            """
            SELECT value, body FROM json_each(?)
            CROSS JOIN lookup ON lookup.name = ? || value CROSS JOIN node ON node.key = node
            """,
            [as_json(units), name_lookup("result", "")],
        ):
            self._users[unit].append(Result.model_validate_json(body))
        records = [vars(record) for said in self._filed.values() for _, record in said]
        names = {record.get(field) for record in records for field in ("paper", "origin")}
        for result in chain.from_iterable(self._users.values()):
            stated_paper = result.paper and result.paper.followed(guesses=False)
            names.update((result.stated_origin, stated_paper))
        self._read_papers([name for name in names if name and name not in self._papers])

    def paper(self, any_id: str) -> Paper:
        if any_id not in self._papers:
            self._read_papers([any_id])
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
        if board not in self._joined:
            return [board]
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

    def directions(self, boards: Collection[str]) -> dict[str, Direction]:
        if self._directed.isdisjoint(boards):
            return {}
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
        return sorted(self._users[f"method:{key}"], key=lambda result: result.id)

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
        if topic.startswith(self._empty):
            return []
        return (self._filed if topic in self._filed else self._read_entries([topic]))[topic]

    def _read_entries(self, topics: Collection[str]) -> dict[str, list[Said[Any]]]:
        filed: dict[str, list[Said[Any]]] = {topic: [] for topic in topics}
        for topic, source, entry_type, body in self._db.execute(
            """
            SELECT topic, source.name, entry.type, body
            FROM json_each(?) CROSS JOIN filing ON topic = value
            JOIN entry ON entry.key = filing.entry JOIN source ON source.key = entry.source
            ORDER BY source.name, entry.key
            """,
            [as_json(topics)],
        ):
            filed[topic].append(Said(source, _ENTRY_TYPES[entry_type].model_validate_json(body)))
        return filed

    def _read_papers(self, ids: Collection[str]) -> None:
        rows = self._db.execute(
            """
            SELECT name, paper.id, title, year, citers, refs, complete
            FROM json_each(?) JOIN alias ON name = value JOIN paper ON paper.key = alias.paper
            """,
            [as_json(ids)],
        )
        self._papers.update((row[0], Paper(*row[1:])) for row in rows)

    def _has_any(self, kind: str) -> bool:
        query = "SELECT 1 FROM filing WHERE topic > ?1 || ':' AND topic < ?1 || ';' LIMIT 1"
        return bool(self._db.execute(query, [kind]).fetchall())
