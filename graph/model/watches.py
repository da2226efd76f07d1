"""What a user watches, and how much of it they have seen."""

from typing import Literal

from pydantic import Field

from citewalk.graph.model.records import Model

WatchKind = Literal["paper", "author", "benchmark", "task"]


class Best(Model):
    """The best of the watched results on one board."""

    result: str
    metric: str
    rank: int


class Seen(Model):
    """News is whatever the graph has and this lacks.

    Papers and results are only ever added, so what is unloaded and loaded again is no news.
    """

    at: str = Field(examples=["2026-01-31T08:00:00Z"])
    papers: list[str] = Field(default_factory=list)
    citers: list[str] = Field(default_factory=list)
    results: dict[str, str] = Field(default_factory=dict)  # The `Traits` of each, by its id.
    best: dict[str, Best] = Field(default_factory=dict)  # By board.
    joins: dict[str, str] = Field(default_factory=dict)
    """For each board that the user has joined with others, the id that they share."""

    def with_later(self, later: "Seen") -> "Seen":
        return Seen(
            at=later.at,
            papers=self.papers + sorted(set(later.papers).difference(self.papers)),
            citers=self.citers + sorted(set(later.citers).difference(self.citers)),
            results=self.results | later.results,
            best=self.best | later.best,
            joins=later.joins,
        )


class Watching(Model):
    about: WatchKind
    subject: str  # An id that still leads to the subject after merges.
    name: str
    seen: Seen
