"""Merging all the records about a paper into one description."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from citewalk.graph.model import ids
from citewalk.graph.model.dates import earliest_first
from citewalk.graph.model.papers import IdLink, PaperDetails, Spelling
from citewalk.graph.model.people import ids_by_name
from citewalk.graph.model.person_names import family_key, surname
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import fold, without_markup, words
from citewalk.graph.resolve import publication

PRINTED = 2


class Heading(NamedTuple):
    """The part of a record that decides how a paper is listed."""

    id: str
    title: str | None
    year: int | None
    secondhand: int = 0
    """0 for a direct record, 1 for someone's note, and `PRINTED` for a printed reference."""
    authors: Sequence[str] = ()


def choose_heading(paper: str, own: Sequence[Heading]) -> Heading:
    """The best title of one work's records, and their earliest year or else the arXiv id's."""
    year = min(((h.secondhand == PRINTED, h.year) for h in own if h.year), default=(0, None))[1]
    if year is None and (month := ids.arxiv_month([paper])):
        year = int(month[:4])
    best = _best_titled(own)
    return Heading(paper, best and best.title, year)


def of_one_work(said: Sequence[Heading]) -> list[bool]:
    """Which records are about the work that has the best title.

    Sources sometimes give one id to two works, whose titles and authors must not be mixed.
    """
    usual = typical([heading for heading in said if heading.secondhand == PRINTED])
    counted = [heading.secondhand != PRINTED or heading == usual for heading in said]
    best = _best_titled(list(compress(said, counted)))
    return [
        counts and (not best or not _are_two_works(best, other))
        for counts, other in zip(counted, said, strict=True)
    ]


def typical(printed: list[Heading]) -> Heading | None:
    """The printed reference that best agrees with the majority, since any one may have errors."""
    if len(printed) > 1:
        printed = _commonest(printed, lambda heading: (heading.title or "").lower())
        printed = _commonest(printed, lambda heading: heading.year)
        usual = _commonest(printed, lambda heading: len(heading.authors))
        whole = [heading for heading in printed if _continues(heading.authors, usual)]
        printed = _commonest(whole, lambda heading: len(heading.authors)) if whole else usual
        printed = _commonest(printed, lambda heading: tuple(map(family_key, heading.authors)))
    return max(
        printed,
        key=lambda h: (min(3, len("".join(h.authors[:1])) // 4), _capitals(h), repr(h)),
        default=None,
    )


def _commonest(printed: list[Heading], aspect: Callable[[Heading], object]) -> list[Heading]:
    counts = Counter(map(aspect, printed))
    usual = max(counts, key=lambda value: (bool(value), counts[value], str(value)))
    return [heading for heading in printed if aspect(heading) == usual]


def _continues(authors: Sequence[str], usual: list[Heading]) -> bool:
    """Whether the authors extend the usual list, which styles often cut after ten or more names."""
    cut = len(usual[0].authors)
    return 10 <= cut < len(authors) - 1 and any(
        surname(heading.authors[-1]) == surname(authors[cut - 1]) for heading in usual
    )


def _capitals(heading: Heading) -> int:
    """Citation styles lower the case of titles, so more capitals means closer to the original."""
    title = heading.title or ""
    return 0 if title.isupper() else sum(map(str.isupper, title))


def unrelated_title(said: Sequence[Heading], fits: Sequence[bool]) -> str | None:
    """A title that belongs to another work, as when two tables use one id for two papers."""
    others = (
        h.title
        for h, is_own in zip(said, fits, strict=True)
        if not is_own and h.secondhand != PRINTED
    )
    return min(filter(None, others), default=None)


def _best_titled(said: Sequence[Heading]) -> Heading | None:
    titled = [heading for heading in said if heading.title]
    return min(titled, key=_title_quality) if len(titled) > 1 else next(iter(titled), None)


def _are_two_works(one: Heading, other: Heading) -> bool:
    """Unrelated titles mean two works unless they share an author, as a retitled paper does."""
    if not one.title or not other.title or one.title == other.title:
        return False
    ours, theirs = ({w for w in words(h.title or "") if len(w) > 3} for h in (one, other))
    if one.authors and other.authors:
        names = [{w for n in h.authors for w in words(n) if len(w) > 1} for h in (one, other)]
        return names[0].isdisjoint(names[1]) and not (ours <= theirs or theirs <= ours)
    return bool(ours) and len(other.title.split()) > 2 and ours.isdisjoint(theirs)


def describe(
    heading: Heading,
    all_ids: Collection[str],
    sources: Iterable[str],
    said: Sequence[tuple[str, PaperRecord]],
    links: Iterable[IdLink],
) -> PaperDetails:
    """Take the fullest value of each field, so that the order of the records does not matter."""
    records = [record for _, record in said]
    counted = [(r.declared_citers, r.as_of or "") for r in records if r.declared_citers is not None]
    declared_citers, as_of = max(counted, default=(None, ""))
    headings = [
        Heading(r.ids[0], r.title, r.year, r.secondhand + r.printed, r.authors) for r in records
    ]
    own = list(compress(records, fitting := of_one_work(headings)))
    authors, venue = fullest(r.authors for r in own), longest(r.venue for r in own)
    best, month = _best_titled(list(compress(headings, fitting))), ids.arxiv_month(all_ids)
    attesting = [
        r for r, h in zip(records, headings, strict=True) if not (best and _are_two_works(best, h))
    ]
    references = [r.declared_references for r in records if r.declared_references is not None]
    details = PaperDetails(
        id=heading.id,
        ids=sorted(all_ids, key=ids.preference),
        title=heading.title,
        year=heading.year,
        date=min((r.date for r in own if r.date), key=earliest_first, default=None),
        authors=list(authors),
        venue=venue,
        abstract=longest(r.abstract for r in own),
        repositories=sorted({url for r in records for url in r.repositories}),
        sources=sorted(set(sources)),
        declared_citers=declared_citers,
        declared_references=max(references, default=None),
        as_of=as_of or None,
        remarks=sorted({remark for r in records for remark in r.remarks}),
        other_titles=_other_titles(heading.title, said),
        id_links=_one_for_each_pair(links),
        more_authors=bool(authors) and all(r.more_authors for r in own if r.authors == authors),
        key=min((r.key for r in own if r.key), default=None),
        entry_type=max(
            (r.entry_type for r in own if r.entry_type and r.venue == venue), default=None
        ),
        anthology_doi=longest(r.anthology_doi for r in records),
        doubtful_dois=publication.doubtful_dois(records),
        author_ids=ids_by_name(authors, (r.author_ids for r in own)),
        families=_families(authors, own),
        versions=publication.versions(attesting, month),
        authorships=publication.authorships(attesting),
        retraction=longest(r.retraction for r in records),
    )
    if details.published and not details.key:
        details.venue = details.published.venue
    return details


def _families(authors: Sequence[str], records: list[PaperRecord]) -> dict[str, str]:
    """If two family names are stated the shorter wins, so a person wins over an organisation."""
    stated = {pair for record in records for pair in record.families.items()}
    by_name = dict(sorted(stated, key=lambda pair: (-len(pair[1]), pair)))
    return {name: by_name[name] for name in authors if name in by_name}


def longest(texts: Iterable[str | None]) -> str | None:
    stated = [*filter(None, texts)]
    return max(stated, key=lambda text: (len(text), text)) if stated else None


def fullest(author_lists: Iterable[Sequence[str]]) -> Sequence[str]:
    return max(
        author_lists, key=lambda names: (len(names), sum(map(len, names)), names), default=()
    )


def _title_quality(heading: Heading) -> tuple[object, ...]:
    title = heading.title or ""
    is_marred = title.islower() or title.isupper() or without_markup(title) != title
    rank = ids.preference(heading.id)[0]
    return is_marred, heading.secondhand, rank, -len(title), title, tuple(heading.authors)


def _other_titles(title: str | None, said: Sequence[tuple[str, PaperRecord]]) -> list[Spelling]:
    sources = defaultdict(set)
    for source, record in said:
        other = None if record.printed else record.title
        if other and other != title and fold(other) != fold(title or ""):
            sources[other].add(source)
    return [Spelling(title=other, sources=sorted(sources[other])) for other in sorted(sources)]


def _one_for_each_pair(links: Iterable[IdLink]) -> list[IdLink]:
    """The strongest reason for each pair of ids. A decision settles what was a suggestion."""
    order = ("decision", "different", "record", "match", "suggestion")
    strongest: dict[frozenset[str], IdLink] = {}
    for link in sorted(links, key=lambda link: (order.index(link.basis), link.reason, link.ids)):
        strongest.setdefault(frozenset(link.ids), link)
    return sorted(strongest.values(), key=lambda link: link.ids)
