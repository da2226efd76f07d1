"""What all answers share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypedDict, TypeVar

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.model.nodes import Paper
from citewalk.graph.model.records import Model

Item = TypeVar("Item")
DEFAULT_LIMIT = 50
SHORT_LIMIT = 20
"""For rankings, whose tail is of little use."""


class PaperRef(Model):
    id: str = Field(examples=["arxiv:1902.00098"])
    title: str | None = Field(
        examples=["The Second Conversational Intelligence Challenge (ConvAI2)"]
    )
    year: int | None = Field(examples=[2019])

    @classmethod
    def of(cls, paper: Paper) -> "PaperRef":
        return cls(id=paper.id, title=paper.title, year=paper.year)

    @property
    def name(self) -> str:
        return self.title or self.id


class Taken(Model):
    """What a name in the question was taken for."""

    asked: str = Field(examples=["ConvAI2"])
    kind: str = Field(examples=["paper"])
    id: str = Field(examples=["arxiv:1902.00098"])
    name: str
    how: str = Field(examples=["its short name"])


class Answer(Model):
    taken_for: list[Taken] = Field(default_factory=list)
    notes: list[str] = Field(
        default_factory=list,
        description="What is guessed, what is not known, and what to load next.",
    )


class Page(Answer, Generic[Item]):
    total: int
    offset: int
    items: list[Item]


class _Position(TypedDict):
    total: int
    offset: int


@dataclass(frozen=True)
class Window:
    """The part of a list that is asked for."""

    limit: int = DEFAULT_LIMIT
    offset: int = 0

    def __post_init__(self) -> None:
        limits.check_range("limit", self.limit, 0, limits.ITEMS)
        limits.check_range("offset", self.offset, 0, 10**9)

    @property
    def end(self) -> int:
        return self.offset + self.limit

    def cut(self, items: Sequence[Item]) -> list[Item]:
        return list(items[self.offset : self.end])

    def of(self, total: int) -> _Position:
        return {"total": total, "offset": self.offset}


def by_rank(rank: int | None) -> tuple[bool, int]:
    """A sort key that puts the unranked last."""
    return rank is None, rank or 0
