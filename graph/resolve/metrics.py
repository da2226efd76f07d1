"""A board's metrics: their directions, their ranks, and which of them is the main one."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from citewalk.graph.model.nodes import Metric
from citewalk.graph.model.records import MetricRecord, ScoreRecord
from citewalk.graph.model.scores import Direction, assume_direction, measures_size, unit_of
from citewalk.graph.model.text import count, metric_key, words

_NOT_THE_TEST = {"train", "training", "val", "validation", "valid", "dev"}


@dataclass
class Ranking:
    """One metric with all its values. A metric of unknown direction ranks highest first."""

    metric: Metric
    values: list[float]

    def __post_init__(self) -> None:
        self._sign = 1 if self.metric.direction == "lower" else -1
        self._best_first = sorted(self._sign * value for value in self.values)

    def rank(self, value: float | None) -> int | None:
        """Ties share a rank: 1, 2, 2, 4."""
        return None if value is None else bisect_left(self._best_first, self._sign * value) + 1


def rank_metrics(
    declared: Iterable[MetricRecord],
    rows: Iterable[Mapping[str, ScoreRecord]],
    chosen: Mapping[str, Direction],
) -> dict[str, Ranking]:
    """A ranking for each metric key, the main metric first."""
    said = defaultdict(list)
    scores = defaultdict(list)
    for record in declared:
        said[metric_key(record.name)].append(record)
    for row in rows:
        for key, score in row.items():
            said[key].append(score)
            scores[key].append(score)
    rankings = {key: _ranking(said[key], scores[key], chosen.get(key)) for key in said}
    most = max((len(ranking.values) for ranking in rankings.values()), default=0)
    return dict(sorted(rankings.items(), key=lambda item: _demerits(item[1], most)))


def commonest(spellings: Iterable[str]) -> str:
    """The most used spelling, and of equally used ones the first in sorted order."""
    counts = Counter(spellings)
    return min(counts, key=lambda spelling: (-counts[spelling], spelling))


def _ranking(
    said: Sequence[MetricRecord], scores: Sequence[ScoreRecord], chosen: Direction | None
) -> Ranking:
    name = commonest(record.name for record in said)
    units = [record.unit for record in said if record.unit]
    stated = sorted({record.direction for record in said if record.direction})
    values = [score.value for score in scores if score.value is not None]
    metric = Metric(
        name=name,
        unit=commonest(units) if units else None,
        direction=assume_direction(name),
        direction_basis="assumed",
        results=len(scores),
    )
    if chosen:
        metric.direction, metric.direction_basis = chosen, "set by you"
    elif len(stated) == 1:
        metric.direction, metric.direction_basis = stated[0], "stated"
    elif stated:
        metric.warnings.append(f"The sources disagree on whether higher or lower {name} is better.")
    written = {unit_of(score.raw) or (score.unit or "").lower() for score in scores} - {
        "",
        "%",
        "percent",
    }
    if len(written) > 1:
        listed = ", ".join(sorted(written))
        metric.warnings.append(f"{name} mixes units ({listed}), but is ranked by the bare numbers.")
    if warning := _mixed_scales(name, values):
        metric.warnings.append(warning)
    return Ranking(metric, values)


def _mixed_scales(name: str, values: Sequence[float]) -> str | None:
    """Fractions and percentages side by side leave a gap that real scores seldom do."""
    fractions = [value for value in values if 0 < value <= 1]
    others = [value for value in values if value > 1]
    if not fractions or not others or max(others) > 100:
        return None
    if min(others) < 10 or 100 * max(fractions) < min(others) / 2:
        return None
    return (
        f"{name} seems to mix two scales: {count(len(fractions), 'value')} within 0-1 and "
        f"{len(others):,} within 10-100. They are ranked as written."
    )


def _demerits(ranking: Ranking, most: int) -> tuple[bool, ...]:
    """Among metrics that do equally well here, the source's own order decides."""
    name = ranking.metric.name
    return (
        not ranking.values,
        measures_size(name),
        2 * len(ranking.values) <= most,
        not _NOT_THE_TEST.isdisjoint(words(name)),
        ranking.metric.direction == "unknown",
        4 * len(ranking.values) < 3 * most,
    )
