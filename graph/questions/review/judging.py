"""Finds the results that beat a paper's scores, and the baselines that it quotes differently."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.model.scores import rounding_of
from citewalk.graph.model.series import Entry
from citewalk.graph.model.text import squash
from citewalk.graph.questions.boards.best_so_far import is_before
from citewalk.graph.questions.review.features import Candidate, papers_of
from citewalk.graph.questions.review.references import References, Verdict
from citewalk.graph.questions.review.scales import Scale
from citewalk.graph.stores.reader import Reader

_RATIO_OF_OTHER_UNITS = 20
_LEADERS = 5
_SMALL_MODEL = re.compile(r"(?i:\b(?:base|small|tiny|mini|lite)\b)|-[BST]\b")
"""A board's only score for a paper is its best, so a small model's row is not compared with it."""
_Part = tuple[int, str]
"""The columns of one table that are on one board."""


class Stronger(Model):
    benchmark: Ref
    metric: str
    method: str | None
    value: float
    paper: PaperRef | None
    cited: Verdict
    own: float | None = Field(description="The paper's best score. If null, this is just a leader.")
    config: dict[str, Setting]
    date: str | None
    result: str


class Differing(Model):
    benchmark: Ref
    metric: str
    method: str
    quoted: float
    reported: float = Field(description="The cited paper's nearest score on the board.")
    paper: PaperRef
    table: str
    result: str


class Claim(NamedTuple):
    """The paper's best score on a metric, if it has one."""

    scale: Scale
    best: float | None
    margin: float = 0.0


@dataclass
class Judge:
    graph: Reader
    cited: References
    as_of: str
    is_current: bool
    """Whether the review is as of today, so that every stored result counts as earlier."""
    undated: int = 0

    def stronger(self, claims: Sequence[Claim]) -> list[Stronger]:
        """List each rival paper's best result on each board, those that are not cited first."""
        found: dict[tuple[str, str], Stronger] = {}
        for claim in sorted(
            claims, key=lambda c: (c.scale.board.id, c.scale.board.metrics.index(c.scale.metric))
        ):
            for line in self._ahead_of(claim):
                rival = line.paper.id if line.paper else line.method or line.result
                found.setdefault((line.benchmark.id, rival), line)
        return sorted(found.values(), key=lambda line: ("no", "not known", "yes").index(line.cited))

    def _ahead_of(self, claim: Claim) -> Iterator[Stronger]:
        scale, best, margin = claim
        ordered = scale.scores if scale.metric.direction == "lower" else scale.scores[::-1]
        ahead = [
            (value, result)
            for value, result in ordered
            if (result.paper or result.method)
            and (best is None or _beats(scale, value, result, best, margin))
        ]
        papers = self.graph.papers({result.paper.paper for _, result in ahead if result.paper})
        seen = set()
        for value, result in ahead:
            paper = papers[result.paper.paper] if result.paper else None
            date = max(filter(None, (result.date, paper and paper.appeared)), default=None)
            self.undated += not date and not self.is_current
            if self.is_current or (date and is_before(date, self.as_of)):
                seen.add(paper or result.id)
                if best is None and len(seen) > _LEADERS:
                    return
                yield Stronger(
                    benchmark=scale.board.ref(),
                    metric=scale.metric.name,
                    method=result.method and result.method.name,
                    value=value,
                    paper=paper and PaperRef.of(paper),
                    cited=self.cited.cites(self.graph, paper),
                    own=best,
                    config=result.config,
                    date=date,
                    result=result.id,
                )

    def differing(self, placed: Sequence[Candidate]) -> Iterator[Differing]:
        """Skip a table in which more baselines differ than agree, as it uses another setting.

        A row that differs in most columns is a variant of its method, and is reported once.
        """
        lines = defaultdict[_Part, list[tuple[Entry, Differing]]](list)
        for column, entry, line in self._differences(placed):
            lines[_part(column)].append((entry, line))
        for part, found in lines.items():
            columns = [column for column in placed if _part(column) == part]
            rows = Counter(entry.line for entry, _ in found)
            if len(rows) <= max(1, *(column.confirmed for column in columns)):
                for entry, line in found:
                    if rows[entry.line]:
                        yield line
                    if rows[entry.line] > max(1, len(columns) / 2):
                        rows[entry.line] = 0

    def _differences(
        self, placed: Sequence[Candidate]
    ) -> Iterator[tuple[Candidate, Entry, Differing]]:
        quoted = defaultdict(list)
        for column in placed:
            for entry in column.series.entries:
                for paper in self.cited.origins(entry):
                    quoted[column.scale, paper].append((column, entry))
        for (scale, paper), quotations in quoted.items():
            theirs = [(value, r) for value, r in scale.scores if paper.id in papers_of(r)]
            unquoted = [s for s in theirs if not any(_agree(c, e, s, scale) for c, e in quotations)]
            is_alone = unquoted == theirs and len({e.label for _, e in quotations}) == 1
            for column, entry in quotations:
                if not any(_agree(column, entry, score, scale) for score in theirs):
                    for line in _difference(column, entry, paper, unquoted, is_alone):
                        yield column, entry, line


def _part(column: Candidate) -> _Part:
    return id(column.series.grid), column.scale.board.id


def _difference(
    column: Candidate,
    entry: Entry,
    paper: Paper,
    scores: list[tuple[float, Result]],
    is_alone: bool,
) -> Iterator[Differing]:
    """A cited paper may have several methods, so the row must match by name or be its only row."""
    value, said = column.conversion(entry.value), column.features
    is_plain = is_alone and len(entry.cites) < 2 and not _SMALL_MODEL.search(entry.label)
    comparable = [score for score in scores if _is_in_scale(score[0], value)]
    is_meant = any(
        (result.method and squash(result.method.name) == squash(entry.label))
        or (is_plain and not (result.method and len(scores) > 1))
        for _, result in comparable
    )
    if is_meant and not said["other split"] and not said["other split than usual"]:
        reported, result = min(comparable, key=lambda score: abs(score[0] - value))
        yield Differing(
            benchmark=column.scale.board.ref(),
            metric=column.scale.metric.name,
            method=entry.label,
            quoted=value,
            reported=reported,
            paper=PaperRef.of(paper),
            table=column.series.grid.name,
            result=result.id,
        )


def _margin(result: Result, scale: Scale) -> float:
    score = result.score(scale.metric.name)
    return min(0.05, rounding_of(score.raw, score.value)) if score and score.value else 0.0


def _agree(column: Candidate, entry: Entry, score: tuple[float, Result], scale: Scale) -> bool:
    """Either number may be the other one rounded, or with its last digit cut off."""
    rounding = rounding_of(entry.raw, entry.value) * column.conversion.factor
    margin = 1.999 * max(rounding, _margin(score[1], scale))
    return abs(column.conversion(entry.value) - score[0]) <= margin


def _beats(scale: Scale, value: float, result: Result, best: float, margin: float) -> bool:
    is_apart = abs(value - best) > 1.001 * max(margin, _margin(result, scale))
    return is_apart and scale.is_better(value, best) and _is_in_scale(value, best)


def _is_in_scale(value: float, other: float) -> bool:
    return max(abs(value), abs(other)) < _RATIO_OF_OTHER_UNITS * min(abs(value), abs(other))
