"""The index from papers to the results that are tied to them, with and without guesses."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from citewalk.graph.model.nodes import Benchmark, Method, Result
from citewalk.graph.model.text import slug
from citewalk.graph.model.ties import ROLES, Tie, ties_of
from citewalk.graph.stores.sqlite import tiecode
from citewalk.graph.stores.sqlite.adjacency import Adjacency, Pairs, Relation, without
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.reader import SqliteReader, edge_lookup
from citewalk.graph.stores.sqlite.write.change import Change, chunks

_PAIR = np.dtype("<i8")
_RELATIONS = (Relation.STATED_TIES, Relation.GUESSED_TIES)


class TieIndex:
    def __init__(self, change: Change) -> None:
        self._db = change.db
        self._graph = SqliteReader(change.db)
        self._outdated: list[str] = []
        self._totals: Counter[tuple[int, str]] = Counter()
        self._removed: list[tuple[bytes, bytes]] = []
        self._added: list[tuple[bytes, bytes]] = []

    def outdate(self, results: Iterable[str]) -> None:
        self._outdated += results

    def outdate_users(self, methods: Iterable[str]) -> None:
        for method in methods:
            rows = self._db.execute(
                "SELECT id FROM lookup JOIN node ON node.key = node WHERE lookup.name = ?",
                [edge_lookup("result", "USES", method)],
            )
            self.outdate(result for (result,) in rows)

    def forget(self, *keys: int) -> None:
        for task, gaps, stated, guessed in self._db.execute(
            """
            DELETE FROM tie WHERE result IN (SELECT value FROM json_each(?))
            RETURNING task, gaps, stated, guessed
            """,
            [as_json(keys)],
        ).fetchall():
            self._totals[gaps, task] -= 1
            self._removed.append((stated, guessed))

    def refresh(self) -> None:
        for chunk in chunks(dict.fromkeys(self._outdated), 5_000):
            self._tie(chunk)
        for side, relation in enumerate(_RELATIONS):
            added, removed = _pairs(self._added, side), _pairs(self._removed, side)
            Adjacency(self._db, relation).update(without(added, removed), without(removed, added))
        self._db.executemany(
            """
            INSERT INTO gap_total VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET results = results + excluded.results
            """,
            ((gaps, task, change) for (gaps, task), change in self._totals.items() if change),
        )

    def _tie(self, ids: list[str]) -> None:
        results = self._graph.nodes(Result, ids).values()
        methods = self._graph.nodes(Method, {r.method.id for r in results if r.method})
        boards = self._graph.nodes(Benchmark, {result.benchmark.id for result in results})
        tasks = {board.id: slug(board.task) for board in boards.values()}
        ties = {
            r.id: list(ties_of(r, r.method and methods[r.method.id], boards[r.benchmark.id]))
            for r in results
        }
        links = [tie.link for tied in ties.values() for tie in tied]
        papers = self._papers({name for link in links for name in (link.paper, link.stated)})
        keys = dict(
            self._db.execute(
                """
                SELECT node.id, node.key
                FROM json_each(?) CROSS JOIN node ON kind = 'result' AND node.id = value
                """,
                [as_json(ids)],
            )
        )
        self.forget(*keys.values())
        rows = []
        for result in results:
            key, task = keys[result.id], tasks[result.benchmark.id]
            stated_gaps, stated = _encode(key, ties[result.id], papers, guesses=False)
            guessed_gaps, guessed = _encode(key, ties[result.id], papers, guesses=True)
            rows.append((key, task, stated_gaps | guessed_gaps, stated, guessed))
            self._totals[stated_gaps | guessed_gaps, task] += 1
            self._added.append((stated, guessed))
        self._db.executemany("INSERT INTO tie VALUES (?, ?, ?, ?, ?)", rows)

    def _papers(self, ids: Iterable[str | None]) -> dict[str, tuple[int, bool]]:
        rows = self._db.execute(
            """
            SELECT name, paper.key, complete
            FROM json_each(?) JOIN alias ON name = value JOIN paper ON paper.key = alias.key
            """,
            [as_json(ids)],
        )
        return {name: (key, complete) for name, key, complete in rows}


def _encode(
    result: int, ties: list[Tie], papers: dict[str, tuple[int, bool]], *, guesses: bool
) -> tuple[int, bytes]:
    followed = [(role, *papers[paper]) for role, link in ties if (paper := link.followed(guesses))]
    gaps = 0
    for place, roles in enumerate(tiecode.CHOICES):
        lists = [complete for role, _, complete in followed if role in roles]
        if not lists or not all(lists):
            gaps |= 1 << place
    code = result << tiecode.RESULT_SHIFT | gaps
    pairs = {
        paper << 32 | code | ROLES.index(role) << tiecode.ROLE_SHIFT for role, paper, _ in followed
    }
    packed = b"".join(pair.to_bytes(_PAIR.itemsize, "little") for pair in pairs)
    return tiecode.stored_gaps(gaps, guesses), packed


def _pairs(rows: list[tuple[bytes, bytes]], side: int) -> Pairs:
    return np.sort(np.frombuffer(b"".join(row[side] for row in rows), _PAIR))
