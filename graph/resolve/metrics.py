"""A board's metrics: their directions, their ranks, and which of them is the main one."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from citewalk.graph.model.decisions import DirectionDecision
from citewalk.graph.model.measures import is_average, is_setting, leaning
from citewalk.graph.model.nodes import Metric
from citewalk.graph.model.records import MetricRecord, ScoreRecord
from citewalk.graph.model.text import metric_key, slug, words
from citewalk.graph.resolve.directions import (
    Column,
    Guide,
    Reading,
    by_board,
    by_name,
    by_parts,
    is_part_name,
    is_sure,
)
from citewalk.graph.resolve.rows import Row
from citewalk.graph.resolve.scales import Scale, on_one_scale

_NOT_THE_TEST = {"train", "training", "val", "validation", "valid", "dev"}
_BESIDE = re.compile(r"\b(?:macc|ssim|top-?5|me(?:di)?an-rank|sensitivity|specificity)\b")
"""Metrics that usually accompany a headline metric, and are seldom the main one."""
_RETRIEVALS_CHOICE = "ndcg-at-10"  # The headline among the many cut-offs of BEIR and MTEB.


@dataclass
class Ranking:
    """One metric with all its values. If its direction is unknown, a rank is only a position."""

    metric: Metric
    values: list[float]
    scale: Scale = field(default_factory=Scale)

    def __post_init__(self) -> None:
        self._sign = 1 if self.metric.lowest_first else -1
        self._best_first = sorted(self._sign * value for value in self.values)

    def rank(self, value: float | None) -> int | None:
        """Ties share a rank: 1, 2, 2, 4."""
        return None if value is None else bisect_left(self._best_first, self._sign * value) + 1


def rank_metrics(
    declared: Iterable[MetricRecord],
    rows: Sequence[Row],
    keys: Mapping[str, str],
    decisions: Sequence[DirectionDecision],
) -> dict[str, Ranking]:
    """A ranking for each metric key, the main metric first."""
    said = defaultdict(list)
    scores: defaultdict[str, dict[int, ScoreRecord]] = defaultdict(dict)
    for record in declared:
        said[keys[record.name]].append(record)
    for place, row in enumerate(rows):
        for record in (score for stated in row.records for score in stated.scores):
            said[keys[record.name]].append(record)
        for key, score in row.scores.items():
            scores[key][place] = score
    metrics = {key: _metric(said[key], len(scores[key]), decisions) for key in said}
    scaled = {key: on_one_scale(metrics[key].name, scores[key], rows) for key in said}
    columns = {key: scale.values for key, scale in scaled.items()}
    _assume_directions(metrics, columns, rows)
    for key, scale in scaled.items():
        metrics[key].warnings += scale.warnings
    order = dict.fromkeys([*(_column_order(rows) if is_own_table(rows) else ()), *said])
    rankings = {key: Ranking(metrics[key], [*columns[key].values()], scaled[key]) for key in order}
    most = max(map(len, columns.values()), default=0)
    if is_own_table(rows):
        most = (most + 1) // 2  # The first column is the main one unless it is mostly empty.
    names = [metric.name for metric in metrics.values()]
    return dict(sorted(rankings.items(), key=lambda item: _demerits(item[1], most, names)))


def is_own_table(rows: Sequence[Row]) -> bool:
    """Whether the board is a single file with its author's own runs and choice of columns."""
    sources = {source for row in rows for source in row.sources}
    has_own_runs = any(record.is_own_run for row in rows for record in row.records)
    return len(sources) == 1 and (has_own_runs or not any(row.paper for row in rows))


def is_test(metric: str) -> bool:
    return _NOT_THE_TEST.isdisjoint(words(metric))


def is_named(metric: str, name: str) -> bool:
    """Whether `name` means the metric. A typed or older name may lack signs such as `@`."""
    return metric_key(name) in (metric_key(metric), slug(metric))


def commonest(spellings: Iterable[str]) -> str:
    """The most frequent spelling. Ties go to the first in sorted order."""
    listed = list(spellings)
    if listed.count(listed[0]) == len(listed):
        return listed[0]
    counts = Counter(listed)
    return min(counts, key=lambda spelling: (-counts[spelling], spelling))


def _metric(
    said: Sequence[MetricRecord], results: int, decisions: Sequence[DirectionDecision]
) -> Metric:
    spellings = [record.name for record in said]
    name = commonest([spelling for spelling in spellings if "@" in spelling] or spellings)
    names = {metric_key(record.name): record.name for record in reversed(said)}
    units = [record.unit for record in said if record.unit]
    stated = sorted({record.direction for record in said if record.direction})
    chosen = [d.direction for d in decisions if any(is_named(n, d.metric) for n in names.values())]
    metric = Metric(
        name=name,
        unit=commonest(units) if units else None,
        direction="unknown",
        direction_basis="assumed",
        results=results,
        other_names=sorted(other for key, other in names.items() if key != metric_key(name)),
    )
    if chosen:
        metric.direction, metric.direction_basis = chosen[-1], "set by you"
    elif len(stated) == 1:
        metric.direction, metric.direction_basis = stated[0], "stated"
    elif stated:
        metric.warnings.append(f"The sources disagree on whether higher or lower {name} is better.")
    return metric


def _assume_directions(
    metrics: Mapping[str, Metric], columns: Mapping[str, Column], rows: Sequence[Row]
) -> None:
    names = {
        key: max((metric.name, *metric.other_names), key=lambda name: abs(leaning(name)))
        for key, metric in sorted(metrics.items(), key=lambda item: -item[1].results)
    }
    names |= {key: "" for key, name in names.items() if is_part_name(name, names.values())}
    given = {
        key: Reading(1 if metric.direction == "higher" else -1, metric.direction_basis)
        for key, metric in metrics.items()
        if metric.direction != "unknown"
    }
    readings = {key: by_name(name) for key, name in names.items()} | given
    scored = {key: name for key, name in names.items() if not is_setting(name)}
    unsure = [key for key, name in scored.items() if key not in given and not is_sure(name)]
    # Only published results show a trend. Own runs come in any order, and trade metrics off.
    if unsure and 2 * sum(bool(row.paper) for row in rows) > len(rows):
        _weigh_evidence(readings, unsure, scored, columns, rows)
    for key in (key for key in unsure if not readings[key].reason):
        parts = {name: readings[other] for other, name in scored.items() if other != key}
        readings[key] = by_parts(names[key], parts) or readings[key]
    for key, metric in metrics.items():
        sign, reason = readings[key]
        metric.lowest_first = sign < 0
        if reason and key not in given:
            metric.direction, metric.direction_reason = "lower" if sign < 0 else "higher", reason


def _weigh_evidence(
    readings: dict[str, Reading],
    unsure: Sequence[str],
    names: Mapping[str, str],
    columns: Mapping[str, Column],
    rows: Sequence[Row],
) -> None:
    """Two passes let a metric with little evidence follow one that the first pass settled."""
    dates = {place: date for place, row in enumerate(rows) if (date := row.known_from())}
    listings = defaultdict(list)
    for place, row in enumerate(rows):
        listings[min(row.sources)].append(place)
    for _ in range(2):
        guides = [
            Guide(name, readings[key].sign, columns[key])
            for key, name in names.items()
            if key not in unsure
        ]
        for key in unsure:
            readings[key] = by_board(names[key], columns[key], dates, guides, [*listings.values()])
        unsure = [key for key in unsure if not readings[key].reason]


def _column_order(rows: Sequence[Row]) -> list[str]:
    """Recover the order of a table's columns, even if its first rows have empty cells."""
    order: list[str] = []
    for keys in dict.fromkeys(tuple(row.scores) for row in rows):
        place = len(order)
        for key in reversed(keys):
            if key not in order:
                order.insert(place, key)
            place = order.index(key)
    return order


def _demerits(ranking: Ranking, most: int, names: list[str]) -> tuple[bool, ...]:
    """A sort key that puts the best main metric first. Ties keep the source's order."""
    name, is_common = ranking.metric.name, 4 * len(ranking.values) >= 3 * most
    return (
        not ranking.values,
        is_setting(name),
        2 * len(ranking.values) <= most,
        not is_test(name),
        not (is_common and is_average(name, names)),
        ranking.metric.direction_basis == "assumed" and not (leaning(name) or by_name(name).reason),
        not is_common,
        bool(_BESIDE.search(metric_key(name))),
        metric_key(name) != _RETRIEVALS_CHOICE,
    )
