"""The ways in which a result is tied to papers, which is what joins boards to citations."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from citewalk.graph.model.nodes import Benchmark, Method, PaperLink, Result

Role = Literal["reporting", "origin", "uses", "dataset"]
ROLES: tuple[Role, ...] = get_args(Role)
CITING_ROLES: tuple[Role, ...] = ("reporting", "origin")
"""Through these a result cites what the paper cites. The others tie it to the paper itself."""


class Tie(NamedTuple):
    """Where a link leads without guesses, and with them."""

    role: Role
    stated: str | None
    guessed: str


def own_ties(result: Result, board: Benchmark) -> Iterator[Tie]:
    if result.paper:
        yield _tie("reporting", result.paper)
    if board.on_dataset.origin:
        yield _tie("dataset", board.on_dataset.origin)


def method_ties(method: Method) -> Iterator[Tie]:
    """The ties of every result that uses the method."""
    if method.origin:
        yield _tie("origin", method.origin)
        yield _tie("uses", method.origin)
    for part in method.builds_on:
        yield _tie("uses", part.link)


def _tie(role: Role, link: PaperLink) -> Tie:
    return Tie(role, link.followed(guesses=False), link.paper)
