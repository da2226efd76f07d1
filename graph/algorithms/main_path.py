"""Main path analysis by search path count (Batagelj, arXiv cs/0309023)."""

from collections.abc import Iterable, Mapping

import networkx as nx

Edge = tuple[str, str]


def without_cycles(edges: Iterable[Edge], dates: Mapping[str, str]) -> "nx.DiGraph[str]":
    """Break each cycle by keeping only citations of earlier papers. Ids break ties of date."""
    graph: nx.DiGraph[str] = nx.DiGraph(sorted(edges))
    for cycle in list(nx.strongly_connected_components(graph)):
        inside = list(graph.subgraph(cycle).edges) if len(cycle) > 1 else []
        graph.remove_edges_from((a, b) for a, b in inside if (dates[a], a) < (dates[b], b))
    return graph


def search_path_counts(graph: "nx.DiGraph[str]") -> dict[Edge, int]:
    """For each edge, how many paths from a source to a sink run through it.

    >>> list(search_path_counts(nx.DiGraph(map(tuple, "AB AC BC BD CD CE".split()))).values())
    [3, 2, 2, 1, 2, 2]
    """
    order = list(nx.topological_sort(graph))
    before: dict[str, int] = {}
    after: dict[str, int] = {}
    for paper in order:
        before[paper] = sum(before[other] for other in graph.predecessors(paper)) or 1
    for paper in reversed(order):
        after[paper] = sum(after[other] for other in graph.successors(paper)) or 1
    return {(citing, cited): before[citing] * after[cited] for citing, cited in graph.edges}


def main_path(graph: "nx.DiGraph[str]") -> list[str]:
    """The path with the largest sum of counts, newest paper first. Ids break ties."""
    counts = search_path_counts(graph)
    best: dict[str, tuple[int, list[str]]] = {}
    for paper in reversed(list(nx.topological_sort(graph))):
        onward = (
            (best[cited][0] - counts[paper, cited], [paper, *best[cited][1]])
            for cited in graph.successors(paper)
        )
        best[paper] = min(onward, default=(0, [paper]))
    weight, path = min(best.values(), default=(0, []))
    return path if weight else []
