"""The roles that a paper can have for a result. They are what joins boards to citations."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from citewalk.graph.model.nodes import Benchmark, Method, PaperLink, Result

Role = Literal["reporting", "origin", "uses", "dataset"]
ROLES: tuple[Role, ...] = get_args(Role)
CITING_ROLES: tuple[Role, ...] = ("reporting", "origin")
"""In these roles a result cites what the paper cites. In the others it just links to the paper."""


class RoleLink(NamedTuple):
    """A result's paper in one role: `stated` ignores guesses, and `guessed` follows them."""

    role: Role
    stated: str | None
    guessed: str


def own_links(result: Result, board: Benchmark) -> Iterator[RoleLink]:
    if result.paper:
        yield _link("reporting", result.paper)
    if result.origin:
        yield _link("origin", result.origin)
    if result.origin and result.origin.paper != (result.paper and result.paper.paper):
        yield _link("uses", result.origin)
    if board.on_dataset.origin:
        yield _link("dataset", board.on_dataset.origin)


def method_links(method: Method) -> Iterator[RoleLink]:
    """The links of every result that uses the method."""
    if method.origin:
        yield _link("origin", method.origin)
        yield _link("uses", method.origin)
    for part in method.builds_on:
        yield _link("uses", part.link)


def _link(role: Role, link: PaperLink) -> RoleLink:
    return RoleLink(role, link.followed(inferred=False), link.paper)
