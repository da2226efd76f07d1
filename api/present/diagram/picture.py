"""What a picture shows, before it is laid out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from citewalk.api.present import wording
from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.answers.evidence import Path, PathEdge, PathNode
from citewalk.graph.model.purposes import TELLING, tier
from citewalk.graph.model.text import count, shorten


class Arrow(NamedTuple):
    """An arrow points as the graph's edge does, from the citing paper to the cited one."""

    source: str
    target: str
    edge: PathEdge

    @property
    def verb(self) -> str:
        return wording.verb(self.edge)

    @property
    def label(self) -> str:
        return f"{self.verb}, against time" if self.edge.against_time else self.verb


def key_of(node: PathNode) -> str:
    return node.id if node.kind == "paper" else f"{node.kind}:{node.id}"


def paper_node(paper: PaperRef) -> PathNode:
    return PathNode(kind="paper", id=paper.id, name=paper.name, year=paper.year)


@dataclass
class Picture:
    nodes: dict[str, PathNode] = field(default_factory=dict)
    arrows: dict[tuple[str, str], Arrow] = field(default_factory=dict)
    focus: set[str] = field(default_factory=set)
    captions: dict[str, str] = field(default_factory=dict)
    """A line to show under a node's name, in place of its kind or year."""
    cut: str | None = None
    """A sentence for the legend, if the picture leaves something out."""

    @classmethod
    def of(cls, paths: Iterable[Path]) -> "Picture":
        picture = cls()
        for path in paths:
            picture.add_path(path)
        return picture

    @property
    def legend(self) -> str:
        edges = [arrow.edge for arrow in self.arrows.values()]
        sentences = (
            edges and "Arrows point to what is cited or used.",
            any(tier(edge.purposes) == TELLING for edge in edges)
            and "A thick arrow uses the paper (green) or compares with it (blue).",
            any("mentions" in edge.purposes for edge in edges) and "A pale one only mentions it.",
            any(edge.inferred for edge in edges) and "A dashed arrow is a guess.",
            any(edge.against_time for edge in edges) and "A dotted one cites a later paper.",
            self.cut,
        )
        return " ".join(text for text in sentences if isinstance(text, str))

    def note_cut(self, shown: int, total: int, noun: str) -> None:
        if shown < total:
            self.cut = f"It shows {shown} of {count(total, noun)}."

    def described(self, key: str, length: int) -> str:
        """A node's name with its caption or year, for formats that have one label per node."""
        node = self.nodes[key]
        about = self.captions.get(key) or wording.year(node)
        return shorten(node.name, length) + (f" ({shorten(about, length)})" if about else "")

    def add(self, node: PathNode, *, focus: bool = False) -> str:
        key = key_of(node)
        self.nodes.setdefault(key, node)
        if focus:
            self.focus.add(key)
        return key

    def join(self, first: PathNode, second: PathNode, edge: PathEdge) -> None:
        source, target = self.add(first), self.add(second)
        if edge.backwards:
            source, target, edge = target, source, edge.model_copy(update={"backwards": False})
        self.arrows.setdefault((source, target), Arrow(source, target, edge))

    def add_path(self, path: Path) -> None:
        self.add(path.nodes[0])
        for first, second, edge in zip(path.nodes, path.nodes[1:], path.edges, strict=False):
            self.join(first, second, edge)
