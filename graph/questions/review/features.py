"""Computes the features that say how well a series of scores fits one metric of one board."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import log, log1p
from statistics import fmean, median
from typing import NamedTuple

from citewalk.graph.model.manuscript import Grid, Manuscript
from citewalk.graph.model.measures import leaning
from citewalk.graph.model.name_matching import (
    Name,
    Text,
    details_in,
    is_spelled_in,
    name_of,
    share,
    split_in,
    text_of,
)
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.scores import rounding_of
from citewalk.graph.model.series import Entry, Series
from citewalk.graph.model.text import squash
from citewalk.graph.questions.review.scales import Scale, decimals_of

Origins = Mapping[Entry, frozenset[str]]
"""The papers that each row cites, or whose titles have its name."""
NUMBER = re.compile(r"\d+")
_SUMS_UP = re.compile(r"(?i)\b(?:ave?g?|average|mean|all|overall|total|test|score|results?)\b")
_ABLATION = re.compile(r"(?i)ablat|effect of|impact of|influence of|varying|different")
_COMPARISON = re.compile(r"(?i)compar|state.of.the.art|sota|previous|existing")


class Conversion(NamedTuple):
    """Converts a table's numbers to a board's scale."""

    factor: float = 1.0
    whole: float | None = None
    """1 or 100, if an error rate must be subtracted from it to give an accuracy, or the reverse."""

    def __call__(self, value: float) -> float:
        scaled = value * self.factor
        return round(scaled if self.whole is None else self.whole - scaled, 10)

    def margin(self, entry: Entry) -> float:
        return min(0.05, rounding_of(entry.raw, entry.value)) * self.factor * 1.001


@dataclass(eq=False)
class Candidate:
    series: Series
    scale: Scale
    conversion: Conversion
    agreeing: int
    """How many of the series' values the board has too."""
    confirmed: int
    """How many of its rows the board has with the same value, and the same name or paper."""
    features: dict[str, float] = field(default_factory=dict)


class Words(NamedTuple):
    """The texts around a series, the nearest first."""

    heading: Text
    caption: Text
    context: Text
    abstract: Text
    prose: Text

    @classmethod
    def of(cls, series: Series, paper: Manuscript) -> "Words":
        grid = series.grid
        top = " ".join(dict.fromkeys(row[0].text for row in grid.rows[:2]))
        texts = (
            f"{series.block} . {series.heading}",
            f"{grid.caption} . {top}",
            grid.context,
            f"{paper.paper.title}. {paper.paper.abstract}",
            paper.text,
        )
        return cls(*map(text_of, texts))

    def shares(self, *names: Name) -> list[float]:
        first, *others = ([share(name, text) for text in self] for name in dict.fromkeys(names))
        return list(map(max, first, *others)) if others else first


def dataset_names(scale: Scale) -> tuple[Name, Name]:
    return name_of(scale.board.dataset), name_of(scale.board.on_dataset.name)


def weigh(
    series: Series, scale: Scale, words: Words, origins: Origins, date: str
) -> Candidate | None:
    """Return None if the numbers are too far from the metric's range."""
    ways = [(_join(series, scale, way, origins), way) for way in _conversions(series, scale, words)]
    if not ways:
        return None
    (named, surprise, agreeing), conversion = max(ways, key=lambda way: way[0])
    candidate = Candidate(series, scale, conversion, agreeing, named)
    values = [value for _, value, _ in _converted(series, conversion)]
    low, middle, high = (scale.values[round(q * (len(scale.values) - 1))] for q in (0.1, 0.5, 0.9))
    spread = max(high - low, abs(middle) / 20, 1e-9)
    usual = scale.usual_in(date)
    best = (min if scale.metric.direction == "lower" else max)(values)
    candidate.features = {
        "surprise": log1p(surprise),
        "two agree": agreeing > 1 and surprise > 4,
        "same name and value": log1p(named),
        "rows cite its papers": log1p(
            len({origins[e] for e in series.entries if origins[e] & scale.papers})
        ),
        "distance": log1p(abs(median(values) - middle) / spread),
        "distance from its time": log1p(abs(best - usual) / spread),
        "relative distance": min(1, abs(best - usual) / (abs(best) + abs(middle) + 1e-9) * 4),
        "scaled": conversion.factor != 1,
        "size": log(min(len(scale.values), 100)),
        "papers": min(len(scale.papers), 30),
        "share agreeing": agreeing / len(values),
        "share of the board": agreeing / len(scale.values),
        "share ahead": sum(scale.is_better(v, best) for v in scale.values) / len(scale.values),
        "ahead of its time": (best - usual)
        / spread
        * (-1 if scale.metric.direction == "lower" else 1),
        "share in range": fmean(scale.values[0] <= value <= scale.values[-1] for value in values),
        "more decimals": max(map(decimals_of, values)) - scale.decimals,
        "months to a result": scale.months_from(date),
        "subtracted": conversion.whole is not None,
        **_dataset_features(*dataset_names(scale), scale.board.task, words),
        **_metric_features(series, scale, words),
        **_number_features(scale, words),
        **_split_features(f"{scale.board.dataset} {scale.metric.name}", words),
    }
    return candidate


def _conversions(series: Series, scale: Scale, words: Words) -> list[Conversion]:
    ours, theirs = median(e.value for e in series.entries), scale.values[len(scale.values) // 2]
    fitting = [
        Conversion(factor)
        for factor in (1.0, 100.0, 0.01)
        if ours * theirs > 0 and 1 / 8 < ours * factor / theirs < 8
    ] or [Conversion()] * (scale.values[0] <= ours <= scale.values[-1])
    said = words.heading.words & {"error", "accuracy"} or words.caption.words
    measure = name_of(scale.metric.name).core
    if ("error" in said and "accuracy" in measure) or ("accuracy" in said and "error" in measure):
        whole = 100.0 if scale.values[-1] > 1 else 1.0
        factor = whole / (100 if max(e.value for e in series.entries) > 1 else 1)
        fitting += [Conversion(factor, whole)] * (0 < ours * factor < whole)
        fitting.sort(key=lambda way: abs(way(ours) - theirs))
    return fitting


@lru_cache(maxsize=20)
def _converted(series: Series, way: Conversion) -> list[tuple[Entry, float, float]]:
    return [(entry, way(entry.value), way.margin(entry)) for entry in series.entries]


def _join(
    series: Series, scale: Scale, way: Conversion, origins: Origins
) -> tuple[int, float, int]:
    """Compare the values that the series and the board share.

    Returns how many also share a method, how unlikely they are by chance, and their number.
    """
    surprises, named = {}, 0
    for entry, value, margin in _converted(series, way):
        if same := scale.near(value, margin):
            around = len({other for other, _ in scale.near(value, 100 * margin)})
            is_round = "." not in entry.raw
            surprises[value] = max(0.0, log(100 / around)) / (3 if is_round else 1)
            named += any(_is_same_method(entry, result, origins) for _, result in same)
    return named, sum(surprises.values()), len(surprises)


def papers_of(result: Result) -> tuple[str | None, str | None]:
    return result.paper and result.paper.paper, result.stated_origin


def _is_same_method(entry: Entry, result: Result, origins: Origins) -> bool:
    is_same_name = result.method is not None and squash(entry.label) == squash(result.method.name)
    return is_same_name or not origins[entry].isdisjoint(papers_of(result))


@lru_cache(maxsize=100)
def _dataset_features(own: Name, family: Name, task_name: str, words: Words) -> dict[str, float]:
    heading, caption, context, abstract, prose = words.shares(own)
    task = words.shares(name_of(task_name))
    near = Text(words.heading.words | words.caption.words, frozenset())
    numbers = [word for word in own.core if word.isdigit()]
    return {
        "dataset in heading": heading**2,
        "dataset in caption": caption**2,
        "dataset in context": context**2,
        "dataset in abstract": abstract**2,
        "dataset in prose": prose**2,
        "dataset named anywhere": max(heading, caption, context, abstract, prose) == 1,
        "dataset spelled out": any(is_spelled_in(n, text) for n in (own, family) for text in words),
        "dataset's family near": max(words.shares(family)[:2]) ** 2,
        "dataset's details": details_in(own, near),
        "dataset has details": bool(own.details),
        "dataset's number missing": any(near.words.isdisjoint((n, n[2:])) for n in numbers),
        "dataset's length": min(len(own.whole), 20) / 20 * max(heading, caption) ** 2,
        "task near": max(task[:2]) ** 2,
        "task in context": task[2] ** 2,
        "task in abstract": task[3] ** 2,
        "task whole in prose": task[4] == 1,
        "task's length": min(len(name_of(task_name).core), 5) / 5 * (task[3] == 1),
    }


def _number_features(scale: Scale, words: Words) -> dict[str, float]:
    """Boards of one dataset often differ only in a number, as in "5-shot" or "4x upscaling"."""
    theirs = set(NUMBER.findall(f"{scale.board.dataset} {scale.metric.name}"))
    heading, caption = ({word for word in text.words if word.isdigit()} for text in words[:2])
    return {
        "numbers only in heading": len(heading - theirs),
        "numbers in both": len(heading & theirs),
        "numbers only on board": len(theirs - heading - caption),
    }


def of_series(series: Series, own: Collection[Entry], tables: Sequence[Grid]) -> dict[str, float]:
    """The features that are the same for all candidates of a series."""
    entries, caption = series.entries, series.grid.caption
    return {
        "row": series.is_row,
        "block": bool(series.block),
        "rows": min(len(entries), 40),
        "rows cite": fmean(bool(entry.cites) for entry in entries),
        "rows are numbers": fmean(not re.search("[A-Za-z]{2}", e.label) for e in entries),
        "own rows": len(own) / len(entries),
        "own row is bold": any(entry.is_bold for entry in own),
        "whole numbers": not any("." in entry.raw for entry in entries),
        "heading's words": len(series.heading.split()),
        "heading sums up": bool(_SUMS_UP.search(series.lowest_heading)),
        "heading is a measure": abs(leaning(series.lowest_heading)),
        "ablation": bool(_ABLATION.search(caption)),
        "comparison": bool(_COMPARISON.search(caption)),
        "table's number": next(n for n, grid in enumerate(tables) if grid is series.grid),
        "column's number": series.place,
    }


def _split_features(name: str, words: Words) -> dict[str, float]:
    ours, theirs = split_in(words.heading) or split_in(words.caption), split_in(text_of(name))
    return {
        "same split": bool(ours) and ours == theirs,
        "other split": bool(ours and theirs) and ours != theirs,
        "other split than usual": ours == "dev" and not theirs,
    }


def _metric_features(series: Series, scale: Scale, words: Words) -> dict[str, float]:
    metric, board = scale.metric, scale.board
    names = [name_of(name) for name in (metric.name, *metric.other_names)]
    heading, caption, context, _, prose = words.shares(*names)
    lowest = name_of(series.lowest_heading)
    ours, theirs = (set(NUMBER.findall(text)) for text in (series.lowest_heading, metric.name))
    said = leaning(series.lowest_heading)
    way = {"higher": 1, "lower": -1}.get(metric.direction, 0)
    return {
        "metric in heading": heading**2,
        "metric is heading": any(
            name.whole == lowest.whole or name.core == lowest.core for name in names
        ),
        "heading in metric": share(lowest, text_of(metric.name)) ** 2 if lowest.whole else 0,
        "metric in caption": caption**2,
        "metric in context": context**2,
        "metric in prose": prose**2,
        "metric's details": details_in(names[0], words.heading),
        "other number": bool(ours and theirs and ours != theirs),
        "other direction": said * way < -1,
        "metrics": min(len(board.metrics), 10),
        "heading is another metric": any(
            name_of(other.name).whole == lowest.whole != names[0].whole for other in board.metrics
        ),
        "heading is a part": heading < 0.3
        and len(lowest.whole) > 1
        and share(lowest, text_of(board.dataset)) < 0.3
        and abs(said) < 1,
        "heading in dataset": share(lowest, text_of(board.dataset)) if lowest.whole else 0,
        "main metric": metric is board.metrics[0],
        "metric's share": metric.results / max(1, board.results),
    }
