"""Finds boards that are one contest under two names, by the names and by their shared scores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from citewalk.graph.answers.advice import join_them
from citewalk.graph.answers.answer import Advice
from citewalk.graph.model.nodes import Benchmark, Doubt, Ref
from citewalk.graph.model.terms import parts
from citewalk.graph.model.text import count, loose, slug
from citewalk.graph.names.board_names import boards_meant, kinship, spelling
from citewalk.graph.names.spelling import is_one_task
from citewalk.graph.stores.reader import Reader
from citewalk.graph.vocabulary import word_set

_MOST_BOARDS_PER_MARK = 10
_FAR_LARGER = 5
_MOST_AGREE = 0.7  # Of the papers that are on both boards, this share has the same score.
_LEAST_SHARED = 0.3  # Of the smaller board's papers, if little else speaks for it.
_QUALIFIERS = word_set("contest-qualifiers")


class Twin(NamedTuple):
    board: Benchmark
    doubt: Doubt

    def advice(self) -> Advice:
        finding = f"“{self.board.name}” is probably the same board: {self.doubt.reason}."
        return join_them("same-board", finding, self.doubt)


def twins_of(graph: Reader, board: Benchmark) -> list[Twin]:
    """The largest come first."""
    near = graph.named(Benchmark, f"task:{slug(board.task)}")
    near += graph.named(Benchmark, f"dataset:{slug(board.dataset)}")
    near += boards_meant(graph, board.dataset.partition(" (")[0], or_longer=True)
    others = {other.id: other for other in near if other.id != board.id}
    found = (Twin(other, doubt) for other in others.values() if (doubt := _doubt(board, other)))
    return sorted(found, key=lambda twin: (-twin.board.results, twin.board.id))


def on_splits(graph: Reader, board: Benchmark) -> Iterator[Advice]:
    """Warn of a board that names no split, where others of its task and dataset name theirs."""
    named = [
        other
        for other in graph.named(Benchmark, f"task:{slug(board.task)}")
        if loose(other.dataset).startswith(loose(board.dataset))
        and "split" in other.dataset.lower()
    ]
    if named[1:] and "split" not in board.dataset.lower():
        listed = ", ".join(b.id for b in sorted(named, key=lambda b: (-b.results, b.id))[:3])
        finding = f"It names no split, and may mix several. These boards name theirs: {listed}."
        yield Advice.of("splits-mixed", finding)


def all_twins(boards: Iterable[Benchmark]) -> Iterator[Doubt]:
    by_id, sharing = {}, defaultdict(list)
    for board in boards:
        by_id[board.id] = board
        marks = [(paper, s) for paper, scores in board.fingerprints.items() for s in scores.split()]
        for mark in (*marks, ("".join(spelling(board.dataset)), slug(board.task)[:4])):
            sharing[mark].append(board.id)
    groups = (sorted(names) for names in sharing.values() if len(names) <= _MOST_BOARDS_PER_MARK)
    pairs = sorted({pair for names in groups for pair in combinations(names, 2)})
    return filter(None, (_doubt(by_id[first], by_id[second]) for first, second in pairs))


def are_twins(one: Benchmark, other: Benchmark) -> bool:
    return _doubt(one, other) is not None


def _doubt(one: Benchmark, other: Benchmark) -> Doubt | None:
    large, small = sorted((one, other), key=lambda board: (-board.results, board.id))
    if not (reason := _by_scores(large, small) or _by_names(large, small)):
        return None
    first, second = (Ref(id=f"benchmark:{b.id}", name=b.name) for b in (large, small))
    affects = large.results + small.results
    return Doubt(
        kind="suggestion", about="board", first=first, second=second, reason=reason, affects=affects
    )


def _agreeing(one: Benchmark, other: Benchmark) -> int:
    return sum(
        not set(one.fingerprints[paper].split()).isdisjoint(other.fingerprints[paper].split())
        for paper in one.fingerprints.keys() & other.fingerprints
    )


def _by_scores(one: Benchmark, other: Benchmark) -> str | None:
    both, agreeing = one.fingerprints.keys() & other.fingerprints, _agreeing(one, other)
    if not agreeing or agreeing < _MOST_AGREE * len(both):
        return None
    is_renumbered = f"{one.id}-1" == other.id or f"{other.id}-1" == one.id  # As in old addresses.
    if not is_renumbered and not may_be_one(one, other):
        return None
    fewest = min(len(one.fingerprints), len(other.fingerprints))
    is_weak = agreeing == 1 or set(parts(one.task)).isdisjoint(parts(other.task))
    if is_weak and agreeing < _LEAST_SHARED * fewest:
        return None
    is_plain = spelling(one.dataset) == spelling(other.dataset)
    if agreeing == 1 and not (_metrics(one) & _metrics(other) if is_plain else _is_kin(one, other)):
        return None
    papers = count(agreeing, "paper has", "papers have")
    return f"their datasets are named alike, and {papers} the same score on both"


def may_be_one(one: Benchmark, other: Benchmark) -> bool:
    """Whether one dataset's name only describes the other, and no task narrows the other."""
    short, long = sorted((spelling(board.dataset) for board in (one, other)), key=len)
    extra = set(long) - set(short)
    if "".join(short) != "".join(long) and (
        not set(short) <= set(long)
        or any(word in _QUALIFIERS or not word.isalpha() or len(word) < 2 for word in extra)
    ):
        return False
    ours, theirs = (set(parts(board.task)) for board in (one, other))
    is_narrower = ours <= theirs or theirs <= ours
    return not (is_narrower and _QUALIFIERS & (ours ^ theirs)) and "shot" not in ours ^ theirs


def _is_kin(one: Benchmark, other: Benchmark) -> bool:
    """One source would not list a contest twice under one task."""
    return is_one_task(one.task, other.task) and set(one.sources).isdisjoint(other.sources)


def _metrics(board: Benchmark) -> set[str]:
    return {loose(metric.name) for metric in board.metrics}


def _by_names(large: Benchmark, small: Benchmark) -> str | None:
    is_one = is_one_task(large.task, small.task)
    if is_one and loose(large.dataset) == loose(small.dataset):
        return "their names differ only in spelling"
    if set(small.sources) <= set(large.sources):  # One source lists both, so they differ.
        return None
    is_short = is_one or (
        kinship(small.task, large.task) and _FAR_LARGER * small.results < large.results
    )
    if is_short and "".join(spelling(large.dataset)) == "".join(spelling(small.dataset)):
        return "their names mean the same"
    return None
