"""The options that questions share. Every face takes its help text and limits from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.purposes import PURPOSES, Purpose
from citewalk.graph.model.text import shorten

Choice = TypeVar("Choice", bound=str)
DEFAULT_LIMIT = 50
SHORT_LIMIT = 20
"""The default for rankings, where only the top is of use."""


@dataclass(frozen=True)
class About:
    """A parameter's help text and other facts that its type cannot express."""

    help: str
    within: tuple[int, int] | None = None
    alias: str | None = None
    """The parameter's name over HTTP, if that differs."""
    words: bool = False
    """Whether the command line takes it as several words, so that it needs no quotes."""
    optional: bool = False
    """Whether a `*parameter` may have no value."""


def several(given: str | Sequence[str] | None) -> list[str]:
    """The values of an option that can be repeated."""
    return [given] if isinstance(given, str) else list(given or ())


def read_purposes(given: str | Sequence[str] | None) -> frozenset[Purpose]:
    return frozenset(chosen("purpose", given, PURPOSES))


def chosen(
    option: str, given: str | Sequence[str] | None, choices: Sequence[Choice]
) -> list[Choice]:
    """Read an option that can be repeated, or list its values with commas, in any case."""
    parts = (name.strip().lower() for part in several(given) for name in part.split(","))
    names = {re.sub("[ _]", "-", name) for name in parts} - {""}
    if unknown := names.difference(choices):
        raise InvalidInputError(
            f"{option} takes {', '.join(choices)}, not {shorten(min(unknown))!r}."
        )
    return [choice for choice in choices if choice in names]


PaperName = Annotated[str, About("An id, URL, title, short name or method.")]
BenchmarkName = Annotated[str, About("An id, page URL, dataset, or words of a board's name.")]
MetricName = Annotated[str | None, About("Rank by this metric, not the board's main one.")]
Depth = Annotated[
    int, About("The most citations between a result and the paper.", (1, limits.DEPTH))
]
PurposeNames = Annotated[
    str | Sequence[str],
    About("Follow only such citations: uses, compares or mentions. Repeatable."),
]
Inferred = Annotated[bool, About("Follow guessed links.")]
Limit = Annotated[int, About("How many items to list.", (0, limits.ITEMS))]
Offset = Annotated[int, About("How many items to skip.", (0, 10**9))]
