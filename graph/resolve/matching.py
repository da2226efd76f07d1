"""Whether two records that share no id are one paper.

A verdict depends on the records of one block alone (see `blocking`).
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import combinations, pairwise, product
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import fold, words
from citewalk.graph.resolve.blocking import CLOSE, telling_words
from citewalk.graph.resolve.identity import arxiv_ids, publisher_ids

_GENERIC = re.compile(
    r"(?:guest )?(?:editor s |editors |chair s )?(?:introduction|editorial|preface|foreword|notes?"
    r"|message|conclusions?|discussion|abstracts?|summary|overview|background|index|errat(?:um|a)"
    r"|corrections?|reply|response|comments?|commentary|letters?|news|announcements?|untitled"
    r"|appendix|references|bibliography|acknowledge?ments|contents|keynote(?: address)?|panel"
    r"|tutorial|(?:front|back) matter|(?:table of|author|subject) (?:contents|index)"
    r"|book reviews?(?: column)?|call for papers|editorial board|related work|title page"
    r"|(?:letter|message)s? (?:from|to) the (?:editors?|chairs?)|supplementary materials?"
    r"|introduction to the special (?:issue|section))"
)
# A word that makes another work of a title: a number, a part, a negation, a reply.
_TELLING = re.compile(
    r"\d{1,3}[a-z]?|[a-z]+\d+|i{1,3}|iv|v|vi|not?|non|without|part|plus|revisited|survey|improved|beyond"
    r"|errat(?:um|a)|corrigendum|correction|comments?|reply|response|review|supplement\w*"
)
_PREPRINT_VENUE = re.compile(r"\b(?:arxiv|corr|biorxiv|medrxiv|ssrn|preprint)\b")

Agreement = Literal["agree", "overlap", "differ", "unknown"]


class Likeness(Enum):
    SAME = "the same title"
    TYPO = "titles a typo apart"
    WITHIN = "one title within the other"
    WORD_MORE = "one title a little longer"
    NEAR = "nearly the same title"
    SIMILAR = "similar titles"


class Match(NamedTuple):
    first: str
    second: str
    basis: Literal["match", "suggestion"]
    reason: str
    same_title: bool


@dataclass(frozen=True)
class Profile:
    """A record, in the form in which it is compared."""

    id: str
    title: str
    words: tuple[str, ...]
    year: int | None
    authors: tuple[tuple[str, ...], ...]
    is_preprint: bool
    arxiv: frozenset[str]
    published: frozenset[str]

    @classmethod
    def of(cls, record: PaperRecord) -> "Profile":
        month = ids.arxiv_month(record.ids)
        published = publisher_ids(record.ids)
        # Some sources put all the authors into one field, separated by commas.
        is_joined = len(record.authors) == 1 and record.authors[0].count(" ") > 3
        people = record.authors[0].split(",") if is_joined else record.authors
        names = (tuple(words(html.unescape(name))) for name in people)
        is_preprint = month or _PREPRINT_VENUE.search(fold(record.venue or ""))
        return cls(
            id=record.ids[0],
            title=fold(record.title or ""),
            words=tuple(telling_words(record.title or "")),
            year=record.year or (int(month[:4]) if month else None),
            authors=tuple(filter(None, names)),
            is_preprint=bool(is_preprint)
            or any(p.startswith("doi:") for p in set(record.ids) - published),
            arxiv=frozenset(arxiv_ids(record.ids)),
            published=frozenset(published),
        )

    @property
    def letters(self) -> str:
        return "".join(self.words)

    def rules_out(self, other: "Profile") -> bool:
        sides = ((self.arxiv, other.arxiv), (self.published, other.published))
        return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in sides)


def match_block(profiles: Sequence[Profile]) -> set[Match]:
    ordered = sorted(set(profiles), key=lambda profile: profile.id)
    found = [
        (one, other, *verdict)
        for one, other in combinations(ordered, 2)
        if one.id != other.id and (verdict := _compare(one, other))
    ]
    torn = set(_torn([(one, other) for one, other, is_sure, *_ in found if is_sure]))
    return {
        Match(one.id, other.id, "suggestion", f"{reason}, but another paper fits as well", is_same)
        if is_sure and torn & {one, other}
        else Match(one.id, other.id, "match" if is_sure else "suggestion", reason, is_same)
        for one, other, is_sure, is_same, reason in found
    }


def _torn(sure: Sequence[tuple[Profile, Profile]]) -> Iterator[Profile]:
    """The records that match two papers which cannot be one."""
    partners = defaultdict(list)
    for one, other in sure:
        partners[one].append(other)
        partners[other].append(one)
    for profile, others in partners.items():
        if any(a.rules_out(b) or _clash(a, b) for a, b in combinations(others, 2)):
            yield profile


def _clash(one: Profile, other: Profile) -> bool:
    return _years(one, other) == "differ" and _authors(one, other) == "differ"


def _compare(one: Profile, other: Profile) -> tuple[bool, bool, str] | None:
    """Whether a match is sure, whether the titles are equal, and why; or None for no match."""
    if one.arxiv and other.arxiv and one.rules_out(other):
        return None
    if not (titles := _titles(one, other)):
        return None
    authors, years = _authors(one, other), _years(one, other)
    if authors == "differ" and (titles is not Likeness.SAME or years != "agree"):
        return None
    if _GENERIC.fullmatch(one.title) or _GENERIC.fullmatch(other.title):
        is_sure = False
        if (authors, years) != ("agree", "agree"):
            return None
    else:
        is_sure = not one.rules_out(other) and _is_enough(one, other, titles, authors, years)
    is_far = years == "differ" or fuzz.ratio(one.letters, other.letters) < CLOSE - 10
    if not is_sure and titles is not Likeness.SAME and authors == "unknown" and is_far:
        return None
    author_words = {
        "agree": "the same authors",
        "overlap": "some shared authors",
        "differ": "other authors",
    }
    year_words = {"agree": "the same year", "overlap": "close years", "differ": "different years"}
    reasons = filter(None, (titles.value, author_words.get(authors), year_words.get(years)))
    return is_sure, titles is Likeness.SAME, ", ".join(reasons)


def _is_enough(
    one: Profile, other: Profile, titles: Likeness, authors: Agreement, years: Agreement
) -> bool:
    """The less alike the titles, the longer they must be and the more the authors must say."""
    length = min(len(one.words), len(other.words))
    if years == "differ" or authors == "differ" or titles is Likeness.SIMILAR:
        return False
    if titles is Likeness.SAME:
        if authors == "unknown":
            return length >= (3 if years == "unknown" else 2)
        return length >= 2 or (authors, years) == ("agree", "agree")
    if titles in (Likeness.WORD_MORE, Likeness.NEAR):
        return authors == "agree" and length >= (5 if titles is Likeness.NEAR else 6)
    return authors != "unknown" and length >= (3 if authors == "agree" else 5)


def _titles(one: Profile, other: Profile) -> Likeness | None:
    short, long = sorted((one, other), key=lambda profile: (len(profile.letters), profile.title))
    if short.letters == long.letters or one.title.replace(" ", "") == other.title.replace(" ", ""):
        return Likeness.SAME
    if not fuzz.partial_ratio(short.letters, long.letters, score_cutoff=CLOSE):
        return None
    missing, extra = _unmatched(short, long), _unmatched(long, short)
    inside = _inner(long, extra)
    # A word or two tell works apart. A long tail with numbers is the rest of a citation.
    telling = [*missing, *(extra if len(extra) < 3 else inside)]
    if not any(map(_TELLING.fullmatch, telling)):
        if not missing and not extra:
            return Likeness.TYPO
        if not missing and not inside:
            # Words in front often make another work ("Revisiting…"), unless they are its authors.
            names = {word for person in (*one.authors, *other.authors) for word in person}
            is_byline = len(short.words) > 3 and not names.isdisjoint(extra)
            return (
                Likeness.WORD_MORE if long.words[0] in extra and not is_byline else Likeness.WITHIN
            )
        if len(missing) + len(inside) == 1 and not (missing and 0 < len(extra) < 3):
            return Likeness.WORD_MORE
        is_negated = any(_is_negation(*pair) for pair in product(missing, extra))
        if not is_negated and fuzz.ratio(short.letters, long.letters) >= 90:
            return Likeness.NEAR
    return Likeness.SIMILAR if fuzz.ratio(short.letters, long.letters) >= 80 else None


def _inner(profile: Profile, extra: list[str]) -> list[str]:
    """The extra words that stand neither before nor after all the shared ones."""
    shared = [place for place, word in enumerate(profile.words) if word not in extra]
    return [
        word
        for word in profile.words[min(shared, default=0) : max(shared, default=0)]
        if word in extra
    ]


def _unmatched(one: Profile, other: Profile) -> list[str]:
    """The words that the other title lacks, even misspelled or with a space lost or added."""
    theirs = set(other.words)
    ours = set(one.words)
    return [
        word
        for word in one.words
        if word not in theirs
        and not any(_is_typo(word, their) for their in theirs - ours)
        and not _is_respaced(word, one, other)
    ]


def _is_typo(one: str, other: str) -> bool:
    """ "Unsupervised" for "supervised", or "3D" for "2D", is no typo."""
    short, long = sorted((one, other), key=len)
    is_near = Levenshtein.distance(one, other) <= 1 + len(long) // 9
    return is_near and len(short) > 3 and (one + other).isalpha() and not _is_negation(one, other)


def _is_negation(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.removesuffix(short) in ("un", "in", "a", "de", "dis", "bi", "non", "semi")


def _is_respaced(word: str, one: Profile, other: Profile) -> bool:
    ours, theirs = one.title.split(), other.title.split()
    if any(word == first + second for first, second in pairwise(theirs)):
        return True
    return any(word in pair and "".join(pair) in theirs for pair in pairwise(ours))


def _authors(one: Profile, other: Profile) -> Agreement:
    if not one.authors or not other.authors:
        return "unknown"
    shared = min(
        sum(any(_same_person(person, them) for them in theirs) for person in ours)
        for ours, theirs in ((one.authors, other.authors), (other.authors, one.authors))
    )
    if not shared:
        ours, theirs = (
            {w for name in p.authors for w in name[-1:] if len(w) > 4} for p in (one, other)
        )
        return "overlap" if ours & theirs else "differ"
    return "agree" if 3 * shared >= 2 * min(len(one.authors), len(other.authors)) else "overlap"


def _same_person(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Names agree in a word, give or take a typo, and no given names start differently."""
    if len(one) == len(other) == 2 and len(one[0]) == len(other[0]) == 1:
        is_swapped = (one[0], other[0]) == (other[1][0], one[1][0]) and one[0] != other[0]
        if is_swapped:  # "A Doan" and "D AnHai"
            return True
    for ours, theirs in product(one, other):
        if len(ours) > 1 and fuzz.ratio(ours, theirs) >= 80:
            rest = [
                {c for w in name if w != used for c in _initials(w)}
                for name, used in ((one, ours), (other, theirs))
            ]
            if not all(rest) or rest[0] & rest[1]:
                return True
    return False


def _initials(word: str) -> str:
    return word if len(word) < 4 else word[0]


def _years(one: Profile, other: Profile) -> Agreement:
    """A preprint may be published years later. Two publications in different years are two."""
    if not one.year or not other.year:
        return "unknown"
    if one.year == other.year:
        return "agree"
    return (
        "overlap"
        if (one.is_preprint or other.is_preprint) and abs(one.year - other.year) <= 3
        else "differ"
    )
