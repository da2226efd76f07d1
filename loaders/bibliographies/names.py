"""People's names, in the order in which they are said."""

import re
from collections.abc import Sequence

_SUFFIX = re.compile(r"(?:[JS]n?r|II|III|IV|[23][nr]d)\.?")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?-?){1,4}")
_DOTTED_LAST = re.compile(r"(?<=\w\w) ((?:[A-Z]\.-?){1,4})$")
_NO_ONE = re.compile(r"(?i)others|et\.? al\.?|\[anonymous\]|\[no author name available\]|")


def people(parts: Sequence[str]) -> list[str]:
    """The name that has these parts between its commas, or the names that commas separate.

    >>> people(["van den Dahl", "Eva"]), people(["Berg", "Jr.", "Ola"]), people(["others"])
    (['Eva van den Dahl'], ['Ola Berg Jr.'], [])
    >>> people(["Ola Ade", "Kai Brin", "Min Cho"])
    ['Ola Ade', 'Kai Brin', 'Min Cho']
    """
    said = [part.strip() for part in parts if not _NO_ONE.fullmatch(part.strip())]
    # After "Ade," alone, "II" or "IV" are initials.
    suffixes = [p for p in said[1:] if _SUFFIX.fullmatch(p) and (len(said) > 2 or not p.isupper())]
    named = [part for part in said if part not in suffixes[:1]]
    if len(named) <= 2:
        return [" ".join([*reversed(named), *suffixes[:1]])] if named else []
    if all(" " in part for part in named):
        return named
    if len(named) % 2 == 0 and all(_are_initials(part) for part in named[1::2]):
        return [f"{given} {family}" for family, given in zip(named[::2], named[1::2], strict=True)]
    return [", ".join(said)]


def family_first(names: Sequence[str]) -> list[str]:
    """Of "Ade, Ola" and the like."""
    marked = (name if "," in name else _DOTTED_LAST.sub(r",\1", name) for name in names)
    return [person for name in marked for person in people(name.split(","))]


def initials_last(names: Sequence[str]) -> list[str]:
    """As indexes abbreviate them.

    >>> initials_last(["van Dahl EM", "Brin K.-L.", "Tide Team"])
    ['EM van Dahl', 'K.-L. Brin', 'Tide Team']
    """
    split = (name.strip().rpartition(" ") for name in names)
    return family_first([f"{a},{b}" if _are_initials(b) else f"{a} {b}" for a, _, b in split])


def _are_initials(text: str) -> bool:
    return bool(_INITIALS.fullmatch(text.replace(" ", "")))
