"""The index from papers to the results that are tied to them, with and without guesses."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from struct import pack
from typing import NamedTuple

import numpy as np

from citewalk.graph.model.nodes import Benchmark, Method, Result
from citewalk.graph.model.text import slug
from citewalk.graph.model.ties import ROLES, Tie, method_ties, own_ties
from citewalk.graph.stores.sqlite import tiecode
from citewalk.graph.stores.sqlite.adjacency import Adjacency, Pairs, Relation, without
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.reader import SqliteReader, edge_lookup
from citewalk.graph.stores.sqlite.write.change import Change, chunks

_PAIR = np.dtype("<i8")
_RELATIONS = (Relation.STATED_TIES, Relation.GUESSED_TIES)
_ROLE_CODES = {role: place << tiecode.ROLE_SHIFT for place, role in enumerate(ROLES)}
_slug = lru_cache(maxsize=100)(slug)


class _Tied(NamedTuple):
    task: str
    ties: tuple[Tie, ...]
    method: str | None


class TieIndex:
    """Collects what the rules have made, and writes it all on `refresh`."""

    def __init__(self, change: Change) -> None:
        self._db = change.db
        self._graph = SqliteReader(change.db)
        self._results: dict[int, _Tied] = {}
        self._methods: dict[str | None, tuple[Tie, ...]] = {None: ()}
        self._moved_methods: list[str] = []
        self._gone: list[int] = []
        self._totals: Counter[tuple[int, str]] = Counter()

    def renew(self, key: int, result: Result, board: Benchmark) -> None:
        method = result.method and result.method.id
        self._results[key] = _Tied(_slug(board.task), tuple(own_ties(result, board)), method)

    def forget(self, key: int) -> None:
        self._gone.append(key)

    def note(self, method: Method, *, has_moved: bool) -> None:
        self._methods[method.id] = tuple(method_ties(method))
        if has_moved:
            self._moved_methods.append(method.id)

    def refresh(self) -> None:
        self._renew_users()
        unknown = {tied.method for tied in self._results.values()} - self._methods.keys()
        for ids in chunks(filter(None, unknown)):
            for method in self._graph.nodes(Method, ids).values():
                self.note(method, has_moved=False)
        old = self._remove([*self._gone, *self._results])
        new = self._add()
        for side, relation in enumerate(_RELATIONS):
            added, removed = _pairs(new, side), _pairs(old, side)
            Adjacency(self._db, relation).update(without(added, removed), without(removed, added))
        self._db.executemany(
            """
            INSERT INTO gap_total VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET results = results + excluded.results
            """,
            ((gaps, task, change) for (gaps, task), change in self._totals.items() if change),
        )

    def _renew_users(self) -> None:
        for methods in chunks(self._moved_methods, 2_000):
            rows = self._db.execute(
                """
                SELECT node.key, body FROM json_each(?)
                CROSS JOIN lookup ON lookup.name = value CROSS JOIN node ON node.key = node
                """,
                [as_json(edge_lookup("result", "USES", method) for method in methods)],
            )
            users = {k: Result.model_validate_json(b) for k, b in rows if k not in self._results}
            boards = self._graph.nodes(Benchmark, {user.benchmark.id for user in users.values()})
            for key, result in users.items():
                self.renew(key, result, boards[result.benchmark.id])

    def _remove(self, keys: list[int]) -> list[tuple[bytes, bytes]]:
        rows = self._db.execute(
            """
            DELETE FROM tie WHERE result IN (SELECT value FROM json_each(?))
            RETURNING gaps, task, stated, guessed
            """,
            [as_json(keys)],
        ).fetchall()
        self._totals.subtract(row[:2] for row in rows)
        return [row[2:] for row in rows]

    def _add(self) -> list[tuple[bytes, bytes]]:
        lists = (*(tied.ties for tied in self._results.values()), *self._methods.values())
        papers = self._papers({name for ties in lists for tie in ties for name in tie[1:] if name})
        rows = []
        for key, (task, own, method) in self._results.items():
            ties = own + self._methods[method]
            stated_gaps, stated = guessed_gaps, guessed = _encode(key, ties, papers, guesses=False)
            if any(tie.stated != tie.guessed for tie in ties):
                guessed_gaps, guessed = _encode(key, ties, papers, guesses=True)
            gaps = stated_gaps | tiecode.stored_gaps(guessed_gaps, guesses=True)
            rows.append((key, task, gaps, stated, guessed))
        self._totals.update((gaps, task) for _, task, gaps, _, _ in rows)
        self._db.insert("OR FAIL INTO tie", rows)
        return [row[3:] for row in rows]

    def _papers(self, ids: Iterable[str]) -> dict[str, tuple[int, bool]]:
        rows = self._db.execute(
            """
            SELECT name, paper.key, complete
            FROM json_each(?) JOIN alias ON name = value JOIN paper ON paper.key = alias.key
            """,
            [as_json(sorted(ids))],
        )
        return {name: (key, complete) for name, key, complete in rows}


def _encode(
    result: int, ties: Iterable[Tie], papers: dict[str, tuple[int, bool]], *, guesses: bool
) -> tuple[int, bytes]:
    """A result has at most one reporting paper and one origin."""
    pairs, is_complete = set(), {}
    for role, stated, guessed in ties:
        if paper := guessed if guesses else stated:
            key, is_complete[role] = papers[paper]
            pairs.add(key << 32 | _ROLE_CODES[role])
    gaps = tiecode.gaps_of(is_complete.get("reporting"), is_complete.get("origin"))
    code = result << tiecode.RESULT_SHIFT | gaps
    return gaps, pack(f"<{len(pairs)}q", *[pair | code for pair in pairs])


def _pairs(rows: list[tuple[bytes, bytes]], side: int) -> Pairs:
    return np.sort(np.frombuffer(b"".join(row[side] for row in rows), _PAIR))
