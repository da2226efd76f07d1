"""Cutting a list of authors into names, however a library or a table separates them."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from citewalk.graph.model.people import author_id
from citewalk.graph.model.person_names import (
    JUNIOR,
    SURELY_INITIALS,
    Parsed,
    are_initials,
    comma_before_dotted_initials,
    comma_before_initials,
    is_family_name,
    is_listed_organisation,
    is_organisation,
    is_whole_name,
    organisation,
    person,
    without_number,
    without_suffix,
    without_titles,
)
from citewalk.graph.model.text import clean, without_markup

_OTHERS = re.compile(r"(?i)(?:\bet\.? al\.?|(?:^|\band )others|…|\.\.\.)$")
_NO_ONE = re.compile(
    r"(?i)others|et\.? al\.?|\[anonymous\]|\[no author name available\]|ph\.?d\.?|\d{4}-(?:\d{4})?|"
)
_UNBRACED = r"(?![^{}]{0,500}\})"
_BETWEEN_NAMES = re.compile(rf"[;|\N{{FULLWIDTH SEMICOLON}}\N{{IDEOGRAPHIC COMMA}}]{_UNBRACED}")
_AND = re.compile(rf",? (?:and|AND|&) {_UNBRACED}")


def people(parts: Sequence[str]) -> list[str]:
    """Read the parts between commas as one inverted name, or else as several names.

    >>> people(["van den Dahl", "Eva"]), people(["Berg", "Jr.", "Ola"]), people(["others"])
    (['Eva van den Dahl'], ['Ola Berg Jr.'], [])
    >>> people(["Ola Ade", "Kai Brin", "Min Cho"]), people(["Ade", "Ola", "Brin", "Kai"])
    (['Ola Ade', 'Kai Brin', 'Min Cho'], ['Ola Ade', 'Kai Brin'])
    """
    said = [part.strip() for part in parts if not _NO_ONE.fullmatch(part.strip())]
    named, suffix = without_suffix(said)
    if len(named) <= 2:
        parted = zip(("family", "given"), named, strict=False)
        return [person(**dict(parted), suffix=suffix)] if named else []
    families, givens = named[::2], named[1::2]
    if len(families) == len(givens) and (
        all(map(are_initials, givens)) or all(is_family_name(f, by_case=True) for f in families)
    ):
        return [person(family=a, given=b) for a, b in zip(families, givens, strict=True)]
    if 2 * sum(" " in part for part in named) > len(named) and not any(map(are_initials, named)):
        return named
    return [", ".join(said)]


def family_first(names: Iterable[str]) -> list[str]:
    """
    >>> family_first(["Ade, Ola", "Brin K.", "Tides, Inc.", "Ministry of Sea,, Air and Land"])
    ['Ola Ade', 'K. Brin', 'Tides, Inc.', 'Ministry of Sea, Air and Land']
    """
    return [found for name in names for found in _one(comma_before_dotted_initials(name.strip()))]


def initials_last(names: Iterable[str]) -> list[str]:
    """
    >>> initials_last(["van Dahl EM", "Brin K.-L.", "Tide Team"])
    ['EM van Dahl', 'K.-L. Brin', 'Tide Team']
    """
    return family_first(map(comma_before_initials, names))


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
        if parsed.family != parsed:
            numbered = without_titles(numbered)
        if not (name := without_number(numbered)):
            continue
        authors.append(name)
        family = without_number(clean(without_markup(parsed.family)))
        if " " in family and family in name and _must_be_stated(family, name, parsed):
            families[name] = family
        own = filter(None, map(author_id, [*parsed.ids, *[numbered] * (numbered != name)]))
        if all_ids := (*ids.get(name, ()), *own):
            ids[name] = all_ids
    return {"authors": tuple(authors), "families": families, "author_ids": ids}


def _must_be_stated(family: str, name: str, parsed: Parsed) -> bool:
    """Whether BibTeX needs to be told the family name. It finds "van den Dahl" by itself."""
    return parsed.family == parsed if family == name else not family[0].islower()


def _one(name: str) -> list[str]:
    """Read one entry of a list, in which a comma would follow the family name."""
    if _is_braced(name):
        return [organisation(name[1:-1])]
    if is_listed_organisation(name):
        return [organisation(name.replace(",,", ",").rstrip(", "))]
    return people(name.split(","))


def _between_commas(text: str) -> list[str]:
    parts = [part.strip() for part in re.split(rf",(?! ?{JUNIOR}\b)", text) if part.strip()]
    if len(parts) > 1 and all(map(_ends_in_initials, parts)) and SURELY_INITIALS.search(text):
        last = parts[-1] if parts[0].endswith(".") else parts[-1].removesuffix(".")
        return initials_last([*parts[:-1], last])
    stand_alone = all(is_whole_name(part) or is_organisation(part) for part in parts)
    are_words = len(parts) == 3 and " " not in "".join(parts) and not re.search(r"[.\d]", text)
    if stand_alone or are_words:
        return [found for part in parts for found in _one(part)]
    return _one(text.strip()) if len(parts) < 3 else people(text.split(","))


def _ends_in_initials(name: str) -> bool:
    return comma_before_initials(name.rstrip(".")) != name.rstrip(".")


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
    """True of "Tide Team and Ola Ade", and false of "Ministry of Tides and Deep Seas"."""
    first, *others = re.split(rf"{_AND.pattern}|, ", cell)
    names = (name for name in (first, *others) if not is_organisation(name, maybe=True))
    is_phrase = re.search(" (?:of|for|on) ", first)
    return bool(others) and not is_phrase and any(map(is_whole_name, names))


def _is_braced(name: str) -> bool:
    return name.startswith("{") and name.find("}") == len(name) - 1
