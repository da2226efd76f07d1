"""Whether two records that share no id are one paper.

A verdict depends on the records of one block alone (see `blocking`).
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from rapidfuzz import fuzz

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import fold, words
from citewalk.graph.resolve.authors import Agreement, Person, agreement, people_in
from citewalk.graph.resolve.blocking import CLOSE
from citewalk.graph.resolve.identity import arxiv_ids, publisher_ids
from citewalk.graph.resolve.titles import Likeness, Title, likeness
from citewalk.graph.vocabulary import any_of

_GENERIC = re.compile(rf"(?:guest )?(?:editor s |editors |chair s )?(?:{any_of('generic-titles')})")
_IN_A_BYLINE = 20
_OUTWEIGHED = 3
"""An id is taken for a mistake if a rival id has at least this many times as many records."""
_PREPRINT_VENUE = re.compile(r"\b(?:arxiv|corr|biorxiv|medrxiv|ssrn|preprint)\b")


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
    title: Title
    year: int | None
    authors: tuple[Person, ...]
    venue: str
    volume: str
    first_page: str
    is_preprint: bool  # Also true of a printed reference, which may cite a preprint.
    arxiv: frozenset[str]
    published: frozenset[str]

    @classmethod
    def of(cls, record: PaperRecord) -> "Profile":
        month = ids.arxiv_month(record.ids)
        published = publisher_ids(record.ids)
        is_preprint = month or record.printed or _PREPRINT_VENUE.search(fold(record.venue or ""))
        return cls(
            id=record.ids[0],
            title=Title.of(record.title or ""),
            year=record.year or (int(month[:4]) if month else None),
            authors=people_in(record.authors),
            venue="".join(words(record.venue or "")),
            volume=fold(record.volume or ""),
            first_page=record.first_page or "",
            is_preprint=bool(is_preprint)
            or any(p.startswith("doi:") for p in set(record.ids) - published),
            arxiv=frozenset(arxiv_ids(record.ids)),
            published=frozenset(published),
        )

    @property
    def is_generic(self) -> bool:
        return bool(_GENERIC.fullmatch(" ".join(word.text for word in self.title.words)))

    @property
    def is_loose(self) -> bool:
        return not (self.year or self.arxiv or self.published)

    def rules_out(self, other: "Profile") -> bool:
        """Whether ids, volumes or pages differ, or one record is a chapter of the other."""
        sides = ((self.arxiv, other.arxiv), (self.published, other.published))
        titles = self.title.letters, other.title.letters
        return (
            any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in sides)
            or "" != self.volume != other.volume != ""
            or (self.venue == other.venue and "" != self.first_page != other.first_page != "")
            or (titles[0] != titles[1] and (self.venue == titles[1] or other.venue == titles[0]))
        )


class _Verdict(NamedTuple):
    is_sure: bool
    titles: Likeness
    reason: str


def match_block(profiles: Sequence[Profile], weights: Mapping[str, int]) -> Iterator[Match]:
    """Compare every two records of a block. `weights` has the number of records for each id."""
    ordered = sorted(set(profiles), key=lambda profile: profile.id)
    found = {
        (one, other): verdict
        for one, other in combinations(ordered, 2)
        if one.id != other.id and (verdict := _compare(one, other))
    }
    torn, columns = set(_torn(found, weights)), _columns(ordered)
    for (one, other), (is_sure, titles, reason) in found.items():
        if is_sure and not torn.isdisjoint([(one, other), (other, one)]):
            is_sure, reason = False, f"{reason}, but another paper fits as well"
        elif is_sure and one.title.letters in columns:
            is_sure, reason = False, f"{reason}, but its venue prints that title year after year"
        basis: Literal["match", "suggestion"] = "match" if is_sure else "suggestion"
        yield Match(one.id, other.id, basis, reason, titles is Likeness.SAME)


def _columns(profiles: Sequence[Profile]) -> set[str]:
    """The titles that one venue prints in three or more years, such as a regular column's."""
    years = defaultdict(set)
    for profile in profiles:
        if profile.year and profile.venue and not profile.is_preprint:
            years[profile.title.letters, profile.venue].add(profile.year)
    return {title for (title, _), printed in years.items() if len(printed) > 2}


def _torn(
    found: Mapping[tuple[Profile, Profile], _Verdict], weights: Mapping[str, int]
) -> Iterator[tuple[Profile, Profile]]:
    """For each record that matches two distinct papers, the weaker match, or both if they tie."""
    partners: defaultdict[Profile, dict[Profile, int]] = defaultdict(dict)
    for (one, other), verdict in found.items():
        if verdict.is_sure:
            partners[one][other] = partners[other][one] = list(Likeness).index(verdict.titles)
    for profile, distance in partners.items():
        for pair in combinations(distance, 2):
            if _are_two(*pair):
                most = max(weights[other.id] for other in pair)
                doubt = {p: (distance[p], _OUTWEIGHED * weights[p.id] <= most) for p in pair}
                yield from ((profile, p) for p in pair if doubt[p] == max(doubt.values()))


def _are_two(one: Profile, other: Profile) -> bool:
    if one.rules_out(other):
        return True
    if one.id == other.id or one.is_loose or other.is_loose:
        return False
    if _titles(one, other) in (Likeness.WORDS_MORE, Likeness.SIMILAR, None):
        return True
    return _years(one, other) == "differ" and agreement(one.authors, other.authors) == "differ"


def _compare(one: Profile, other: Profile) -> _Verdict | None:
    if one.arxiv and other.arxiv and one.rules_out(other):
        return None
    if not (titles := _titles(one, other)):
        return None
    authors, years = agreement(one.authors, other.authors), _years(one, other)
    if authors == "differ" and (titles is not Likeness.SAME or years != "agree"):
        return None
    if one.is_generic or other.is_generic:
        is_sure = False
        if (authors, years) != ("agree", "agree"):
            return None
    else:
        is_sure = not one.rules_out(other) and _is_enough(one, other, titles, authors, years)
    is_far = years == "differ" or fuzz.ratio(one.title.letters, other.title.letters) < CLOSE - 10
    if not is_sure and titles is not Likeness.SAME and authors == "unknown" and is_far:
        return None
    author_words = {
        "agree": "the same authors",
        "overlap": "some shared authors",
        "differ": "other authors",
    }
    year_words = {"agree": "the same year", "overlap": "close years", "differ": "different years"}
    reasons = filter(None, (titles.value, author_words.get(authors), year_words.get(years)))
    return _Verdict(is_sure, titles, ", ".join(reasons))


def _is_enough(
    one: Profile, other: Profile, titles: Likeness, authors: Agreement, years: Agreement
) -> bool:
    """The less alike two titles are, the longer they must be and the more authors must agree."""
    length = min(len(one.title.telling), len(other.title.telling))
    if years == "differ" or titles is Likeness.SIMILAR:
        return False
    is_elsewhere = "" != one.first_page != other.first_page != ""
    if is_elsewhere and (titles is not Likeness.SAME or authors != "agree"):
        return False
    if titles is Likeness.WORDS_MORE:  # Only a citation with no year or id may have lost words.
        return authors == "agree" and length >= 3 and (one.is_loose or other.is_loose)
    if authors == "differ":  # One venue does not print one long title twice in a year.
        venue, fuller = sorted((one.venue, other.venue), key=len)
        is_one_venue = venue == fuller != "" or (len(venue) > 8 and fuller.endswith(venue))
        return length >= 4 and is_one_venue and not one.is_preprint
    if titles is Likeness.SAME:
        if authors == "unknown":
            return length >= (3 if years == "unknown" else 2)
        if length == 2 and authors == "overlap":  # As a book and an article, "Deep Learning".
            return agreement(one.authors[:1], other.authors[:1]) == "agree"
        return length >= 2 or (authors, years) == ("agree", "agree")
    if authors == "unknown":
        return titles is Likeness.TYPO and length >= 6
    if authors == "agree":
        return length >= (2 if years == "agree" else 3)
    return length >= 5


def _titles(one: Profile, other: Profile) -> Likeness | None:
    names = {word for p in (one, other) for person in p.authors[:_IN_A_BYLINE] for word in person}
    return likeness(one.title, other.title, names)


def _years(one: Profile, other: Profile) -> Agreement:
    """A preprint may be published up to three years later. Other records must agree on the year."""
    if not one.year or not other.year:
        return "unknown"
    if one.year == other.year:
        return "agree"
    has_preprint = one.is_preprint or other.is_preprint
    return "overlap" if has_preprint and abs(one.year - other.year) <= 3 else "differ"
