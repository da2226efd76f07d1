"""What a result's own paper tells of its origin, even if the row has no name.

1. A row of the paper's tables has the result's name or score, and cites the origin.
2. The result is the paper's best on the board, or has no name and beats most earlier ones there.
   Then it is taken for the paper's own method, unless the paper introduces a dataset or studies
   others' methods.
"""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from citewalk.graph.model.dates import months_after
from citewalk.graph.model.nodes import Benchmark, PaperLink, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import CITED, Place
from citewalk.graph.model.text import loose, shorten
from citewalk.graph.resolve.inputs import RuleInputs
from citewalk.graph.vocabulary import any_of

_STUDY = re.compile(rf"\b(?:{any_of('study-titles')})\b", re.IGNORECASE)
_NOT_THE_CITED_ALONE = re.compile(r"(?i)\bours?\b|\+|\bw/|\bwith\b")
_NUMBER = re.compile(r"\d+\.\d+")
_ESTABLISHED = 5  # A board with this many earlier results has its baselines already.


def is_a_study(paper: Paper) -> bool:
    return bool(_STUDY.search(paper.title or ""))


def likely_origins(
    board: Benchmark, results: Sequence[Result], papers: Mapping[str, Paper], inputs: RuleInputs
) -> Iterator[tuple[Result, PaperLink]]:
    """`results` are in the board's order, and `papers` has each one's paper by the result's id."""
    by_paper = defaultdict[Paper, list[Result]](list)
    for result in results:
        if result.id in papers:
            by_paper[papers[result.id]].append(result)
    dataset = board.on_dataset.origin
    earlier, seen = list[int](), set[tuple[float | None, ...]]()
    for paper in sorted(by_paper, key=lambda paper: (paper.appeared or "9999", paper.id)):
        own, rows = by_paper[paper], inputs.citing_rows(paper.id)
        has_a_method = not is_a_study(paper) and not (dataset and dataset.paper == paper.id)
        for result in (result for result in own if result.origin_is_open):
            if cited := _cited_by_its_row(result, paper, rows):
                yield result, cited
            elif has_a_method and (reason := _why_own(result, own[0], earlier, seen)):
                yield result, PaperLink(paper=paper.id, inferred=True, reason=reason)
        for result in own:
            seen.add(_values(result))
            if result.rank:
                insort(earlier, result.rank)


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


def _cited_by_its_row(
    result: Result, paper: Paper, rows: Sequence[tuple[Place, Paper]]
) -> PaperLink | None:
    fitting = {cited: place for place, cited in reversed(rows) if _is_row_of(result, place)}
    if len(fitting) != 1:
        return None
    [(cited, place)] = fitting.items()
    if months_after(cited.appeared, result.date or paper.appeared) > 0:
        return None
    reason = f"its row in the reporting paper cites it: “{shorten(place.text, 100)}”"
    return PaperLink(paper=cited.id, inferred=True, reason=reason)


def _is_row_of(result: Result, place: Place) -> bool:
    """Whether the row's first cell is just the cited method, and the row is this result's."""
    label, _, cells = place.text.partition(" | ")
    if place.together != 1 or CITED not in label or _NOT_THE_CITED_ALONE.search(label):
        return False
    if result.method:
        return loose(label.replace(CITED, "")) == loose(result.method.name)
    written = {number for score in result.scores for number in _NUMBER.findall(score.raw)[:1]}
    digits = sum(len(number.strip("0")) - 1 for number in written)
    return digits > 3 and {*map(float, written)} <= {*map(float, _NUMBER.findall(cells))}
