"""A table's cells, from any container, before anyone knows what they mean."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

Run = tuple[int, Sequence[Sequence[str]]]
"""The number of a row, and the columns of that row and some that directly follow it."""
Skip = Callable[[int, str], None]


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
