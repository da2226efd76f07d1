"""The k shortest simple paths, by Lawler's form of Yen's algorithm.

Paths are ordered by length, then by a cost that adds up along a path, and then by their
papers' ids, so both stores give the same ones.
"""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

Chain = tuple[str, ...]
Cost = tuple[int, int]
Search = Callable[[Chain, frozenset[str]], Chain | None]
"""Finds the first shortest path that begins with a root and whose next paper is not barred."""


@dataclass(order=True, frozen=True)
class _Family:
    """The paths that begin with `root` and whose next paper is not in `barred`.

    Until the family is searched, `best` is only a lower bound. Most families are never searched.
    """

    length: int
    cost: Cost
    best: Chain
    searched: bool = field(compare=False)
    root: Chain = field(compare=False)
    barred: frozenset[str] = field(compare=False)


def shortest_first(search: Search, cost: Callable[[Chain], Cost]) -> Iterator[Chain]:
    families = [_Family(0, (0, 0), (), searched=False, root=(), barred=frozenset())]
    while families:
        family = heapq.heappop(families)
        if family.searched:
            yield family.best
            for part in _without_best(family):
                heapq.heappush(families, part)
        elif best := search(family.root, family.barred):
            found = _Family(len(best), cost(best), best, True, family.root, family.barred)
            heapq.heappush(families, found)


def _without_best(family: _Family) -> Iterator[_Family]:
    for fork in range(len(family.root), len(family.best)):
        root, taken = family.best[:fork], family.best[fork]
        barred = family.barred if fork == len(family.root) else frozenset()
        just_after = (*root, taken + "\0")
        yield replace(family, best=just_after, searched=False, root=root, barred=barred | {taken})
