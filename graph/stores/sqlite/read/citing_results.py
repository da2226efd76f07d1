"""The results within some hops of a paper. NumPy counts them, so much-cited papers stay cheap."""

import sqlite3

import numpy as np
from numpy.typing import NDArray

from citewalk.graph.model.roles import ROLES
from citewalk.graph.stores.reader import CitingFilter, CitingHits, Hit
from citewalk.graph.stores.sqlite.database import as_json, as_numbers
from citewalk.graph.stores.sqlite.index import role_bits
from citewalk.graph.stores.sqlite.index.adjacency import Keys, Relation, distinct, keys_of
from citewalk.graph.stores.sqlite.index.walks import Walker, names_of


def find_citing(
    db: sqlite3.Connection, walker: Walker, target: str, scope: CitingFilter, enough: int
) -> CitingHits:
    links = walker.along(Relation.GUESSED_ROLES if scope.inferred else Relation.STATED_ROLES)
    reached, marks = walker.citing_among(target, scope.depth, having=links)
    papers, codes = links.edges(reached)
    if scope.task is not None:
        rows = db.execute("SELECT result FROM result_role WHERE task = ?", [scope.task])
        in_task = np.isin(codes >> role_bits.RESULT_SHIFT, keys_of(key for (key,) in rows))
        papers, codes = papers[in_task], codes[in_task]
    results = codes >> role_bits.RESULT_SHIFT
    roles = codes >> role_bits.ROLE_SHIFT & role_bits.ROLE_MASK
    hops = marks.take(papers).astype(np.int32) - 1

    citing = np.array([role in scope.citing_roles for role in ROLES])
    direct = np.array([role in scope.roles for role in ROLES]) & ~citing
    wanted = np.flatnonzero(np.where(hops > 0, citing.take(roles), direct.take(roles)))
    users = distinct(results[(hops == 0) & (roles == ROLES.index("uses"))])
    papers, codes, results, roles, hops = (a[wanted] for a in (papers, codes, results, roles, hops))

    best = _best(results, roles, hops)
    shown = np.zeros(results.max(initial=0) + 1, bool)
    if scope.best_first and 0 < enough < len(best):
        shown[_heaviest(db, results[best], enough)] = True
    else:
        shown[results[best][_first(db, papers[best], hops[best], enough)]] = True
    near = shown[results]
    gap = role_bits.gap_bit(scope.citing_roles)
    return CitingHits(
        total=len(best),
        unchecked=_all_unchecked(db, scope, gap) - int(np.count_nonzero(codes[best] & gap)),
        more_by_use=int(np.count_nonzero(~np.isin(users, results[best]))),
        hits=_hits(db, results[near], roles[near], papers[near], hops[near]),
    )


def _best(results: Keys, roles: Keys, hops: Keys) -> Keys:
    """The index of each result's best hit, as `Reader.citing_results` defines it."""
    demerits = np.where(hops > 0, hops, hops.max(initial=0) + 1) * len(ROLES) + roles
    least = np.full(results.max(initial=0) + 1, demerits.max(initial=0))
    np.minimum.at(least, results, demerits)
    return np.flatnonzero(demerits == least[results])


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


def _heaviest(db: sqlite3.Connection, results: Keys, enough: int) -> Keys:
    [listed] = db.execute(
        """
        SELECT group_concat(value), group_concat(weight)
        FROM json_each(?) CROSS JOIN node ON node.key = value
        """,
        [as_json(distinct(results))],
    )
    keys, weights = map(as_numbers, listed)
    return keys.compress(weights >= np.partition(weights, -enough)[-enough])


def _all_unchecked(db: sqlite3.Connection, scope: CitingFilter, gap: int) -> int:
    [(total,)] = db.execute(
        "SELECT total(results) FROM gap_total WHERE gaps & ?1 AND (?2 IS NULL OR task = ?2)",
        [role_bits.stored_gaps(gap, scope.inferred), scope.task],
    )
    return int(total)


def _hits(
    db: sqlite3.Connection, results: Keys, roles: Keys, papers: Keys, hops: Keys
) -> list[Hit]:
    rows = db.execute(
        "SELECT value, node.id, weight FROM json_each(?) JOIN node ON node.key = value",
        [as_json(distinct(results))],
    )
    nodes = {key: (name, weight) for key, name, weight in rows}
    paper_ids = names_of(db, papers)
    columns = (column.tolist() for column in (results, roles, papers, hops))
    return [
        Hit(nodes[result][0], ROLES[role], paper_ids[paper], hop, nodes[result][1])
        for result, role, paper, hop in zip(*columns, strict=True)
    ]
