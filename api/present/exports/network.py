"""Exports the graph to NetworkX, and through it to GraphML."""

import re
from collections.abc import Iterator

import networkx as nx

from citewalk.api.present import wording
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.text import metric_key
from citewalk.graph.questions.extract import Extract


def to_networkx(part: Extract, every_score: bool = True) -> "nx.DiGraph[str]":
    """Attributes are plain values and never None, so every NetworkX writer accepts them."""
    network: nx.DiGraph[str] = nx.DiGraph()
    for paper in part.papers:
        details = _known(
            title=paper.title, year=paper.year, authors="; ".join(paper.authors), venue=paper.venue
        )
        network.add_node(paper.id, kind="paper", label=paper.title or paper.id, **details)
    network.add_edges_from(part.citations, type="CITES")
    for pair in part.purposes.keys() & part.citations:
        network.edges[pair]["purposes"] = " ".join(part.purposes[pair])
    for node in part.nodes:
        key = f"{node.kind}:{node.id}"
        network.add_node(key, kind=node.kind, label=node.name)
        if isinstance(node, Result):
            scores, config = wording.scores(node.scores, most=100), wording.config(node.config)
            details = _known(rank=node.rank, scores=scores, config=config, date=node.date)
            network.add_node(key, **details)
            network.nodes[key].update(_numbers(node, every_score))
        for edge in node.edges():
            target = edge.target if edge.kind == "paper" else f"{edge.kind}:{edge.target}"
            reason = _known(reason=edge.reason)
            if network.has_edge(key, target):  # A result's own paper may be its origin too.
                network.edges[key, target]["is_origin"] = True
            else:
                network.add_edge(key, target, type=edge.type, inferred=edge.inferred, **reason)
    return network


def graphml(part: Extract) -> str:
    """Only each result's first score is a number: Gephi would make a column of every metric."""
    lines = nx.generate_graphml(to_networkx(part, every_score=False))
    return "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *lines, ""])


def _numbers(result: Result, every_score: bool) -> Iterator[tuple[str, str | float]]:
    """The first score as `metric` and `value`, and each under a key such as `score_top_1`."""
    scores = [(score.metric, score.value) for score in result.scores if score.value is not None]
    for metric, value in scores[:1]:
        yield from (("metric", metric), ("value", value))
    for metric, value in reversed(scores) if every_score else ():
        yield "score_" + re.sub(r"[^a-z0-9]", "_", metric_key(metric)), value


def _known(**attributes: str | int | None) -> dict[str, str | int]:
    return {name: value for name, value in attributes.items() if value}
