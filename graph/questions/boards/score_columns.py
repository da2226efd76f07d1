"""The score columns and row labels that `leaderboard` and `compare` share."""

import textwrap
from collections.abc import Iterable, Sequence

from pydantic import Field

from citewalk.graph.model.measures import is_setting, quantity
from citewalk.graph.model.nodes import Benchmark, Metric, Ref, Result
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.person_names import surname
from citewalk.graph.model.records import Model
from citewalk.graph.model.scores import Direction
from citewalk.graph.model.text import short_names
from citewalk.graph.questions.boards.conditions import Condition, Scored, stated_as
from citewalk.graph.stores.reader import Reader

_LONGEST_LABEL = 45
_FEW_COLUMNS = 8


class Column(Model):
    benchmark: Ref
    dataset: str
    metric: str
    direction: Direction
    is_score: bool = Field(description="Whether it measures quality, and not size or speed.")
    lowest_first: bool = Field(False, description="Whether low values are listed first.")

    @classmethod
    def of(cls, board: Benchmark, metric: Metric) -> "Column":
        return cls(
            benchmark=board.ref(),
            dataset=board.dataset,
            metric=metric.name,
            direction=metric.direction,
            is_score=not is_setting(metric.name),
            lowest_first=metric.lowest_first,
        )

    def cell(self, result: Scored) -> tuple[float | None, str | None]:
        if self.is_score:
            score = next((score for score in result.scores if score.metric == self.metric), None)
            return (score.value, score.text) if score else (None, None)
        said = stated_as(result, self.metric)
        return (said.amount, said.raw) if said else (None, None)


class Scaling(Model):
    """The results whose scores were written on another scale than their board's."""

    converted: list[str] = Field(description="The results whose score is shown converted.")
    unclear: list[str] = Field(description="The results left unranked for an unknown scale.")

    @classmethod
    def of(cls, results: Iterable[Result], columns: Sequence[Column]) -> "Scaling":
        shown = {(column.benchmark.id, column.metric) for column in columns}
        cells = [(r, s) for r in results for s in r.scores if (r.benchmark.id, s.metric) in shown]
        return cls(
            converted=list(dict.fromkeys(r.id for r, score in cells if score.converted)),
            unclear=list(dict.fromkeys(r.id for r, score in cells if score.off_scale)),
        )


def usual_metrics(board: Benchmark) -> list[Metric]:
    """By default, show the main metric, or every metric of a user's own table that has few."""
    scores = [metric for metric in board.metrics[1:] if not is_setting(metric.name)]
    return board.metrics[:1] + (scores if board.is_own_table and len(scores) < _FEW_COLUMNS else [])


def columns_of(
    board: Benchmark, metrics: Sequence[Metric], conditions: Iterable[Condition] = ()
) -> list[Column]:
    """Add a column for each metric, and then for each setting that a condition compares."""
    columns = {quantity(metric.name): Column.of(board, metric) for metric in metrics}
    known = {quantity(metric.name): metric for metric in reversed(board.metrics)}
    for name in (condition.name for condition in conditions if condition.is_comparison):
        metric = known.get(quantity(name))
        setting = Column(
            benchmark=board.ref(),
            dataset=board.dataset,
            metric=name,
            direction="unknown",
            is_score=False,
        )
        columns.setdefault(quantity(name), Column.of(board, metric) if metric else setting)
    return list(columns.values())


def labels_of(graph: Reader, results: Sequence[Result]) -> dict[str, str]:
    """Label each result with its method's name, or else by its paper."""
    papers = graph.details({r.paper.paper for r in results if r.paper and not r.method})
    return {
        r.id: r.method.name if r.method else _label(papers[r.paper.paper]) if r.paper else "No name"
        for r in results
    }


def _label(paper: PaperDetails) -> str:
    if names := [name for name in short_names(paper.title or "") if len(name.split()) <= 3]:
        return names[0]
    first, *others = [paper.families.get(name) or surname(name) for name in paper.authors] or [""]
    if first and (others[1:] or paper.more_authors):
        return f"{first} et al."
    if first:
        return " and ".join([first, *others])
    return textwrap.shorten(paper.title or "", _LONGEST_LABEL, placeholder="…") or paper.id
