"""The user's decisions. Each is stored as an entry, in a source of its own.

A decision names things as sources stated them, never by an id that a rule derived: such an id
changes when more is loaded, and the decision would silently stop applying.
"""

from collections.abc import Iterator
from typing import Literal

from citewalk.graph.model.protocols import Protocol
from citewalk.graph.model.records import Config, Entry, Model, ResultRecord
from citewalk.graph.model.tags import Tag
from citewalk.graph.model.text import digest, method_key
from citewalk.graph.model.watches import Watching


class Decision(Entry):
    def tags(self) -> Iterator[str]:
        yield Tag.DECISION + digest(self.type, self.model_dump_json())
        yield from (Tag.BOARD + board for board in self.boards())

    def boards(self) -> tuple[str, ...]:
        """The boards whose results this decision affects."""
        return ()

    def claim(self) -> str:
        """The words that complete the sentence "You decided that ..."."""
        raise NotImplementedError


class PaperDecision(Decision):
    type = "paper decision"

    first: str
    second: str
    same: bool

    def claim(self) -> str:
        return f"{self.first} and {self.second} are {'one paper' if self.same else 'two papers'}"


class BoardDecision(Decision):
    """The second board is part of the first."""

    type = "board decision"

    first: str
    second: str

    def boards(self) -> tuple[str, ...]:
        return self.first, self.second

    def claim(self) -> str:
        return f"{self.second} is part of {self.first}"


class DirectionDecision(Decision):
    type = "direction decision"

    board: str
    metric: str
    direction: Literal["higher", "lower"]

    def boards(self) -> tuple[str, ...]:
        return (self.board,)

    def metrics(self) -> tuple[str, ...]:
        return (self.metric,)

    def claim(self) -> str:
        return f"{self.direction} {self.metric} is better on {self.board}"


class StatedRow(Model):
    """A row of a board, identified by what its source stated."""

    board: str
    site_id: str | None = None
    method: str | None = None
    paper: str | None = None
    config: Config
    scores: dict[str, str]

    @classmethod
    def of(cls, record: ResultRecord) -> "StatedRow":
        scores = {score.name: score.raw for score in record.scores}
        return cls(**{**dict(record), "board": record.board, "scores": scores})

    def fits(self, record: ResultRecord) -> bool:
        """Whether the record is this row. A later version of the row may have more scores."""
        if self.site_id or record.site_id:
            return self.site_id == record.site_id
        return (
            (self.board, self.paper, self.config) == (record.board, record.paper, record.config)
            and method_key(self.method or "") == method_key(record.method or "")
            and self.scores.items() <= {(score.name, score.raw) for score in record.scores}
        )

    @property
    def name(self) -> str:
        scores = [f"{metric} {raw}" for metric, raw in self.scores.items()]
        return f"“{', '.join([self.method or self.paper or 'a row', *scores[:1]])}”"


class FormerIds(Entry):
    """The ids that an older citewalk gave to the result with this row, saved by an upgrade."""

    type = "former ids"

    row: StatedRow
    ids: list[str]

    def tags(self) -> Iterator[str]:
        yield Tag.BOARD + self.row.board


class ResultDecision(Decision):
    type = "result decision"

    first: StatedRow
    second: StatedRow
    same: bool

    def boards(self) -> tuple[str, ...]:
        return self.first.board, self.second.board

    def claim(self) -> str:
        verdict = "one result" if self.same else "two results"
        return f"{self.first.name} and {self.second.name} on {self.first.board} are {verdict}"


class RowDecision(Decision):
    row: StatedRow

    def boards(self) -> tuple[str, ...]:
        return (self.row.board,)


class RowOriginDecision(RowDecision):
    type = "row origin decision"

    origin: str | None

    def claim(self) -> str:
        return f"the origin of {self.row.name} on {self.row.board} is {self.origin or 'no paper'}"


class ProtocolDecision(RowDecision):
    type = "protocol decision"

    protocol: list[Protocol]

    def claim(self) -> str:
        stated = " and ".join(self.protocol) or "none"
        return f"the protocol of {self.row.name} on {self.row.board} is {stated}"


class MetricDecision(Decision):
    type = "metric decision"

    board: str
    first: str
    second: str
    same: bool

    def boards(self) -> tuple[str, ...]:
        return (self.board,)

    def metrics(self) -> tuple[str, ...]:
        return self.first, self.second

    def claim(self) -> str:
        verdict = "one metric" if self.same else "two metrics"
        return f"{self.first} and {self.second} on {self.board} are {verdict}"


class MethodDecision(Decision):
    method: str
    anchor: str
    """The paper or board that distinguishes the method from others with the same name."""

    def tags(self) -> Iterator[str]:
        yield from super().tags()
        yield Tag.METHOD + method_key(self.method)


class OriginDecision(MethodDecision):
    type = "origin decision"

    origin: str | None

    def claim(self) -> str:
        return f"the origin of {self.method} is {self.origin or 'no paper'}"


class ComponentDecision(MethodDecision):
    type = "component decision"

    component: str

    def claim(self) -> str:
        return f"{self.method} does not build on {self.component}"


class WatchDecision(Watching, Decision):
    """It changes nothing in the graph, so it is not among the `DECISIONS` that are checked."""

    type = "watch decision"

    def tags(self) -> Iterator[str]:
        yield from super().tags()
        yield Tag.WATCH + digest(self.about, self.subject)


DECISIONS = (
    PaperDecision, BoardDecision, DirectionDecision, ResultDecision, MetricDecision, OriginDecision,
    ComponentDecision, RowOriginDecision, ProtocolDecision,
)  # fmt: skip
