"""NetworkX, with the garbage collector off, which saves it a quarter of its load."""

import gc
import heapq
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import networkx as nx

from bench.scale import tables
from bench.scale.contest import DEPTH, PAGE


class Contestant:
    def __init__(self, folder: Path, work: Path, loaded: Callable[[], None]) -> None:
        gc.disable()
        self.graph = nx.DiGraph()
        papers = tables.body(folder, "papers")
        self.graph.add_nodes_from((row[0], {"about": row[1:]}) for row in papers)
        self.graph.add_edges_from(tables.body(folder, "citations"))
        loaded()
        self.results_of = defaultdict(set)
        for number, result in enumerate(tables.results(folder)):
            for paper in filter(None, (result.paper, result.origin)):
                self.results_of[paper].add(number)

    def citing(self, target: str) -> tuple[int, list[int]]:
        hops = nx.single_target_shortest_path_length(self.graph, target, DEPTH)
        nearest: dict[int, str] = {}
        for paper in hops:
            if paper in self.results_of and paper != target:
                for result in self.results_of[paper]:
                    nearest.setdefault(result, paper)
        page = list(nearest.values())[:PAGE]
        return len(nearest), [len(nx.shortest_path(self.graph, p, target)) - 1 for p in page]

    def path(self, start: str, goal: str) -> int | None:
        try:
            return len(nx.bidirectional_shortest_path(self.graph, start, goal)) - 1
        except nx.NetworkXNoPath:
            return None

    def influential(self) -> list[str]:
        """NetworkX multiplies `tol` by the number of nodes, so by default it does one round."""
        scores = nx.pagerank(self.graph, tol=1e-6 / len(self.graph), max_iter=1_000, weight=None)
        return heapq.nlargest(10, scores, key=scores.get)
