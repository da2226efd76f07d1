"""Compares what the graph holds about a subject with what the user has seen of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from citewalk.graph.model.nodes import Result, Score
from citewalk.graph.model.text import digest, method_key
from citewalk.graph.model.watches import Best, Seen
from citewalk.graph.questions.news.subjects import Holdings


@dataclass
class Move:
    """A result that is new, or whose rank has changed."""

    kind: Literal["record", "rank", "result"]
    result: Result
    metric: str | None = None
    was: int | None = None
    rival: Result | None = None
    """The best of the results that a record is ahead of, or the leader of a result that fell."""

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
    def citers(self) -> dict[str, list[str]]:
        """A citer that has only gained a better id is not new."""
        if new := self.now.citers.keys() - self.seen.citers:
            gone = set(self.seen.citers).difference(self.now.citers)
            new -= set(map(self.now.graph.paper_with, gone))
        return {citer: self.now.citers[citer] for citer in sorted(new)}

    @cached_property
    def results(self) -> dict[str, Result]:
        known = set(self.seen.results)
        return {r.id: r for r in self._other_ids if known.isdisjoint(_signs(r))}

    def moves(self) -> Iterator[Move]:
        for board, results in self._by_board.items():
            earlier = self.seen.best.get(board)
            metric = _metric(results, earlier)
            move = self._at_the_top(board, results, metric, earlier)
            yield from filter(None, [move])
            others = (
                r for r in results if r.id in self.results and not (move and move.result is r)
            )
            yield from (Move("result", result, metric) for result in others)

    def all_seen(self) -> Seen:
        signs = (sign for result in self._other_ids for sign in _signs(result))
        best = dict(self.seen.best)
        for board, results in self._by_board.items():
            metric = _metric(results, None)
            if (first := _first(results, metric)) and (score := first.score(metric)) and score.rank:
                best[board] = Best(result=first.id, **dict(score))
        return Seen(
            at=self.seen.at,
            citers=self.seen.citers + sorted(self.now.citers.keys() - self.seen.citers),
            results=self.seen.results + sorted(set(signs).difference(self.seen.results)),
            best=best,
        )

    @cached_property
    def _by_board(self) -> dict[str, list[Result]]:
        boards = {board: self._whole(board) for board in self.now.boards}
        for result in self.now.reported:
            boards.setdefault(result.benchmark.id, []).append(result)
        return boards

    @cached_property
    def _other_ids(self) -> list[Result]:
        known = set(self.seen.results)
        return [r for results in self._by_board.values() for r in results if r.id not in known]

    def _at_the_top(
        self, board: str, results: list[Result], metric: str | None, earlier: Best | None
    ) -> Move | None:
        """What has happened to the subject's best result on a board."""
        if not (best := _first(results, metric)):
            return None
        rank, is_new = _rank(best, metric), best.id in self.results
        if is_new and rank == 1:
            older = (r for r in self._whole(board) if r.id not in self.results)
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
    """A result's id changes when its row gains a column, so its paper and score mark it too."""
    yield from (result.id, *result.former_ids)
    owners = result.paper and result.paper.paper, result.method and method_key(result.method.name)
    for score in result.scores[:1]:
        value = score.raw if score.value is None else score.value
        yield from (
            digest(result.benchmark.id, owner, value, length=10) for owner in owners if owner
        )


def _is_the_one(result: Result, earlier: Best) -> bool:
    score = result.score(earlier.metric)
    is_same_score = score is not None and score.raw == earlier.raw
    return is_same_score or earlier.result in (result.id, *result.former_ids)


def _metric(results: list[Result], earlier: Best | None) -> str | None:
    """Ranks are compared on the metric that was the board's main one when they were seen."""
    if earlier and any(result.score(earlier.metric) for result in results):
        return earlier.metric
    return next((result.scores[0].metric for result in results if result.rank), None)


def _rank(result: Result, metric: str | None) -> int | None:
    for score in result.scores:
        if score.metric == metric:
            return score.rank
    return None


def _first(results: Iterable[Result], metric: str | None) -> Result | None:
    ranked = [(rank, r.position, r) for r in results if (rank := _rank(r, metric))]
    return min(ranked, key=lambda placed: placed[:2])[2] if ranked else None
