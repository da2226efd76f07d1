"""Paths as answers show them, with the evidence for each edge."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pydantic import Field

from citewalk.graph.model.dates import first_appeared, is_against_time
from citewalk.graph.model.edges import EdgeType
from citewalk.graph.model.nodes import Method, Node, PaperLink, Result
from citewalk.graph.model.papers import Why
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import Role
from citewalk.graph.stores.reader import Reader


class PathNode(Model):
    kind: str = Field(examples=["paper"])
    id: str = Field(examples=["arxiv:2205.01068"])
    name: str
    year: int | None = None
    rank: int | None = Field(None, description="A result's rank on its board's main metric.")

    @property
    def appeared(self) -> str | None:
        return first_appeared(self.id, self.year)

    @classmethod
    def of(cls, node: Node) -> "PathNode":
        rank = node.rank if isinstance(node, Result) else None
        return cls(kind=node.kind, id=node.id, name=node.name, rank=rank)


class PathEdge(Why):
    type: EdgeType
    sources: list[str]
    inferred: bool = False
    reason: str | None = None
    backwards: bool = Field(False, description="Whether the edge points against the path.")
    against_time: bool = Field(False, description="Whether it cites a clearly later paper.")


class Path(Model):
    """`edges[i]` joins `nodes[i]` and `nodes[i + 1]`."""

    hops: int = Field(description="The number of citation edges.")
    nodes: list[PathNode]
    edges: list[PathEdge]


@dataclass(frozen=True)
class LeadIn:
    """The steps from a board, result or method to the paper at which citations start."""

    paper: str
    nodes: tuple[PathNode, ...] = ()
    edges: tuple[PathEdge, ...] = ()

    @property
    def inferred(self) -> bool:
        return any(edge.inferred for edge in self.edges)

    def after(self, node: Node, edge: PathEdge) -> "LeadIn":
        return LeadIn(self.paper, (PathNode.of(node), *self.nodes), (edge, *self.edges))


def to_paper(node: Node, edge: EdgeType, link: PaperLink | None, inferred: bool) -> list[LeadIn]:
    if not link or not (paper := link.followed(inferred)):
        return []
    guessed = inferred and link.inferred
    step = PathEdge(
        type=edge, sources=node.sources, inferred=guessed, reason=link.reason if guessed else None
    )
    return [LeadIn(paper).after(node, step)]


def from_method(method: Method, inferred: bool, *, components: bool) -> list[LeadIn]:
    leads = to_paper(method, "INTRODUCED_IN", method.origin, inferred)
    for part in method.builds_on if components and inferred else ():
        builds = PathEdge(
            type="BUILDS_ON", sources=method.sources, inferred=True, reason=part.reason
        )
        known = Method(id=part.id, name=part.name, sources=part.sources)
        onward = to_paper(known, "INTRODUCED_IN", PaperLink(paper=part.origin), inferred)
        leads += [lead.after(method, builds) for lead in onward]
    return leads


def from_result(
    result: Result, method: Method | None, roles: Collection[Role], inferred: bool
) -> list[LeadIn]:
    """The shortest lead-in comes first. The `dataset` role is left to the caller."""
    leads = to_paper(result, "REPORTED_IN", result.paper, inferred) if "reporting" in roles else []
    if "origin" in roles or "uses" in roles:
        leads += to_paper(result, "INTRODUCED_IN", result.origin, inferred)
    if method and ("origin" in roles or "uses" in roles):
        uses = PathEdge(
            type="USES",
            sources=result.sources,
            inferred=bool(result.name_reason),
            reason=result.name_reason,
        )
        onward = from_method(method, inferred, components="uses" in roles)
        leads += [lead.after(result, uses) for lead in onward]
    return leads


def with_evidence(graph: Reader, trails: Iterable[tuple[LeadIn, Sequence[str]]]) -> list[Path]:
    """Build a path from each lead-in and the chain of papers that follows it."""
    trails = list(trails)
    papers = graph.papers({paper for _, chain in trails for paper in chain})
    pairs = {pair for _, chain in trails for pair in pairwise(chain)}
    evidence = graph.citations(pairs)
    if against := {(cited, citing) for citing, cited in pairs - evidence.keys()}:
        evidence |= graph.citations(against)

    def citation(first: str, second: str) -> PathEdge:
        backwards = (first, second) not in evidence
        citing, cited = (second, first) if backwards else (first, second)
        is_odd = is_against_time(papers[citing].appeared, papers[cited].appeared)
        said = dict(evidence[citing, cited])
        return PathEdge(type="CITES", backwards=backwards, against_time=is_odd, **said)

    def node(paper: str) -> PathNode:
        return PathNode(kind="paper", id=paper, name=papers[paper].name, year=papers[paper].year)

    return [
        Path(
            hops=len(chain) - 1,
            nodes=[*lead.nodes, *map(node, chain)],
            edges=[*lead.edges, *(citation(*pair) for pair in pairwise(chain))],
        )
        for lead, chain in trails
    ]
