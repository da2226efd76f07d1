"""Finds pairs of boards that are probably one board under two names."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from citewalk.graph.model.nodes import Benchmark, Doubt, Ref
from citewalk.graph.model.terms import parts
from citewalk.graph.model.text import loose, slug
from citewalk.graph.names.board_names import boards_meant, kinship, spelling
from citewalk.graph.names.spelling import is_one_task
from citewalk.graph.stores.reader import Reader

_MOST_BOARDS_PER_MARK = 10
_SHARE, _PLENTY = 0.25, 10
"""Twins have in common this share of the smaller board's scores, or else this many scores."""
_FAR_LARGER = 5
_QUALIFIERS = frozenset(["dev", "val", "valid", "validation", "minival", "shot", "plus"])


def twins_of(graph: Reader, board: Benchmark) -> list[Doubt]:
    near = graph.named(Benchmark, f"task:{slug(board.task)}")
    near += graph.named(Benchmark, f"dataset:{slug(board.dataset)}")
    near += boards_meant(graph, board.dataset)
    others = {other.id: other for other in near if other.id != board.id}
    found = filter(None, (_doubt(board, other) for other in others.values()))
    return sorted(found, key=lambda doubt: (-doubt.affects, doubt.second.id))


def all_twins(boards: Iterable[Benchmark]) -> Iterator[Doubt]:
    by_id, sharing = {}, defaultdict(list)
    for board in boards:
        by_id[board.id] = board
        for mark in (*board.fingerprints, ("".join(spelling(board.dataset)), slug(board.task)[:4])):
            sharing[mark].append(board.id)
    pairs = Counter(
        (first, second)
        for names in sharing.values()
        if len(names) <= _MOST_BOARDS_PER_MARK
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
    if not is_one:
        return None
    ours, theirs = (set(parts(board.dataset.replace("+", " plus "))) for board in (large, small))
    is_alike = large.on_dataset.id == small.on_dataset.id or ours <= theirs or theirs <= ours
    shared = len(set(large.fingerprints).intersection(small.fingerprints))
    enough = min(_PLENTY, _SHARE * min(len(large.fingerprints), len(small.fingerprints)))
    if is_alike and _QUALIFIERS.isdisjoint(ours ^ theirs) and shared >= max(2, enough):
        return f"their names are alike, and {shared:,} scores of the same papers are on both"
    return None
