"""Which of a table's likely placings are taken."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from math import fsum

from citewalk.graph.model.manuscript import Grid
from citewalk.graph.questions.review.boards import Scale
from citewalk.graph.questions.review.evidence import Candidate
from citewalk.graph.questions.review.placing import Placing
from citewalk.graph.questions.review.series import Series

POSSIBLE, LIKELY, CLEAR = 0.1, 0.2, 0.45
MENTION, FOREIGN, LINES, COHERE, TWINS, JOINED, WAY = 0.5, 0.8, 0.3, 1, 1, 1, 1

Weighed = Mapping[Series, list[Placing]]


def place(grid: Grid, field: Weighed) -> list[Candidate]:
    """A table is read by column or by row, whichever places more."""
    ways = []
    for is_row in (False, True):
        own = {s: field[s] for s in field if s.grid is grid and s.is_row == is_row}
        ways.append(list(_disjoint(list(_sure(own)))))
    return [p.candidate for p in max(ways, key=lambda way: sum(p.chance for p in way))]


def possible(field: Weighed, placed: Collection[Candidate]) -> Iterator[Candidate]:
    """What the series that were not placed may still be."""
    taken = {column.series for column in placed}
    for candidate, chance in (p for series in field if series not in taken for p in field[series]):
        said = candidate.features
        is_other_split = said["other split"] or said["other split than usual"]
        if chance >= POSSIBLE and _is_plausible(candidate) and not is_other_split:
            yield candidate


def _is_plausible(candidate: Candidate) -> bool:
    """Numbers fit many boards. Unless its baselines are on this one, the words must allow it."""
    said = candidate.features
    if candidate.confirmed or said["named"]:
        return True
    is_named_near = said["dataset in heading"] > 0.1 or said["dataset in caption"] > 0.5
    if JOINED and said["two agree"] and said["dataset spelled out"] and said["datasets head its lines"] < LINES:
        return True
    return (
        said["dataset spelled out"] >= MENTION
        and not (WAY and said["other direction"] and candidate.conversion.whole is None)
        and said["datasets head its lines"] < LINES
        and (is_named_near or said["datasets head other columns"] < FOREIGN)
    )


def _sure(field: Weighed) -> Iterator[Placing]:
    """A series must be likely enough to be on a board at all, and then clearly on this one."""
    support = defaultdict[object, float](float)
    for candidate, chance in (placing for listed in field.values() for placing in listed):
        support[_group(candidate), candidate.scale.board.dataset] += chance
    for listed in field.values():
        options = [_with_twins(p, listed) for p in listed[:4] if _is_plausible(p.candidate)]
        on_any = fsum(placing.chance for placing in listed)
        if any(p.chance >= max(LIKELY, CLEAR * on_any) for p in options):
            yield max(
                options,
                key=lambda p: (
                    p.chance
                    * support[_group(p.candidate), p.candidate.scale.board.dataset] ** COHERE
                ),
            )


def _group(candidate: Candidate) -> object:
    """The metrics under one heading are of one dataset."""
    series = candidate.series
    if candidate.features["metric in heading"] < 0.25 or candidate.features["heading in dataset"]:
        return series
    return series.block, series.heading.removesuffix(series.lowest_heading)


def _with_twins(placing: Placing, others: list[Placing]) -> Placing:
    scale = placing.candidate.scale
    twins = (
        p for p in others[:4] if TWINS and p is not placing and scale.is_twin_of(p.candidate.scale)
    )
    return Placing(placing.candidate, placing.chance + fsum(twin.chance for twin in twins))


def _disjoint(options: list[Placing]) -> Iterator[Placing]:
    """The surest first, so that no cell is placed twice, and a table has each metric once."""
    scales = defaultdict(set)
    for placing in options:
        if placing.candidate.series.block:
            scales[placing.candidate.series.place].add(placing.candidate.scale)
    cells, taken = set[tuple[int, int]](), set[Scale]()

    def is_split(series: Series) -> bool:
        return len(scales[series.place]) > 1

    for placing in sorted(
        options,
        key=lambda p: (is_split(p.candidate.series) != bool(p.candidate.series.block), -p.chance),
    ):
        series, scale = placing.candidate.series, placing.candidate.scale
        own = {(series.place, entry.line) for entry in series.entries}
        if cells.isdisjoint(own) and scale not in taken:
            cells |= own
            taken.add(scale)
            yield placing
