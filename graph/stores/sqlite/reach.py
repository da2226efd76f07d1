"""The results within some hops of a paper, counted on arrays so that a hub costs little more."""

import sqlite3

import numpy as np

from citewalk.graph.model.ties import ROLES
from citewalk.graph.stores.reader import Hit, Reach, Scope
from citewalk.graph.stores.sqlite import tiecode
from citewalk.graph.stores.sqlite.adjacency import Adjacency, Keys, Relation, distinct, keys_of
from citewalk.graph.stores.sqlite.database import as_json
from citewalk.graph.stores.sqlite.walks import Walker


def find_reach(
    db: sqlite3.Connection, walker: Walker, target: str, scope: Scope, enough: int
) -> Reach:
    wave = walker.citing_wave(target, scope.depth)
    ties = Adjacency(db, Relation.GUESSED_TIES if scope.guesses else Relation.STATED_TIES)
    papers, codes = ties.edges(np.concatenate(wave.levels))
    if scope.task is not None:
        rows = db.execute("SELECT result FROM tie WHERE task = ?", [scope.task])
        in_task = np.isin(codes >> tiecode.RESULT_SHIFT, keys_of(key for (key,) in rows))
        papers, codes = papers[in_task], codes[in_task]
    results, roles = codes >> tiecode.RESULT_SHIFT, codes >> tiecode.ROLE_SHIFT & 3
    hops = wave.marks[papers] - 1

    citing = np.array([role in scope.citing_roles for role in ROLES])
    direct = np.array([role in scope.roles for role in ROLES]) & ~citing
    wanted = np.where(hops > 0, citing[roles], direct[roles])
    users = distinct(results[(hops == 0) & (roles == ROLES.index("uses"))])
    papers, codes, results, roles, hops = (a[wanted] for a in (papers, codes, results, roles, hops))

    distance = _distances(results, hops)
    found, first = np.unique(results, return_index=True)
    sizes = np.cumsum(np.bincount(distance[first]))
    near = distance <= np.searchsorted(sizes, enough) if enough else np.zeros(len(hops), bool)
    gap = tiecode.gap_bit(scope.citing_roles)
    return Reach(
        total=len(found),
        unchecked=_all_unchecked(db, scope, gap) - int(np.count_nonzero(codes[first] & gap)),
        more_by_use=int(np.count_nonzero(~np.isin(users, found))),
        hits=_hits(db, walker, results[near], roles[near], papers[near], hops[near]),
    )


def _distances(results: Keys, hops: Keys) -> Keys:
    """For each hit, how near its result is. Hits come nearest first."""
    nearest = np.zeros(results.max(initial=0) + 1, hops.dtype)
    for level in range(hops.max(initial=0), 0, -1):
        nearest[results[hops == level]] = level
    return nearest[results]


def _all_unchecked(db: sqlite3.Connection, scope: Scope, gap: int) -> int:
    [(total,)] = db.execute(
        "SELECT total(results) FROM gap_total WHERE gaps & ?1 AND (?2 IS NULL OR task = ?2)",
        [tiecode.stored_gaps(gap, scope.guesses), scope.task],
    )
    return int(total)


def _hits(
    db: sqlite3.Connection, walker: Walker, results: Keys, roles: Keys, papers: Keys, hops: Keys
) -> list[Hit]:
    result_ids = dict(
        db.execute(
            "SELECT value, node.id FROM json_each(?) JOIN node ON node.key = value",
            [as_json(distinct(results))],
        )
    )
    paper_ids = walker.names(papers)
    columns = (column.tolist() for column in (results, roles, papers, hops))
    return [
        Hit(result_ids[result], ROLES[role], paper_ids[paper], hop)
        for result, role, paper, hop in zip(*columns, strict=True)
    ]
