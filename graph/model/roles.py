"""The roles that a paper can have for a result. They are what joins boards to citations."""

from functools import cache
from typing import Literal, NamedTuple, get_args

from pydantic import TypeAdapter

from citewalk.graph.model.nodes import Method, PaperLink, Result

Role = Literal["reporting", "origin", "uses", "dataset"]
ROLES: tuple[Role, ...] = get_args(Role)
CITING_ROLES: tuple[Role, ...] = ("reporting", "origin")
"""In these roles a result cites what the paper cites. In the others it just links to the paper."""
_OF_ORIGIN: tuple[Role, ...] = ("origin", "uses")


class RoleLink(NamedTuple):
    """A result's paper in one role: `stated` ignores guesses, and `guessed` follows them."""

    role: Role
    stated: str | None
    guessed: str
    reason: str | None
    method: str | None  # The method or component that the paper introduced.

    @classmethod
    def of(cls, role: Role, link: PaperLink, method: str | None = None) -> "RoleLink":
        return cls(role, link.followed(inferred=False), link.paper, link.reason, method)


class Used(NamedTuple):
    """A method's name, and the links of every result that uses it."""

    name: str
    links: tuple[RoleLink, ...]

    @classmethod
    def of(cls, method: Method) -> "Used":
        own = [RoleLink.of(r, method.origin, method.name) for r in _OF_ORIGIN if method.origin]
        parts = (RoleLink.of("uses", part.link, part.name) for part in method.builds_on)
        return cls(method.name, (*own, *parts))


class Entrant(NamedTuple):
    """A result's place on its board, and its links to papers. Its dataset's link is left out."""

    position: int
    scores: dict[str, tuple[float | None, int | None]]  # The value and rank, by metric.
    sources: list[str]
    method: str | None
    links: tuple[RoleLink, ...]

    @classmethod
    def of(cls, result: Result) -> "Entrant":
        """With the result's own links only."""
        origin, paper = result.origin, result.paper
        links = [RoleLink.of("origin", origin)] if origin else []
        if origin and origin.paper != (paper and paper.paper):
            links.append(RoleLink.of("uses", origin))
        if paper:
            links.append(RoleLink.of("reporting", paper))
        scores = {score.metric: (score.value, score.rank) for score in result.scores}
        return cls(result.position, scores, result.sources, None, tuple(links))

    def using(self, used: Used | None) -> "Entrant":
        return Entrant(*self[:3], used.name, used.links + self.links) if used else self


def read_entrants(listed: str) -> list[Entrant]:
    return _entrants().validate_json(listed)


@cache
def _entrants() -> TypeAdapter[list[Entrant]]:
    return TypeAdapter(list[Entrant])
