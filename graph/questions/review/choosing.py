"""Decides which of a table's candidate placings are accepted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import fsum

from citewalk.graph.model.manuscript import Grid
from citewalk.graph.model.series import Series
from citewalk.graph.questions.review.costs import costs_beside
from citewalk.graph.questions.review.features import Candidate
from citewalk.graph.questions.review.scales import Scale
from citewalk.graph.questions.review.weighing import Placing, Weighed

LIKELY = 0.45
_FEWEST = 3
_NUMBERED = re.compile(r"([a-z]+)[ @_-]?(\d+)\b(?!\.)")


def place(grid: Grid, field: Weighed, costs: Sequence[Scale]) -> list[Placing]:
    """Read the table by column or by row, whichever gives the likelier placings."""
    ways = []
    for is_row in (False, True):
        own = (field[s] for s in field if s.grid is grid and s.is_row == is_row)
        ways.append(list(_disjoint([sure for listed in own for sure in _sure(listed)])))
    best = max(ways, key=lambda way: sum(placing.chance for placing in way))
    beside = costs_beside([placing.candidate for placing in best], costs)
    return [*best, *(Placing(cost, LIKELY) for cost in beside)]


def is_vetoed(candidate: Candidate) -> bool:
    """Whether the heading names another split, metric or dataset, or the board is too small."""
    said = candidate.features
    is_of_another = said["heading names only others"] and said["another dataset in heading"] > 0.5
    is_of_another = is_of_another and said["heading in metric"] < 0.25
    is_tiny = len(candidate.scale.values) < _FEWEST and not (said["named"] or candidate.confirmed)
    is_other_metric = said["heading is another metric"] or _has_other_number(candidate)
    return bool(said["other split"] or is_other_metric or is_of_another or is_tiny)


def _has_other_number(candidate: Candidate) -> bool:
    """As "Top-5" has beside "Top 1 Accuracy"."""
    texts = candidate.series.lowest_heading, candidate.scale.metric.name
    ours, theirs = (dict(_NUMBERED.findall(text.lower())) for text in texts)
    return any(ours[word] != theirs[word] for word in ours.keys() & theirs.keys())


def _sure(listed: list[Placing]) -> Iterator[Placing]:
    """Twin boards count as one, and the one with the most results stands for them."""
    allowed = [placing for placing in listed if not is_vetoed(placing.candidate)]
    for first, _ in allowed[:1]:
        twins = [allowed[0], *(p for p in allowed if first.scale.is_twin_of(p.candidate.scale))]
        if (chance := fsum(twin.chance for twin in twins)) >= LIKELY:
            yield Placing(max((c for c, _ in twins), key=lambda c: len(c.scale.values)), chance)


def _disjoint(options: list[Placing]) -> Iterator[Placing]:
    """Accept the surest placings first, and use each cell once.

    A column whose parts are on different boards is taken in its parts.
    """
    scales = defaultdict(set)
    for series, scale in ((c.series, c.scale) for c, _ in options if c.series.block):
        scales[series.place].add(scale)

    def is_fitting(series: Series) -> bool:
        return bool(series.block) == (len(scales[series.place]) > 1)

    cells = set[tuple[int, int]]()
    for placing in sorted(options, key=lambda p: (not is_fitting(p.candidate.series), -p.chance)):
        series = placing.candidate.series
        own = {(series.place, entry.line) for entry in series.entries}
        if cells.isdisjoint(own):
            cells |= own
            yield placing
