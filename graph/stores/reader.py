"""What a store must supply. Everything that ranks or chooses is written once, above it."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Citation, EdgeType, Node, Paper, PaperDetails
from citewalk.graph.model.ties import CITING_ROLES, Role

AnyNode = TypeVar("AnyNode", bound=Node)
Side = Literal["references", "citers"]
Pair = tuple[str, str]
Steps = dict[str, list[str]]
"""For papers on shortest paths, those one hop nearer to the goal: at least the first by id."""


class Counts(NamedTuple):
    papers: int
    citations: int
    benchmarks: int
    results: int
    methods: int
    sources: int


class SearchHit(NamedTuple):
    kind: str
    id: str
    name: str
    exact: bool
    weight: int


@dataclass(frozen=True)
class Scope:
    """Which results count as citing a paper."""

    depth: int
    roles: frozenset[Role]
    guesses: bool
    task: str | None = None
    """A task's slug."""

    @property
    def citing_roles(self) -> tuple[Role, ...]:
        return tuple(role for role in CITING_ROLES if role in self.roles)


class Hit(NamedTuple):
    """One way in which a result reaches the target. `hops` is 0 for `uses` and `dataset`."""

    result: str
    role: Role
    paper: str
    hops: int


@dataclass(frozen=True)
class Reach:
    total: int
    unchecked: int
    more_by_use: int
    """How many results the role `uses` would add."""
    hits: list[Hit]


@dataclass(frozen=True)
class Route:
    """What a search for shortest paths may use."""

    max_hops: int | None = None
    undirected: bool = False
    closed: frozenset[str] = frozenset()
    """Papers that a path must not touch."""
    not_second: frozenset[str] = frozenset()
    """Papers that a path must not take its first step to."""


class Deadline:
    """The time that one question may take."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = limits.QUESTION_SECONDS if seconds is None else seconds
        self._end = time.monotonic() + self.seconds

    def passed(self) -> bool:
        return time.monotonic() > self._end

    def error(self) -> InvalidInputError:
        return InvalidInputError(
            f"The question was stopped after {self.seconds:g} seconds. Ask for less: "
            "a smaller depth, fewer paths or a shorter page."
        )

    def check(self) -> None:
        if self.passed():
            raise self.error()


class CitationMatrix(NamedTuple):
    """Citations as places in `ids`. `years` has 0 where a year is not known."""

    ids: list[str]
    years: NDArray[np.int64]
    citing: NDArray[np.int64]
    cited: NDArray[np.int64]

    @classmethod
    def of(cls, papers: Sequence[tuple[str, int | None, Sequence[str]]]) -> "CitationMatrix":
        """From each paper's id, year and references. Citations of other papers are left out."""
        places = {paper: place for place, (paper, _, _) in enumerate(papers)}
        pairs = [(places[a], places[b]) for a, _, listed in papers for b in listed if b in places]
        citing, cited = np.array(pairs, np.int64).reshape(-1, 2).T
        return cls(list(places), np.array([year or 0 for _, year, _ in papers]), citing, cited)


class Reader(Protocol):
    """One committed state of the graph. Papers are named by their preferred id throughout."""

    @property
    def revision(self) -> str:
        """A token that changes whenever the graph does."""

    @property
    def deadline(self) -> Deadline: ...

    def counts(self) -> Counts: ...

    def paper_with(self, any_id: str) -> str | None:
        """The paper that has this id among its ids."""

    def papers(self, ids: Collection[str]) -> dict[str, Paper]: ...

    def details(self, ids: Collection[str]) -> dict[str, PaperDetails]: ...

    def papers_called(self, name: str) -> list[Paper]:
        """The papers with this title or short name, whatever its case and punctuation."""

    def suggested(self) -> list[str]:
        """At least the papers that have a suggestion among their `id_links`."""

    def search(
        self, kind: str, words: Sequence[str], limit: int, *, prefix: bool = False
    ) -> tuple[int, list[SearchHit]]:
        """How many names hold all the words, and the first by exact match, weight and id.

        With `prefix` the last word may be unfinished. No words match everything.
        """

    def nodes(self, node_type: type[AnyNode], ids: Collection[str]) -> dict[str, AnyNode]: ...

    def every(self, node_type: type[AnyNode]) -> list[AnyNode]:
        """In order of id, as for `named` and `pointing_to`."""

    def named(self, node_type: type[AnyNode], name: str) -> list[AnyNode]:
        """The nodes that have this among their `names()`."""

    def pointing_to(
        self, node_type: type[AnyNode], edge: EdgeType, targets: Collection[str]
    ) -> list[AnyNode]: ...

    def neighbours(self, ids: Collection[str], side: Side) -> dict[str, list[str]]:
        """The references or the citers of each paper, in no particular order."""

    def most_cited_neighbours(self, paper: str, side: Side, limit: int) -> list[Paper]: ...

    def citations(self, pairs: Collection[Pair]) -> dict[Pair, Citation]:
        """The evidence for those of the (citing, cited) pairs that are citations."""

    def citation_matrix(self) -> CitationMatrix:
        """Every paper and every citation."""

    def reach(self, target: str, scope: Scope, enough: int) -> Reach:
        """The results that cite a paper, with every hit of at least the `enough` nearest.

        A result is as near as its nearest citing hit, and at 0 if it has only other hits. A
        distance is never cut in half: either all of its results come or none.
        """

    def steps_towards(self, starts: Collection[str], goal: str, max_hops: int) -> Steps:
        """The shortest paths from each of the starts, all of which reach the goal."""

    def shortest_steps(self, starts: Collection[str], goal: str, route: Route) -> Steps:
        """The shortest paths from the nearest starts, or the first of them. None is the goal."""
