"""Decides which of a table's candidate placings are accepted."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from math import fsum

from citewalk.graph.model.manuscript import Grid
from citewalk.graph.model.series import Series
from citewalk.graph.model.text import squash
from citewalk.graph.questions.review.features import NUMBER, Candidate
from citewalk.graph.questions.review.placing import Placing
from citewalk.graph.questions.review.scales import Scale

POSSIBLE, LIKELY = 0.1, 0.15
CLEAR = 0.4
"""A placing needs at least this share of the chance that its series is on any board."""
_RIVALS = 4

Weighed = Mapping[Series, list[Placing]]


def place(grid: Grid, field: Weighed) -> list[Candidate]:
    """Read the table by column or by row, whichever gives the likelier placings."""
    ways = []
    for is_row in (False, True):
        own = {s: field[s] for s in field if s.grid is grid and s.is_row == is_row}
        ways.append(list(_disjoint(list(_sure(own)))))
    return [p.candidate for p in max(ways, key=lambda way: sum(p.chance for p in way))]


def possible(field: Weighed, placed: Collection[Candidate]) -> Iterator[Candidate]:
    """Yield weaker placings, whose scores may also be the paper's best on a board.

    They have a placed series' heading, or a fair chance at a metric that their table lacks.
    """
    taken = {column.series for column in placed}
    headed = {(c.series.heading, c.scale) for c in placed if _is_headed_by_dataset(c)}
    filled = {(id(c.series.grid), c.scale) for c in placed}
    for candidate, chance in (placing for listed in field.values() for placing in listed):
        series, scale, features = candidate.series, candidate.scale, candidate.features
        is_free = series not in taken and (
            features["metric is heading"] or (id(series.grid), scale) not in filled
        )
        if not (features["other split"] or features["other split than usual"]) and (
            (series.heading, scale) in headed
            or (is_free and chance >= POSSIBLE and _is_plausible(candidate))
        ):
            yield candidate


def _is_headed_by_dataset(candidate: Candidate) -> bool:
    return candidate.features["dataset in heading"] > 0.1


def _is_plausible(candidate: Candidate) -> bool:
    """Numbers fit many boards, so either the baselines or the wording must point to this one."""
    features = candidate.features
    if _names_its_metric_elsewhere(candidate):
        return False
    if candidate.confirmed or features["named"]:
        return True
    if not features["dataset spelled out"] or features["datasets head its lines"] >= 0.3:
        return False
    is_named_near = _is_headed_by_dataset(candidate) or features["dataset in caption"] > 0.5
    is_of_another = not is_named_near and features["datasets head other columns"] > 0.99
    is_upside_down = features["other direction"] and candidate.conversion.whole is None
    return bool(features["two agree"]) or not (is_of_another or is_upside_down)


def _names_its_metric_elsewhere(candidate: Candidate) -> bool:
    """A row labelled "mAP" means that the table is transposed, and "AP 75" is not "AP"."""
    series, scale = candidate.series, candidate.scale
    if any(squash(entry.label) == squash(scale.metric.name) for entry in series.entries):
        return True
    numbers = set(NUMBER.findall(series.lowest_heading))
    numbers -= set(NUMBER.findall(f"{scale.board.dataset} {scale.metric.name}"))
    return any(numbers.intersection(NUMBER.findall(other.name)) for other in scale.board.metrics)


def _sure(field: Weighed) -> Iterator[Placing]:
    """A series must be likely to be on some board, and then clearly on this one."""
    support = defaultdict[object, float](float)
    for candidate, chance in (placing for listed in field.values() for placing in listed):
        support[_group(candidate)] += chance
    for listed in field.values():
        rivals, on_any = listed[:_RIVALS], fsum(placing.chance for placing in listed)
        options = [_with_twins(p, rivals) for p in rivals if _is_plausible(p.candidate)]
        if any(p.chance >= max(LIKELY, CLEAR * on_any) for p in options):
            best = max(options, key=lambda p: p.chance * support[_group(p.candidate)] ** 2)
            yield _fullest(best, options)


def _group(candidate: Candidate) -> object:
    """Metrics under one heading belong to one dataset, so their placings support each other."""
    series, features, dataset = candidate.series, candidate.features, candidate.scale.board.dataset
    if features["metric in heading"] < 0.25 or features["heading in dataset"]:
        return series, dataset
    return series.block, series.heading.removesuffix(series.lowest_heading), dataset


def _with_twins(placing: Placing, rivals: list[Placing]) -> Placing:
    """Add up the chances of twin boards, so that a board listed twice does not rival itself."""
    return Placing(placing.candidate, fsum(twin.chance for twin in _twins(placing, rivals)))


def _fullest(placing: Placing, rivals: list[Placing]) -> Placing:
    """Among twin boards of one task, choose the one with the most results."""
    board = placing.candidate.scale.board
    listings = (
        twin
        for twin, _ in _twins(placing, rivals)
        if twin is placing.candidate
        or (twin.scale.board is not board and twin.scale.board.task == board.task)
    )
    return Placing(max(listings, key=lambda listing: len(listing.scale.values)), placing.chance)


def _twins(placing: Placing, rivals: list[Placing]) -> Iterator[Placing]:
    own = placing.candidate
    return (p for p in rivals if p.candidate is own or own.scale.is_twin_of(p.candidate.scale))


def _disjoint(options: list[Placing]) -> Iterator[Placing]:
    """Accept the surest placings first, using each cell and each metric only once per table."""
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
