"""One description of a paper out of all the records about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citewalk.graph.model import ids
from citewalk.graph.model.dates import earliest_first
from citewalk.graph.model.papers import IdLink, PaperDetails, Spelling
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.text import fold, words


class Heading(NamedTuple):
    """The part of a record that decides how a paper is listed."""

    id: str
    title: str | None
    year: int | None
    secondhand: bool = False


def choose_heading(paper: str, said: Sequence[Heading]) -> Heading:
    """The best title, and the earliest stated year or else the year of the arXiv id."""
    titled = [heading for heading in said if heading.title]
    if len(titled) > 1:
        titled.sort(key=_title_quality)
    year = min([heading.year for heading in said if heading.year], default=None)
    if year is None and (month := ids.arxiv_month([paper])):
        year = int(month[:4])
    return Heading(paper, titled[0].title if titled else None, year)


def unrelated_title(chosen: Heading, said: Sequence[Heading]) -> str | None:
    """A title with no word of the chosen one: two tables may have used one id for two papers."""
    if len(said) < 2:
        return None
    ours = {word for word in words(chosen.title or "") if len(word) > 3}
    others = (
        h.title for h in said if h.title and len(h.title.split()) > 2 and h.title != chosen.title
    )
    return min((title for title in others if ours and ours.isdisjoint(words(title))), default=None)


def describe(
    heading: Heading,
    all_ids: Iterable[str],
    sources: Iterable[str],
    said: Sequence[tuple[str, PaperRecord]],
    links: Iterable[IdLink],
) -> PaperDetails:
    """Of each field the fullest value, so that the order of the records does not matter."""
    records = [record for _, record in said]
    counted = [(r.declared_citers, r.as_of or "") for r in records if r.declared_citers is not None]
    declared_citers, as_of = max(counted, default=(None, ""))
    references = [r.declared_references for r in records if r.declared_references is not None]
    return PaperDetails(
        id=heading.id,
        ids=sorted(all_ids, key=ids.preference),
        title=heading.title,
        year=heading.year,
        date=min((r.date for r in records if r.date), key=earliest_first, default=None),
        authors=list(fullest(r.authors for r in records)),
        venue=longest(r.venue for r in records),
        abstract=longest(r.abstract for r in records),
        repositories=sorted({url for r in records for url in r.repositories}),
        sources=sorted(set(sources)),
        declared_citers=declared_citers,
        declared_references=max(references, default=None),
        as_of=as_of or None,
        remarks=sorted({remark for r in records for remark in r.remarks}),
        other_titles=_other_titles(heading.title, said),
        id_links=_one_for_each_pair(links),
    )


def longest(texts: Iterable[str | None]) -> str | None:
    return max(filter(None, texts), key=lambda text: (len(text), text), default=None)


def fullest(author_lists: Iterable[Sequence[str]]) -> Sequence[str]:
    return max(
        author_lists, key=lambda names: (len(names), sum(map(len, names)), names), default=()
    )


def _title_quality(heading: Heading) -> tuple[bool, bool, int, int, str]:
    title = heading.title or ""
    case_is_lost = title.islower() or title.isupper()
    return case_is_lost, heading.secondhand, ids.preference(heading.id)[0], -len(title), title


def _other_titles(title: str | None, said: Sequence[tuple[str, PaperRecord]]) -> list[Spelling]:
    sources = defaultdict(set)
    for source, record in said:
        if record.title and record.title != title and fold(record.title) != fold(title or ""):
            sources[record.title].add(source)
    return [Spelling(title=other, sources=sorted(sources[other])) for other in sorted(sources)]


def _one_for_each_pair(links: Iterable[IdLink]) -> list[IdLink]:
    """The strongest reason for each pair of ids. A decision settles what was a suggestion."""
    order = ("decision", "different", "record", "match", "suggestion")
    strongest: dict[frozenset[str], IdLink] = {}
    for link in sorted(links, key=lambda link: (order.index(link.basis), link.reason, link.ids)):
        strongest.setdefault(frozenset(link.ids), link)
    return sorted(strongest.values(), key=lambda link: link.ids)
