"""The k shortest simple paths, by Lawler's form of Yen's algorithm.

Paths are ordered by length and then by their papers' ids, so both stores give the same ones.
"""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from citewalk.graph.questions.trails import first_chain
from citewalk.graph.stores.reader import Reader, Route

Chain = tuple[str, ...]


@dataclass(order=True, frozen=True)
class _Family:
    """The paths that begin with `root` and do not go on to any of `barred`.

    Until the family is searched, `best` is only a lower bound. Most never need to be.
    """

    length: int
    best: Chain
    searched: bool = field(compare=False)
    root: Chain = field(compare=False)
    barred: frozenset[str] = field(compare=False)


def shortest_chains(
    graph: Reader, starts: Collection[str], goal: str, route: Route
) -> Iterator[Chain]:
    families = [_Family(0, (), searched=False, root=(), barred=frozenset())]
    while families:
        graph.deadline.check()
        family = heapq.heappop(families)
        if family.searched:
            yield family.best
            for part in _without_best(family):
                heapq.heappush(families, part)
        elif best := _search(graph, family, starts, goal, route):
            heapq.heappush(families, replace(family, length=len(best), best=best, searched=True))


def _without_best(family: _Family) -> Iterator[_Family]:
    for fork in range(len(family.root), len(family.best)):
        root, taken = family.best[:fork], family.best[fork]
        barred = family.barred if fork == len(family.root) else frozenset()
        just_after = (*root, taken + "\0")
        yield _Family(family.length, just_after, searched=False, root=root, barred=barred | {taken})


def _search(
    graph: Reader, family: _Family, starts: Collection[str], goal: str, route: Route
) -> Chain | None:
    walked = family.root[:-1]
    if family.root:
        starts = family.root[-1:]
        hops_left = route.max_hops and route.max_hops - len(walked)
        route = replace(
            route, max_hops=hops_left, closed=frozenset(walked), not_second=family.barred
        )
    else:
        starts = set(starts) - family.barred
    if goal in starts:
        return (goal,)
    steps = graph.shortest_steps(starts, goal, route) if starts else {}
    if not steps:
        return None
    return walked + first_chain(min(start for start in starts if start in steps), goal, steps)
