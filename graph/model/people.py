"""Authors as bylines name them. Which of them are one person is worked out when asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from citewalk.graph.model.text import squash, words

_SUFFIX = re.compile(r",? (?:[JS]r\.?|II|III|\d{4})$")
_PARTICLES = frozenset("da de del den der di dos du la le ten ter van von".split())  # noqa: SIM905
_STROKED = str.maketrans("ŁłØøĐđı", "LlOoDdi")
_IDS = {
    "orcid": re.compile(r"(?:orcid:|(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])/?", re.I),
    "openalex": re.compile(r"(?:openalex:|(?:https?://)?openalex\.org/)?(A\d{1,15})", re.I),
    "s2": re.compile(r"(?:s2:|\S*semanticscholar\.org/author/(?:[^/]+/)?)(\d{1,15})", re.I),
    "dblp": re.compile(r"(?:dblp:)?([^\d@:]+[ _-]0\d{3})", re.I),
}
_NUMBER = re.compile(r" 0\d{3}$")
ORGANISATION_WORDS = (
    "academy|administration|agency|alliance|association|authority|authors|coalition|collaboration"
    "|collaborative|collaborators|commission|committee|community|consortium|contributors"
    "|corporation|department|developers|european|federation|foundation|gmbh|government|group|inc"
    "|initiative|institute|institutes|international|investigators|laboratories|laboratory|llc|ltd"
    "|ministry|national|network|organisation|organization|programme|project|research|society|team"
    "|technologies|united|university|world|deepmind|google|microsoft|openai"
)
ALSO_FAMILY_NAMES = (
    "Bank|Board|Bureau|Center|Centre|College|Company|Council|Force|Lab|Labs|Office|Service|Trust"
)
_ORGANISATION = re.compile(rf"\b(?:(?i:{ORGANISATION_WORDS})|for)\b")
_MAYBE_ORGANISATION = re.compile(
    rf"^[^\s.]{{2,}}(?: [^\s.]{{2,}})+ (?:{ALSO_FAMILY_NAMES})$| (?:of|on|the) |[a-z] AI$"
)


class Name(NamedTuple):
    """Without case, accents or hyphens."""

    first: str
    """The first given name, its initial, or nothing."""
    middle: str
    """The initials of the others."""
    family: str

    @property
    def is_full(self) -> bool:
        return len(self.first) > 1

    def fits(self, other: "Name") -> bool:
        """Whether one may be short for the other.

        >>> read_name("Q. V. Le").fits(read_name("Quoc Le"))
        True
        >>> read_name("Michael I. Jordan").fits(read_name("Michael B. Jordan"))
        False
        """
        return self.family == other.family and all(
            ours.startswith(theirs) or theirs.startswith(ours)
            for ours, theirs in ((self.first, other.first), (self.middle, other.middle))
        )

    @property
    def term(self) -> str:
        """Finds the papers of all with this family name and initial. No word looks like it."""
        return f"00{self.family}0{self.first[:1]}"


class Author(NamedTuple):
    """One entry of a byline."""

    name: str
    ids: Sequence[str] = ()
    """ORCID and the services' ids, in that order."""

    @property
    def id(self) -> str:
        return self.ids[0] if self.ids else f"name:{self.name}"


@lru_cache(maxsize=50_000)
def read_name(written: str) -> Name:
    """
    >>> [tuple(read_name(name)) for name in ("Chang, Ming-Wei", "M.-W. Chang", "A van den Oord")]
    [('mingwei', '', 'chang'), ('m', '', 'chang'), ('a', '', 'oord')]
    >>> tuple(read_name("Devlin JM")), tuple(read_name("JIAN LI"))
    (('j', 'm', 'devlin'), ('jian', '', 'li'))
    """
    family, _, given = _SUFFIX.sub("", written.translate(_STROKED)).partition(",")
    parts = [part for part in re.split(r" |\.(?!-)", f"{given} {family}") if squash(part)]
    if not parts:
        return Name("", "", "")
    has_case = not written.isupper()
    if has_case and not given and len(parts) == 2 and parts[1].isupper() and len(parts[1]) < 3:
        parts = parts if parts[0].isupper() else parts[::-1]
    names = []
    for part in parts[:-1]:
        if re.fullmatch(r"\w\.?(?:-\w\.?)+", part):
            names.append(squash(part)[0])
        elif has_case and part.isupper() and len(part) < 4:
            names += squash(part)
        elif not names or part.lower() not in _PARTICLES:
            names.append(squash(part))
    return Name("".join(names[:1]), "".join(name[0] for name in names[1:]), squash(parts[-1])[:40])


def is_family_name(written: str) -> bool:
    """Whether all before its last word could be part of that, as in "van den Oord"."""
    return _PARTICLES.issuperset(written.lower().split()[:-1])


def is_organisation(name: str, *, maybe: bool = False) -> bool:
    """Whether it has a word that no person's name has. `maybe` adds those that few have.

    >>> [is_organisation(name, maybe=True) for name in ("Tide Team", "Old Quay Board", "Al Board")]
    [True, True, False]
    """
    return bool(_ORGANISATION.search(name) or (maybe and _MAYBE_ORGANISATION.search(name)))


def without_number(name: str) -> str:
    """DBLP tells namesakes apart as "Li Gao 0001" and "Li Gao 0002"."""
    return _NUMBER.sub("", name)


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
    """Two authors of one name get one each of its ids, if some scheme has just as many."""
    times, seen, authors = Counter(names), Counter[str](), []
    for name in names:
        own = tuple(ids.get(name, ()))
        if own and times[name] > 1:
            by_scheme = ([one for one in own if one.startswith(scheme)] for scheme in _IDS)
            own = next(((some[seen[name]],) for some in by_scheme if len(some) == times[name]), ())
            seen[name] += 1
        authors.append(Author(name, own))
    return authors


def ids_by_name(
    names: Sequence[str], said: Iterable[Mapping[str, Sequence[str]]]
) -> dict[str, list[str]]:
    """Each record's ids go to the one name of the chosen list that its spelling fits."""
    found: dict[str, set[str]] = {}
    distinct = set(names)
    by_family = defaultdict(list)
    for name in distinct:
        by_family[read_name(name).family].append(name)
    for spelling, ids in (pair for record in said for pair in record.items()):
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
