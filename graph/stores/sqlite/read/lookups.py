"""The names under which the table `lookup` lists nodes."""

from citewalk.graph.model.edges import EdgeType


def name_lookup(kind: str, name: str) -> str:
    return f"{kind} {name}"


def edge_lookup(kind: str, edge: EdgeType, target: str) -> str:
    return f"{kind} {edge} {target}"
