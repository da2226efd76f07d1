"""How a paper's role for a result is packed into one signed 32-bit number.

From the top: the result's key, the role's place in `ROLES`, and the gaps. A gap bit says that
the result cannot be checked through one choice of citing roles, because it has no such paper or
one whose reference list is not complete.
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
    """The `gaps` columns hold three bits without guesses, and above them three with."""
    return gaps << len(CHOICES) if inferred else gaps


@cache
def gaps_of(reporting: bool | None, origin: bool | None) -> int:
    """From whether each of the two papers has a complete reference list; None is no paper."""
    known = {"reporting": reporting, "origin": origin}
    lists = ([known[role] for role in roles if known[role] is not None] for roles in CHOICES)
    return sum(1 << place for place, found in enumerate(lists) if not found or not all(found))
