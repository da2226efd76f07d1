"""The interface that each store implements. Ranking and choosing are written once, above it."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from itertools import chain
from math import log
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from citewalk.graph import limits
from citewalk.graph.algorithms.pagerank import pagerank
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.edges import EdgeType
from citewalk.graph.model.nodes import Node
from citewalk.graph.model.papers import Citation, Paper, PaperDetails
from citewalk.graph.model.people import Author
from citewalk.graph.model.purposes import TELLING, Purpose, Purposes, tier
from citewalk.graph.model.roles import CITING_ROLES, Entrant, Role

AnyNode = TypeVar("AnyNode", bound=Node)
Side = Literal["references", "citers"]
Pair = tuple[str, str]
Numbers = NDArray[np.signedinteger[Any]]
"""A reader numbers papers in its own way. The numbers must not decide any order."""
Terms = Sequence[Sequence[str]]
"""For each term, the words that may match it. A word that ends in `*` is a prefix."""
Steps = dict[str, list[str]]
"""Maps each paper on a shortest path to all its next papers on such paths."""


class Counts(NamedTuple):
    papers: int
    citations: int
    benchmarks: int
    results: int
    methods: int
    sources: int


COMMON = 60_000
"""A term that more papers have is not searched for."""


def rarity(holders: int, papers: int) -> int:
    return 0 if holders > COMMON else round(100 * log(1 + papers / (holders + 3)))


class SearchHit(NamedTuple):
    kind: str
    id: str
    name: str
    exact: bool
    weight: int


class Reporter(NamedTuple):
    """A paper that reports a result on a board. `stated` is that paper if no guess is followed."""

    board: str
    paper: str
    stated: str | None


class Near(IntFlag):
    """What a result shares with the paper that it cites. A higher sum is nearer."""

    TASK = 1
    DATASET = 2  # It is measured on a dataset that the paper introduced.
    BOARD = 4
    TITLE = 8  # Its paper has the cited one's name in its title.
    METHOD = 16  # Its method is, or builds on, one that the paper introduced.


DIRECT_ROLES: dict[Role, Near] = {"uses": Near.METHOD, "dataset": Near.DATASET}


class Surroundings(NamedTuple):
    """The ids that make a result near by `Near.BOARD`, `Near.TASK` and `Near.TITLE`."""

    boards: frozenset[str] = frozenset()
    tasks: frozenset[str] = frozenset()
    naming: frozenset[str] = frozenset()


class Hit(NamedTuple):
    """One way in which a result reaches the target. `hops` is 0 for `uses` and `dataset`."""

    result: str
    role: Role
    paper: str
    hops: int
    weight: int  # `Result.weight`
    purposes: Purposes  # Those of the citation, if `hops` is 1.
    nearness: int  # A sum of `Near`.


@dataclass(frozen=True)
class CitingFilter:
    depth: int
    roles: frozenset[Role]
    inferred: bool
    task: str | None = None  # A task's slug.
    purposes: frozenset[Purpose] = frozenset()
    """Follow only the citations that have one of these purposes. If it is empty, follow all."""
    around: Surroundings | None = None  # It is given if the best results come first.

    @property
    def citing_roles(self) -> tuple[Role, ...]:
        return tuple(role for role in CITING_ROLES if role in self.roles)

    @cached_property
    def direct(self) -> int:
        """The `Near` bits of the direct roles that were asked for."""
        return sum(bit for role, bit in DIRECT_ROLES.items() if role in self.roles)

    def tier(self, hit: Hit) -> int:
        return TELLING if hit.nearness & self.direct else tier(hit.purposes)

    def standing(self, hit: Hit) -> tuple[int, int, int, int]:
        """A sort key that puts the best hit first."""
        return self.tier(hit), -hit.nearness, hit.hops, -hit.weight


@dataclass(frozen=True)
class CitingHits:
    total: int
    unchecked: int
    more_by_use: int  # How many results the role `uses` would add.
    hits: list[Hit]


@dataclass(frozen=True)
class Route:
    """The constraints on a search for shortest paths."""

    max_hops: int | None = None
    undirected: bool = False
    closed: frozenset[str] = frozenset()  # Papers that a path must not touch.
    not_second: frozenset[str] = frozenset()  # Papers that a path must not visit second.
    purposes: frozenset[Purpose] = frozenset()  # As in `CitingFilter`.


class Deadline:
    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = limits.QUESTION_SECONDS if seconds is None else seconds
        self.restart()

    def restart(self) -> None:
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


class Ranks(NamedTuple):
    """The PageRank of some papers. `years` has 0 where a year is not known."""

    scores: NDArray[np.float64]
    years: NDArray[np.integer]
    citations: int
    ids_at: Callable[[list[int]], list[str]]

    @classmethod
    def of(cls, papers: Sequence[tuple[str, int | None, Sequence[str]]]) -> "Ranks":
        """Rank (id, year, references) triples. Citations of papers outside them are ignored."""
        ids = [paper for paper, _, _ in papers]
        places = {paper: place for place, paper in enumerate(ids)}
        lists = [[places[cited] for cited in listed if cited in places] for *_, listed in papers]
        cited = np.fromiter(chain.from_iterable(lists), np.int64)
        scores = pagerank(np.fromiter(map(len, lists), np.int64), cited)
        years = np.fromiter((year or 0 for _, year, _ in papers), np.int64)
        return cls(scores, years, len(cited), lambda places: [ids[place] for place in places])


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

    def bylines(self, ids: Collection[str]) -> dict[str, list[Author]]:
        """The authors of the papers that have any. This is much cheaper than `details`."""

    def papers_called(self, name: str) -> list[Paper]:
        """The papers with this title or short name, ignoring case and punctuation."""

    def suggested(self) -> list[str]:
        """The papers with a suggestion among their `id_links`, and possibly others."""

    def search(
        self, kind: str, words: Sequence[str], limit: int, *, prefix: bool = False
    ) -> tuple[int, list[SearchHit]]:
        """Count the names with all the words, and list the top ones by exact match, weight and id.

        With `prefix`, the last word may be unfinished. An empty list of words matches everything.
        """

    def with_terms(
        self, kind: str, terms: Terms, limit: int, *, anywhere: bool = True
    ) -> tuple[int, list[SearchHit]]:
        """Count the matches of all terms, and list the top ones by weight and id. No hit is
        `exact`.

        If `anywhere` is false, only names are searched, and not authors, abstracts or other terms.
        """

    def with_any(self, terms: Terms, limit: int) -> dict[str, int]:
        """The papers with the rarest of the terms, each with its sum of `rarity`. The best first.

        A term counts twice in a title. Ties go to the most cited, and then by id.
        """

    def nodes(self, node_type: type[AnyNode], ids: Collection[str]) -> dict[str, AnyNode]: ...

    def every(self, node_type: type[AnyNode]) -> list[AnyNode]:
        """All nodes of a type, sorted by id. `named` and `pointing_to` sort by id too."""

    def named(self, node_type: type[AnyNode], name: str) -> list[AnyNode]:
        """The nodes that have `name` among their `names()`."""

    def pointing_to(
        self, node_type: type[AnyNode], edge: EdgeType, targets: Collection[str]
    ) -> list[AnyNode]: ...

    def result_ids(self, boards: Collection[str]) -> dict[str, list[str]]:
        """For each board that has results, their ids in no particular order."""

    def entrants(self, board: str) -> list[Entrant]:
        """The board's results in no particular order. This is much cheaper than their nodes."""

    def reporters(self, boards: Collection[str]) -> set[Reporter]: ...

    def unchecked(self, boards: Collection[str], since: int) -> dict[str, int]:
        """By board, count the results that have no stated paper with a complete reference list.

        Those from before the year `since` are left out.
        """

    def neighbours(self, ids: Collection[str], side: Side) -> dict[str, list[str]]:
        """The references or the citers of each paper, in no particular order."""

    def numbered_neighbours(self, ids: Sequence[str], side: Side) -> tuple[Numbers, Numbers]:
        """The length of each paper's list, and all the lists in a row, without the cost of ids."""

    def numbers(self, ids: Collection[str]) -> Numbers: ...

    def ids_at(self, numbers: Numbers) -> list[str]: ...

    def shared_neighbours(self, ids: Collection[str], side: Side) -> dict[str, int]:
        """The references or citers that two or more of the papers share, each with its count."""

    def most_cited_neighbours(
        self, paper: str, side: Side, limit: int, purposes: Collection[Purpose] = ()
    ) -> list[Paper]:
        """If purposes are given, only the citations that have one of them count."""

    def purposes(self, ids: Collection[str], side: Side) -> dict[Pair, Purposes]:
        """The known purposes of these papers' references or citers, by (citing, cited)."""

    def purpose_counts(self, paper: str, side: Side) -> dict[Purposes, int]:
        """How many of the paper's references or citers have each of `COMBINATIONS`."""

    def citations(self, pairs: Collection[Pair]) -> dict[Pair, Citation]:
        """The evidence for those of the (citing, cited) pairs that are citations."""

    def paper_ids(self) -> list[str]: ...

    def ranks(self) -> Ranks:
        """The PageRank of every paper, cached until the graph changes."""

    def citing_results(self, target: str, scope: CitingFilter, enough: int) -> CitingHits:
        """The results that cite a paper, with all the hits of those that may be among the first.

        A result's best hit is the first by `hit_order`. The results are at least those whose best
        hit is direct, or is in one of the first `enough` papers, with ties. Papers are ordered
        by hops and id or, with `scope.around`, by the `standing` of their best hit.
        """

    def steps_towards(self, starts: Collection[str], goal: str, route: Route) -> Steps:
        """The shortest paths from each start, which must reach the goal within `max_hops`."""

    def shortest_steps(self, starts: Sequence[str], goal: str, route: Route) -> Steps:
        """The shortest paths from the nearest starts. The goal must not be among the starts."""
