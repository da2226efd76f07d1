"""How a paper's role for a result is packed into one signed 32-bit number.

From the highest bit down: the result's key, the role's index in `ROLES`, and one gap bit for each
of `CHOICES`. A gap bit says that the result cannot be checked through those citing roles, because
it has no such paper or that paper's reference list is incomplete.
"""

from functools import cache

from citewalk.graph.errors import UnavailableError
from citewalk.graph.model.roles import ROLES, Role

CHOICES: tuple[tuple[Role, ...], ...] = (("reporting",), ("origin",), ("reporting", "origin"))
_ROLE_BITS = (len(ROLES) - 1).bit_length()
ROLE_SHIFT, ROLE_MASK = len(CHOICES), (1 << _ROLE_BITS) - 1
RESULT_SHIFT = ROLE_SHIFT + _ROLE_BITS
MOST_NODES = 1 << (31 - RESULT_SHIFT)


def result_code(key: int) -> int:
    if key >= MOST_NODES:
        raise UnavailableError(
            f"A store can number at most {MOST_NODES:,} results, boards and methods, and nothing "
            "was changed. `citewalk rebuild` frees the numbers of those that were removed."
        )
    return key << RESULT_SHIFT


def gap_bit(citing_roles: tuple[Role, ...]) -> int:
    return 1 << CHOICES.index(citing_roles)


def stored_gaps(gaps: int, inferred: bool) -> int:
    """In the `gaps` columns, the low three bits ignore guesses and the next three follow them."""
    return gaps << len(CHOICES) if inferred else gaps


@cache
def gaps_of(reporting: bool | None, origin: bool | None) -> int:
    """The gap bits. Each argument says if that paper's list is complete, or is None if no paper."""
    known = {"reporting": reporting, "origin": origin}
    lists = ([known[role] for role in roles if known[role] is not None] for roles in CHOICES)
    return sum(1 << place for place, found in enumerate(lists) if not found or not all(found))
