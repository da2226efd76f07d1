"""The base classes of answers, and the small models that they all use."""

from collections.abc import Iterable, Mapping, Sequence
from functools import singledispatch
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypedDict, TypeVar, get_args

from pydantic import Field

from citewalk.graph.answers.frames import frame
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.dates import first_appeared
from citewalk.graph.model.nodes import Ref
from citewalk.graph.model.papers import Paper, PaperDetails
from citewalk.graph.model.purposes import PURPOSES, Purposes
from citewalk.graph.model.records import Model

if TYPE_CHECKING:
    import pandas

Item = TypeVar("Item")


class PaperRef(Model):
    id: str = Field(examples=["arxiv:1902.00098"])
    title: str | None = Field(
        examples=["The Second Conversational Intelligence Challenge (ConvAI2)"]
    )
    year: int | None = Field(examples=[2019])

    @classmethod
    def of(cls, paper: Paper | PaperDetails) -> "PaperRef":
        return cls(id=paper.id, title=paper.title, year=paper.year)

    @property
    def name(self) -> str:
        return self.title or self.id

    @property
    def appeared(self) -> str | None:
        return first_appeared(self.id, self.year)


class PurposeCounts(Model):
    """What both uses and compares is counted under each."""

    uses: int
    compares: int
    mentions: int
    not_known: int

    @classmethod
    def of(cls, counts: Mapping[Purposes, int]) -> "PurposeCounts":
        having = {p: sum(n for kind, n in counts.items() if p in kind) for p in PURPOSES}
        return cls(**{str(name): n for name, n in having.items()}, not_known=counts.get((), 0))


class Taken(Model):
    """How a name in the question was resolved."""

    asked: str = Field(examples=["ConvAI2"])
    kind: str = Field(examples=["paper"])
    id: str = Field(examples=["arxiv:1902.00098"])
    name: str
    how: str = Field(examples=["its short name"])
    runner_up: Ref | None = Field(None, description="What else the name could mean.")


class Action(Model):
    """A command that would help. Arguments have their Python names, and some may be missing."""

    command: str = Field(examples=["fetch"])
    arguments: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def of(cls, command: str, /, **arguments: Any) -> "Action":
        given = {name: value for name, value in arguments.items() if value is not None}
        return cls(command=command, arguments=given)


class Advice(Model):
    code: str = Field(examples=["citers-missing"])
    finding: str = Field(examples=["30 of 179 citers are loaded."])
    action: Action | None = None

    @classmethod
    def of(cls, code: str, finding: str, action: Action | None = None) -> "Advice":
        return cls(code=code, finding=finding, action=action)


class Answer(Model):
    _main_list: ClassVar[str] = ""
    """The field that `to_pandas` returns by default, if it is not the first list."""

    taken_for: list[Taken] = Field(default_factory=list)
    advice: list[Advice] = Field(
        default_factory=list, description="What is guessed, what is not known, and what to do next."
    )

    def advise(self, more: Iterable[Advice]) -> None:
        self.advice.extend(more)

    def to_pandas(self, field: str | None = None) -> "pandas.DataFrame":
        """Return a list of the answer, by default the main one. Needs the `pandas` extra."""
        types = {name: get_args(info.annotation) for name, info in type(self).model_fields.items()}
        lists = {
            name: item[0]
            for name, item in types.items()
            if isinstance(getattr(self, name), list) and name not in Answer.model_fields
            if isinstance(item[0], type) and issubclass(item[0], Model)
        }
        if not lists:
            raise InvalidInputError("This answer holds no list. `model_dump()` gives its fields.")
        if (field := field or self._main_list or next(iter(lists))) not in lists:
            raise InvalidInputError(f"This answer's lists are: {', '.join(lists)}.")
        return frame(getattr(self, field), lists[field], self._value_names())

    def _value_names(self) -> list[str]:
        """The column names for the `values` of each item."""
        return []

    def _repr_html_(self) -> str | None:
        return as_html(self)


@singledispatch
def as_html(_: object) -> str | None:
    """Render an answer for Jupyter. Each declared question registers its own renderer."""
    return None


class Page(Answer, Generic[Item]):
    total: int
    limit: int
    offset: int
    items: list[Item]


class _Position(TypedDict):
    total: int
    limit: int
    offset: int


class Window(NamedTuple):
    """The part of a list that is asked for."""

    limit: int
    offset: int

    @property
    def end(self) -> int:
        return self.offset + self.limit

    def cut(self, items: Sequence[Item]) -> list[Item]:
        return list(items[self.offset : self.end])

    def of(self, total: int) -> _Position:
        return {"total": total, "limit": self.limit, "offset": self.offset}


def by_rank(rank: int | None) -> tuple[bool, int]:
    """A sort key that puts the unranked last."""
    return rank is None, rank or 0
