"""The parts of a person's name, and the orders in which sources write them.

No other module defines particles, suffixes, titles, initials or the marks of an organisation.
Those that cut a list into names, or compare two lists, are built on this one.
A first author's name is hashed into `title:` ids, so a change here can change stored ids.
"""

import html
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from citewalk.graph.model.text import squash, words
from citewalk.graph.vocabulary import any_of, word_set

PARTS = ("given", "prefix", "family", "suffix")
PARTICLE = any_of("name-particles")
JUNIOR = "[JS]r"
SUFFIX = rf"{JUNIOR}\.?|II|III"
DBLP_NUMBER = r"0\d{3}"  # DBLP tells namesakes apart as "Li Gao 0001" and "Li Gao 0002".
DEGREE = r"(?:Ph\.? ?D|M\.?D|[MB]\.?Sc|MBA|MPH)\.?"
_TITLE = any_of("name-titles")
_ORGANISATION_WORD = any_of("organisation-words")
_AMBIGUOUS_WORD = any_of("organisation-or-family-names")
SPECIAL_WORD = f"{_ORGANISATION_WORD}|{_AMBIGUOUS_WORD}|{_TITLE}|ai"
"""A name of capitalised words is kept as it is written, unless it has one of these."""

# Patterns for finding names in printed text, where nothing marks their start or end.
_CAPITAL = r"[^\W\d_a-zß-ÿ]"
ANY_PARTICLE = f"(?:{PARTICLE}|{any_of('rare-name-particles')})"
_WORD = rf"(?!AND\b)(?:[dl]['’]|(?:al|el|de|van)-)?{_CAPITAL}[\w'’´¨`*∗-]++"
_FAMILY = rf"(?:{ANY_PARTICLE} ){{0,2}}{_WORD}(?: (?:{ANY_PARTICLE} ){{0,2}}{_WORD}){{0,2}}"
_SHORT_GIVEN = f"(?:{any_of('shortened-given-names')})"
# These are family names too, so they count only at the start of a name, as in "Yu. Nesterov".
_SHORT_FIRST = r"(?:(?:Y[ua]|Ju|Ma)\. ?)"
_LATER_INITIAL = rf"(?:{_SHORT_GIVEN}|{_CAPITAL}|(?<=-)[a-z]|[a-z](?=\.))\."
INITIALS = rf"(?:{_SHORT_GIVEN}|{_CAPITAL})\.(?: ?-? ?{_LATER_INITIAL})*+"
LOOSE_INITIALS = rf"(?:{_SHORT_GIVEN}(?=\.)|{_CAPITAL})(?:\.? ?-? ?(?:{_CAPITAL}|[a-z](?=\.)))*+\.?"
_PRINTED_SUFFIX = rf"(?:,? (?:{JUNIOR}\b\.?|II+\b))?"
# Indexes export some names in lower case.
_LOWER = rf"(?!and |et )[a-z]{{2,}}+(?: {_WORD})?(?=, (?:{_CAPITAL}|[a-z])\.)"
INVERTED = (  # Ade, O.
    rf"(?:{_FAMILY}|{_LOWER}){_PRINTED_SUFFIX}, (?:{INITIALS}|[a-z]\.(?![a-z]))"
    rf"(?: {ANY_PARTICLE}(?=[,;] ))?{_PRINTED_SUFFIX}"
)
ABBREVIATED = (  # O. Ade
    rf"(?:{_SHORT_FIRST}?{INITIALS} ?|{_SHORT_FIRST})(?:[a-z]{{2,5}} (?={_WORD},))?"
    rf"{_FAMILY}{_PRINTED_SUFFIX}"
)
MEDICAL = rf"{_FAMILY} {_CAPITAL}{{1,3}}\b(?!\. {_WORD},)"  # Ade OK
_GIVEN = rf"(?:{INITIALS} ?|(?:{_WORD}|\({_WORD}\)|{_CAPITAL}|{ANY_PARTICLE}) )"
SPOKEN = rf"(?:{_SHORT_FIRST}|{_GIVEN}){_GIVEN}{{0,4}}{_WORD}{_PRINTED_SUFFIX}"  # Ola Ade
_MIDDLE = rf"(?:{_WORD}|{_CAPITAL}{{1,2}}\b(?:\.(?=[, ](?: |and)))?)"
INDEXED = (  # Ade, Ola K
    rf"{_FAMILY}, {INITIALS} {_WORD}(?=, | and )|{INVERTED}"
    rf"|{_FAMILY}, (?:{_SHORT_GIVEN}\. )?{_MIDDLE}(?: {_MIDDLE}){{0,2}}"
)
CHICAGO = rf"{_FAMILY}, {_WORD}(?: {_CAPITAL}\.)?(?=, | and )"  # Ade, Ola, and Kai Brin
FAMILY_THEN_INITIALS = (  # van Brin K.-L., as in Scopus's references
    rf"(?:[^\s,\d]+ ){{0,4}}[^\s,\d]+,? (?:[^\W\d_]{{1,2}}\.[ -]?)+(?:,? (?:{JUNIOR}\.?|I+))?"
)
TITLE_PAGE_NAME = (  # Two to four words, as below a paper's title
    r"(?:(?:[^\W\d_a-z][\w'’.-]*|v[ao]n|de[lr]?|d[aiu]|l[ae]) ){1,3}[^\W\d_a-z][^\W\d_][\w'’-]*"
)

_PARTICLES = word_set("name-particles")
_STROKED = str.maketrans("ŁłØøĐđı", "LlOoDdi")
_SUFFIX_OR_NUMBER = re.compile(rf",? (?:{SUFFIX}|\d{{4}})$")
# Between commas, rarer spellings can also be taken for a suffix.
_LONE_SUFFIX = re.compile(r"(?:[JS]n?r|II|III|IV|[23][nr]d)\.?")
_ORGANISATION = re.compile(rf"\b(?:(?i:{_ORGANISATION_WORD})|for)\b")
_MAYBE_ORGANISATION = re.compile(
    rf"^[^\s.]{{2,}}(?: [^\s.]{{2,}})+ (?:{_AMBIGUOUS_WORD})$| (?:of|on|the) |[a-z] AI$"
)
_TITLES = re.compile(
    rf"(?:(?:{_TITLE})(?:\.-\w+)?(?:\. ?| )(?:(?:{any_of('doctorates')})\. ?)*)++(?=\S+ \S)"
)
SURELY_INITIALS = re.compile(r" (?:[A-Z]\b|[B-DF-HJ-NP-TV-Z]+\b)")  # "Ade KL", but not "Wei LI".
_UNSPACED_NAME = re.compile(r"[\u4e00-\u9fff]{2,3}|[\uac00-\ud7a3]{3}")  # Chinese, Korean.


class Parsed(str):
    """A name with its given names first, and what its source says beyond the spelling."""

    family: str
    """For an organisation, this is the whole name."""
    ids: Sequence[str]

    def __new__(cls, name: str, family: str = "", ids: Sequence[str] = ()) -> Self:
        parsed = super().__new__(cls, name)
        parsed.family, parsed.ids = family, ids
        return parsed


def organisation(name: str) -> str:
    return Parsed(name, family=name)


def person(**parts: str) -> str:
    """Join the `PARTS` of a name.

    >>> person(family="Arc", prefix="d'", given="Eva")
    "Eva d'Arc"
    """
    name = " ".join(filter(None, (parts.get(part, "").strip() for part in PARTS)))
    joined = re.sub(r"(?<=\b[dl]['’]) |(?<=\w-) ", "", name) if parts.get("prefix") else name
    family = " ".join(filter(None, (parts.get(part, "").strip() for part in PARTS[1:3])))
    return Parsed(joined, family if parts.get("given") else "")


def without_suffix(parts: Sequence[str]) -> tuple[list[str], str]:
    """Separate the suffix from the other parts of "Berg, Jr., Ola". "Ade, IV" has initials."""
    suffixes = filter(_LONE_SUFFIX.fullmatch, parts[1:])
    suffix = next((text for text in suffixes if len(parts) > 2 or not text.isupper()), None)
    return [part for part in parts if part != suffix], suffix or ""


def split_suffix(name: str) -> tuple[str, str]:
    found = re.fullmatch(rf"(.+ \S+) ({SUFFIX})", name)
    return (found[1], found[2]) if found else (name, "")


def comma_before_initials(name: str) -> str:
    """Rewrite "Ade OK Jr" as "Ade,Jr,OK". A name that does not end in initials is unchanged."""
    suffixed = re.fullmatch(rf"(.+ [A-Z.]+) ({JUNIOR}\.?|[23][nr]d)", name.strip())
    rest, suffix = suffixed.groups() if suffixed else (name.strip(), "")
    family, _, initials = rest.rpartition(" ")
    is_abbreviated = family and are_initials(initials) and not is_organisation(name)
    return ",".join(filter(None, (family, suffix, initials))) if is_abbreviated else name


def comma_before_dotted_initials(name: str) -> str:
    """Rewrite "Brin K." as "Brin,K.", but leave "Wei LI" alone."""
    if "," in name or is_organisation(name):
        return name
    return re.sub(r"(?<=\w\w) ((?:[A-Z]\.-?){1,4})$", r",\1", name)


def without_titles(name: str) -> str:
    return name[titles.end() :] if (titles := _TITLES.match(name)) else name


def without_number(name: str) -> str:
    return re.sub(f" {DBLP_NUMBER}$", "", name)


def surname(name: str) -> str:
    """
    >>> surname("Aäron van den Oord"), surname("Ola Berg Jr."), surname("Berg, Ola")
    ('Oord', 'Berg', 'Berg')
    """
    named = [word for word in name.partition(",")[0].split() if not re.fullmatch(SUFFIX, word)]
    return named[-1] if named else name


def is_organisation(name: str, *, maybe: bool = False) -> bool:
    """Whether the name has a word that people's names never have, or with `maybe` seldom have.

    >>> [is_organisation(name, maybe=True) for name in ("Tide Team", "Old Quay Board", "Al Board")]
    [True, True, False]
    """
    return bool(_ORGANISATION.search(name) or (maybe and _MAYBE_ORGANISATION.search(name)))


def is_listed_organisation(entry: str) -> bool:
    """For a list of "Family, Given". EndNote marks an organisation by a closing or double comma."""
    before, comma, after = entry.partition(",")
    if not comma:
        return is_organisation(entry, maybe=True)
    is_marked = ",," in entry or not (after.strip() or _has_initial(before))
    is_one_name = " " in before or after.strip().startswith(("Inc", "Ltd"))
    return is_marked or (is_organisation(entry) and is_one_name and not _has_initial(after))


def is_written_as_person(name: str) -> bool:
    return bool(re.search(rf",|\b[A-Z]\.? | {DBLP_NUMBER}$", name))


def is_whole_name(text: str) -> bool:
    """True of "Ola Ade", and false of "Ade", "van Dahl" and "Ola K"."""
    first, *others = text.split() or [""]
    if not others:
        return bool(_UNSPACED_NAME.fullmatch(first))
    return not first.islower() and not SURELY_INITIALS.match(f" {others[-1]}")


def is_family_name(text: str, *, by_case: bool = False) -> bool:
    """Whether only particles precede the last word. `by_case` takes any lower-case word for one."""
    before = text.split()[:-1]
    return all(word.islower() if by_case else word.lower() in _PARTICLES for word in before)


def are_initials(text: str) -> bool:
    return bool(re.fullmatch(r"(?:[^\W\d_a-z]\.?-?){1,4}", text.replace(" ", "")))


def _has_initial(text: str) -> bool:
    return bool(re.search(r"\b[^\W\d_a-z](?:\.|$)", text))


def start_of_next_name(word: str) -> int | None:
    """Where two names meet in a word: at "Kai" in "AdeKai", but nowhere in "McBrin"."""
    capitals = [n for n in range(2, len(word)) if word[n - 1].islower() and word[n].isupper()]
    prefixes = ("Mc", "Mac", *(("De", "Di", "La", "Le", "Van") if capitals[1:] else ()))
    return next((n for n in capitals if word[:n] not in prefixes), None)


@lru_cache(maxsize=50_000)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(words(html.unescape(name)))


def possible_initials(word: str) -> str:
    """Once its case is lost, a short word such as "jm" may be several initials."""
    return word if len(word) < 4 else word[0]


class Name(NamedTuple):
    """A name in the form that is compared: without case, accents or hyphens."""

    first: str
    """The first given name, its initial, or nothing."""
    middle: str
    """The initials of the other given names."""
    family: str

    @property
    def is_full(self) -> bool:
        return len(self.first) > 1

    def fits(self, other: "Name") -> bool:
        """Whether either name may be short for the other.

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
        """The search term for this family name and initial. Zeros keep it apart from real words."""
        return f"00{self.family}0{self.first[:1]}"


@lru_cache(maxsize=50_000)
def read_name(written: str) -> Name:
    """
    >>> [tuple(read_name(name)) for name in ("Chang, Ming-Wei", "M.-W. Chang", "A van den Oord")]
    [('mingwei', '', 'chang'), ('m', '', 'chang'), ('a', '', 'oord')]
    >>> tuple(read_name("Devlin JM")), tuple(read_name("JIAN LI"))
    (('j', 'm', 'devlin'), ('jian', '', 'li'))
    """
    family, _, given = _SUFFIX_OR_NUMBER.sub("", written.translate(_STROKED)).partition(",")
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


def family_key(name: str) -> str:
    return read_name(name).family
