"""The score columns and row labels that `leaderboard` and `compare` share."""

import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from pydantic import Field

from citewalk.graph.answers.answer import Advice
from citewalk.graph.model.ids import is_public
from citewalk.graph.model.measures import is_setting, quantity
from citewalk.graph.model.nodes import Benchmark, Metric, Ref, Result
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.person_names import surname
from citewalk.graph.model.records import Model
from citewalk.graph.model.scores import Direction
from citewalk.graph.model.terms import FILLERS, PHRASE_END
from citewalk.graph.model.text import count, short_names, shorten
from citewalk.graph.questions.boards.conditions import Condition, Scored, stated_as
from citewalk.graph.questions.boards.standings import Standings, main_methods
from citewalk.graph.stores.reader import Reader

_LONGEST_LABEL = 32
_FEW_COLUMNS, _FEW_RUNS = 8, 12
_OPENERS = re.compile(r"(?i)^(?:(?:towards?|on|an?|the|rethinking|revisiting) )+")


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


def is_filled(cells: int, rows: int) -> bool:
    """Whether a column that nobody asked for has enough cells to be printed."""
    return 3 * cells > rows


def usual_metrics(board: Benchmark) -> list[Metric]:
    """By default, show the main metric, or every metric of a user's own table that has few."""
    scores = [metric for metric in board.metrics[1:] if not is_setting(metric.name)]
    scores = [metric for metric in scores if is_filled(metric.results, board.results)]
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
    nameless = [result for result in results if not result.method]
    papers = graph.details({result.paper.paper for result in nameless if result.paper})
    main = main_methods(graph, {result.origin.paper for result in nameless if result.origin})

    def label(result: Result) -> str:
        if method := result.method or (result.origin and main.get(result.origin.paper)):
            return method.name
        return _label(papers[result.paper.paper]) if result.paper else "No name"

    return {result.id: label(result) for result in results}


def _label(paper: PaperDetails) -> str:
    if names := [name for name in short_names(paper.title or "") if len(name.split()) <= 3]:
        return names[0]
    first, *others = [paper.families.get(name) or surname(name) for name in paper.authors] or [""]
    if first and (others[1:] or paper.more_authors):
        return f"{first} et al."
    if first:
        return f"{first} and {others[0]}" if others else f"{first} ({paper.year or 'n.d.'})"
    return _opening(paper.title) if paper.title else paper.id.replace("arxiv:", "arXiv:")


def _opening(title: str) -> str:
    """
    >>> _opening("Towards All-in-one Pre-training via Maximizing Multi-modal Mutual Information")
    'All-in-one Pre-training'
    """
    phrase = PHRASE_END.split(_OPENERS.sub("", title))[0]
    phrase = phrase if " " in phrase or len(title) <= _LONGEST_LABEL else _OPENERS.sub("", title)
    kept = textwrap.wrap(phrase or title, _LONGEST_LABEL, break_on_hyphens=False)[0].split()
    while kept[1:] and kept[-1].lower() in FILLERS:
        kept.pop()
    return " ".join(kept).rstrip(",:")


def own_results(table: Standings, named: Collection[str]) -> set[str]:
    """The user's runs among other people's results. `named` are those asked for by their file.

    A long table of runs with no papers is more likely someone's leaderboard than the user's work.
    """
    runs = [result for result in table.results if result.is_own_run]
    sizes = Counter(source for result in runs for source in result.sources)
    own = {r.id for r in runs if all(sizes[source] <= _FEW_RUNS for source in r.sources)}
    own |= {
        r.id for r in table.results if r.id in named and not (r.paper and is_public(r.paper.paper))
    }
    return own if any(r.paper and r.id not in own for r in table.results) else set()


def on_missing(results: Sequence[Result], labels: Mapping[str, str]) -> Iterator[Advice]:
    if missing := [f"{labels[r.id]} {r.scores[0].raw}" for r in results if r.is_missing]:
        scores, listed = count(len(missing), "score is", "scores are"), "; ".join(missing)
        finding = (
            f"{scores} not in the loaded text of the paper that is given for it, and may be from "
            f"another version: {shorten(listed, 200)}."
        )
        yield Advice.of("not-in-paper", finding)
