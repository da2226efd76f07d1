"""Whether two records that share no id are one paper.

Records are compared only within a block: those with the same title, the same first words or the
same last words. A verdict depends on the records of that block alone.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import fold, words
from citewalk.graph.resolve.identity import arxiv_ids, publisher_ids

LARGEST_BLOCK = 40
"""Words that more papers than this share tell nothing, and comparing them would be quadratic."""

_FILLERS = frozenset("a an and as at by for from in is of on the to via with".split())  # noqa: SIM905
_GENERIC = re.compile(
    r"(?:guest |editor s |editors |chair s )?(?:introduction|editorial|preface|foreword|notes?"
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
    r"\d{1,3}|v\d+|i{1,3}|iv|v|vi|not?|non|without|part|plus|revisited|survey|improved|beyond"
    r"|errat(?:um|a)|corrigendum|correction|comments?|reply|response|review|supplement\w*"
)
_PREPRINT_VENUE = re.compile(r"\b(?:arxiv|corr|biorxiv|medrxiv|ssrn|preprint)\b")

Agreement = Literal["agree", "overlap", "differ", "unknown"]


class Match(NamedTuple):
    first: str
    second: str
    basis: Literal["match", "suggestion"]
    reason: str


def blocks_of(title: str) -> set[int]:
    said = _telling_words(title)
    whole = "".join(said)
    keys = [whole] if len(said) < 3 else [whole, f"<{whole[:16]}", f">{whole[-16:]}"]
    digests = (hashlib.blake2b(key.encode(), digest_size=7).digest() for key in keys if whole)
    return {int.from_bytes(digest) for digest in digests}


@dataclass(frozen=True)
class Profile:
    """A record, in the form in which it is compared."""

    id: str
    title: str
    words: tuple[str, ...]
    year: int | None
    authors: tuple[frozenset[str], ...]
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
        names = (frozenset(word for word in words(name) if len(word) > 1) for name in people)
        is_preprint = month or _PREPRINT_VENUE.search(fold(record.venue or ""))
        return cls(
            id=record.ids[0],
            title=fold(record.title or ""),
            words=tuple(_telling_words(record.title or "")),
            year=record.year or (int(month[:4]) if month else None),
            authors=tuple(filter(None, names)),
            is_preprint=bool(is_preprint)
            or any(p.startswith("doi:") for p in set(record.ids) - published),
            arxiv=frozenset(arxiv_ids(record.ids)),
            published=frozenset(published),
        )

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
    torn = set(_torn([(one, other) for one, other, is_sure, _ in found if is_sure]))
    return {
        Match(one.id, other.id, "suggestion", f"{reason}, but another paper fits as well")
        if is_sure and torn & {one, other}
        else Match(one.id, other.id, "match" if is_sure else "suggestion", reason)
        for one, other, is_sure, reason in found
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


def _compare(one: Profile, other: Profile) -> tuple[bool, str] | None:
    """Whether a match is sure, and why; or None if it is not worth a suggestion."""
    if one.arxiv and other.arxiv and one.rules_out(other):
        return None
    if not (titles := _titles(one, other)):
        return None
    authors, years = _authors(one, other), _years(one, other)
    if authors == "differ" and (titles != "the same title" or years != "agree"):
        return None
    if _GENERIC.fullmatch(one.title) or _GENERIC.fullmatch(other.title):
        is_sure = False
        if (authors, years) != ("agree", "agree"):
            return None
    else:
        is_sure = not one.rules_out(other) and _is_enough(one, other, titles, authors, years)
    if not is_sure and titles != "the same title" and authors == "unknown" and years == "differ":
        return None
    author_words = {
        "agree": "the same authors",
        "overlap": "some shared authors",
        "differ": "other authors",
    }
    year_words = {"agree": "the same year", "overlap": "close years", "differ": "different years"}
    return is_sure, ", ".join(
        filter(None, (titles, author_words.get(authors), year_words.get(years)))
    )


def _is_enough(
    one: Profile, other: Profile, titles: str, authors: Agreement, years: Agreement
) -> bool:
    length = min(len(one.words), len(other.words))
    if years == "differ" or authors == "differ" or titles == "similar titles":
        return False
    if titles == "the same title":
        if authors == "unknown":
            return length >= (3 if years == "unknown" else 2)
        return length >= 2 or (authors, years) == ("agree", "agree")
    if titles == "titles a typo apart":
        return length >= 3 and authors != "unknown"
    return length >= 3 and authors != "unknown" and (authors == "agree" or length >= 5)


def _titles(one: Profile, other: Profile) -> str | None:
    ours, theirs = sorted(("".join(one.words), "".join(other.words)), key=len)
    if ours == theirs:
        return "the same title"
    if fuzz.partial_ratio(ours, theirs, score_cutoff=85) == 0:
        return None
    only_ours, only_theirs = set(one.words) - set(other.words), set(other.words) - set(one.words)
    if not any(map(_TELLING.fullmatch, only_ours | only_theirs)):
        if _is_typo(ours, theirs, only_ours, only_theirs):
            return "titles a typo apart"
        if ours in theirs or (
            len(theirs) > len(ours) + 8 and fuzz.partial_ratio(ours, theirs) >= 94
        ):
            return "one title within the other"
    return "similar titles" if fuzz.ratio(ours, theirs) >= 85 else None


def _is_typo(ours: str, theirs: str, only_ours: set[str], only_theirs: set[str]) -> bool:
    """A few letters are wrong. "Unsupervised" for "supervised", or "3D" for "2D", is no typo."""
    if Levenshtein.distance(ours, theirs) > 1 + len(ours) // 16:
        return False
    if re.findall(r"\d", ours) != re.findall(r"\d", theirs):
        return False
    if len(only_ours) != 1 or len(only_theirs) != 1:
        return True
    short, long = sorted((*only_ours, *only_theirs), key=len)
    is_prefixed = long.endswith(short) and long[: -len(short)] in (
        "un",
        "in",
        "a",
        "de",
        "dis",
        "bi",
    )
    return not is_prefixed and len(long) > 4 and fuzz.ratio(short, long) >= 75


def _authors(one: Profile, other: Profile) -> Agreement:
    fewer, more = sorted(
        (one.authors, other.authors), key=lambda people: (len(people), sorted(map(sorted, people)))
    )
    if not fewer:
        return "unknown"
    shared = sum(any(_same_person(person, them) for them in more) for person in fewer)
    if not shared:
        return "differ"
    return "agree" if 3 * shared >= 2 * len(fewer) else "overlap"


def _same_person(one: frozenset[str], other: frozenset[str]) -> bool:
    """One name holds the other, as "J. Smith" and "John Smith" do, give or take a typo."""
    shared = sum(any(fuzz.ratio(ours, theirs) >= 80 for theirs in other) for ours in one)
    is_initialled = min(len(one), len(other)) == 1 or any(len(word) == 2 for word in one ^ other)
    return shared >= (1 if is_initialled else 2)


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


def _telling_words(title: str) -> list[str]:
    return [word for word in words(title.replace("++", " plus ")) if word not in _FILLERS]
