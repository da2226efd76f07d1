"""Compares what the graph holds about a subject with what the user has seen of it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from citewalk.graph.model.dates import months_after
from citewalk.graph.model.nodes import JOINED, Benchmark, Result, Score
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.text import digest, method_key
from citewalk.graph.model.watches import Best, Seen
from citewalk.graph.questions.news.subjects import Holdings
from citewalk.graph.stores.reader import Reader

_LATE_MONTHS = 6  # Services take a few months to list a paper. Anything slower is older work.


def is_older(date: str | None, seen_at: str) -> bool:
    return months_after(seen_at[:7], date) > _LATE_MONTHS


@dataclass
class Move:
    """A result that is new, or whose rank on the board's main metric has changed."""

    kind: Literal["record", "rank", "result"]
    result: Result
    was: int | None = None
    is_tied: bool = False  # Whether it shares the lead.
    rival: Result | None = None
    """The best of the results that a record is ahead of, or the leader of a result that fell."""
    rival_was: int | None = None  # It is set if the rival is watched, and has lost its lead.

    @property
    def score(self) -> Score | None:
        return next(iter(self.result.scores), None)


class Traits(NamedTuple):
    """Digests that identify a row after its id has changed, as it does with any of its cells."""

    claim: str  # Its paper and score, which another source may list again.
    score: str  # Its source and score, which outlast a new name.
    name: str  # Its paper and name, which outlast a corrected score.

    @classmethod
    def of(cls, result: Result) -> "Traits":
        value = next((s.raw if s.value is None else s.value for s in result.scores), None)
        paper, source = result.paper and result.paper.paper, result.sources[0]
        method = result.method and method_key(result.method.name)
        parts = (paper or method, value), (source, value), (paper or source, method)
        return cls(*(digest(result.benchmark.id, *part, length=9) for part in parts))


class Boards(dict[str, list[Result]]):
    """The results of each board, read once for all subjects."""

    def __init__(self, graph: Reader) -> None:
        self._graph = graph
        joined = graph.named(Benchmark, JOINED)
        self.joins = {part: board.id for board in joined for part in (board.id, *board.same_as)}

    def __missing__(self, board: str) -> list[Result]:
        return self.setdefault(board, self._graph.pointing_to(Result, "ON", [board]))


@dataclass
class Changes:
    now: Holdings
    seen: Seen
    boards: Boards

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
    def regrouped(self) -> set[str]:
        """The subject's boards that were joined or parted. Their rows cannot be compared."""
        changed = self.seen.joins.items() ^ self.boards.joins.items()
        return {name for pair in changed for name in pair} & self._results.keys()

    def moves(self) -> list[Move]:
        old = {result.id for result, paper in self.now.results if paper in self._old_papers}
        moves = []
        for board in sorted(self._results.keys() - self.regrouped):
            results = self._results[board]
            top = self._at_the_top(board, results)
            others = (r for r in results if r.id in self._new and not (top and top.result is r))
            moves += [*filter(None, [top]), *(Move("result", result) for result in others)]
        return [move for move in moves if move.result.id not in old]

    def all_seen(self) -> Seen:
        """What `seen` lacks. `Seen.with_later` adds it."""
        firsts = {board: _first(results) for board, results in self._results.items()}
        return Seen(
            at=self.seen.at,
            papers=self.now.papers,
            citers=sorted(self.now.citers.keys() - self.seen.citers),
            results={name: " ".join(traits) for name, traits in self._traits.items()},
            best={
                board: Best(result=first.id, metric=first.scores[0].metric, rank=first.rank)
                for board, first in firsts.items()
                if first and first.rank
            },
            joins=self.boards.joins,
        )

    def _at_the_top(self, board: str, results: list[Result]) -> Move | None:
        """What has happened to the subject's best result on a board, or to its former leader."""
        if not (best := _first(results)):
            return None
        earlier = self.seen.best.get(board)
        if best.id in self._new and best.rank == 1:
            rival = _first(r for r in self.boards[board] if r.id not in self._new)
            is_ahead = rival and rival.rank != 1
            return Move("record", best, None, self._is_tied(best), rival) if is_ahead else None
        if not earlier or earlier.metric != best.scores[0].metric:
            return None
        held = next((r for r in results if r.rank and self._is_same(r, earlier.result)), None)
        if earlier.rank == 1 != best.rank:
            return held and Move("rank", held, 1, rival=_first(self.boards[board]))
        if held and held.rank == best.rank:
            is_moved = held.rank != earlier.rank
            return Move("rank", held, earlier.rank, self._is_tied(held)) if is_moved else None
        is_promoted = best.rank == 1 and (earlier.rank != 1 or not self.now.papers)
        return Move("rank", best, is_tied=self._is_tied(best)) if is_promoted else None

    def _is_tied(self, result: Result) -> bool:
        others = self.boards[result.benchmark.id] if result.rank == 1 else ()
        return any(other.rank == 1 and other.id != result.id for other in others)

    def _is_same(self, result: Result, seen_id: str) -> bool:
        if seen_id in (result.id, *result.former_ids):
            return True
        ours, theirs = self._traits.get(result.id, ()), self.seen.results.get(seen_id, "").split()
        return seen_id not in self._ids and not set(ours).isdisjoint(theirs)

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
        """The results that are neither a seen one under another id, nor a seen claim repeated."""
        if not self._traits:
            return set()
        known = set[str]()
        for name, traits in self.seen.results.items():
            known.update(traits.split()[: 1 if name in self._ids else None])
        unseen = (r for results in self._results.values() for r in results if r.id in self._traits)
        return {
            result.id
            for result in unseen
            if known.isdisjoint(self._traits[result.id])
            and self.seen.results.keys().isdisjoint(result.former_ids)
        }

    @cached_property
    def _traits(self) -> dict[str, Traits]:
        """Those of the results whose ids have not been seen."""
        every = (result for results in self._results.values() for result in results)
        return {r.id: Traits.of(r) for r in every if r.id not in self.seen.results}

    @cached_property
    def _ids_by_board(self) -> dict[str, list[str]]:
        return self.now.graph.result_ids(self.now.boards) if self.now.boards else {}

    @cached_property
    def _ids(self) -> set[str]:
        return {result.id for result, _ in self.now.results}.union(*self._ids_by_board.values())

    @cached_property
    def _results(self) -> dict[str, list[Result]]:
        """The subject's results by board.

        To save time, a watched board gives only its unseen results and its last leader. It is read
        whole if none of those has rank 1.
        """
        leaders = {best.result for best in self.seen.best.values()}
        wanted = {
            board: sorted(r for r in ids if r not in self.seen.results or r in leaders)
            for board, ids in sorted(self._ids_by_board.items())
        }
        read = self.now.graph.nodes(Result, [name for names in wanted.values() for name in names])
        found = {}
        for board, names in wanted.items():
            some = [read[name] for name in names]
            is_quiet = not some and board not in self.seen.best
            is_enough = is_quiet or any(result.rank == 1 for result in some)
            found[board] = some if is_enough else self.boards[board]
        for result, _ in self.now.results:
            found.setdefault(result.benchmark.id, []).append(result)
        return found


def _first(results: Iterable[Result]) -> Result | None:
    return min((r for r in results if r.rank), key=lambda result: result.position, default=None)
