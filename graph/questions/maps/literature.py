"""Finds the literature around a paper, board, task or search, and its most important papers.

Each paper belongs to the literature to a degree from 0 to 1. A paper is important if that
literature cites it and the rest of the store does not.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import log1p

from citewalk.graph.model.nodes import Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.names.spelling import terms_of
from citewalk.graph.questions.search.meaning import chosen_model
from citewalk.graph.questions.search.sentences import ranked
from citewalk.graph.stores.reader import Reader

_MOST = 2_000
"""The most papers in a literature, and the most citers followed from one paper."""
_ENOUGH = 300
"""A literature smaller than this is widened with papers that cite its members."""
_FEW_CITERS = 10
_IN_ABSTRACT = 0.4


@dataclass
class Literature:
    belonging: dict[str, float]
    standing: Mapping[str, float] = field(default_factory=dict)
    """Each paper's merit apart from citations, such as a high rank, from 0 to 1."""
    pinned: Sequence[str] = ()
    """The papers that the map must show, in order of priority."""
    references: dict[str, list[str]] = field(default_factory=dict)
    papers: dict[str, Paper] = field(default_factory=dict)

    def most_important(self, graph: Reader, size: int) -> dict[str, float]:
        """Return the best papers with their scores, the highest first."""
        self.belonging = _heaviest(self.belonging, _MOST)
        self.references = graph.neighbours(self.belonging, "references")
        here = defaultdict[str, float](float)
        for citing, weight in self.belonging.items():
            for cited in self.references[citing]:
                here[cited] += weight
        candidates = {*_heaviest(here, 8 * size), *self.belonging, *self.pinned}
        self.papers = graph.papers(candidates)
        citing_dates = sorted(
            (self.papers[paper].appeared or "9999", weight)
            for paper, weight in self.belonging.items()
            if self.references[paper]
        )
        before = [0, *accumulate(weight for _, weight in citing_dates)]

        def score(paper: Paper) -> float:
            """A young paper has had fewer chances to be cited."""
            belongs, cited = self.belonging.get(paper.id, 0), here[paper.id]
            later = before[-1] - before[bisect_left(citing_dates, (paper.appeared or "", 0))]
            youth = ((before[-1] + 1) / (later + 0.1 * before[-1] + 1)) ** 0.5
            share = (cited + belongs) / (paper.citers + _FEW_CITERS)
            own = belongs * (0.3 * log1p(paper.citers) + 0.1) + 4 * self.standing.get(paper.id, 0)
            weight = (cited * youth + own) * share ** (0.75 - 0.5 * belongs)
            return round(float(weight if paper.title else weight / 3), 9)

        scores = {name: score(paper) for name, paper in self.papers.items()}
        chosen = list(dict.fromkeys([*self.pinned[: size // 4 or 1], *_heaviest(scores, size)]))[
            :size
        ]
        return _heaviest({paper: scores[paper] for paper in chosen}, size)


def around_paper(graph: Reader, paper: Paper) -> Literature:
    citers = graph.most_cited_neighbours(paper.id, "citers", _MOST)
    references = graph.most_cited_neighbours(paper.id, "references", _MOST)
    belonging = {cited.id: 0.7 for cited in references} | {citer.id: 1.0 for citer in citers}
    # The paper's own references say more about its field than those of any one citer.
    standing = {cited.id: 0.25 for cited in references}
    return Literature(_widened(graph, belonging | {paper.id: 1}), standing, [paper.id])


def around_results(graph: Reader, results: Sequence[Result], inferred: bool) -> Literature:
    """A paper that is known for other tasks brings only a part of its citers to this one."""
    here, standing = defaultdict[str, int](int), defaultdict[str, float](float)
    heaviest = max((result.weight for result in results), default=0) or 1
    leaders = []
    for result in sorted(results, key=lambda result: (-result.weight, result.id)):
        if paper := result.paper and result.paper.followed(inferred):
            here[paper] += 1
            standing[paper] = max(standing[paper], (result.weight / heaviest) ** 0.3)
            leaders += [paper] if (result.rank or 99) <= min(10, result.ranked / 5) else []
    tasks, on_task, anywhere = {r.task for r in results}, here.copy(), defaultdict[str, int](int)
    asked = {result.id for result in results}
    known = [paper.id for paper in graph.papers(here).values() if paper.citers >= 3 * _FEW_CITERS]
    for result in graph.pointing_to(Result, "REPORTED_IN", known):
        if result.paper and result.id not in asked:
            (on_task if result.task in tasks else anywhere)[result.paper.paper] += 1
    belonging = {
        paper: max(0.2, on_task[paper] / (on_task[paper] + anywhere[paper])) for paper in here
    }
    pinned = list(dict.fromkeys(leaders))[:12]
    return Literature(_with_followers(graph, belonging), standing, pinned)


def around_words(graph: Reader, text: str) -> Literature:
    if not (terms := terms_of(text)):
        return Literature({})
    belonging = {hit.id: _IN_ABSTRACT for hit in graph.with_terms("paper", terms, _MOST)[1]}
    belonging |= {hit.id: 1 for hit in graph.with_terms("paper", terms, _MOST, anywhere=False)[1]}
    if len(terms) > 2 and len(belonging) < _ENOUGH:
        hits = ranked(graph, text, chosen_model())[:_ENOUGH]
        # These only resemble the text, so their citers would lead off its subject.
        return Literature({hit.paper.id: hit.fit for hit in hits if hit.fit > 0.1} | belonging)
    return Literature(_with_followers(graph, belonging))


def around_papers(graph: Reader, papers: Sequence[str]) -> Literature:
    belonging = _with_followers(graph, dict.fromkeys(papers, 1.0))
    return Literature(_widened(graph, belonging), dict.fromkeys(papers, 1.0), papers)


def _with_followers(graph: Reader, own: dict[str, float]) -> dict[str, float]:
    """Add papers that cite several of `own`. Citing a very popular paper counts for little."""
    votes = _citing(graph, own)
    return {paper: min(0.8, vote / 3) for paper, vote in votes.items() if vote > 0.5} | own


def _widened(graph: Reader, belonging: dict[str, float]) -> dict[str, float]:
    if len(belonging) >= _ENOUGH:
        return belonging
    votes = _heaviest(_citing(graph, belonging), _ENOUGH - len(belonging))
    most = max(votes.values(), default=1)
    return {paper: 0.5 * vote / most for paper, vote in votes.items()} | belonging


def _citing(graph: Reader, weights: Mapping[str, float]) -> dict[str, float]:
    modest = sorted(p.id for p in graph.papers(weights).values() if p.citers <= _MOST)
    citers = graph.neighbours(modest, "citers")
    votes = defaultdict[str, float](float)
    for paper in modest:
        vote = weights[paper] * min(1, (30 / (len(citers[paper]) or 1)) ** 0.5)
        for citing in citers[paper]:
            votes[citing] += vote
    return votes


def _heaviest(weights: Mapping[str, float], most: int) -> dict[str, float]:
    order = sorted(weights)
    order.sort(key=weights.__getitem__, reverse=True)
    return {paper: weights[paper] for paper in order[:most]}
