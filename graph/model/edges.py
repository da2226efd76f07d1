"""The kinds of edge."""

from typing import Literal, NamedTuple

EdgeType = Literal[
    "CITES", "ON", "USES", "REPORTED_IN", "INTRODUCED_IN", "STATED_IN", "BUILDS_ON", "ON_DATASET",
    "FED_BY",
]  # fmt: skip


class EdgeKind(NamedTuple):
    target: str  # The kind of node that the edge points to.
    verb: str
    converse: str


EDGES: dict[EdgeType, EdgeKind] = {
    "CITES": EdgeKind("paper", "cites", "is cited by"),
    "ON": EdgeKind("benchmark", "is on", "has the result"),
    "USES": EdgeKind("method", "uses", "is used by"),
    "REPORTED_IN": EdgeKind("paper", "is reported in", "reports"),
    "INTRODUCED_IN": EdgeKind("paper", "was introduced in", "introduced"),
    "STATED_IN": EdgeKind("paper", "is stated to be in", "is stated to hold"),
    "BUILDS_ON": EdgeKind("method", "builds on", "is built on by"),
    "ON_DATASET": EdgeKind("dataset", "is measured on", "is used by"),
    "FED_BY": EdgeKind("paper", "is fed by", "feeds"),  # Only in diagrams, for a whole path.
}


class Edge(NamedTuple):
    type: EdgeType
    target: str
    inferred: bool = False
    reason: str | None = None

    @property
    def kind(self) -> str:
        return EDGES[self.type].target
