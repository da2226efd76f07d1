"""The authors at the start of a printed reference, in any of the usual styles."""

import re

from citewalk.loaders.bibliographies.names import initials_last, people

_CAPITAL = r"[^\W\d_a-zß-ÿ]"
_PARTICLE = r"(?:v[ao]n|de[lnr]?|d[aiuo]s?|l[ae]|te[nr]|al|el|bin|af|zu|y|e)"
_WORD = rf"(?:[dl]['’]|(?:al|el|de|van)-)?{_CAPITAL}[\w'’´¨`-]++"
_FAMILY = rf"(?:{_PARTICLE} ){{0,2}}{_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}){{0,2}}"
_INITIALS = rf"{_CAPITAL}\.(?: ?-? ?(?:{_CAPITAL}|(?<=-)[a-z]|[a-z](?=\.))\.)*+"
_SUFFIX = r"(?:,? (?:[JS]r\b\.?|II+\b))?"
_JOIN = r"(?:[,;] (?:and |& )?| and | & )"
_OTHERS = r"(?:[,;]? (?:and others|et\.? al\b\.?)|; others)"
_INVERTED = rf"{_FAMILY}{_SUFFIX}, {_INITIALS}{_SUFFIX}"  # Ade, O.
_ABBREVIATED = rf"{_INITIALS} ?{_FAMILY}{_SUFFIX}"  # O. Ade
_MEDICAL = rf"{_FAMILY} {_CAPITAL}{{1,3}}\b(?!\. {_WORD},)"  # Ade OK
_SPOKEN = rf"(?:{_INITIALS} ?|{_WORD} |{_CAPITAL} |{_PARTICLE} ){{1,5}}{_WORD}{_SUFFIX}"  # Ola Ade
_MIDDLE = rf"(?:{_WORD}|{_CAPITAL}{{1,2}}\b(?:\.(?=[, ](?: |and)))?)"
_INDEXED = rf"{_FAMILY}, {_WORD}(?: {_MIDDLE}){{0,2}}|{_INVERTED}"  # Ade, Ola K
_STYLES = [
    re.compile(rf"(?>{first})(?:{_JOIN}(?>{others}))*+(?:{_OTHERS})?")
    for first, others in (
        (_INVERTED, f"{_INVERTED}|{_ABBREVIATED}"),
        *((name, name) for name in (_ABBREVIATED, _MEDICAL, _SPOKEN, _INDEXED)),
    )
]
_ENDS_A_BYLINE = re.compile(r"(?<=\.) |(?<=; others) |[.:] |,? (?=[“\"`‘⟦(]|\d{4})|, ")
_ARE_INITIALS = re.compile(
    rf"(?:{_CAPITAL}|(?<=[-. ])[a-z])(?:\.? ?-? ?(?:{_CAPITAL}|[a-z](?=\.)))*\.?"
)
_EDITORS = re.compile(r",? \(?(?:eds?\.|editors?)\)?[.,:]?$", re.IGNORECASE)
_SURELY_AFTER = re.compile(r"(?<=[a-z]{2})\. |,? ?[“\"]|,? \(?(?:19|20)\d\d[a-z]?\)?[.,: ]")


def split_byline(text: str) -> tuple[str, str]:
    """The authors, and what follows them.

    >>> split_byline("Ade, O. and van Brin, K.-L. Tides: A study. In Proc.")
    ('Ade, O. and van Brin, K.-L.', 'Tides: A study. In Proc.')
    """
    ends = [
        (found.end(), stop.end(), stop[0] == ", ")
        for style in _STYLES
        if (found := style.match(text)) and (stop := _ENDS_A_BYLINE.match(text, found.end()))
    ]
    sure = re.search(r"(?<=\w): ", text.partition(" ")[0] + " ") or _SURELY_AFTER.search(text)
    if ends:
        # A comma may as well stand before a name that no pattern fits.
        end, rest, is_comma = min(ends, key=lambda found: (found[2], -found[0]))
        is_unfinished = is_comma or text.startswith(("and ", "& "), rest)
        if not (is_unfinished and sure and " and " in text[end - 1 : sure.start()][-45:]):
            return text[:end], text[rest:]
    return (text[: sure.start()], text[sure.start() :].lstrip(".,: ")) if sure else ("", text)


def names_in(byline: str) -> tuple[list[str], bool]:
    """The names as they are said, and whether there are others.

    >>> names_in("Ade, O., Brin, Jr., K., et al."), names_in("Ade, Ola and Brin, Kai.")
    ((['O. Ade', 'K. Brin Jr.'], True), (['Ola Ade', 'Kai Brin'], False))
    """
    text, others = re.subn(rf"{_OTHERS}.*| and \d+ others.*", "", _EDITORS.sub("", byline.strip()))
    text = re.sub(r"(?<=[^\W\d_]{2})(?<!\b[JS]r)\.$", "", text.strip(" ,:"))
    groups = [_parts(group) for group in re.split(r";| and | & ", text)]
    parts = [part for group in groups for part in group]
    if any(_ARE_INITIALS.fullmatch(part) and len(part) < 12 for part in parts[1:3]):
        names = _paired(parts)
    elif len(parts) > 1 and all(len(group) % 2 == 0 for group in groups) and _is_inverted(parts):
        names = [[family, given] for family, given in zip(parts[::2], parts[1::2], strict=True)]
    elif len(parts) > 1 and " " not in parts[0] and len(groups[0]) > 1:
        names = [parts[:2], *([part] for part in parts[2:])]
    else:
        return initials_last(parts), bool(others)
    return [person for name in names for person in _people(name)], bool(others)


def _parts(group: str) -> list[str]:
    parts = re.split(r",(?! ?(?:[JS]r|II+)\b)", group)
    return [part.strip() for part in parts if part.strip()]


def _people(name: list[str]) -> list[str]:
    return people([piece for part in name for piece in part.split(",")])


def _paired(parts: list[str]) -> list[list[str]]:
    names: list[list[str]] = []
    for part in parts:
        is_given = _ARE_INITIALS.fullmatch(part) or (names and " " not in names[-1][0])
        if names and len(names[-1]) == 1 and is_given and len(part) < 20:
            names[-1].append(part)
        else:
            names.append([part])
    return names


def _is_inverted(parts: list[str]) -> bool:
    """Whether every other part is a family name, which is mostly one word."""
    families = [re.sub(rf"^(?:{_PARTICLE} )+", "", part) for part in parts[::2]]
    return 2 * sum(" " not in family for family in families) > len(families)
