"""Finds papers similar to some given ones, and the works that the group cites or is cited by.

A candidate shares references with a paper, is cited together with it, cites it or is cited by it,
or is on its boards. A shared neighbour weighs less the higher its degree, and each sum is scaled
down for well-connected papers. A use or comparison raises the score, and a mention lowers it.
Shared title words raise a score, but never add a candidate.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Page, PaperRef, Window
from citewalk.graph.answers.options import SHORT_LIMIT, About, Inferred, Limit, Offset
from citewalk.graph.model.edges import EdgeType
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.purposes import Purpose, Purposes, weight
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import count, words
from citewalk.graph.names.naming import find_paper
from citewalk.graph.stores.reader import Numbers, Reader, Reporter, Side
from citewalk.graph.vocabulary import word_set

# Neighbours above this degree are skipped: they carry little signal and are slow to expand.
_MOST_LINKS = 1_000
_MOST_CITERS = 300
_CANDIDATES = 300
_GROUP, _COMMON = 20, 10
_LINK_WEIGHT, _BOARD_WEIGHT = 0.5, 0.25
_TO_PAPERS: tuple[EdgeType, ...] = ("REPORTED_IN", "STATED_IN")
_LINKS: dict[Purpose, str] = {"uses": "a use", "compares": "a comparison"}
_PLAIN_WORDS = word_set("common-title-words")


class Similarity(Model):
    paper: PaperRef
    score: float
    reason: str
    shared_references: int
    cited_together: int
    same_boards: int
    inferred: bool = Field(description="Whether only a guess puts the two on one board.")


class Common(Model):
    paper: PaperRef
    count: int = Field(description="How many papers of the group cite it, or are cited by it.")


class Similar(Page[Similarity]):
    """Similar papers, and the works that the group cites (prior) or is cited by (later).

    The group is the papers asked about. A single paper is joined by the 20 most similar.
    """

    prior_works: list[Common]
    later_works: list[Common]


@dataclass(slots=True)
class _Evidence:
    coupling: float
    cocitation: float
    shared_references: int
    cited_together: int
    is_linked: bool
    purposes: Purposes
    boards: int
    board_share: float
    is_guessed: bool


class _Ways(NamedTuple):
    """A paper stands here once for each way in which it is reached."""

    papers: Numbers
    weights: NDArray[np.float64]


def _similarity(paper: Paper, score: float, evidence: list[tuple[float, _Evidence]]) -> Similarity:
    """The counts are for the nearest seed alone, since a sum would count a paper many times."""
    _, seen = max(evidence, key=lambda scored: scored[0])
    references, together, boards = seen.shared_references, seen.cited_together, seen.boards
    is_guessed, others = seen.is_guessed, len(evidence) - 1
    how = next((link for purpose, link in _LINKS.items() if purpose in seen.purposes), "a citation")
    parts = (
        (references, f"shares {count(references, 'reference')}"),
        (together, f"cited together by {count(together, 'paper')}"),
        (boards, f"on {boards:,} of the same boards{' (inferred)' if is_guessed else ''}"),
        (seen.is_linked, f"linked by {how}"),
        (others, f"and like {others} more of the given papers"),
    )
    return Similarity(
        paper=PaperRef.of(paper),
        score=round(score, 6),
        reason=", ".join(text for holds, text in parts if holds),
        shared_references=references,
        cited_together=together,
        same_boards=boards,
        inferred=is_guessed,
    )


def similar(
    graph: Reader,
    *papers: Annotated[str, About("One paper or several.", alias="also")],
    inferred: Inferred = True,
    uncited: Annotated[bool, About("Leave out the papers that these cite already.")] = False,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> Similar:
    """Which papers are like these, and why?"""
    window = Window(limit, offset)
    limits.check_range("The number of papers", len(papers), 1, limits.SEEDS)
    found = [find_paper(graph, name) for name in papers]
    seeds = sorted({paper for paper, _ in found}, key=lambda paper: paper.id)
    scores: defaultdict[str, float] = defaultdict(float)
    evidence: defaultdict[str, list[tuple[float, _Evidence]]] = defaultdict(list)
    related: dict[str, Paper] = {}
    known = {paper.id for paper in seeds}
    if uncited:
        known.update(*graph.neighbours(sorted(known), "references").values())
    for seed in seeds:
        graph.deadline.check()
        candidates = _candidates(graph, seed, inferred, leaving_out=known)
        related |= graph.papers(candidates)
        title_words = set(words(seed.title or ""))
        for name, seen in candidates.items():
            scores[name] += (score := _score(seed, title_words, related[name], seen))
            evidence[name].append((score, seen))
    ranked = sorted(scores, key=lambda name: (-round(scores[name], 6), name))
    group = [seed.id for seed in seeds] + (ranked[:_GROUP] if len(seeds) == 1 else [])
    details = graph.details([seed.id for seed in seeds])
    return Similar(
        **window.of(len(ranked)),
        items=[_similarity(related[n], scores[n], evidence[n]) for n in window.cut(ranked)],
        prior_works=_common(graph, group, "references"),
        later_works=_common(graph, group, "citers"),
        taken_for=[taken for _, taken in found],
        advice=[note for seed in seeds for note in advice.on_references(seed, details[seed.id])],
    )


def _candidates(
    graph: Reader, seed: Paper, inferred: bool, leaving_out: set[str]
) -> dict[str, _Evidence]:
    """Keep only the candidates with the most evidence, because scoring each needs a look-up."""
    references = graph.most_cited_neighbours(seed.id, "references", limits.ITEMS)
    citers = graph.most_cited_neighbours(seed.id, "citers", _MOST_CITERS)
    known = {b: purposes for (_, b), purposes in graph.purposes([seed.id], "references").items()}
    known |= {a: purposes for (a, _), purposes in graph.purposes([seed.id], "citers").items()}
    linked = {paper.id for paper in (*references, *citers)}.union(known)
    own = [r for edge in _TO_PAPERS for r in graph.pointing_to(Result, edge, [seed.id])]
    rows = graph.reporters({result.benchmark.id for result in own})
    boards, rivals = _rivals(seed.id, rows, inferred)
    stated = _rivals(seed.id, rows, inferred=False)[1]
    share = {rival: number / boards for rival, number in rivals.items()}

    ways = [_onward(graph, references, "citers"), _onward(graph, citers, "references")]
    ways += [_weighed(graph, dict.fromkeys(linked, 1.0)), _weighed(graph, share)]
    numbers, places = np.unique(np.concatenate([way.papers for way in ways]), return_inverse=True)
    parts = np.split(places, np.cumsum([len(way.papers) for way in ways[:-1]]))
    sums = [np.bincount(p, way.weights, len(numbers)) for p, way in zip(parts, ways, strict=True)]
    counts = [np.bincount(part, minlength=len(numbers)) for part in parts[:2]]
    strength = np.where(np.isin(numbers, graph.numbers(leaving_out)), 0, sum(sums))
    strongest = _strongest(graph, numbers, strength)
    columns = (column[[*strongest.values()]].tolist() for column in (*sums[:2], *counts))
    return {
        name: _Evidence(
            coupling,
            cocitation,
            shared,
            together,
            name in linked,
            known.get(name, ()),
            rivals.get(name, 0),
            share.get(name, 0.0),
            rivals.get(name, 0) > stated.get(name, 0),
        )
        for name, coupling, cocitation, shared, together in zip(strongest, *columns, strict=True)
    }


def _onward(graph: Reader, papers: Iterable[Paper], side: Side) -> _Ways:
    """The papers in these papers' lists. A long list gives each of them less weight."""
    modest = [paper.id for paper in papers if getattr(paper, side) <= _MOST_LINKS]
    lengths, listed = graph.numbered_neighbours(modest, side)
    return _Ways(listed, np.repeat([n and n**-0.5 for n in lengths.tolist()], lengths))


def _weighed(graph: Reader, weights: dict[str, float]) -> _Ways:
    return _Ways(graph.numbers(weights), np.fromiter(weights.values(), float))


def _strongest(graph: Reader, numbers: Numbers, strength: NDArray[np.float64]) -> dict[str, int]:
    """The ids of the strongest papers, with their places. Only those and their ties are named."""
    least = np.sort(strength)[-_CANDIDATES:][:1]
    places = np.flatnonzero((strength > 0) & (strength >= least))
    named = zip((-strength[places]).tolist(), graph.ids_at(numbers[places]), places, strict=True)
    return {name: int(place) for _, name, place in sorted(named)[:_CANDIDATES]}


def _rivals(seed: str, rows: set[Reporter], inferred: bool) -> tuple[int, Counter[str]]:
    """Return the number of the seed's boards, and on how many of them each paper has a result."""
    entries = {(row.paper if inferred else row.stated, row.board) for row in rows}
    boards = {board for paper, board in entries if paper == seed}
    return len(boards), Counter(paper for paper, board in entries if paper and board in boards)


def _score(seed: Paper, ours: set[str], other: Paper, seen: _Evidence) -> float:
    citers = max(1, other.citers)
    theirs = set(words(other.title or ""))
    shared = [word for word in ours & theirs if len(word) > 3 and word not in _PLAIN_WORDS]
    coupling = seen.coupling / max(1, seed.references * other.references) ** 0.25
    together = seen.cocitation / (max(1, min(seed.citers, _MOST_CITERS)) ** 0.25 * citers**0.4)
    if seed.references and not other.references:
        coupling = together  # Its references are not known, which does not mean that they differ.
    evidence = coupling + together + _BOARD_WEIGHT * seen.board_share
    return float(
        evidence * weight(seen.purposes) ** 0.5
        + _LINK_WEIGHT * seen.is_linked / max(1, other.citers + other.references) ** 0.25
        + len(shared) / max(1, len(ours) * len(theirs)) ** 0.5
    )


def _common(graph: Reader, group: Collection[str], side: Side) -> list[Common]:
    followed = [p.id for p in graph.papers(group).values() if getattr(p, side) <= 10 * _MOST_LINKS]
    counts = graph.shared_neighbours(followed, side)
    best = sorted(counts.keys() - group, key=lambda name: (-counts[name], name))[:_COMMON]
    papers = graph.papers(best)
    return [Common(paper=PaperRef.of(papers[name]), count=counts[name]) for name in best]
