"""What a user watches, and how much of it they have seen."""

from typing import Literal

from pydantic import Field

from citewalk.graph.model.records import Model

WatchKind = Literal["paper", "author", "benchmark", "task"]


class Best(Model):
    """The best of the watched results on one board."""

    result: str
    metric: str
    raw: str
    rank: int


class Seen(Model):
    """News is whatever the graph has and this lacks, so no write needs to know of it.

    The lists only grow. What is unloaded and loaded again is therefore no news.
    """

    at: str = Field(examples=["2026-01-31T08:00:00Z"])
    papers: list[str] = Field(default_factory=list)
    citers: list[str] = Field(default_factory=list)
    results: list[str] = Field(default_factory=list)  # Their ids, and digests of their scores.
    best: dict[str, Best] = Field(default_factory=dict)  # By board.
    joined: list[str] = Field(default_factory=list)  # The boards that are part of those.


class Watching(Model):
    about: WatchKind
    subject: str  # An id that still leads to the subject after merges.
    name: str
    seen: Seen
