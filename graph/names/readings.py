"""Lists every paper that a name can mean, with a weight for each.

    ResNet  a catalogue's method, so the paper that introduced it
    PALM    the paper whose title starts with "PALM:", and never PaLM's, whose case differs
    PPO     the initials of a title, which is weak evidence

A weight is the strength of the evidence times the paper's fame: its citers and uses.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from citewalk.graph.model.nodes import Dataset, Method, PaperLink
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.terms import initials_term, title_initials
from citewalk.graph.model.text import fold, loose, short_names, slug, squash, words
from citewalk.graph.stores.reader import Reader

FIRM = 0.7
"""A reading at least this strong is a name that some source gives the paper."""
_HALF, _FAINT = 0.5, 0.25
_WRONG_CASE_FACTOR = 0.3
_LEAST_FAME = 3
_WINNING_MARGIN = 3
_OBSCURE, _FAMOUS = 10, 50
_MOST_HITS = 40
_CAMEL_CASE_PART = re.compile(r"[A-Z][a-z]{2,}")


class _Clue(NamedTuple):
    """One reason why the name leads to a paper, or to something whose paper is not known."""

    paper: str | None
    how: str
    spelled: str | None
    """The source's spelling of the name, if its letter case is meaningful."""
    strength: float
    uses: int = 0
    is_part: bool = False
    """Whether the name is only part of a longer one, as DETR is of "Deformable DETR"."""


class Reading(NamedTuple):
    paper: Paper | None
    how: str
    strength: float
    weight: float
    fits_case: bool


def readings(graph: Reader, name: str) -> list[Reading]:
    """The likeliest reading comes first."""
    holders = graph.papers([hit.id for hit in graph.search("paper", words(name), _MOST_HITS)[1]])
    clues = [
        *_titles(graph, name),
        *_methods(graph, name),
        *_datasets(graph, name),
        *_initials(graph, name),
        *_in_titles(name, list(holders.values())),
        *_in_methods(graph, name),
        *_cited_by_holders(graph, list(holders.values())),
    ]
    papers = graph.papers({clue.paper for clue in clues if clue.paper})
    clues = _without_derived(clues, papers)
    uses = Counter[str | None]()
    for clue in clues:
        uses[clue.paper] = max(uses[clue.paper], clue.uses)

    typed = _letters(name)

    def weighed(clue: _Clue) -> Reading:
        paper = papers[clue.paper] if clue.paper else None
        fits_case = name.islower() or _letters(clue.spelled or name) in (typed, typed.capitalize())
        fame = _LEAST_FAME + uses[clue.paper] + (paper.citers if paper else 0)
        weight = fame * clue.strength * (1 if fits_case else _WRONG_CASE_FACTOR)
        return Reading(paper, clue.how, clue.strength, weight, fits_case)

    best: dict[Paper | None, Reading] = {}
    for reading in sorted(map(weighed, clues), key=lambda r: (r.strength < FIRM, -r.weight)):
        first = best.setdefault(reading.paper, reading)
        best[reading.paper] = first._replace(weight=max(first.weight, reading.weight))
    found = sorted(best.values(), key=lambda r: (-r.weight, r.paper.id if r.paper else ""))
    if users := [p for p in holders.values() if name in p.name and not p.name.startswith(name)]:
        found.append(Reading(None, "whatever titles mean by it", 0, _HALF * len(users), True))
    return found


def is_one_sided(name: str, found: list[Reading]) -> bool:
    """Whether the first reading is so far ahead that the user need not be asked."""
    first, *others = found
    is_firm = first.strength >= FIRM or (
        first.strength >= _HALF and first.weight >= _FAMOUS * _HALF and len(name) > 3
    )
    return is_firm and not any(_rivals(other, first) for other in others)


def _rivals(other: Reading, first: Reading) -> bool:
    if other.fits_case != first.fits_case:
        return other.fits_case and (other.strength >= FIRM or first.weight < _OBSCURE)
    margin = _WINNING_MARGIN if other.strength >= FIRM else _WINNING_MARGIN / 2
    return other.weight * margin > first.weight


def _without_derived(clues: list[_Clue], papers: dict[str, Paper]) -> list[_Clue]:
    """Drop "Deformable DETR" as a reading of DETR if an earlier paper has exactly that name."""
    named = (papers[clue.paper] for clue in clues if clue.paper and clue.strength >= FIRM)
    first = max(named, key=lambda paper: (paper.citers, paper.id), default=None)
    return [
        clue
        for clue in clues
        if not (clue.is_part and clue.paper and first)
        or (papers[clue.paper].appeared or "") < (first.appeared or "")
    ]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))


def _titles(graph: Reader, name: str) -> Iterator[_Clue]:
    for paper in graph.papers_called(name):
        if fold(paper.name) == fold(name):
            yield _Clue(paper.id, "its title", None, 1)
        for short in short_names(paper.name):
            if loose(short) == loose(name):
                yield _Clue(paper.id, "its short name", short, 1)


def _methods(graph: Reader, name: str) -> Iterator[_Clue]:
    for method in graph.named(Method, f"loose:{loose(name)}"):
        spelled = next(n for n in (method.name, *method.other_names()) if loose(n) == loose(name))
        owner = "a known method" if method.in_catalogue else "a method"
        if method.origin or method.in_catalogue:
            uses = method.used_by + method.results
            clue = _origin(method.origin, f"{owner} of that name", spelled, uses)
            titled = [] if clue.paper else graph.papers_called(method.full_name or "")
            if len(titled) == 1 and fold(titled[0].name) == fold(method.full_name or ""):
                clue = clue._replace(
                    paper=titled[0].id, how="the full name of a method of that name"
                )
            yield clue


def _in_methods(graph: Reader, name: str) -> Iterator[_Clue]:
    """Use methods whose names contain the name: those in a catalogue, and the earliest reported."""
    _, hits = graph.search("method", words(name), _MOST_HITS, prefix=True)
    reporters = set()
    for method in graph.nodes(Method, [hit.id for hit in hits]).values():
        rest = loose(method.name).removeprefix(loose(name))
        if method.origin and rest in ("1", "v1"):
            yield _Clue(method.origin.paper, "the origin of its first version", None, FIRM)
        elif method.origin and method.in_catalogue and set(words(name)) < set(words(method.name)):
            how = "the origin of a method that holds the name"
            yield _Clue(method.origin.paper, how, None, _FAINT, is_part=True)
        elif f"{slug(method.name)}-".startswith(f"{slug(name)}-"):
            reporters.add(method.origin.paper if method.origin else method.anchor)
    if dated := [paper for paper in graph.papers(reporters).values() if paper.appeared]:
        first = min(dated, key=lambda paper: (paper.appeared, paper.id))
        yield _Clue(first.id, "the first result of that name", None, _FAINT, is_part=True)


def _datasets(graph: Reader, name: str) -> Iterator[_Clue]:
    for dataset in graph.named(Dataset, f"loose:{loose(name)}"):
        names = [n for n in (dataset.name, *dataset.variants) if loose(n) == loose(name)]
        spelled = next((n for n in names if _letters(n) == _letters(name)), names[0])
        is_own = loose(dataset.name) == loose(name)
        if dataset.origin or (is_own and dataset.used_by):
            uses = dataset.used_by if is_own else 0
            clue = _origin(dataset.origin, "a dataset of that name", spelled, uses)
            yield clue if is_own else clue._replace(strength=FIRM)


def _origin(link: PaperLink | None, owner: str, spelled: str, uses: int) -> _Clue:
    if link and link.inferred:
        return _Clue(link.paper, f"the inferred origin of {owner}", spelled, FIRM, uses)
    return _Clue(link and link.paper, f"the origin of {owner}", spelled, 1, uses)


def _initials(graph: Reader, name: str) -> Iterator[_Clue]:
    """Match a title's initials, perhaps without its last word (PPO), or word starts (BatchNorm)."""
    letters = squash(name)
    if len(letters) > 2 and letters.isalnum() and " " not in name:
        _, hits = graph.with_terms("paper", [[f"{initials_term(letters)}*"]], _MOST_HITS)
        for hit in hits:
            first, *last = title_initials(hit.name) or [""]
            if letters in (first, first[:-1], *last) and squash(name) not in words(hit.name):
                strength = (
                    _HALF if letters == first else _FAINT if last == [letters] else _FAINT / 2
                )
                chance = 1 if len(letters) > 3 else 0.6  # Many titles share three initials.
                yield _Clue(hit.id, "its title's initials", None, strength * chance)
    if len(stems := _CAMEL_CASE_PART.findall(name)) > 1 and "".join(stems) == name:
        _, hits = graph.with_terms("method", [[f"{s.lower()}*"] for s in stems], _MOST_HITS)
        for method in graph.nodes(Method, [hit.id for hit in hits]).values():
            if method.origin and re.fullmatch(r"[a-z]*[ -]".join(stems) + "[a-z]*", method.name):
                yield _Clue(method.origin.paper, f"the origin of {method.name}", None, _HALF)


def _in_titles(name: str, holders: list[Paper]) -> Iterator[_Clue]:
    for paper in holders:
        head = fold(paper.name.partition(":")[0])
        is_leading = f"{head} ".startswith(f"{fold(name)} ")
        is_in_short = (
            ":" in paper.name and len(head.split()) < 4 and f" {fold(name)} " in f" {head} "
        )
        if is_leading or is_in_short:
            yield _Clue(paper.id, "the start of its title", None, _FAINT, is_part=True)


def _cited_by_holders(graph: Reader, holders: list[Paper]) -> Iterator[_Clue]:
    """Papers with "ViT" in their titles cite the paper that coined it unusually often."""
    citing = [paper.id for paper in holders if paper.references]
    counts = graph.shared_neighbours(citing, "references")
    common = graph.papers([paper for paper, n in counts.items() if 2 * n >= len(citing)])
    common = {name: p for name, p in common.items() if counts[name] > 2 or p.citers < _FAMOUS}
    if common:
        best = max(common.values(), key=lambda p: (counts[p.id] ** 3 / p.citers, p.id))
        how = "the citations of titles that hold the name"
        yield _Clue(best.id, how, None, 0.9 * _FAINT * min(1, 5 * counts[best.id] / best.citers))
