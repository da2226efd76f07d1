"""What a result's own paper tells of its origin, even if the row has no name.

1. The result's row in the paper's tables cites the origin, or is marked as the paper's own.
2. The result is the paper's best on the board, or has no name and beats most earlier ones there.
   Then it is taken for the paper's own method, unless the paper introduces a dataset or studies
   others' methods.
"""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from citewalk.graph.model.nodes import Benchmark, PaperLink, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.resolve.cells import BoardCells
from citewalk.graph.vocabulary import any_of

_STUDY = re.compile(rf"\b(?:{any_of('study-titles')})\b", re.IGNORECASE)
_ESTABLISHED = 5  # A board with this many earlier results has its baselines already.


@lru_cache(maxsize=20_000)
def is_a_study(paper: Paper) -> bool:
    return bool(_STUDY.search(paper.title or ""))


def likely_origins(
    board: Benchmark, results: Sequence[Result], papers: Mapping[str, Paper], cells: BoardCells
) -> Iterator[tuple[Result, PaperLink]]:
    """`results` are in the board's order, and `papers` has each one's paper by the result's id."""
    by_paper = defaultdict[Paper, list[Result]](list)
    for result in results:
        if result.id in papers:
            by_paper[papers[result.id]].append(result)
    dataset = board.on_dataset.origin
    earlier, seen = list[int](), set[tuple[float | None, ...]]()
    for paper in sorted(by_paper, key=lambda paper: (paper.appeared or "9999", paper.id)):
        own = by_paper[paper]
        has_a_method = not is_a_study(paper) and not (dataset and dataset.paper == paper.id)
        for result in (result for result in own if result.origin_is_open):
            if cell := cells.own.get(result.id):
                if cited := cells.cited_by_row(result):
                    yield result, _guess(cited, f"the reporting paper cites it in {cell.where}")
                elif cell.is_own:
                    yield result, _guess(paper, f"this paper has it as its own in {cell.where}")
                if cell.is_own or cell.entry.cites or cell.is_rerun:
                    continue
            if has_a_method and (reason := _why_own(result, own[0], earlier, seen)):
                yield result, _guess(paper, reason)
        for result in own:
            seen.add(_values(result))
            if result.rank:
                insort(earlier, result.rank)


def _guess(origin: Paper, reason: str) -> PaperLink:
    return PaperLink(paper=origin.id, inferred=True, reason=reason)


def _values(result: Result) -> tuple[float | None, ...]:
    return tuple(score.value for score in result.scores)


def _why_own(
    result: Result, best: Result, earlier: list[int], seen: set[tuple[float | None, ...]]
) -> str | None:
    """`earlier` are the ranks of the results of earlier papers, and `seen` their scores."""
    if not result.rank or (result.scores[1:] and _values(result) in seen):
        return None
    if result is best and earlier:
        return "it is this paper's best result on the board, so it is taken for its own method"
    beats_most = 2 * bisect_left(earlier, result.rank) < len(earlier)
    if beats_most and len(earlier) >= _ESTABLISHED and not result.method:
        return "this paper reports it, and it beats most earlier results on the board"
    return None
