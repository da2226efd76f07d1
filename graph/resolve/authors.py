"""Whether two lists of authors name the same people, however each abbreviates or garbles them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Literal

from rapidfuzz import fuzz

from citewalk.graph.model.person_names import name_words, possible_initials

Agreement = Literal["agree", "overlap", "differ", "unknown"]
Person = tuple[str, ...]

_LOOKED_FOR = 20
"""Only this many authors of a list are looked for in the other, to avoid quadratic time."""


def people_in(authors: Sequence[str]) -> tuple[Person, ...]:
    # Some sources put all the authors into one field, separated by commas.
    is_joined = len(authors) == 1 and authors[0].count(" ") > 3
    names = authors[0].split(",") if is_joined else authors
    return tuple(filter(None, map(name_words, names)))


def agreement(one: Sequence[Person], other: Sequence[Person]) -> Agreement:
    if not one or not other:
        return "unknown"
    shared = min(
        sum(_is_among(person, theirs) for person in ours[:_LOOKED_FOR])
        for ours, theirs in ((one, other), (other, one))
    )
    if shared:
        return "agree" if 3 * shared >= 2 * min(len(one), len(other), _LOOKED_FOR) else "overlap"
    pairs = product(one[:_LOOKED_FOR], other[:_LOOKED_FOR])
    return "overlap" if any(_may_be(*pair) or _may_be(*pair[::-1]) for pair in pairs) else "differ"


def _is_among(person: Person, people: Sequence[Person]) -> bool:
    likeliest = sorted(people, key=lambda them: them[-1] != person[-1])
    return any(_same_person(person, them) for them in likeliest)


@lru_cache(maxsize=50_000)
def _same_person(one: Person, other: Person) -> bool:
    """Whether the names share a word, allowing for a typo, and their other initials agree."""
    if len(one) == len(other) == 2 and len(one[0]) == len(other[0]) == 1:
        is_swapped = (one[0], other[0]) == (other[1][0], one[1][0]) and one[0] != other[0]
        if is_swapped:  # "A Doan" and "D AnHai"
            return True
    for ours, theirs in product(one, other):
        if len(ours) > 1 and fuzz.ratio(ours, theirs) >= 80:
            rest = [
                {c for w in name if w != used for c in possible_initials(w)}
                for name, used in ((one, ours), (other, theirs))
            ]
            if not all(rest) or rest[0] & rest[1]:
                return True
    return False


def _may_be(one: Person, other: Person) -> bool:
    """Whether the family names are similar, or an index may have swapped given and family name."""
    family, theirs = one[-1], other[-1]
    is_spelled_out = min(len(one), len(other)) > 1 and min(len(one[0]), len(other[0])) > 3
    if is_spelled_out and family == theirs:
        return False
    if len(family) > 3 and (theirs.startswith(family) or fuzz.ratio(family, theirs) >= 70):
        return True
    is_abbreviated = len(one) == len(other) == 2 and len(one[0]) == 1 and len(other[0]) < 4
    return is_abbreviated and theirs[0] == one[0] and family[0] in other[0]
