"""Collects the citers of some papers, the results that cite or use them, and why they do."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product

from pydantic import Field

from citewalk.graph import limits
from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.answers.evidence import Path
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.people import Author
from citewalk.graph.model.person_names import read_name
from citewalk.graph.model.protocols import Protocol
from citewalk.graph.model.purposes import TELLING, Purpose, Purposes, in_order, passes, tier
from citewalk.graph.model.records import Model
from citewalk.graph.model.roles import Role
from citewalk.graph.questions.papers.citing import with_paths
from citewalk.graph.questions.papers.citing_order import hit_order, surroundings
from citewalk.graph.stores.reader import CitingFilter, CitingHits, Hit, Pair, Reader

_SURE = 0.7  # Only a citation with this confidence is quoted.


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
    protocol: list[Protocol]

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
            protocol=result.protocol,
        )


class Linked(RankedResult):
    """A result that cites or uses one of the papers."""

    paper: PaperRef | None = Field(description="The paper that reports it.")
    work: PaperRef = Field(description="The paper that it cites or uses.")
    purposes: list[Purpose] = Field(description="It rests on the work only if `uses` is here.")
    via: Role
    hops: int
    inferred: bool
    evidence: Path


class Quote(Model):
    """The place at which a citer shows that it uses a work, or compares with it."""

    paper: PaperRef
    work: PaperRef
    purposes: list[Purpose]
    purpose_reason: str


class Credit(Model):
    paper: PaperRef
    citers: int
    results: int = Field(description="How many results the paper reports.")
    best_result: RankedResult | None
    resting: int = Field(description="How many results of other papers are known to use it.")


@dataclass
class Reach:
    targets: Mapping[str, Paper]
    scope: CitingFilter
    found: dict[str, CitingHits]
    hits: dict[str, list[Hit]]
    """By the target paper's id, like `citers`. A target's own results are left out."""
    citers: dict[str, list[str]]
    known: dict[Pair, Purposes]
    results: dict[str, Result]
    papers: dict[str, Paper]
    """The citers, and the papers of the results."""

    @classmethod
    def of(cls, graph: Reader, targets: Collection[Paper], scope: CitingFilter) -> "Reach":
        found, every = {}, graph.counts().results
        for target in targets:
            graph.deadline.check()
            around = surroundings(graph, target) if len(targets) <= limits.SEEDS else None
            found[target.id] = graph.citing_results(target.id, replace(scope, around=around), every)
        results = graph.nodes(Result, {hit.result for some in found.values() for hit in some.hits})
        hits = {
            target: [hit for hit in some.hits if cls._reporter(results[hit.result]) != target]
            for target, some in found.items()
        }
        results = {hit.result: results[hit.result] for some in hits.values() for hit in some}
        known = graph.purposes(list(found), "citers")
        citers = {
            target: [one for one in listed if passes(known.get((one, target), ()), scope.purposes)]
            for target, listed in graph.neighbours(list(found), "citers").items()
        }
        reporting = {result.paper.paper for result in results.values() if result.paper}
        papers = graph.papers(reporting.union(*citers.values()))
        return cls({t.id: t for t in targets}, scope, found, hits, citers, known, results, papers)

    def purposes_of(self, hit: Hit) -> Purposes:
        """To use a method or dataset is to use the paper. A longer chain tells only by a filter."""
        if not hit.hops:
            return ("uses",)
        return ("uses",) if hit.hops > 1 and self.scope.purposes == {"uses"} else hit.purposes

    def result_purposes(self, targets: Iterable[str] = ()) -> dict[str, Purposes]:
        hits = (hit for target in targets or self.hits for hit in self.hits[target])
        return _merged((hit.result, self.purposes_of(hit)) for hit in hits)

    def citer_purposes(self) -> dict[str, Purposes]:
        pairs = ((one, target) for target, listed in self.citers.items() for one in listed)
        return _merged((pair[0], self.known.get(pair, ())) for pair in pairs)

    def resting(self, targets: Iterable[str] = ()) -> int:
        return sum("uses" in purposes for purposes in self.result_purposes(targets).values())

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
                resting=self.resting([paper.id]),
            )
            for paper in self.targets.values()
            for own in [reported.get(paper.id, [])]
        ]
        return sorted(credits, key=lambda c: (-c.citers, -c.resting, -c.results, c.paper.id))

    def quotes(self, graph: Reader, most: int) -> list[Quote]:
        """Pick the surest sentences of much cited papers, one for each citer."""
        pairs = [
            (one, target)
            for target, listed in self.citers.items()
            for one in listed
            if tier(self.known.get((one, target), ())) == TELLING and one not in self.targets
        ]
        pairs.sort(key=lambda pair: (-self.papers[pair[0]].citers, pair))
        evidence, chosen = graph.citations(pairs := pairs[: 10 * most]), dict[str, Quote]()

        def is_weak(pair: Pair) -> tuple[bool, bool]:
            said = evidence[pair]
            is_a_sentence = any(text in (said.purpose_reason or "") for text in said.sentences)
            return (said.confidence or 1) < _SURE, not is_a_sentence

        for citing, cited in sorted(pairs, key=is_weak):
            if citing not in chosen and not is_weak((citing, cited))[0]:
                ends = PaperRef.of(self.papers[citing]), PaperRef.of(self.targets[cited])
                chosen[citing] = Quote(paper=ends[0], work=ends[1], **dict(evidence[citing, cited]))
        return list(chosen.values())[:most]

    def best(self, graph: Reader, most: int) -> list[Linked]:
        """Pick the best results of other papers, one per paper, of varied tasks and works.

        A result whose paper only mentions the work is never picked.
        """

        def order(way: tuple[Hit, str]) -> tuple[object, ...]:
            hit, target = way
            is_remote = hit.role == "dataset", not hit.hops, not hit.nearness
            standing = tier(self.purposes_of(hit)), *is_remote
            return *standing, -hit.weight, hit.result, hit_order(hit), target, hit

        every = ((hit, target) for target, hits in self.hits.items() for hit in hits)
        ways = sorted((way for way in every if "mentions" not in way[0].purposes), key=order)
        chosen: dict[str, tuple[Hit, str]] = {}
        tasks, works = set[str](), set[str]()
        groups = [list(group) for _, group in groupby(ways, lambda way: order(way)[:4])]
        for group, is_first_round in product(groups, (True, False)):
            for hit, target in group:
                result = self.results[hit.result]
                by = self._reporter(result) or result.id
                repeats = result.task in tasks or (target in works and len(self.targets) > 1)
                is_new = by not in chosen and not (is_first_round and repeats)
                if is_new and len(chosen) < most and by not in self.targets:
                    chosen[by] = hit, target
                    tasks.add(result.task)
                    works.add(target)

        def linked(hit: Hit, target: str) -> Linked:
            result = self.results[hit.result]
            [found] = with_paths(graph, self.targets[target], [(hit, result)], self.scope)
            reporter = self.papers.get(self._reporter(result) or "")
            return Linked(
                **dict(RankedResult.of(result)),
                paper=PaperRef.of(reporter) if reporter else None,
                work=PaperRef.of(self.targets[target]),
                purposes=list(self.purposes_of(hit)),
                via=hit.role,
                hops=hit.hops,
                inferred=found.inferred,
                evidence=found.evidence,
            )

        return [linked(*way) for way in sorted(chosen.values(), key=order)]

    @staticmethod
    def _reporter(result: Result) -> str | None:
        return result.paper and result.paper.paper

    def _year_of(self, result: Result) -> int:
        reporter = self.papers.get(self._reporter(result) or "")
        return _year(result.date or (reporter.appeared if reporter else None))


def _merged(said: Iterable[tuple[str, Purposes]]) -> dict[str, Purposes]:
    """What has several links only mentions the work if all of them do."""
    lists = defaultdict(list)
    for name, purposes in said:
        lists[name].append(purposes)
    return {
        name: tuple(in_order({p for some in listed for p in some} - {"mentions"})) or min(listed)
        for name, listed in lists.items()
    }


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
