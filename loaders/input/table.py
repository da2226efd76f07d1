"""A table's cells, from any container, before anyone knows what they mean."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import polars

Column: TypeAlias = "Sequence[str] | polars.Series"
Run = tuple[int, Sequence[Column]]
"""The number of a row, and the columns of that row and some that directly follow it."""
Skip = Callable[[int, str], None]


class Link(NamedTuple):
    text: str
    url: str


class Table(NamedTuple):
    line: int
    """Where the header is."""
    header: list[str]
    runs: Callable[[Skip, Collection[int]], Iterator[Run]]
    """The rows below it, as often as it is called. It is given a function to report a broken row
    to, and the columns in which a link stands for its address rather than its text."""
    caption: str = ""
    separator: str = ""
    numbering: str = "line"
    sections: tuple[str, ...] = ()
    """The headings above its caption, the outermost first."""
    label: str = ""
    """A few words that stand between its caption and it."""
    qualifier: str = ""
    """What tells it from the file's other tables of that caption."""
    is_picked: bool = False
    """Whether it is the one that --sheet names."""
    titled: Mapping[str, Link] = {}
    """The works that the page lists, by the anchors and [labels] that stand for them."""
    link_texts: Mapping[tuple[str, str], str] = {}
    """The text of each link, by its cell's text and its address."""
    header_addresses: list[str] | None = None
    """The header with each link as its address, if it is from a container that has links."""

    def link(self, cell: str, address: str) -> Link:
        return Link(self.link_texts.get((cell, address), cell), address)
