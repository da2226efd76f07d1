"""Collects the citers of some papers, and the results that cite or use those papers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.answers.evidence import Path
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.people import Author
from citewalk.graph.model.person_names import read_name
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import Role
from citewalk.graph.questions.papers.citing import hit_order, with_paths
from citewalk.graph.stores.reader import CitingFilter, CitingHits, Hit, Reader


class YearCount(Model):
    year: int
    citers: int = Field(description="How many citing papers first appeared in this year.")
    results: int = Field(description="How many results have this year, or a paper of this year.")


class RankedResult(Model):
    """A result with its score and rank on its board's main metric."""

    id: str
    method: str | None
    benchmark: Ref
    metric: str | None
    raw: str | None
    rank: int | None
    ranked: int

    @classmethod
    def of(cls, result: Result) -> "RankedResult":
        score = next(iter(result.scores), None)
        return cls(
            id=result.id,
            method=result.method and result.method.name,
            benchmark=result.benchmark,
            metric=score and score.metric,
            raw=score and score.raw,
            rank=result.rank,
            ranked=result.ranked,
        )


class Resting(RankedResult):
    """A result that cites or uses one of the papers."""

    paper: PaperRef | None = Field(description="The paper that reports it.")
    rests_on: PaperRef
    via: Role
    hops: int
    inferred: bool
    evidence: Path


class Credit(Model):
    paper: PaperRef
    citers: int
    results: int = Field(description="How many results the paper reports.")
    best_result: RankedResult | None
    resting: int = Field(description="How many results cite it, or use what it introduced.")


@dataclass
class Reach:
    targets: Mapping[str, Paper]
    found: dict[str, CitingHits]
    hits: dict[str, list[Hit]]
    """Like `citers`, this is keyed by the target paper's id."""
    citers: dict[str, list[str]]
    results: dict[str, Result]
    papers: dict[str, Paper]
    """The citers, and the papers of the results."""

    @classmethod
    def of(cls, graph: Reader, targets: Collection[Paper], scope: CitingFilter) -> "Reach":
        found, every = {}, graph.counts().results
        for target in targets:
            graph.deadline.check()
            found[target.id] = graph.citing_results(target.id, scope, every)
        hits = {target: some.hits for target, some in found.items()}
        results = graph.nodes(Result, {hit.result for some in hits.values() for hit in some})
        citers = graph.neighbours(list(found), "citers")
        reporting = {result.paper.paper for result in results.values() if result.paper}
        papers = graph.papers(reporting.union(*citers.values()))
        return cls({t.id: t for t in targets}, found, hits, citers, results, papers)

    @property
    def all_citers(self) -> set[str]:
        return set[str]().union(*self.citers.values())

    def leave_out_own(self, graph: Reader) -> int:
        """Drop self-citations: those from a target, or from a paper that shares an author with it.

        Returns how many of the remaining citers have no known authors.
        """
        by_hits = {hit.paper for hits in self.hits.values() for hit in hits}
        bylines = graph.bylines({*self.papers, *by_hits, *self.targets})
        for target in self.targets:
            ours = _Byline(bylines.get(target, ()))

            def is_own(paper: str | None, ours: _Byline = ours) -> bool:
                return paper in self.targets or ours.shares_author(bylines.get(paper or "", ()))

            self.citers[target] = [paper for paper in self.citers[target] if not is_own(paper)]
            self.hits[target] = [
                hit
                for hit in self.hits[target]
                if not is_own(self._reporter(self.results[hit.result]))
                and not (hit.hops and is_own(hit.paper))
            ]
        kept = {hit.result for hits in self.hits.values() for hit in hits}
        self.results = {name: self.results[name] for name in kept}
        return len(self.all_citers - bylines.keys())

    def by_year(self) -> list[YearCount]:
        """List every year in the span. Years before the first target are dating errors."""
        citers = Counter(_year(self.papers[paper].appeared) for paper in self.all_citers)
        results = Counter(map(self._year_of, self.results.values()))
        earliest = min((_year(paper.appeared) for paper in self.targets.values()), default=0)
        years = [year for year in citers + results if year and year >= earliest]
        span = range(min(years), max(years) + 1) if years else ()
        return [YearCount(year=year, citers=citers[year], results=results[year]) for year in span]

    def credit(self, graph: Reader) -> list[Credit]:
        """Summarise each target, the most cited first."""
        reported = reported_by(graph, self.targets)
        credits = [
            Credit(
                paper=PaperRef.of(paper),
                citers=len(self.citers[paper.id]),
                results=len(own),
                best_result=RankedResult.of(own[0]) if own else None,
                resting=len({hit.result for hit in self.hits[paper.id]}),
            )
            for paper in self.targets.values()
            for own in [reported.get(paper.id, [])]
        ]
        return sorted(credits, key=lambda c: (-c.citers, -c.resting, -c.results, c.paper.id))

    def best(self, graph: Reader, scope: CitingFilter, most: int) -> list[Resting]:
        """Pick the best results of other papers, one per paper, preferring different tasks."""
        ways = sorted(
            ((hit, target) for target, hits in self.hits.items() for hit in hits),
            key=lambda way: (-way[0].weight, way[0].result, hit_order(way[0]), way[1], way[0]),
        )
        chosen: dict[str, tuple[Hit, str]] = {}
        tasks: set[str] = set()
        for is_first_round in (True, False):
            for hit, target in ways:
                result = self.results[hit.result]
                by = self._reporter(result) or result.id
                is_new = by not in chosen and not (is_first_round and result.task in tasks)
                if is_new and len(chosen) < most and by not in self.targets:
                    chosen[by] = hit, target
                    tasks.add(result.task)

        def resting(hit: Hit, target: str) -> Resting:
            result = self.results[hit.result]
            [found] = with_paths(graph, self.targets[target], [(hit, result)], scope.inferred)
            reporter = self.papers.get(self._reporter(result) or "")
            return Resting(
                **dict(RankedResult.of(result)),
                paper=PaperRef.of(reporter) if reporter else None,
                rests_on=PaperRef.of(self.targets[target]),
                via=hit.role,
                hops=hit.hops,
                inferred=found.inferred,
                evidence=found.evidence,
            )

        return [resting(*way) for way in sorted(chosen.values(), key=ways.index)]

    @staticmethod
    def _reporter(result: Result) -> str | None:
        return result.paper and result.paper.paper

    def _year_of(self, result: Result) -> int:
        reporter = self.papers.get(self._reporter(result) or "")
        return _year(result.date or (reporter.appeared if reporter else None))


def reported_by(graph: Reader, papers: Collection[str]) -> dict[str, list[Result]]:
    """Map each paper to its own results, the best first."""
    reported = defaultdict(list)
    results = graph.pointing_to(Result, "REPORTED_IN", papers)
    for result in sorted(results, key=lambda result: (-result.weight, result.id)):
        if result.paper:
            reported[result.paper.paper].append(result)
    return reported


class _Byline:
    def __init__(self, authors: Sequence[Author]) -> None:
        self._ids = {one for author in authors for one in author.ids}
        self._names = defaultdict(list)
        for name in (read_name(author.name) for author in authors):
            self._names[name.term].append(name)

    def shares_author(self, authors: Iterable[Author]) -> bool:
        """A matching initial is enough, so that a doubtful case never adds to anyone's credit."""
        return any(
            not self._ids.isdisjoint(author.ids)
            or any(
                ours.fits(name)
                and (ours.first == name.first or not ours.is_full or not name.is_full)
                for ours in self._names.get(name.term, ())
            )
            for author in authors
            for name in [read_name(author.name)]
        )


def _year(date: str | None) -> int:
    return int(date[:4]) if date else 0
