"""Checks each entry of a reference list against what the store knows of its work."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Literal

from pydantic import Field
from rapidfuzz import fuzz

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model import ids
from citewalk.graph.model.manuscript import Cited
from citewalk.graph.model.papers import AGREED, Authorship, Paper, PaperDetails
from citewalk.graph.model.person_names import (
    family_key,
    is_written_as_person,
    name_words,
    read_name,
    surname,
)
from citewalk.graph.model.records import Model, PaperRecord
from citewalk.graph.model.text import count, fold, shorten
from citewalk.graph.model.venues import is_meeting, is_preprint, usual_name, venue_key
from citewalk.graph.stores.reader import Reader

Verdict = Literal["agrees", "differs", "retracted", "not known"]
_MANY, _ONE_WORD_JOURNALS = 10, frozenset(["natu", "scie"])
_SAME_NAME, _SAME_TITLE, _NAMED = 80, 60, 4
_YEARS_IN_REVIEW = 4
_SLIGHT = 0.05
"""What has less than this share of the commonest version's support is those lists' own error."""


class Checked(Model):
    key: str
    title: str | None = Field(description="As the entry has it.")
    verdict: Verdict = Field(description="`not known` does not mean that the work does not exist.")
    paper: PaperRef | None
    differences: list[str]
    published: str | None = Field(description="Where a work that is cited as a preprint appeared.")


def checked(
    graph: Reader, entries: Sequence[Cited], papers: Mapping[str, list[Paper]]
) -> list[Checked]:
    """`papers` has the stored papers that each entry may mean, by its key."""
    details = graph.details({paper.id for some in papers.values() for paper in some})
    return [check(entry, [details[p.id] for p in papers[entry.key]]) for entry in entries]


def check(cited: Cited, works: Sequence[PaperDetails]) -> Checked:
    """Several works may share a title, so the one that differs least is taken."""
    entry = cited.paper
    others = [work for work in works if _is_another_work(entry, work)]
    meant = [work for work in works if work not in others and not _is_confused(entry, work)]
    meant = [work for work in meant if _usual(work)] or meant
    judged = [(list(_differences(entry, work)), work) for work in meant]
    differences, work = min(
        judged, key=lambda pair: (len(pair[0]), not pair[1].authorships), default=([], None)
    )
    for other in others:
        own = next(name for name in entry.ids if name in other.ids)
        differences.append(
            f"{own} is in the store as another work, “{shorten(other.title or '', 80)}”"
        )
    if entry.year and entry.year > date.today().year + 1 and not differences:
        differences.append(f"the year {entry.year} is in the future")
    retraction = next(filter(None, (one.retraction for one in meant)), None)
    fitting = [known for known in work.authorships if _fits(entry, known)] if work else []
    is_confirmed = work and fitting and not any(_on_given_names(entry, work.authorships))
    verdict: Verdict = "agrees" if is_confirmed else "not known"
    version = work and work.published
    version = version if version and usual_name(version.venue) else None
    is_superseded = version and (is_preprint(entry.venue) if entry.venue else _is_on_arxiv(entry))
    return Checked(
        key=cited.key,
        title=entry.title,
        verdict="retracted" if retraction else "differs" if differences else verdict,
        paper=work and PaperRef.of(work),
        differences=[*filter(None, [retraction]), *differences],
        published=version.name if version and is_superseded else None,
    )


def _is_on_arxiv(entry: PaperRecord) -> bool:
    return ids.arxiv_month(entry.ids) is not None


def _is_confused(entry: PaperRecord, work: PaperDetails) -> bool:
    """Whether some source gave the entry's title to this work, which is another."""
    is_unlike = fuzz.token_set_ratio(fold(entry.title or ""), fold(work.title or "")) < _SAME_TITLE
    return bool(entry.title and work.title) and is_unlike and _is_by_others(entry, work)


def _is_by_others(entry: PaperRecord, work: PaperDetails) -> bool:
    return all(2 * len(_shared(entry.authors, k.names)) < len(k.names) for k in work.authorships)


def _is_another_work(entry: PaperRecord, work: PaperDetails) -> bool:
    """A paper may have been renamed, so its authors must be unlike too, and be well attested."""
    titles = [fold(t) for t in (work.title, *(other.title for other in work.other_titles)) if t]
    if not entry.title or not titles or set(entry.ids).isdisjoint(work.ids):
        return False
    if any(fuzz.token_set_ratio(fold(entry.title), title) >= _SAME_TITLE for title in titles):
        return False
    is_attested = not work.authorships or work.authorships[0].support >= AGREED
    return is_attested and _is_by_others(entry, work)


def _usual(work: PaperDetails) -> list[Authorship]:
    return [known for known in work.authorships if known.support >= AGREED]


def _differences(entry: PaperRecord, work: PaperDetails) -> Iterator[str]:
    agreed = _usual(work)
    is_corporate = len(entry.authors) == 1 and not is_written_as_person(entry.authors[0])
    if entry.authors and agreed and not (is_corporate and len(agreed[0].names) == 1):
        least = agreed[0].support * _SLIGHT
        fitting = [k for k in work.authorships if k.support >= least and _fits(entry, k)]
        yield from (
            _on_given_names(entry, work.authorships) if fitting else [_on_authors(entry, agreed[0])]
        )
    version, key, year = work.published, venue_key(entry.venue or ""), entry.year
    same = next((v for v in work.versions if key and venue_key(v.venue) == key), None)
    same = None if same and version and same.support < _SLIGHT * version.support else same
    first = int(month[:4]) if (month := ids.arxiv_month(work.ids)) else None
    if version and key and not same:
        # A journal may have a later version of a conference's paper.
        are_meetings = usual_name(key) and is_meeting(key) and is_meeting(version.venue)
        is_long_known = version.support >= _MANY and year == version.year
        if are_meetings or (is_long_known and _are_unlike_venues(key, venue_key(version.venue))):
            yield f"it appeared in {version.name}, and the entry says {entry.venue}"
    elif same and is_meeting(key) and same.support > AGREED and year and same.year:
        if abs(year - same.year) > 1 or (first == year < same.year and "(ICLR)" in same.venue):
            yield f"it appeared in {same.name}, and the entry says {year}"
    elif year and first and year > first + _YEARS_IN_REVIEW:
        yield f"its preprint is of {first}, and the entry says {year}"


def _are_unlike_venues(one: str, other: str) -> bool:
    """For two keys. One of initials, or with a word of the other, may be a short form."""
    ours, theirs = ({word[:3] for word in fold(key).split()} for key in (one, other))
    return ours.isdisjoint(theirs) and one in _ONE_WORD_JOURNALS | {usual_name(one)}


def _fits(entry: PaperRecord, known: Authorship) -> bool:
    """Versions of a paper may differ by an author or so, and either list may be cut short."""
    ours, theirs = entry.authors, known.names
    shared = len(_shared(ours, theirs))
    added = len(ours[: len(theirs) if known.is_cut or theirs[9:] else None]) - shared
    lost = len(theirs[: len(ours) if entry.more_authors or ours[9:] else None]) - shared
    is_earlier = is_preprint(entry.venue or "") and added <= 0  # Later versions gain authors.
    is_near = is_earlier or max(0, added) + max(0, lost) <= (shared > 2) + shared // 8
    return bool(is_near and _shared(ours[:1], theirs[: 1 + len(theirs) // 4]))


def _shared(ours: Sequence[str], theirs: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each of our names whose family they have too, with those names of theirs."""

    def is_same(one: str, other: str) -> bool:
        family, other_family = family_key(one), family_key(other)
        is_part = family in name_words(other) or other_family in name_words(one)
        return is_part or fuzz.ratio(family, other_family) >= _SAME_NAME

    found = ((name, [other for other in theirs if is_same(name, other)]) for name in ours)
    return [(name, kin) for name, kin in found if kin]


def _on_given_names(entry: PaperRecord, lists: list[Authorship]) -> Iterator[str]:
    """A long list may have a nickname or two."""

    def is_unlike(one: str, other: str) -> bool:
        ours, theirs = read_name(one), read_name(other)
        if not ours.is_full or ours.family != theirs.family:
            return False
        is_short = ours.first[:2] == theirs.first[:2] or ours.first[0] in theirs.middle
        is_short |= theirs.first[0] in ours.middle or ours.first in theirs.first
        is_short |= theirs.first in ours.first
        return not is_short and fuzz.ratio(ours.first, theirs.first) < _SAME_NAME

    shared = _shared(
        entry.authors, [name for known in lists for name in (*known.names, *known.other_names)]
    )
    families = Counter(map(family_key, entry.authors))
    single = (pair for pair in shared if families[family_key(pair[0])] == 1)
    spelled = ((n, [other for other in kin if read_name(other).is_full]) for n, kin in single)
    unlike = {n: kin[0] for n, kin in spelled if kin and all(is_unlike(n, one) for one in kin)}
    if unlike and len(unlike) >= len(entry.authors) // 8:
        yield "; ".join(
            f"its author {theirs} is given as {ours}" for ours, theirs in unlike.items()
        )


def _on_authors(entry: PaperRecord, known: Authorship) -> str:
    def listed(names: Sequence[str]) -> str:
        more = f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else ""
        return ", ".join(map(surname, names[:_NAMED])) + more

    whose = f"its {count(len(known.names), 'author is', 'authors are')} {listed(known.names)}"
    return f"{whose}, and the entry has {listed(entry.authors)}"
