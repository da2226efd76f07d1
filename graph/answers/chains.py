"""Choosing among the shortest chains of citations. Both stores give the same choice."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise

from citewalk.graph.algorithms.k_shortest import Chain, Cost, shortest_first
from citewalk.graph.model.purposes import Purposes, tier
from citewalk.graph.stores.reader import Pair, Reader, Route, Steps


class Chooser:
    """Prefers citations that use or compare, then much cited papers, then the first ids.

    With `by_id`, only the ids count.
    """

    def __init__(self, graph: Reader, *, by_id: bool = False) -> None:
        self._graph, self._by_id = graph, by_id
        self._shortest_steps = cache(graph.shortest_steps)
        self._citers: dict[str, int] = {}
        self._purposes: dict[Pair, Purposes] = {}

    def best(self, goal: str, steps: Steps) -> dict[str, Chain]:
        """The best chain from each paper of `steps` to the goal, and from the goal itself."""
        if any(onward[1:] for onward in steps.values()):
            self._read([goal, *steps])
        earlier = defaultdict(set)
        for paper, onward in steps.items():
            for step in onward:
                earlier[step].add(paper)
        found: dict[str, tuple[Cost, Chain]] = {goal: ((0, 0), (goal,))}
        level = {goal}
        while level := set[str]().union(*map(earlier.__getitem__, level)) - found.keys():
            for paper in level:
                ways = ((self._step(paper, step), *found[step]) for step in steps[paper])
                cost, rest = min(((a + c, b + d), chain) for (a, b), (c, d), chain in ways)
                found[paper] = cost, (paper, *rest)
        return {paper: chain for paper, (_, chain) in found.items()}

    def shortest(self, starts: Collection[str], goal: str, route: Route) -> Iterator[Chain]:
        """Yield the simple paths from any of the starts to the goal, the shortest first."""

        def search(root: Chain, barred: frozenset[str]) -> Chain | None:
            self._graph.deadline.check()
            walked, ends, onward = root[:-1], set(starts) - barred, route
            if root:
                left = route.max_hops and route.max_hops - len(walked)
                onward = replace(route, max_hops=left, closed=frozenset(walked), not_second=barred)
                ends = {root[-1]}
            if goal in ends:
                return (goal,)
            if not ends or not (steps := self._shortest_steps(_sorted(ends), goal, onward)):
                return None
            self._read([goal, *steps])
            chains = self.best(goal, steps)
            return walked + min((self._cost(chains[e]), chains[e]) for e in ends & steps.keys())[1]

        return shortest_first(search, self._cost)

    def count_shortest(self, starts: Collection[str], goal: str, route: Route) -> int:
        if goal in starts:
            return 1
        steps, ways = self._shortest_steps(_sorted(starts), goal, route), Counter(set(starts))
        while ways and goal not in ways:
            before, ways = ways, Counter()
            for paper, number in before.items():
                ways.update(dict.fromkeys(steps.get(paper, ()), number))
        return ways[goal]

    def _cost(self, chain: Chain) -> Cost:
        costs = [self._step(*pair) for pair in pairwise(chain)]
        return sum(cost[0] for cost in costs), sum(cost[1] for cost in costs)

    def _step(self, first: str, second: str) -> Cost:
        purposes = self._purposes.get((first, second)) or self._purposes.get((second, first), ())
        return tier(purposes), -self._citers.get(second, 0)

    def _read(self, papers: Collection[str]) -> None:
        if not self._by_id and (new := set(papers) - self._citers.keys()):
            self._citers |= {p.id: p.citers for p in self._graph.papers(new).values()}
            self._purposes |= self._graph.purposes(new, "references")


def _sorted(papers: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted(papers))
