"""The arguments and options of questions. Every face takes its help and its limits from these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from citewalk.graph import limits

DEFAULT_LIMIT = 50
SHORT_LIMIT = 20
"""For rankings, whose tail is of little use."""


@dataclass(frozen=True)
class About:
    """What a parameter's type cannot say."""

    help: str
    within: tuple[int, int] | None = None
    alias: str | None = None
    """Its name over HTTP, if that is not its own."""
    words: bool = False
    """Whether the command line takes it as several words, so that it needs no quotes."""
    optional: bool = False
    """Whether a `*parameter` may have no value."""


def several(given: str | Sequence[str] | None) -> list[str]:
    """The values of an option that can be repeated."""
    return [given] if isinstance(given, str) else list(given or ())


PaperName = Annotated[str, About("An id, URL, title, short name or method.")]
BenchmarkName = Annotated[str, About("An id, page URL, dataset, or words of a board's name.")]
MetricName = Annotated[str | None, About("Rank by this metric, not the board's main one.")]
Depth = Annotated[int, About("How many citations may lie between.", (1, limits.DEPTH))]
Inferred = Annotated[bool, About("Follow guessed links.")]
Limit = Annotated[int, About("How many items to list.", (0, limits.ITEMS))]
Offset = Annotated[int, About("How many items to pass over first.", (0, 10**9))]
