"""What the rules may look up.

The store notes each look-up, and runs a rule again when something that it read has changed.
"""

from typing import Generic, NamedTuple, Protocol, TypeVar

from citewalk.graph.model.nodes import Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import Entry, MethodRecord
from citewalk.graph.resolve.table_rows import Tables

AnyEntry = TypeVar("AnyEntry", bound=Entry)
_Stated = TypeVar("_Stated", bound=Entry, covariant=True)


class Said(NamedTuple, Generic[_Stated]):
    source: str
    record: _Stated


class RuleInputs(Protocol):
    """Lists come in order of source and, within a source, in the source's own order.

    Papers come without their counts of citations, so that new citations run no rule again.
    """

    def filed(self, tag: str, entry_type: type[AnyEntry]) -> list[Said[AnyEntry]]:
        """The entries of this type that have the tag among their `tags()`."""

    def has_paper(self, any_id: str) -> bool: ...

    def paper(self, any_id: str) -> Paper:
        """The paper that has this id. Some record must mention the id."""

    def ids_of(self, paper: str) -> list[str]:
        """All the ids of the paper with this preferred id, sorted."""

    def short_named(self, name: str) -> list[Paper]:
        """The papers that have `name` among their `short_names`, ignoring case and punctuation."""

    def declared_different(self, first: str, second: str) -> bool: ...

    def stated_methods(self, paper: str) -> list[str]:
        """The names of the methods that some source says the paper introduced."""

    def results_using(self, key: str) -> list[Result]:
        """The results whose method has this `method_key`."""

    def results_in(self, paper: str) -> list[Result]:
        """The results that the paper reports. Only rules after the board rule may call this."""

    def tables(self, paper: str) -> list[Tables]:
        """The tables of the paper, and those of other papers that cite it in a cell."""

    def catalogued(self, squashed: str) -> list[Said[MethodRecord]]:
        """The catalogue's methods that have this name, in the form that `squash` gives."""

    def boards_on(self, dataset: str) -> list[tuple[str, list[str]]]:
        """For each board on the dataset, its spelling of the dataset's name and its sources."""
