"""What the boards say of a paper's scores: which results beat them, and which quotations differ."""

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
from citewalk.graph.model.text import squash
from citewalk.graph.questions.review.features import Candidate
from citewalk.graph.questions.review.references import References, Verdict
from citewalk.graph.questions.review.scales import Scale
from citewalk.graph.questions.review.series import Entry
from citewalk.graph.stores.reader import Reader

_OTHER_SCALE = 20
"""A score that is so many times another is written in other units."""
_LEADERS = 5
_A_SMALLER_ONE = re.compile(r"(?i:\b(?:base|small|tiny|mini|lite)\b)|-[BST]\b")
"""A board that has one score of a paper has its best."""
_Part = tuple[int, str]
"""The columns of one table that are on one board."""


class Stronger(Model):
    benchmark: Ref
    metric: str
    method: str | None
    value: float
    paper: PaperRef | None
    cited: Verdict
    own: float | None = Field(description="The paper's best. With none, this is just a leader.")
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
    """Whether all that is in the store came before the paper."""
    undated: int = 0

    def stronger(self, claims: Sequence[Claim]) -> list[Stronger]:
        """Of each paper its best result on each board. Those that are not cited come first."""
        found: dict[tuple[str, str], Stronger] = {}
        for claim in sorted(
            claims, key=lambda c: (c.scale.board.id, c.scale.board.metrics.index(c.scale.metric))
        ):
            for line in self._ahead_of(claim):
                found.setdefault(
                    (
                        line.benchmark.id,
                        line.paper.id if line.paper else line.method or line.result,
                    ),
                    line,
                )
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
            if self.is_current or (date and _is_before(date, self.as_of)):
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
        """Where more baselines differ than agree, the table is of another setting than the board.
        A row that differs all along is another variant of its method, and takes one line."""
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
            theirs = [
                (v, r)
                for v, r in scale.scores
                if paper.id in (r.paper and r.paper.paper, r.stated_origin)
            ]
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
    """A paper has several methods, so the row must have this one's name, or be its only row."""
    value, said = column.conversion(entry.value), column.features
    is_plain = is_alone and len(entry.cites) < 2 and not _A_SMALLER_ONE.search(entry.label)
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
    """Either may be a rounding of the other, or have its last digit cut off."""
    rounding = rounding_of(entry.raw, entry.value) * column.conversion.factor
    margin = 1.999 * max(rounding, _margin(score[1], scale))
    return abs(column.conversion(entry.value) - score[0]) <= margin


def _beats(scale: Scale, value: float, result: Result, best: float, margin: float) -> bool:
    is_apart = abs(value - best) > 1.001 * max(margin, _margin(result, scale))
    return is_apart and scale.is_better(value, best) and _is_in_scale(value, best)


def _is_in_scale(value: float, other: float) -> bool:
    return max(abs(value), abs(other)) < _OTHER_SCALE * min(abs(value), abs(other))


def _is_before(date: str, as_of: str) -> bool:
    """Surely so: "2019" may be after "2019-06", and one month's papers are concurrent."""
    shared = min(len(date), len(as_of))
    return date[:shared] < as_of[:shared]
