"""How a tie between a paper and a result is packed into one 32-bit number.

From the top: the result's key, two bits for the role, and three bits of gaps. A gap bit says that
the result cannot be checked through one choice of citing roles, because it has no such paper or
one whose reference list is not complete.
"""

from functools import cache

from citewalk.graph.model.ties import Role

ROLE_SHIFT = 3
RESULT_SHIFT = 5
CHOICES: tuple[tuple[Role, ...], ...] = (("reporting",), ("origin",), ("reporting", "origin"))


def gap_bit(citing_roles: tuple[Role, ...]) -> int:
    return 1 << CHOICES.index(citing_roles)


def stored_gaps(gaps: int, guesses: bool) -> int:
    """The `gaps` columns hold three bits without guesses, and above them three with."""
    return gaps << len(CHOICES) if guesses else gaps


@cache
def gaps_of(reporting: bool | None, origin: bool | None) -> int:
    """From whether each of the two papers has a complete reference list; None is no paper."""
    known = {"reporting": reporting, "origin": origin}
    lists = ([known[role] for role in roles if known[role] is not None] for roles in CHOICES)
    return sum(1 << place for place, found in enumerate(lists) if not found or not all(found))
