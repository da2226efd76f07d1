"""Where and by whom a paper was published, by the weight of what its records say.

A service or a table of papers outweighs reference lists, which copy each other's errors. A list or
a library counts once.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from citewalk.graph.model.papers import Authorship, Version
from citewalk.graph.model.person_names import family_key, read_name
from citewalk.graph.model.records import PaperRecord
from citewalk.graph.model.venues import usual_name, venue_key, years_in

_OF_A_SERVICE, _KEPT, _FEW = 10, 5, 0.05
_SLIPS, _MINORITY, _RIVAL = {"(ICLR)": 1, "(NeurIPS)": -1}, 0.1, 0.5
"""Many lists date ICLR by the submission, and NeurIPS by the printed volume. So the year beside the
commonest one wins, if it has a share of its votes: the smaller one if the preprint's date fits."""


def _weight(record: PaperRecord) -> int:
    return 1 if record.printed or record.entry_type else _OF_A_SERVICE


def versions(records: Sequence[PaperRecord], preprint: str | None) -> list[Version]:
    """The venues that the records name, each with its year, the best supported first."""
    by_venue = defaultdict(list)
    for record in records:
        if key := venue_key(record.venue or ""):
            by_venue[key].append(record)
    found = (_version(own, preprint) for own in by_venue.values())
    return sorted(found, key=lambda version: (-version.support, version.venue))[:_KEPT]


def _version(records: list[PaperRecord], preprint: str | None) -> Version:
    spellings, years = Counter[str](), Counter[int]()
    for record in records:
        venue = record.venue or ""
        spellings[usual_name(venue) or venue] += _weight(record)
        named = (y for y in years_in(venue) if abs(y - (record.year or y)) < 3)
        if year := next(named, record.year):
            years[year] += _weight(record)
    year = max(years, key=lambda year: (years[year], year), default=None)
    venue = max(spellings, key=lambda text: (spellings[text], sum(map(str.isupper, text)), text))
    step = _SLIPS.get(venue.rpartition(" ")[2], 0)
    is_likely = f"{year}-05" < (preprint or "9") if step > 0 else (preprint or "") < str(year)
    if year and step and years[year + step] >= (_MINORITY if is_likely else _RIVAL) * years[year]:
        year += step
    elif year and step > 0 and f"{year}-09" <= (preprint or "") < str(year + 1):
        year += 1  # It was posted after that year's meeting, when the next one's papers are due.
    return Version(venue=venue, year=year, support=spellings.total(), years=sorted(years))


def doubtful_dois(records: Sequence[PaperRecord]) -> list[str]:
    """Reference managers hand out wrong DOIs, which then stand in a few lists."""
    listed = Counter(name for r in records if r.printed for name in r.ids)
    vouched = {name for r in records if not r.printed for name in r.ids}
    rare = (name for name in listed.keys() - vouched if listed[name] < _FEW * len(records))
    return sorted(name for name in rare if name.startswith("doi:"))


def authorships(records: Sequence[PaperRecord]) -> list[Authorship]:
    """The lists of authors in their fullest spellings, the best supported first."""
    by_families = defaultdict(list)
    for record in (record for record in records if record.authors):
        families = tuple(map(family_key, record.authors)) if len(records) > 1 else ()
        by_families[families, record.more_authors].append(record)
    found = (
        Authorship(
            names=list(_fullest(own)),
            other_names=sorted(
                name
                for name in {name for r in own for name in r.authors}.difference(_fullest(own))
                if read_name(name).is_full
            ),
            is_cut=is_cut,
            support=sum(map(_weight, own)),
            in_print=sum(_weight(record) for record in own if venue_key(record.venue or "")),
        )
        for (_, is_cut), own in by_families.items()
    )
    return sorted(found, key=lambda one: (-one.support, one.names, one.is_cut))[:_KEPT]


def _fullest(records: list[PaperRecord]) -> tuple[str, ...]:
    return max((r.authors for r in records), key=lambda names: (sum(map(len, names)), names))
