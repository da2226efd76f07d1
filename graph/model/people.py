"""The authorships of a paper, with the ids that sources give for its authors."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from citewalk.graph.model.person_names import DBLP_NUMBER, read_name
from citewalk.graph.model.text import squash, words

_IDS = {
    "orcid": re.compile(r"(?:orcid:|(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])/?", re.I),
    "openalex": re.compile(r"(?:openalex:|(?:https?://)?openalex\.org/)?(A\d{1,15})", re.I),
    "s2": re.compile(r"(?:s2:|\S*semanticscholar\.org/author/(?:[^/]+/)?)(\d{1,15})", re.I),
    "dblp": re.compile(rf"(?:dblp:)?([^\d@:]+[ _-]{DBLP_NUMBER})", re.I),
}


class Author(NamedTuple):
    """One entry of a byline."""

    name: str
    ids: Sequence[str] = ()
    """The ORCID comes first, and then the ids of the citation services."""

    @property
    def id(self) -> str:
        return self.ids[0] if self.ids else f"name:{self.name}"


def author_id(text: str) -> str | None:
    """
    >>> author_id("https://orcid.org/0000-0002-1825-009x"), author_id("A51"), author_id("Ola")
    ('orcid:0000-0002-1825-009X', 'openalex:A51', None)
    >>> author_id("Li Gao 0001")
    'dblp:li-gao-0001'
    """
    for scheme, pattern in _IDS.items():
        if match := pattern.fullmatch(text.strip()):
            return f"{scheme}:{'-'.join(words(match[1])) if scheme == 'dblp' else match[1].upper()}"
    return None


def id_term(author: str) -> str:
    return f"000{squash(author)}"


def byline(names: Sequence[str], ids: Mapping[str, Sequence[str]]) -> list[Author]:
    """Pair names with ids. Two namesakes get one id each if a scheme lists two for that name."""
    if not ids:
        return list(map(Author, names))
    times, seen, authors = Counter(names), Counter[str](), []
    for name in names:
        own = tuple(ids.get(name, ()))
        if own and times[name] > 1:
            by_scheme = ([one for one in own if one.startswith(scheme)] for scheme in _IDS)
            own = next(((some[seen[name]],) for some in by_scheme if len(some) == times[name]), ())
            seen[name] += 1
        authors.append(Author(name, own))
    return authors


def byline_of(names: Sequence[str], said: Iterable[Mapping[str, Sequence[str]]]) -> str:
    """A line for each author, with a tab before each of the ids that the records give."""
    if not (ids := ids_by_name(names, said)):
        return "\n".join(names)
    return "\n".join("\t".join((name, *own)) for name, own in byline(names, ids))


def read_byline(text: str) -> list[Author]:
    lines = (line.split("\t") for line in text.split("\n") if line)
    return [Author(name, tuple(ids)) for name, *ids in lines]


def ids_by_name(
    names: Sequence[str], said: Iterable[Mapping[str, Sequence[str]]]
) -> dict[str, list[str]]:
    """Collect the ids of several records, whose spellings may differ from those in `names`."""
    if not (stated := [pair for record in said for pair in record.items()]):
        return {}
    found: dict[str, set[str]] = {}
    distinct = set(names)
    by_family = defaultdict(list)
    for name in distinct:
        by_family[read_name(name).family].append(name)
    for spelling, ids in stated:
        theirs = read_name(spelling)
        near = (name for name in by_family[theirs.family] if read_name(name).fits(theirs))
        fitting = [spelling] if spelling in distinct else list(near)
        if len(fitting) == 1:
            found.setdefault(fitting[0], set()).update(ids)
    order = list(_IDS)
    return {
        name: sorted(found[name], key=lambda one: (order.index(one.partition(":")[0]), one))
        for name in names
        if name in found
    }
