"""Breadth-first walks over the packed citations, a whole frontier at a time."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

import numpy as np

from citewalk.graph.model.purposes import Purpose, Purposes
from citewalk.graph.stores.reader import Deadline, Pair, Route, Side, Steps
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.index.adjacency import (
    BY_PURPOSE,
    Adjacency,
    Keys,
    Relation,
    distinct,
    keys_of,
)
from citewalk.graph.stores.sqlite.index.cache import CachedAdjacency

_CLOSED = -1
_FEW, _MOST_MET = 200, 100_000
_WIDE = 50  # A level is wide if it holds more than 1 in 50 of all papers.
Edges = tuple[Keys, Keys]


class Wave:
    """A breadth-first search. `marks` is 0 for a paper not yet reached, and otherwise hops + 1."""

    def __init__(
        self, size: int, starts: Keys, along: Sequence[Adjacency], hops: int | None = None
    ) -> None:
        # One byte per paper fits in the processor's cache better than four.
        self.marks: Keys = np.zeros(size, np.int8 if hops is not None and hops < 100 else np.int32)
        self.marks[starts] = 1
        self.levels = [starts]
        self.along = along

    @property
    def frontier(self) -> Keys:
        return self.levels[-1]

    def spread(self) -> Keys:
        reached = np.concatenate([adjacency.values(self.frontier) for adjacency in self.along])
        return self.enter(reached)

    def enter(self, reached: Keys) -> Keys:
        mark = len(self.levels) + 1
        fresh = reached.compress(self.marks.take(reached) == 0)
        self.marks[fresh] = mark
        # Past this size, one scan of the marks is quicker than sorting what was reached.
        is_wide = len(fresh) > len(self.marks) // _WIDE
        self.levels.append(np.flatnonzero(self.marks == mark) if is_wide else distinct(fresh))
        return self.frontier

    def back_from(self, papers: Keys, against: Sequence[Adjacency]) -> Iterable[Edges]:
        """Trace back the edges by which the wave reached the papers, each as (later, earlier)."""
        while len(papers := papers[self.marks[papers] > 1]):
            later, earlier = _edges(against, papers)
            on_path = self.marks[earlier] == self.marks[later] - 1
            yield later[on_path], earlier[on_path]
            papers = distinct(earlier[on_path])


class Walker:
    def __init__(self, db: sqlite3.Connection, deadline: Deadline, revision: str | None) -> None:
        """`revision` is None during a write, whose data may still change and must not be cached."""
        self._db = db
        self._deadline = deadline
        self._revision = revision
        [(self._size,)] = db.execute("SELECT coalesce(max(key) + 1, 0) FROM alias")
        self._met: dict[str, int] = {}
        self._last: tuple[object, Wave] | None = None
        self._references = self.along(Relation.REFERENCES)
        self._citers = self.along(Relation.CITERS)

    def along(self, relation: Relation) -> Adjacency:
        if self._revision:
            return CachedAdjacency(self._db, relation, self._revision, self._size)
        return Adjacency(self._db, relation)

    def side(self, side: Side) -> Adjacency:
        return self._references if side == "references" else self._citers

    def only(self, side: Side, purposes: Collection[Purpose]) -> list[Adjacency]:
        """The relations that together hold the citations with one of the purposes, or all."""
        chosen = (r for kind, r in BY_PURPOSE[side].items() if not set(kind).isdisjoint(purposes))
        return list(map(self.along, chosen)) or [self.side(side)]

    def by_purpose(self, side: Side) -> dict[Purposes, Adjacency]:
        return {kind: self.along(relation) for kind, relation in BY_PURPOSE[side].items()}

    def purposes(self, ids: Collection[str], side: Side) -> dict[Pair, Purposes]:
        keys, found = self.keys(ids), dict[Pair, Purposes]()
        for kind, adjacency in self.by_purpose(side).items():
            ends = adjacency.edges(keys)[:: 1 if side == "references" else -1]
            names = self.names(np.concatenate(ends)) if len(ends[0]) else {}
            pairs = zip(ends[0].tolist(), ends[1].tolist(), strict=True)
            found |= {(names[citing], names[cited]): kind for citing, cited in pairs}
        return found

    def keys(self, ids: Collection[str]) -> Keys:
        """The keys of those ids that the store has. Most were met before in the same question."""
        self._make_room()
        if new := [name for name in ids if name not in self._met]:
            query = "SELECT name, alias.key FROM json_each(?) CROSS JOIN alias ON name = value"
            self._met.update(self._db.execute(query, [as_json(new)]))
        return keys_of(filter(None, map(self._met.get, ids)))

    def names(self, keys: Keys) -> dict[int, str]:
        self._make_room()
        names = names_of(self._db, keys)
        self._met.update(zip(names.values(), names, strict=True))
        return names

    def neighbours(self, ids: Collection[str], side: Side) -> dict[str, list[str]]:
        ids = list(ids)
        lengths, listed = self.side(side).lists(self.keys(ids))
        names = map(self.names(listed).__getitem__, listed.tolist())
        return {p: list(islice(names, n)) for p, n in zip(ids, lengths.tolist(), strict=True)}

    def most_cited(self, keys: Keys, limit: int) -> Keys:
        """Narrow the keys to a set that includes the `limit` most cited papers and their ties."""
        if len(keys) <= max(limit, _FEW):
            return keys
        citers = self._citers.lengths(keys)
        return keys[citers >= np.partition(citers, -limit)[-limit]] if limit else keys[:0]

    def citing_wave(self, goal: str, hops: int, purposes: Collection[Purpose]) -> Wave:
        """Find the papers that reach the goal within `hops` citations."""
        wave = Wave(self._size, self.keys([goal]), self.only("citers", purposes), hops + 1)
        while len(wave.levels) <= hops and len(wave.frontier):
            self._deadline.check()
            wave.spread()
        return wave

    def citing_among(
        self, goal: str, hops: int, purposes: Collection[Purpose], having: Adjacency
    ) -> tuple[Keys, Keys]:
        """Like `citing_wave`, but may leave out the papers that have no list in `having`.

        If few papers have one, checking their references is cheaper than expanding a wide last
        level.
        """
        wave = self.citing_wave(goal, hops - 1, purposes)
        self._deadline.check()
        is_wide = len(wave.frontier) > self._size // _WIDE
        wanted = np.flatnonzero(having.lengths(np.arange(self._size)) > 0) if is_wide else None
        if wanted is not None and len(wanted) < len(wave.frontier):
            unreached = wanted.compress(wave.marks.take(wanted) == 0)
            citing, cited = _edges(self.only("references", purposes), unreached)
            wave.marks[citing.compress(wave.marks.take(cited) > 0)] = hops + 1
            reached = wanted.compress(wave.marks.take(wanted) > 0)
        else:
            wave.spread()
            reached = np.concatenate(wave.levels)
        self._last = (goal, set(purposes)), wave
        return reached, wave.marks

    def steps_towards(self, starts: Collection[str], goal: str, route: Route) -> Steps:
        """The starts are usually hits of the last wave, which then need not spread again."""
        papers, (asked, wave) = distinct(self.keys(starts)), self._last or (None, None)
        if not wave or asked != (goal, set(route.purposes)) or not wave.marks[papers].all():
            # The last level is the widest, and any start not yet reached is known to be in it.
            wave = self.citing_wave(goal, (route.max_hops or 1) - 1, route.purposes)
            wave.enter(papers)
        return self._named(wave.back_from(papers, self.only("references", route.purposes)))

    def shortest_steps(self, starts: Collection[str], goal: str, route: Route) -> Steps:
        """Search from both ends, always expanding the smaller frontier, until the waves meet."""
        down, up = self.only("references", route.purposes), self.only("citers", route.purposes)
        if route.undirected:
            down = up = down + up
        ahead = Wave(self._size, self.keys(starts), down)
        behind = Wave(self._size, self.keys([goal]), up)
        for wave in (ahead, behind):
            wave.marks[self.keys(route.closed)] = _CLOSED
        barred = self.keys(route.not_second)
        first_step = np.concatenate([adjacency.values(ahead.frontier) for adjacency in down])
        behind.marks[ahead.frontier] = _CLOSED
        reached = ahead.enter(first_step[~np.isin(first_step, barred)])
        hops = 1
        while not len(met := reached[(ahead.marks[reached] > 0) & (behind.marks[reached] > 0)]):
            self._deadline.check()
            if not len(reached) or hops == route.max_hops:
                return {}
            reached = min(ahead, behind, key=lambda wave: len(wave.frontier)).spread()
            hops += 1
        to_here = ((earlier, later) for later, earlier in ahead.back_from(met, up))
        return self._named([*to_here, *behind.back_from(met, down)])

    def _make_room(self) -> None:
        if len(self._met) > _MOST_MET:
            self._met.clear()

    def _named(self, edges: Iterable[Edges]) -> Steps:
        steps = defaultdict(list)
        for tails, heads in edges:
            names = self.names(np.concatenate([tails, heads]))
            for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
                steps[names[tail]].append(names[head])
        return dict(steps)


def names_of(db: sqlite3.Connection, keys: Keys) -> dict[int, str]:
    """The id of each key, in order of key."""
    keys = distinct(keys)
    [(names,)] = db.execute(
        "SELECT json_group_array(name) FROM json_each(?) CROSS JOIN alias ON alias.key = value",
        [as_json(keys)],
    )
    return dict(zip(keys.tolist(), json.loads(names), strict=True))


def _edges(adjacencies: Sequence[Adjacency], papers: Keys) -> Edges:
    tails, heads = zip(*(adjacency.edges(papers) for adjacency in adjacencies), strict=True)
    return np.concatenate(tails), np.concatenate(heads)
