"""The ways in which a result is tied to papers, which is what joins boards to citations."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from citewalk.graph.model.nodes import Benchmark, Method, PaperLink, Result

Role = Literal["reporting", "origin", "uses", "dataset"]
ROLES: tuple[Role, ...] = get_args(Role)
CITING_ROLES: tuple[Role, ...] = ("reporting", "origin")
"""Through these a result cites what the paper cites. The others tie it to the paper itself."""


class Tie(NamedTuple):
    role: Role
    link: PaperLink


def ties_of(result: Result, method: Method | None, board: Benchmark) -> Iterator[Tie]:
    if result.paper:
        yield Tie("reporting", result.paper)
    if method and method.origin:
        yield Tie("origin", method.origin)
        yield Tie("uses", method.origin)
    for part in method.builds_on if method else ():
        yield Tie("uses", part.link)
    if board.on_dataset.origin:
        yield Tie("dataset", board.on_dataset.origin)
