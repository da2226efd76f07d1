"""Authors' names in speaking order, from the many ways in which libraries and tables write them."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Self

from citewalk.graph.model.people import (
    ALSO_FAMILY_NAMES,
    ORGANISATION_WORDS,
    author_id,
    is_organisation,
    without_number,
)
from citewalk.graph.model.text import clean, without_markup

_SUFFIX = re.compile(r"(?:[JS]n?r|II|III|IV|[23][nr]d)\.?")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?-?){1,4}")
_DOTTED_LAST = re.compile(r"(?<=\w\w) ((?:[A-Z]\.-?){1,4})$")
_OTHERS = re.compile(r"(?i)(?:\bet\.? al\.?|(?:^|\band )others|…|\.\.\.)$")
_NO_ONE = re.compile(
    r"(?i)others|et\.? al\.?|\[anonymous\]|\[no author name available\]|ph\.?d\.?|\d{4}-(?:\d{4})?|"
)
_SURELY_INITIALS = re.compile(r" (?:[A-Z]\b|[B-DF-HJ-NP-TV-Z]+\b)")  # Unlike "Wei LI".
_UNSPACED_NAME = re.compile(r"[\u4e00-\u9fff]{2,3}|[\uac00-\ud7a3]{3}")  # Chinese, Korean.
_TITLES = "Prof|Professor|Dr|Drs|Dipl|Priv|Univ|Assoc|Mr|Mrs"
_HONORIFICS = re.compile(
    rf"(?:(?:{_TITLES})(?:\.-\w+)?(?:\. ?| )"
    r"(?:(?:rer|nat|pol|soc|oec|med|phil|jur|habil|techn|sc|h|c|Ing)\. ?)*)++(?=\S+ \S)"
)
_OUTSIDE_BRACES = r"(?![^{}]{0,500}\})"
_BETWEEN_NAMES = re.compile(
    rf"[;|\N{{FULLWIDTH SEMICOLON}}\N{{IDEOGRAPHIC COMMA}}]{_OUTSIDE_BRACES}"
)
_AND = re.compile(rf",? (?:and|AND|&) {_OUTSIDE_BRACES}")
_GIVEN_FIRST = ("given", "prefix", "family", "suffix")
TELLING_WORDS = f"{ORGANISATION_WORDS}|{ALSO_FAMILY_NAMES}|{_TITLES}|ai|and|et|others"
"""A name of capitalised words that has none of these is kept as it is written."""


class Parsed(str):
    """A name, with what its source says beyond the spelling."""

    family: str
    """An organisation's is its whole name."""
    ids: Sequence[str]

    def __new__(cls, name: str, family: str = "", ids: Sequence[str] = ()) -> Self:
        parsed = super().__new__(cls, name)
        parsed.family, parsed.ids = family, ids
        return parsed


def organisation(name: str) -> str:
    return Parsed(name, family=name)


def person(**parts: str) -> str:
    """From its `given`, `prefix`, `family` and `suffix`.

    >>> person(family="Arc", prefix="d'", given="Eva")
    "Eva d'Arc"
    """
    name = " ".join(filter(None, (parts.get(part, "").strip() for part in _GIVEN_FIRST)))
    joined = re.sub(r"(?<=\b[dl]['’]) |(?<=\w-) ", "", name) if parts.get("prefix") else name
    family = " ".join(filter(None, (parts.get(part, "").strip() for part in _GIVEN_FIRST[1:3])))
    return Parsed(joined, family if parts.get("given") else "")


def people(parts: Sequence[str]) -> list[str]:
    """The name that has these parts between its commas, or the names that commas separate.

    >>> people(["van den Dahl", "Eva"]), people(["Berg", "Jr.", "Ola"]), people(["others"])
    (['Eva van den Dahl'], ['Ola Berg Jr.'], [])
    >>> people(["Ola Ade", "Kai Brin", "Min Cho"]), people(["Ade", "Ola", "Brin", "Kai"])
    (['Ola Ade', 'Kai Brin', 'Min Cho'], ['Ola Ade', 'Kai Brin'])
    """
    said = [part.strip() for part in parts if not _NO_ONE.fullmatch(part.strip())]
    # After "Ade," alone, "II" or "IV" are initials.
    suffixes = [p for p in said[1:] if _SUFFIX.fullmatch(p) and (len(said) > 2 or not p.isupper())]
    named = [part for part in said if part not in suffixes[:1]]
    if len(named) <= 2:
        parted = zip(("family", "given"), named, strict=False)
        return [person(**dict(parted), suffix="".join(suffixes[:1]))] if named else []
    families, givens = named[::2], named[1::2]
    if len(families) == len(givens) and (
        all(map(_are_initials, givens)) or all(map(_is_one_family_name, families))
    ):
        return [person(family=a, given=b) for a, b in zip(families, givens, strict=True)]
    if 2 * sum(" " in part for part in named) > len(named) and not any(map(_are_initials, named)):
        return named
    return [", ".join(said)]


def family_first(names: Iterable[str]) -> list[str]:
    """Of "Ade, Ola" and the like. EndNote marks an organisation with a closing or double comma.

    >>> family_first(["Ade, Ola", "Brin K.", "Tides, Inc.", "Ministry of Sea,, Air and Land"])
    ['Ola Ade', 'K. Brin', 'Tides, Inc.', 'Ministry of Sea, Air and Land']
    """
    return [found for name in names for found in _one(_dotted_first(name.strip()))]


def initials_last(names: Iterable[str]) -> list[str]:
    """As indexes abbreviate them.

    >>> initials_last(["van Dahl EM", "Brin K.-L.", "Tide Team"])
    ['EM van Dahl', 'K.-L. Brin', 'Tide Team']
    """
    return family_first(map(_inverted, names))


def in_cell(cell: str) -> list[str]:
    """The authors in one cell of a table, whatever separates them. Braces mark an organisation.

    >>> cells = ("Ade, Ola; Brin, Kai", "Ola Ade, Kai Brin", "Ola Ade and Kai Brin")
    >>> {tuple(in_cell(cell)) for cell in (*cells, "['Ola Ade', 'Kai Brin']")}
    {('Ola Ade', 'Kai Brin')}
    >>> in_cell("Ade O, Brin KL, et al."), in_cell("van den Dahl, Eva Marie")
    (['O Ade', 'KL Brin'], ['Eva Marie van den Dahl'])
    """
    if (listed := _listed(cell)) is not None:
        return listed
    cell = _OTHERS.sub("", without_markup(cell).strip()).rstrip(", ")
    separated = _BETWEEN_NAMES.split(cell if _BETWEEN_NAMES.search(cell) else _by_line(cell))
    is_one_organisation = cell.count(",") < 2 and is_organisation(cell) and not _has_people(cell)
    if len(separated) > 1 or is_one_organisation or _is_braced(cell):
        return [found for name in separated for found in _one(name.strip())]
    groups = _AND.split(cell)
    if len(groups) > 1 and all(group.count(",") == 1 for group in groups):
        return family_first(groups)
    return [found for group in groups for found in _between_commas(group)]


def is_cut_short(cell: str) -> bool:
    """Whether a byline ends in "et al." or an ellipsis."""
    return bool(_OTHERS.search(cell.strip(" ;")))


def record_fields(names: Iterable[str]) -> dict[str, Any]:
    """A record's `authors`, `families` and `author_ids`. DBLP's number for a namesake is an id.

    >>> record_fields(["Prof. Dr. Li Gao 0001"])
    {'authors': ('Li Gao',), 'families': {}, 'author_ids': {'Li Gao': ('dblp:li-gao-0001',)}}
    """
    authors, families, ids = [], {}, dict[str, tuple[str, ...]]()
    for written in names:
        parsed = written if isinstance(written, Parsed) else Parsed(written)
        numbered = clean(without_markup(parsed))
        if parsed.family != parsed and (honorifics := _HONORIFICS.match(numbered)):
            numbered = numbered[honorifics.end() :]
        if not (name := without_number(numbered)):
            continue
        authors.append(name)
        family = without_number(clean(without_markup(parsed.family)))
        if " " in family and family in name and _is_hidden(family, name, parsed):
            families[name] = family
        own = filter(None, map(author_id, [*parsed.ids, *[numbered] * (numbered != name)]))
        if all_ids := (*ids.get(name, ()), *own):
            ids[name] = all_ids
    return {"authors": tuple(authors), "families": families, "author_ids": ids}


def _is_hidden(family: str, name: str, parsed: Parsed) -> bool:
    """Whether BibTeX needs to be told the family name. It finds "van den Dahl" by itself."""
    return parsed.family == parsed if family == name else not family[0].islower()


def _one(name: str) -> list[str]:
    """One entry of a list in which a comma follows a family name."""
    if _is_braced(name):
        return [organisation(name[1:-1])]
    before, comma, after = name.partition(",")
    is_marked = ",," in name or (comma and not after.strip() and not _has_initial(before))
    is_named_so = (
        is_organisation(name) and (" " in before or after.strip().startswith(("Inc", "Ltd")))
        if comma
        else is_organisation(name, maybe=True)
    )
    if is_marked or (is_named_so and not _has_initial(after)):
        return [organisation(name.replace(",,", ",").rstrip(", "))]
    return people(name.split(","))


def _between_commas(text: str) -> list[str]:
    parts = [part.strip() for part in re.split(r",(?! ?[JS]r\b)", text) if part.strip()]
    if len(parts) > 1 and all(map(_ends_in_initials, parts)) and _SURELY_INITIALS.search(text):
        last = parts[-1] if parts[0].endswith(".") else parts[-1].removesuffix(".")
        return initials_last([*parts[:-1], last])
    stand_alone = all(_is_whole_name(part) or is_organisation(part) for part in parts)
    if stand_alone or (
        len(parts) == 3 and " " not in "".join(parts) and not re.search(r"[.\d]", text)
    ):
        return [found for part in parts for found in _one(part)]
    return _one(text.strip()) if len(parts) < 3 else people(text.split(","))


def _ends_in_initials(name: str) -> bool:
    return _inverted(name.rstrip(".")) != name.rstrip(".")


def _listed(cell: str) -> list[str] | None:
    """pandas writes a list as Python does, and Semantic Scholar's authors are dictionaries."""
    if not cell.startswith(("['", '["', "[{", "[]")):
        return None
    with suppress(ValueError, SyntaxError, TypeError, KeyError, RecursionError, MemoryError):
        items = ast.literal_eval(re.sub(r"(?<=: )null\b", "None", cell))
        return [
            name
            for item in items
            for name in (
                [Parsed(item["name"] or "", ids=[f"s2:{item.get('authorId')}"])]
                if isinstance(item, dict)
                else _one(str(item))
            )
        ]
    raise ValueError("the authors look like a list, but it cannot be read")


def _by_line(cell: str) -> str:
    """A line break separates names, unless the cell is a list that was merely wrapped."""
    lines = cell.splitlines()
    commas = Counter(line.count(",") for line in lines)
    is_list = len(commas) == 1 and max(commas) < 2 and not _AND.search(cell)
    return (";" if is_list else " ").join(lines)


def _has_people(cell: str) -> bool:
    """As "Tide Team and Ola Ade" has, and "Ministry of Tides and Deep Seas" has not."""
    first, *others = re.split(rf"{_AND.pattern}|, ", cell)
    names = (name for name in (first, *others) if not is_organisation(name, maybe=True))
    return (
        bool(others) and not re.search(" (?:of|for|on) ", first) and any(map(_is_whole_name, names))
    )


def _dotted_first(name: str) -> str:
    return name if "," in name or is_organisation(name) else _DOTTED_LAST.sub(r",\1", name)


def _inverted(name: str) -> str:
    suffixed = re.fullmatch(r"(.+ [A-Z.]+) ([JS]r\.?|[23][nr]d)", name.strip())
    rest, suffix = suffixed.groups() if suffixed else (name.strip(), "")
    family, _, initials = rest.rpartition(" ")
    is_abbreviated = family and _are_initials(initials) and not is_organisation(name)
    return ",".join(filter(None, (family, suffix, initials))) if is_abbreviated else name


def _is_braced(name: str) -> bool:
    return name.startswith("{") and name.find("}") == len(name) - 1


def _is_whole_name(text: str) -> bool:
    first, *others = text.split() or [""]
    if not others:
        return bool(_UNSPACED_NAME.fullmatch(first))
    return not first.islower() and not _SURELY_INITIALS.match(f" {others[-1]}")


def _is_one_family_name(text: str) -> bool:
    return all(word.islower() for word in text.split()[:-1])


def _has_initial(text: str) -> bool:
    return bool(re.search(r"\b[^\W\d_a-z](?:\.|$)", text))


def _are_initials(text: str) -> bool:
    return bool(_INITIALS.fullmatch(text.replace(" ", "")))
