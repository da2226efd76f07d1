"""Boards that are probably one, under two names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from citewalk.graph.model.nodes import Benchmark, Doubt, Ref
from citewalk.graph.model.terms import parts
from citewalk.graph.model.text import loose, slug
from citewalk.graph.questions.shared.spelling import forms
from citewalk.graph.stores.reader import Reader

_MOST_SHARING = 10
_SHARE = 0.25
_QUALIFIERS = frozenset(["dev", "val", "valid", "validation", "minival", "shot", "plus"])


def twins_of(graph: Reader, board: Benchmark) -> list[Doubt]:
    near = graph.named(Benchmark, f"task:{slug(board.task)}")
    near += graph.named(Benchmark, f"dataset:{slug(board.dataset)}")
    others = {other.id: other for other in near if other.id != board.id}
    found = filter(None, (_doubt(board, other) for other in others.values()))
    return sorted(found, key=lambda doubt: (-doubt.affects, doubt.second.id))


def all_twins(boards: Iterable[Benchmark]) -> Iterator[Doubt]:
    by_id, sharing = {}, defaultdict(list)
    for board in boards:
        by_id[board.id] = board
        for mark in (*board.fingerprints, (loose(board.dataset), _task(board)[:1])):
            sharing[mark].append(board.id)
    pairs = Counter(
        (first, second)
        for names in sharing.values()
        if len(names) <= _MOST_SHARING
        for first in names
        for second in names
        if first < second
    )
    return filter(None, (_doubt(by_id[first], by_id[second]) for first, second in pairs))


def _doubt(one: Benchmark, other: Benchmark) -> Doubt | None:
    large, small = sorted((one, other), key=lambda board: (-board.results, board.id))
    if not (reason := _reason(large, small)):
        return None
    first, second = (Ref(id=f"benchmark:{b.id}", name=b.name) for b in (large, small))
    affects = large.results + small.results
    return Doubt(
        kind="suggestion", about="board", first=first, second=second, reason=reason, affects=affects
    )


def _reason(large: Benchmark, small: Benchmark) -> str | None:
    if len(ours := _task(large)) != len(theirs := _task(small)):
        return None
    if not all(
        a in forms(b) or a.startswith(b) or b.startswith(a)
        for a, b in zip(ours, theirs, strict=True)
    ):
        return None
    if loose(large.dataset) == loose(small.dataset):
        return "their names differ only in spelling"
    names = [set(parts(board.dataset.replace("+", " plus "))) for board in (large, small)]
    is_related = (
        large.on_dataset.id == small.on_dataset.id or names[0] <= names[1] or names[1] <= names[0]
    )
    shared = set(large.fingerprints).intersection(small.fingerprints)
    fewest = min(len(large.fingerprints), len(small.fingerprints))
    if (
        is_related
        and _QUALIFIERS.isdisjoint(names[0] ^ names[1])
        and len(shared) >= max(2, _SHARE * fewest)
    ):
        return f"their names are alike, and {len(shared):,} papers have the same score on both"
    return None


def _task(board: Benchmark) -> tuple[str, ...]:
    return tuple(parts(board.task.partition("(")[0]))
