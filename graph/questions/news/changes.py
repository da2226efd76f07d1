"""Compares what the graph holds about a subject with what the user has seen of it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from citewalk.graph.model.dates import months_after
from citewalk.graph.model.nodes import Benchmark, Result, Score
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import digest, method_key
from citewalk.graph.model.watches import Best, Seen
from citewalk.graph.questions.news.subjects import Holdings

_LATE_MONTHS = 6  # Services take a few months to list a paper. Anything slower is older work.


@dataclass
class Move:
    """A result that is new, or whose rank has changed."""

    kind: Literal["record", "rank", "result"]
    result: Result
    metric: str | None = None
    was: int | None = None
    rival: Result | None = None
    """The best of the results that a record is ahead of, or the leader of a result that fell."""
    rival_was: int | None = None  # It is set if the rival is watched, and has lost its lead.

    @property
    def score(self) -> Score | None:
        return self.result.score(self.metric) or next(iter(self.result.scores), None)


@dataclass
class Changes:
    now: Holdings
    seen: Seen
    whole: dict[str, list[Result]] = field(default_factory=dict)
    """The results of the boards that have been read. Subjects share it."""

    @cached_property
    def papers(self) -> list[Paper]:
        """The papers that have come to count as an author's."""
        new = self._unseen(self.now.papers, self.seen.papers) if self.now.person else []
        return list(self.now.graph.papers(new).values())

    @cached_property
    def citers(self) -> dict[str, list[str]]:
        new = self._unseen(self.now.citers, self.seen.citers)
        cited = {c: [p for p in self.now.citers[c] if p not in self._old_papers] for c in new}
        return {citer: papers for citer, papers in cited.items() if papers}

    @cached_property
    def joined(self) -> list[Benchmark]:
        """The boards that have gained another board's rows, which are not new for that."""
        return [
            board
            for board in self._changed_boards
            if not set(board.same_as) <= set(self.seen.joined)
            if not self.seen.best.keys().isdisjoint([board.id, *board.same_as])
        ]

    def moves(self) -> list[Move]:
        unclear = {board.id for board in self.joined}
        old = {result.id for result, paper in self.now.results if paper in self._old_papers}
        return [
            m
            for m in self._moves
            if m.result.benchmark.id not in unclear and m.result.id not in old
        ]

    def all_seen(self) -> Seen:
        def grown(known: list[str], now: Iterable[str]) -> list[str]:
            return known + sorted(set(now).difference(known))

        seen, best = self.seen, dict(self.seen.best)
        for board, results in self._by_board.items():
            metric = _main_metric(results)
            if (first := _first(results, metric)) and (score := first.score(metric)) and score.rank:
                best[board] = Best(result=first.id, **dict(score))
        return Seen(
            at=seen.at,
            papers=grown(seen.papers, self.now.papers),
            citers=grown(seen.citers, self.now.citers),
            results=grown(seen.results, (sign for r in self._other_ids for sign in _signs(r))),
            best=best,
            joined=grown(seen.joined, (part for b in self._changed_boards for part in b.same_as)),
        )

    def _unseen(self, papers: Collection[str], seen: list[str]) -> list[str]:
        """A paper that has only gained a better id is not new."""
        if new := set(papers).difference(seen):
            new -= set(map(self.now.graph.paper_with, set(seen).difference(papers)))
        return sorted(new)

    @cached_property
    def _old_papers(self) -> set[str]:
        """An old paper that is only now known as the author's brings no new citers or results."""
        return {paper.id for paper in self.papers if is_older(paper.appeared, self.seen.at)}

    @cached_property
    def _new(self) -> set[str]:
        known = set(self.seen.results)
        return {result.id for result in self._other_ids if known.isdisjoint(_signs(result))}

    @cached_property
    def _moves(self) -> list[Move]:
        moves = []
        for board, results in self._by_board.items():
            earlier = self.seen.best.get(board)
            is_kept = earlier and any(result.score(earlier.metric) for result in results)
            # Ranks are compared on the metric that was the main one when they were seen.
            metric = earlier.metric if earlier and is_kept else _main_metric(results)
            top = self._at_the_top(board, results, metric, earlier)
            others = (r for r in results if r.id in self._new and not (top and top.result is r))
            moves += [*filter(None, [top]), *(Move("result", result, metric) for result in others)]
        return moves

    @cached_property
    def _changed_boards(self) -> list[Benchmark]:
        ids = {move.result.benchmark.id for move in self._moves}
        return list(self.now.graph.nodes(Benchmark, ids).values()) if ids else []

    @cached_property
    def _by_board(self) -> dict[str, list[Result]]:
        boards = self._telling_results() if self.now.boards else {}
        for result, _ in self.now.results:
            boards.setdefault(result.benchmark.id, []).append(result)
        return boards

    @cached_property
    def _other_ids(self) -> list[Result]:
        known = set(self.seen.results)
        return [r for results in self._by_board.values() for r in results if r.id not in known]

    def _telling_results(self) -> dict[str, list[Result]]:
        """Read only the unseen results and the last leader of a board, if one of them leads."""
        graph, known, boards = self.now.graph, set(self.seen.results), {}
        leaders = {best.result for best in self.seen.best.values()}
        listed = sorted(graph.result_ids(self.now.boards).items())
        wanted = {b: sorted(r for r in ids if r not in known or r in leaders) for b, ids in listed}
        read = graph.nodes(Result, [name for names in wanted.values() for name in names])
        for board, names in wanted.items():
            some, earlier = [read[name] for name in names], self.seen.best.get(board)
            metric = earlier.metric if earlier else _main_metric(some)
            is_led = any(_rank(result, metric) == result.rank == 1 for result in some)
            boards[board] = some if is_led or not (some or earlier) else self._whole(board)
        return boards

    def _at_the_top(
        self, board: str, results: list[Result], metric: str | None, earlier: Best | None
    ) -> Move | None:
        """What has happened to the subject's best result on a board."""
        if not (best := _first(results, metric)):
            return None
        rank, is_new = _rank(best, metric), best.id in self._new
        if is_new and rank == 1:
            older = (r for r in self._whole(board) if r.id not in self._new)
            rival = _first(older, metric)
            is_ahead = rival and _rank(rival, metric) != 1
            return Move("record", best, metric, rival=rival) if is_ahead else None
        if is_new or not earlier or earlier.metric != metric:
            return None
        if not _is_the_one(best, earlier):  # A score was corrected, or a better one is gone.
            return Move("rank", best, metric) if rank == 1 else None
        if rank == earlier.rank:
            return None
        leader = _first(self._whole(board), metric) if earlier.rank == 1 else None
        return Move("rank", best, metric, earlier.rank, leader)

    def _whole(self, board: str) -> list[Result]:
        if board not in self.whole:
            self.whole[board] = self.now.graph.pointing_to(Result, "ON", [board])
        return self.whole[board]


def _signs(result: Result) -> Iterator[str]:
    """A result's id changes when its row gains a column, so its score marks it too."""
    yield from (result.id, *result.former_ids)
    home = result.paper.paper if result.paper else result.sources[0]
    owners = home, result.method and method_key(result.method.name)
    for score in result.scores[:1]:
        value = score.raw if score.value is None else score.value
        yield from (
            digest(result.benchmark.id, owner, value, length=10) for owner in owners if owner
        )


def _is_the_one(result: Result, earlier: Best) -> bool:
    score = result.score(earlier.metric)
    is_same_score = score is not None and score.raw == earlier.raw
    return is_same_score or earlier.result in (result.id, *result.former_ids)


def _main_metric(results: list[Result]) -> str | None:
    return next((result.scores[0].metric for result in results if result.rank), None)


def is_older(date: str | None, seen_at: str) -> bool:
    return months_after(seen_at[:7], date) > _LATE_MONTHS


def _rank(result: Result, metric: str | None) -> int | None:
    for score in result.scores:
        if score.metric == metric:
            return score.rank
    return None


def _first(results: Iterable[Result], metric: str | None) -> Result | None:
    ranked = [(rank, r.position, r) for r in results if (rank := _rank(r, metric))]
    return min(ranked, key=lambda placed: placed[:2])[2] if ranked else None
