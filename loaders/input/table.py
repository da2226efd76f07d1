"""A table's cells, as any container hands them to a format."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import polars

Column: TypeAlias = "Sequence[str] | polars.Series"
Run = tuple[int, Sequence[Column]]
"""Some consecutive rows: the number of the first, and their cells by column."""
Skip = Callable[[int, str], None]


class Link(NamedTuple):
    text: str
    url: str


class Table(NamedTuple):
    line: int
    """The number of the header's line or row."""
    header: list[str]
    runs: Callable[[Skip, Collection[int]], Iterator[Run]]
    """Iterates afresh over the rows below the header. Its arguments are a function that reports a
    broken row, and the columns in which a link gives its URL rather than its text.
    """
    caption: str = ""
    separator: str = ""
    numbering: str = "line"
    sections: tuple[str, ...] = ()
    """The headings above its caption, the outermost first."""
    label: str = ""
    """A short line between the caption and the table, such as "Dev set"."""
    qualifier: str = ""
    """Words that distinguish it from the file's other tables with the same caption."""
    is_picked: bool = False
    """Whether it is the one that --sheet names."""
    titled: Mapping[str, Link] = {}
    """The works that the page lists, by the anchors and [labels] that stand for them."""
    link_texts: Mapping[tuple[str, str], str] = {}
    """The text of each link, by its cell's text and its address."""
    header_addresses: list[str] | None = None
    """The header with URLs in place of link texts, or None if the container has no links."""

    def link(self, cell: str, address: str) -> Link:
        return Link(self.link_texts.get((cell, address), cell), address)
