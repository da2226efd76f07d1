"""Every paper that a name can mean, weighed by the evidence for it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from citewalk.graph.model.nodes import Dataset, Method, Paper, PaperLink
from citewalk.graph.model.terms import initials_term, title_initials
from citewalk.graph.model.text import fold, loose, short_names, squash, words
from citewalk.graph.stores.reader import Reader

FIRM = 0.7
"""From this strength on, a reading is a name that some source gives the paper."""
_HALF, _FAINT = 0.5, 0.25
_OTHER_CASE = 0.3
_UNKNOWN_USES = 3
"""What a paper weighs that nothing is known to cite or use."""
_ONE_SIDED = 3
_FAMOUS = 50
_LOOKED_AT = 40
_VERSION = re.compile(r"v?1|", re.IGNORECASE)


class _Way(NamedTuple):
    """One way in which the name leads to a paper, or to something whose paper is not known."""

    paper: str | None
    how: str
    spelled: str | None
    """The name as that source spells it, where its letter case tells something."""
    strength: float
    uses: int = 0


class Reading(NamedTuple):
    paper: Paper | None
    how: str
    strength: float
    weight: float
    fits_case: bool


def readings(graph: Reader, name: str) -> list[Reading]:
    """The likeliest first. A paper weighs by its citers, and the uses of what it introduced."""
    holders = graph.papers([hit.id for hit in graph.search("paper", words(name), _LOOKED_AT)[1]])
    ways = [
        *_titles(graph, name),
        *_methods(graph, name),
        *_datasets(graph, name),
        *_initials(graph, name),
        *_in_titles(name, list(holders.values())),
        *_cited_by_holders(graph, list(holders.values())),
    ]
    papers = graph.papers({way.paper for way in ways if way.paper})
    uses = Counter[str | None]()
    for way in ways:
        uses[way.paper] = max(uses[way.paper], way.uses)

    def weighed(way: _Way) -> Reading:
        paper = papers[way.paper] if way.paper else None
        fits_case = name.islower() or not way.spelled or _letters(way.spelled) == _letters(name)
        fame = _UNKNOWN_USES + uses[way.paper] + (paper.citers if paper else 0)
        weight = fame * way.strength * (1 if fits_case else _OTHER_CASE)
        return Reading(paper, way.how, way.strength, weight, fits_case)

    best: dict[Paper | None, Reading] = {}
    for reading in sorted(map(weighed, ways), key=lambda r: (r.strength < FIRM, -r.weight)):
        first = best.setdefault(reading.paper, reading)
        best[reading.paper] = first._replace(weight=max(first.weight, reading.weight))
    return sorted(best.values(), key=lambda r: (-r.weight, r.paper.id if r.paper else ""))


def is_one_sided(name: str, found: list[Reading]) -> bool:
    """Whether the first can be taken without asking. PALM is never taken for PaLM."""
    first, *others = found
    is_firm = first.strength >= FIRM or (
        first.strength >= _HALF and first.weight >= _FAMOUS * _HALF and len(name) > 3
    )
    return is_firm and not any(
        _ONE_SIDED * other.weight > first.weight
        or (other.fits_case and not first.fits_case and other.strength >= FIRM)
        for other in others
    )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))


def _titles(graph: Reader, name: str) -> Iterator[_Way]:
    for paper in graph.papers_called(name):
        if fold(paper.name) == fold(name):
            yield _Way(paper.id, "its title", None, 1)
        for short in short_names(paper.name):
            if loose(short) == loose(name):
                yield _Way(paper.id, "its short name", short, 1)


def _methods(graph: Reader, name: str) -> Iterator[_Way]:
    for method in graph.named(Method, f"loose:{loose(name)}"):
        spelled = next(n for n in (method.name, *method.other_names()) if loose(n) == loose(name))
        owner = "a catalogue's method" if method.in_catalogue else "a method"
        if method.origin or method.in_catalogue:
            uses = method.used_by + method.results
            yield _origin(method.origin, f"{owner} of that name", spelled, uses)
    _, hits = graph.search("method", words(name), _LOOKED_AT, prefix=True)
    for method in graph.nodes(Method, [hit.id for hit in hits]).values():
        rest = squash(method.name).removeprefix(squash(name))
        is_part = set(words(name)) < set(words(method.name))
        if method.origin and (is_part or (rest and _VERSION.fullmatch(rest))):
            strength = _FAINT if method.in_catalogue and is_part else _FAINT / 2
            how = "the origin of a method that holds the name"
            yield _Way(method.origin.paper, how, None, strength if is_part else _HALF)


def _datasets(graph: Reader, name: str) -> Iterator[_Way]:
    for dataset in graph.named(Dataset, f"loose:{loose(name)}"):
        names = [n for n in (dataset.name, *dataset.variants) if loose(n) == loose(name)]
        spelled = next((n for n in names if _letters(n) == _letters(name)), names[0])
        is_own = loose(dataset.name) == loose(name)
        if dataset.origin or (is_own and dataset.used_by):
            uses = dataset.used_by if is_own else 0
            way = _origin(dataset.origin, "a dataset of that name", spelled, uses)
            yield way if is_own else way._replace(strength=FIRM)


def _origin(link: PaperLink | None, owner: str, spelled: str, uses: int) -> _Way:
    if link and link.inferred:
        return _Way(link.paper, f"the inferred origin of {owner}", spelled, FIRM, uses)
    return _Way(link and link.paper, f"the origin of {owner}", spelled, 1, uses)


def _initials(graph: Reader, name: str) -> Iterator[_Way]:
    """A title may go on for a word: PPO is "Proximal Policy Optimization Algorithms"."""
    letters = squash(name)
    if len(letters) > 2 and letters.isalnum() and " " not in name:
        _, hits = graph.with_terms("paper", [[f"{initials_term(letters)}*"]], _LOOKED_AT)
        for hit in hits:
            if 0 <= (more := len(title_initials(hit.name)) - len(letters)) <= 1:
                yield _Way(hit.id, "its title's initials", None, _FAINT / 2 if more else _HALF)


def _in_titles(name: str, holders: list[Paper]) -> Iterator[_Way]:
    for paper in holders:
        head = fold(paper.name.partition(":")[0])
        is_leading = f"{head} ".startswith(f"{fold(name)} ")
        is_in_short = (
            ":" in paper.name and len(head.split()) < 4 and f" {fold(name)} " in f" {head} "
        )
        if is_leading or is_in_short:
            yield _Way(paper.id, "the start of its title", None, _FAINT)


def _cited_by_holders(graph: Reader, holders: list[Paper]) -> Iterator[_Way]:
    """Papers with "ViT" in their titles cite the paper that coined it, and more than others do."""
    citing = [paper.id for paper in holders if paper.references]
    counts = graph.shared_neighbours(citing, "references")
    common = graph.papers([paper for paper, n in counts.items() if 2 * n >= len(citing)])
    if common:
        best = max(common.values(), key=lambda p: (counts[p.id] ** 3 / p.citers, p.id))
        how = "the citations of titles that hold the name"
        yield _Way(best.id, how, None, _FAINT * min(1, 5 * counts[best.id] / best.citers))
