"""The nodes that rules derive: everything in the graph but papers and citations."""

import os
from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from pydantic import Field
from pydantic_core import to_json

from citewalk.graph.model.edges import Edge, EdgeType
from citewalk.graph.model.privacy import short_name
from citewalk.graph.model.protocols import Protocol, Reasons, in_order
from citewalk.graph.model.records import Account, Model, Setting, SourceNames
from citewalk.graph.model.reruns import plain_name
from citewalk.graph.model.scores import Direction
from citewalk.graph.model.tags import Tag
from citewalk.graph.model.terms import further_terms
from citewalk.graph.model.text import fold, loose, method_key, slug, squash
from citewalk.graph.model.watches import Watching

# Look-up names for methods with a guessed origin: GUESSED via an opaque id, INFERRED otherwise.
GUESSED, INFERRED = "guessed", "inferred"
OUTDATED = "outdated"  # The look-up name of the sources that should be loaded again.
JOINED = "joined"  # The look-up name of the boards that the user has joined with others.
RUNS = "runs averaged"  # The setting that holds the number of runs in a mean.


class PaperLink(Model):
    """A link from a result, a method or a dataset to a paper."""

    paper: str
    inferred: bool = False
    reason: str | None = None
    stated: str | None = None
    """The opaque id that the source gave, if `paper` is a guess at the paper behind it."""

    def followed(self, inferred: bool) -> str | None:
        """The paper that the link leads to, with or without guesses."""
        return self.paper if inferred or not self.inferred else self.stated


class Ref(Model):
    id: str
    name: str


class Node(Model):
    """Anything in the graph but a paper. Stores keep its JSON, and index its names and edges."""

    kind: ClassVar[str]
    searched: ClassVar[bool] = False  # Whether `search` finds nodes of this kind.

    id: str
    name: str
    sources: SourceNames = Field(default_factory=list)

    @property
    def weight(self) -> int:
        """How prominent the node is in a search."""
        return 0

    @property
    def words(self) -> str:
        return fold(self.name) if self.searched else ""

    def terms(self) -> str:
        """The node's search terms, in addition to its `words`."""
        return further_terms(self.name, self.other_names()) if self.words else ""

    def other_names(self) -> list[str]:
        return []

    def names(self) -> Iterator[str]:
        """The exact keys under which `Reader.named` finds the node."""
        yield from ()

    def edges(self) -> Iterator[Edge]:
        yield from ()

    def properties(self) -> dict[str, Any]:
        """The node's properties in Neo4j, in addition to its id, name and sources."""
        return {}

    def ref(self) -> Ref:
        return Ref(id=self.id, name=self.name)


def _paper_edges(edge_type: EdgeType, link: PaperLink | None) -> Iterator[Edge]:
    if link:
        yield Edge(edge_type, link.paper, link.inferred, link.reason)
        if link.stated:
            yield Edge("STATED_IN", link.stated)


class Score(Model):
    metric: str
    value: float | None = Field(description="The number in `raw`, on the board's scale.")
    raw: str
    rank: int | None = Field(description="Null if there is no value or the direction is unknown.")
    converted: str | None = Field(None, description="`raw` on the board's scale, if that differs.")
    off_scale: bool = Field(False, description="Whether an unclear scale left it without a value.")

    @property
    def text(self) -> str:
        return self.converted or self.raw


class Rerun(Model):
    """A score that another paper got by running a result's method anew."""

    paper: str
    metric: str
    raw: str
    where: str


class Beside(Model):
    """Another of a paper's own scores, in the column of its table that has a result's score."""

    metric: str
    name: str
    raw: str
    where: str


class Result(Node):
    kind = "result"

    benchmark: Ref
    task: str = ""
    position: int  # The result's place in its board's default order.
    method: Ref | None = None
    scores: list[Score] = Field(default_factory=list)
    rank: int | None = None  # The rank on the board's main metric.
    ranked: int = 0  # How many of the board's results have a rank.
    config: dict[str, Setting] = Field(default_factory=dict)
    paper: PaperLink | None = None
    stated_origin: str | None = None
    home: str | None = None
    origin_is_open: bool = False
    """Whether an origin may be inferred. It may not if the source states origins for other rows."""
    own_method: str | None = None
    row_origin: PaperLink | None = None
    """The origin by the row alone. A named result's method weighs it against other evidence."""
    protocol_reasons: Reasons = Field(default_factory=dict)
    name_reason: str | None = None  # Why it has its method, if a table and no source gave that.
    reproduction: str | None = None  # What says that another party ran it, if anything does.
    self_report: str | None = None  # What says that its own makers ran it, besides their paper.
    cell: str | None = None  # Where its paper's tables have its score.
    beside: list[Beside] = Field(default_factory=list)
    quoted_by: list[str] = Field(default_factory=list)
    reruns: list[Rerun] = Field(default_factory=list)
    is_missing: bool = False  # Whether its paper's text is loaded, and does not hold its score.
    is_own_run: bool = False  # Whether it is from a user's table, and has no paper.
    date: str | None = None
    year: int = 0  # Of its date, or else of its paper. It is 0 if neither is known.
    labels: list[str] = Field(default_factory=list)  # The result's ids in its sources.
    former_ids: list[str] = Field(default_factory=list)
    """The ids of results that were joined into this one, and its ids before its paper merged."""
    former_methods: list[str] = Field(default_factory=list)
    """The ids of the methods that those former results used."""
    links: list[str] = Field(default_factory=list)
    repositories: list[str] = Field(default_factory=list)
    guess: str | None = None  # Why the result's rows were joined, if the join is a guess.
    unguessed: list["Result"] = Field(default_factory=list)
    """The results that there would be without that guess."""

    @property
    def weight(self) -> int:
        """Combines rank and board size, so that rank 3 of 500 outweighs rank 1 of 2."""
        return round(1000 * self.ranked / self.rank**1.5) if self.rank else 0

    @property
    def origin(self) -> PaperLink | None:
        """The origin of a result that has no method to carry it."""
        return None if self.method else self.row_origin

    @property
    def protocol(self) -> list[Protocol]:
        return list(in_order(self.protocol_reasons))

    @property
    def runs(self) -> int | None:
        """The number of runs that were averaged, if the result is a mean."""
        stated = str(self.config.get(RUNS))
        return int(stated) if stated.isdecimal() and len(stated) < 10 else None

    def score(self, metric: str | None) -> Score | None:
        return next((score for score in self.scores if score.metric == metric), None)

    def settings(self) -> set[str]:
        """The settings that a filter can match, including text scores such as Backbone=ViT."""
        worded = ((score.metric, score.raw) for score in self.scores if score.value is None)
        return {setting_key(name, value) for name, value in (*self.config.items(), *worded)}

    def names(self) -> Iterator[str]:
        yield from (f"label:{label}" for label in self.labels)
        yield from (f"id:{former}" for former in self.former_ids)
        yield from (f"used:{former}" for former in self.former_methods)
        if self.method:
            yield Tag.METHOD + method_key(self.method.name)
        if self.method and self.reproduction:
            yield rerun_key(self.benchmark.id, self.method.name)

    def edges(self) -> Iterator[Edge]:
        yield Edge("ON", self.benchmark.id)
        if self.method:
            yield Edge("USES", self.method.id, bool(self.name_reason), self.name_reason)
        yield from _paper_edges("REPORTED_IN", self.paper)
        yield from _paper_edges("INTRODUCED_IN", self.origin)

    def properties(self) -> dict[str, Any]:
        return {
            "rank": self.rank,
            "ranked": self.ranked,
            "weight": self.weight,
            "guess": self.guess,
            "protocol": self.protocol or None,
            "position": self.position,
            "date": self.date,
            "year": self.year or None,
            "config": to_json(self.config).decode() if self.config else None,
            "settings": sorted(self.settings()) or None,
        }


class Metric(Model):
    name: str
    unit: str | None = None
    direction: Direction
    direction_basis: Literal["stated", "assumed", "set by you"]
    results: int
    warnings: list[str] = Field(default_factory=list)
    direction_reason: str | None = Field(None, description="The evidence for an assumed direction.")
    other_names: list[str] = Field(default_factory=list)
    lowest_first: bool = Field(False, description="Whether the lowest scores are listed first.")


class Doubt(Model):
    """Two things that a guess has joined, or that may be the same."""

    kind: Literal["guess", "suggestion"]
    about: str = Field(examples=["paper", "board", "result", "metric", "origin"])
    first: Ref
    second: Ref
    reason: str
    affects: int = Field(description="About how many rows of answers a decision would change.")


class DatasetLink(Ref):
    origin: PaperLink | None = None


class Benchmark(Node):
    kind = "benchmark"
    searched = True

    task: str
    dataset: str
    results: int
    metrics: list[Metric] = Field(default_factory=list)  # The main metric comes first.
    on_dataset: DatasetLink
    declared_results: int | None = None
    description: str | None = None
    updated: str | None = None
    urls: list[str] = Field(default_factory=list)
    same_as: list[str] = Field(default_factory=list)
    """The other boards that the user declared to be this one."""
    newest: str | None = None  # The date of the board's newest result.
    is_own_table: bool = False
    """Whether the board is one file of someone's own runs. Tables then show all its columns."""
    fingerprints: dict[str, str] = Field(default_factory=dict)
    """The rounded scores of each paper, which reveal the same board under another name."""
    doubts: list[Doubt] = Field(default_factory=list)
    parent_tasks: list[tuple[str, ...]] = Field(default_factory=list)
    """Each chain of broader tasks that a source lists above this task, broadest first."""

    @property
    def weight(self) -> int:
        return self.results

    def other_names(self) -> list[str]:
        return [squash(self.dataset)]

    def names(self) -> Iterator[str]:
        yield f"task:{slug(self.task)}"
        yield f"dataset:{slug(self.dataset)}"
        yield from (f"id:{board}" for board in self.same_as)
        yield from [JOINED] * bool(self.same_as)
        yield from (f"url:{url}" for url in self.urls)

    def edges(self) -> Iterator[Edge]:
        yield Edge("ON_DATASET", self.on_dataset.id)

    def properties(self) -> dict[str, Any]:
        return {
            "task": self.task,
            "dataset": self.dataset,
            "metric": self.metrics[0].name if self.metrics else None,
            "results": self.results,
            "declared_results": self.declared_results,
        }


class Component(Ref):
    """A known method that another one builds on."""

    origin: str
    reason: str
    sources: SourceNames

    @property
    def link(self) -> PaperLink:
        return PaperLink(paper=self.origin, inferred=True, reason=self.reason)


class Method(Node):
    kind = "method"
    searched = True

    full_name: str | None = None
    description: str | None = None
    in_catalogue: bool = False
    origin: PaperLink | None = None
    builds_on: list[Component] = Field(default_factory=list)
    repositories: list[str] = Field(default_factory=list)
    results: int = 0  # The count includes the results of methods that are folded into this one.
    used_by: int = 0
    aliases: list[str] = Field(default_factory=list)
    anchor: str = ""
    """The paper or board that distinguishes the method from others with the same name."""
    is_decided: bool = False  # Whether the user has set the method's origin.
    folded_into: str | None = None
    """The method with the same name and origin that is shown in place of this one."""
    folded: list[str] = Field(default_factory=list)

    @property
    def weight(self) -> int:
        return self.results

    @property
    def words(self) -> str:
        return "" if self.folded_into else fold(self.name)

    def other_names(self) -> list[str]:
        return [self.full_name, *self.aliases] if self.in_catalogue and self.full_name else []

    def names(self) -> Iterator[str]:
        yield f"name:{method_key(self.name)}"
        if self.in_catalogue and self.full_name:
            yield f"name:{method_key(self.full_name)}"
        if self.origin and self.origin.stated:
            yield GUESSED
        elif self.origin and self.origin.inferred and self.results:
            yield INFERRED
        yield from (f"loose:{loose(name)}" for name in (self.name, *self.other_names()))

    def edges(self) -> Iterator[Edge]:
        yield from _paper_edges("INTRODUCED_IN", self.origin)
        for part in self.builds_on:
            yield Edge("BUILDS_ON", part.id, inferred=True, reason=part.reason)

    def properties(self) -> dict[str, Any]:
        return {"results": self.results, "folded_into": self.folded_into}


class Dataset(Node):
    kind = "dataset"
    searched = True

    full_name: str | None = None
    variants: list[str] = Field(default_factory=list)
    origin: PaperLink | None = None
    url: str | None = None
    used_by: int = 0

    def other_names(self) -> list[str]:
        return [squash(self.name), *filter(None, [self.full_name])]

    def names(self) -> Iterator[str]:
        yield from (f"loose:{loose(name)}" for name in (self.name, *self.variants))

    def edges(self) -> Iterator[Edge]:
        yield from _paper_edges("INTRODUCED_IN", self.origin)


class LoadedSource(Account, Node):
    kind = "source"

    is_outdated: bool = False  # Whether loading it again would give its citations purposes.

    def names(self) -> Iterator[str]:
        yield from [OUTDATED] * self.is_outdated
        yield f"source:{self.name}"
        if self.file:
            yield f"source:{self.file}"
        if self.file and self.page is None:
            yield f"folder:{os.path.dirname(self.link or self.file)}"
            yield f"file:{os.path.basename(self.file)}"

    def without_location(self) -> "LoadedSource":
        """A copy that does not reveal where the file is on the user's disk."""
        short = {"name": short_name(self.name), "file": self.file and short_name(self.file)}
        return self.model_copy(update=short | {"link": None})


class UnmatchedDecision(Node):
    """A decision about something that is not loaded. `name` is the message for the user."""

    kind = "decision"


class Watch(Watching, Node):
    kind = "watch"


NODE_TYPES: dict[str, type[Node]] = {
    node.kind: node
    for node in (Benchmark, Result, Method, Dataset, LoadedSource, UnmatchedDecision, Watch)
}
SEARCHED_KINDS = ("paper", *(kind for kind, node in NODE_TYPES.items() if node.searched))


def rerun_key(board: str, method: str) -> str:
    """The look-up name of the results that reproduce a method on a board."""
    return f"rerun:{board}/{plain_name(method)}"


def setting_key(name: str, value: Setting) -> str:
    """The form in which settings are compared, such as `batch-size=32`."""
    text = "null" if value is None else str(value)
    return f"{slug(name)}={''.join(text.casefold().split()).removesuffix('.0')}"
