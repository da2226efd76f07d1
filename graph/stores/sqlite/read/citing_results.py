"""The results within some hops of a paper. NumPy counts them, so much-cited papers stay cheap."""

import sqlite3
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.model.purposes import COMBINATIONS, TELLING, Purposes, tier
from citewalk.graph.model.roles import ROLES
from citewalk.graph.stores.reader import (
    DIRECT_ROLES,
    CitingFilter,
    CitingHits,
    Hit,
    Near,
    Surroundings,
)
from citewalk.graph.stores.sqlite.database import as_json, as_numbers
from citewalk.graph.stores.sqlite.index import role_bits
from citewalk.graph.stores.sqlite.index.adjacency import Keys, Relation, distinct, keys_of
from citewalk.graph.stores.sqlite.index.walks import Walker

_KINDS: tuple[Purposes, ...] = ((), *COMBINATIONS)
_TIERS = np.array([tier(kind) for kind in _KINDS], np.int32)
_SPAN = 64  # More than any number of hops or sum of `Near`, so that both pack into one sort key.


class _Links(NamedTuple):
    """Parallel arrays, with an element for each role of a paper for a result."""

    papers: Keys
    codes: Keys
    results: Keys
    roles: Keys
    hops: Keys

    def at(self, places: Keys | NDArray[np.bool_]) -> "_Links":
        return _Links(*(column[places] for column in self))


def find_citing(
    db: sqlite3.Connection, walker: Walker, target: str, scope: CitingFilter, enough: int
) -> CitingHits:
    links = _links(db, walker, target, scope)
    nearness = _nearness(db, links, scope.around or Surroundings())
    users = np.flatnonzero(nearness & Near.METHOD)
    citing = np.array([role in scope.citing_roles for role in ROLES])
    direct = np.array([role in scope.roles for role in ROLES]) & ~citing
    wanted = np.where(links.hops > 0, citing.take(links.roles), direct.take(links.roles))
    links = links.at(np.flatnonzero(wanted))
    kinds, near = _kinds(walker, target, links), nearness.take(links.results)
    if scope.around and scope.around.naming:
        is_named = np.isin(links.papers, walker.keys(scope.around.naming)) & (links.hops > 0)
        near |= is_named * np.int8(Near.TITLE)

    places = _best(links, _TIERS.take(kinds))
    best = links.at(places)
    if scope.around:
        tiers = np.where(near[places] & scope.direct, TELLING, _TIERS.take(kinds[places]))
        classes = (tiers * _SPAN - near[places]) * _SPAN + best.hops
        is_first = _leading(db, best, classes, enough)
    else:
        is_first = _first(db, best.papers, best.hops, enough)
    is_shown = np.zeros(len(nearness), bool)
    is_shown[best.results[is_first]] = True
    shown, gap = is_shown.take(links.results), role_bits.gap_bit(scope.citing_roles)
    return CitingHits(
        total=len(places),
        unchecked=_all_unchecked(db, scope, gap) - int(np.count_nonzero(best.codes & gap)),
        more_by_use=int(np.count_nonzero(~np.isin(users, best.results))),
        hits=_hits(db, walker, links.at(shown), kinds[shown], near[shown]),
    )


def _links(db: sqlite3.Connection, walker: Walker, target: str, scope: CitingFilter) -> _Links:
    index = walker.along(Relation.GUESSED_ROLES if scope.inferred else Relation.STATED_ROLES)
    reached, marks = walker.citing_among(target, scope.depth, scope.purposes, having=index)
    papers, codes = index.edges(reached)
    results = codes >> role_bits.RESULT_SHIFT
    roles = codes >> role_bits.ROLE_SHIFT & role_bits.ROLE_MASK
    links = _Links(papers, codes, results, roles, marks.take(papers).astype(np.int32) - 1)
    if scope.task is None:
        return links
    return links.at(np.isin(results, _having(db, "task", [scope.task])))


def _having(db: sqlite3.Connection, column: str, values: Collection[str]) -> Keys:
    query = (
        f"SELECT group_concat(result.key) FROM json_each(?) CROSS JOIN result ON {column} = value"
    )
    return as_numbers(db.execute(query, [as_json(values)]).fetchone()[0])


def _nearness(db: sqlite3.Connection, links: _Links, around: Surroundings) -> Keys:
    """The sum of `Near` by each result's key, except for `TITLE`, which depends on the paper."""
    own = links.at(np.flatnonzero(links.hops == 0))
    signs = {bit: own.results[own.roles == ROLES.index(r)] for r, bit in DIRECT_ROLES.items()}
    signs |= {
        Near.BOARD: _having(db, "board", around.boards),
        Near.TASK: _having(db, "task", around.tasks),
    }
    nearness = np.zeros(links.results.max(initial=0) + 1, np.int8)
    for bit, results in signs.items():
        nearness[results[results < len(nearness)]] |= int(bit)
    return nearness


def _kinds(walker: Walker, target: str, links: _Links) -> Keys:
    """For each link, the index in `_KINDS` of the purposes for which its paper cites the target."""
    kinds, direct = np.zeros(len(links.hops), np.int8), np.flatnonzero(links.hops == 1)
    key = walker.keys([target])
    for purposes, citers in walker.by_purpose("citers").items():
        kinds[direct[np.isin(links.papers[direct], citers.values(key))]] = _KINDS.index(purposes)
    return kinds


def _best(links: _Links, tiers: Keys) -> Keys:
    """The index of each result's best hit, as `hit_order` defines it."""
    distance = np.where(links.hops > 0, links.hops, _SPAN)
    demerits = (distance * _SPAN + tiers) * len(ROLES) + links.roles
    return np.flatnonzero(demerits == _least(links.results, demerits).take(links.results))


def _least(groups: Keys, values: Keys) -> Keys:
    """The least value of each group. A group without values gets one above all."""
    least = np.full(groups.max(initial=0) + 1, values.max(initial=0) + 1, values.dtype)
    np.minimum.at(least, groups, values)
    return least


def _leading(db: sqlite3.Connection, best: _Links, classes: Keys, enough: int) -> NDArray[np.bool_]:
    """A mask of the direct hits, and those of the first papers by class and then by weight."""
    is_direct = best.hops == 0
    if not enough or np.count_nonzero(~is_direct) <= enough:
        return np.full(len(classes), enough > 0)
    least = _least(best.papers, classes)
    counted = least.take(distinct(best.papers[~is_direct]))
    if len(counted) <= enough:
        return np.full(len(classes), True)
    last = np.partition(counted, enough - 1)[enough - 1]
    own = least.take(best.papers)
    tied = best.at(np.flatnonzero((own == last) & (classes == last) & ~is_direct))
    papers, groups = np.unique(tied.papers, return_inverse=True)
    lightness, room = _least(groups, -_weights(db, tied.results)), enough - np.sum(counted < last)
    heaviest = papers[lightness <= np.partition(lightness, room - 1)[room - 1]]
    is_leading: NDArray[np.bool_] = is_direct | (own < last) | np.isin(best.papers, heaviest)
    return is_leading


def _first(db: sqlite3.Connection, papers: Keys, hops: Keys, enough: int) -> NDArray[np.bool_]:
    """A mask that selects at least `enough` hits, in order of hops and then of paper id."""
    if enough >= len(hops) or not enough:
        return np.full(len(hops), enough > 0)
    last = np.searchsorted(np.cumsum(np.bincount(hops)), enough)
    rows = db.execute(
        "SELECT value FROM json_each(?) JOIN alias ON alias.key = value ORDER BY name LIMIT ?",
        [as_json(distinct(papers[hops == last])), enough],
    )
    first = np.isin(papers, keys_of(key for (key,) in rows))
    return np.where(hops == last, first, hops < last)


def _weights(db: sqlite3.Connection, results: Keys) -> Keys:
    query = "SELECT group_concat(weight) FROM json_each(?) CROSS JOIN result ON result.key = value"
    return as_numbers(db.execute(query, [as_json(results)]).fetchone()[0])


def _all_unchecked(db: sqlite3.Connection, scope: CitingFilter, gap: int) -> int:
    [(total,)] = db.execute(
        "SELECT total(results) FROM gap_total WHERE gaps & ?1 AND (?2 IS NULL OR task = ?2)",
        [role_bits.stored_gaps(gap, scope.inferred), scope.task],
    )
    return int(total)


def _hits(
    db: sqlite3.Connection, walker: Walker, links: _Links, kinds: Keys, nearness: Keys
) -> list[Hit]:
    rows = db.execute(
        "SELECT value, node.id, weight FROM json_each(?) JOIN node ON node.key = value",
        [as_json(distinct(links.results))],
    )
    nodes = {key: (name, weight) for key, name, weight in rows}
    names = walker.names(links.papers)
    columns = links.results, links.roles, links.papers, links.hops, kinds, nearness
    return [
        Hit(nodes[result][0], ROLES[role], names[paper], hops, nodes[result][1], _KINDS[kind], near)
        for result, role, paper, hops, kind, near in zip(
            *(c.tolist() for c in columns), strict=True
        )
    ]
