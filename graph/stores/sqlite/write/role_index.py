"""The index from papers to the results for which they have a role, with and without guesses."""

from collections import Counter
from collections.abc import Iterable
from struct import pack
from typing import NamedTuple, cast

import numpy as np

from citewalk.graph.model.nodes import Benchmark, Method, Node, Result
from citewalk.graph.model.roles import ROLES, RoleLink, method_links, own_links
from citewalk.graph.model.text import slug
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index import role_bits
from citewalk.graph.stores.sqlite.index.adjacency import Adjacency, Pairs, Relation, without
from citewalk.graph.stores.sqlite.read.lookups import edge_lookup
from citewalk.graph.stores.sqlite.read.reader import SqliteReader
from citewalk.graph.stores.sqlite.write.change import Change, chunks
from citewalk.graph.stores.sqlite.write.nodes import Made

_PAIR = np.dtype("<i8")
_RELATIONS = (Relation.STATED_ROLES, Relation.GUESSED_ROLES)
_ROLE_CODES = {role: place << role_bits.ROLE_SHIFT for place, role in enumerate(ROLES)}


class _Linked(NamedTuple):
    task: str
    links: tuple[RoleLink, ...]
    method: str | None


class RoleIndex:
    """Collects what the rules have made, and writes it all on `refresh`."""

    def __init__(self, change: Change) -> None:
        self._db = change.db
        self._completed = change.completed
        self._graph = SqliteReader(change.db)
        self._results: dict[int, _Linked] = {}
        self._methods: dict[str | None, tuple[RoleLink, ...]] = {None: ()}
        self._moved_methods: list[str] = []
        self._gone: list[int] = []
        self._totals: Counter[tuple[int, str]] = Counter()

    def note(self, made: list[Made]) -> None:
        """Collect the nodes that one job made. A board comes before its results."""
        for key, old, new in made:
            if isinstance(new, Result):
                self._renew(key, new, cast(Benchmark, made[0].new))
            elif isinstance(old, Result):
                self._gone.append(key)
            elif isinstance(new, Method):
                self._methods[new.id] = tuple(method_links(new))
                if self._has_moved(old, new):
                    self._moved_methods.append(new.id)

    def refresh(self) -> None:
        self._renew_users()
        unknown = {linked.method for linked in self._results.values()} - self._methods.keys()
        for ids in chunks(filter(None, unknown)):
            for method in self._graph.nodes(Method, ids).values():
                self._methods[method.id] = tuple(method_links(method))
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

    def _renew(self, key: int, result: Result, board: Benchmark) -> None:
        method = result.method and result.method.id
        self._results[key] = _Linked(slug(board.task), tuple(own_links(result, board)), method)

    def _has_moved(self, old: Node | None, new: Method) -> bool:
        """Whether the method's existing results need new rows."""
        if isinstance(old, Method) and (old.origin, old.builds_on) != (new.origin, new.builds_on):
            return True
        origin = new.origin
        return origin is not None and not self._completed.isdisjoint((origin.paper, origin.stated))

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
                self._renew(key, result, boards[result.benchmark.id])

    def _remove(self, keys: list[int]) -> list[tuple[bytes, bytes]]:
        rows = self._db.execute(
            """
            DELETE FROM result_role WHERE result IN (SELECT value FROM json_each(?))
            RETURNING gaps, task, stated, guessed
            """,
            [as_json(keys)],
        ).fetchall()
        self._totals.subtract(row[:2] for row in rows)
        return [row[2:] for row in rows]

    def _add(self) -> list[tuple[bytes, bytes]]:
        lists = (*(linked.links for linked in self._results.values()), *self._methods.values())
        names = {name for links in lists for link in links for name in link[1:] if name}
        papers = self._papers(names)
        rows = []
        for key, (task, own, method) in self._results.items():
            links = own + self._methods[method]
            stated_gaps, stated = _encode(key, links, papers, inferred=False)
            guessed_gaps, guessed = stated_gaps, stated
            if any(link.stated != link.guessed for link in links):
                guessed_gaps, guessed = _encode(key, links, papers, inferred=True)
            gaps = stated_gaps | role_bits.stored_gaps(guessed_gaps, inferred=True)
            rows.append((key, task, gaps, stated, guessed))
        self._totals.update((gaps, task) for _, task, gaps, _, _ in rows)
        self._db.insert("OR FAIL INTO result_role", rows)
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
    result: int, links: Iterable[RoleLink], papers: dict[str, tuple[int, bool]], *, inferred: bool
) -> tuple[int, bytes]:
    """A result's gap bits and packed pairs. It has at most one reporting paper and one origin."""
    pairs, is_complete = set(), {}
    for role, stated, guessed in links:
        if paper := guessed if inferred else stated:
            key, is_complete[role] = papers[paper]
            pairs.add(key << 32 | _ROLE_CODES[role])
    gaps = role_bits.gaps_of(is_complete.get("reporting"), is_complete.get("origin"))
    code = role_bits.result_code(result) | gaps
    return gaps, pack(f"<{len(pairs)}q", *[pair | code for pair in pairs])


def _pairs(rows: list[tuple[bytes, bytes]], side: int) -> Pairs:
    return np.sort(np.frombuffer(b"".join(row[side] for row in rows), _PAIR))
