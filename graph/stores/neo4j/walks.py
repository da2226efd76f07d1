"""Shortest paths in Cypher.

`allShortestPaths` can return exponentially many. So one query measures the distances, and one for
each hop finds the papers that are a step nearer.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from citewalk.graph.model.purposes import Purpose
from citewalk.graph.stores.neo4j.connection import Transaction
from citewalk.graph.stores.neo4j.layout import key_of
from citewalk.graph.stores.reader import Route, Steps

_ENDS = """
    MATCH (goal:Citewalk {key: $goal})
    UNWIND $starts AS key
    MATCH (start:Citewalk {key: key})
"""
_OPEN = "none(paper IN nodes(path) WHERE paper.id IN $closed)"


def of_purpose(edges: str, purposes: Collection[Purpose]) -> str:
    """A further condition on a list of citations. It needs the parameter `purposes`."""
    has_one = "any(purpose IN edge.purposes WHERE purpose IN $purposes)"
    return f"AND all(edge IN {edges} WHERE {has_one})" if purposes else ""


def steps_towards(tx: Transaction, starts: Collection[str], goal: str, route: Route) -> Steps:
    return _descend(tx, _distances(tx, starts, goal, route), goal, route)


def shortest_steps(tx: Transaction, starts: Sequence[str], goal: str, route: Route) -> Steps:
    distances = _distances(tx, starts, goal, route)
    if not distances:
        return {}
    hops = min(distances)
    nearest = distances[hops]
    return _descend(tx, {hops: nearest}, goal, replace(route, closed=route.closed | nearest))


def _distances(
    tx: Transaction, starts: Collection[str], goal: str, route: Route
) -> dict[int, set[str]]:
    rows = tx.run(
        f"""
        {_ENDS}
        MATCH path = shortestPath((start){_cites(route, route.max_hops)}(goal))
        WHERE {_OPEN} AND none(edge IN relationships(path) WHERE
            startNode(edge) = start AND endNode(edge).id IN $barred
            OR endNode(edge) = start AND startNode(edge).id IN $barred)
            {of_purpose("relationships(path)", route.purposes)}
        RETURN length(path), collect(start.id)
        """,
        _parameters(starts, goal, route),
    )
    return {hops: set(papers) for hops, papers in rows}


def _descend(tx: Transaction, distances: dict[int, set[str]], goal: str, route: Route) -> Steps:
    levels = defaultdict(set, distances)
    steps: Steps = {}
    for hops in range(max(distances), 1, -1):
        rows = tx.run(
            f"""
            {_ENDS}
            MATCH (start)-[first:CITES]-{"" if route.undirected else ">"}(next)
            WHERE next <> goal AND NOT next.id IN $barred {of_purpose("[first]", route.purposes)}
            WITH goal, next, collect(DISTINCT start.id) AS starts
            MATCH path = shortestPath((next){_cites(route, hops - 1)}(goal))
            WHERE {_OPEN} {of_purpose("relationships(path)", route.purposes)}
            RETURN next.id, starts
            """,
            _parameters(levels[hops], goal, route),
        )
        for nearer, papers in rows:
            levels[hops - 1].add(nearer)
            for paper in papers:
                steps.setdefault(paper, []).append(nearer)
        route = replace(route, not_second=frozenset())
    return steps | {paper: [goal] for paper in levels[1]}


def _cites(route: Route, max_hops: int | None) -> str:
    bound = "" if max_hops is None else f"{max_hops:d}"
    return f"-[:CITES*..{bound}]-{'' if route.undirected else '>'}"


def _parameters(starts: Collection[str], goal: str, route: Route) -> dict[str, object]:
    return {
        "starts": [key_of("paper", start) for start in starts],
        "goal": key_of("paper", goal),
        "closed": list(route.closed),
        "barred": list(route.not_second),
        "purposes": list(route.purposes),
    }
