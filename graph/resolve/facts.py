"""What the rules for boards, methods and datasets may look up.

The store notes each look-up, and runs a rule again when something that it read has changed.
"""

from collections.abc import Collection
from typing import Generic, NamedTuple, Protocol, TypeVar

from citewalk.graph.model.nodes import Paper, Result
from citewalk.graph.model.records import (
    BenchmarkRecord,
    DatasetRecord,
    Entry,
    MethodRecord,
    ResultRecord,
)
from citewalk.graph.model.scores import Direction

AnyEntry = TypeVar("AnyEntry", bound=Entry)


class Said(NamedTuple, Generic[AnyEntry]):
    source: str
    record: AnyEntry


class Facts(Protocol):
    """Lists come in order of source and, within a source, in the source's own order."""

    def paper(self, any_id: str) -> Paper:
        """The paper behind an id that some record gives."""

    def titles_starting(self, name: str) -> list[Paper]:
        """The papers whose title starts with exactly `name:`."""

    def declared_different(self, first: str, second: str) -> bool: ...

    def stated_methods(self, paper: str) -> list[str]:
        """The names of the methods that some source says the paper introduced."""

    def same_boards(self, board: str) -> list[str]:
        """The board and those declared the same. The first gives them all its id."""

    def directions(self, boards: Collection[str]) -> dict[str, Direction]:
        """The directions that the user set, by the metric's slug."""

    def board_records(self, board: str) -> list[Said[BenchmarkRecord | ResultRecord]]: ...

    def method_records(self, key: str) -> list[Said[MethodRecord]]: ...

    def results_using(self, key: str) -> list[Result]:
        """The results whose method has this `method_key`."""

    def catalogued(self, squashed: str) -> list[Said[MethodRecord]]:
        """The catalogue's methods whose name, squashed to one word, is this."""

    def dataset_records(self, key: str) -> list[Said[DatasetRecord]]: ...

    def datasets_called(self, name: str) -> list[DatasetRecord]:
        """The datasets with this slug among their name and variants."""

    def boards_on(self, dataset: str) -> list[tuple[str, list[str]]]:
        """For each board on the dataset, the name that it gives it, and its sources."""
