"""Finds the earlier results that beat a paper's scores, and tells the fair ones from the unlike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.protocols import Protocol
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.questions.boards.best_so_far import is_before
from citewalk.graph.questions.review.claims import Claim, TableCell
from citewalk.graph.questions.review.fairness import Referee
from citewalk.graph.questions.review.quoting import Quotes
from citewalk.graph.questions.review.references import References, Verdict
from citewalk.graph.questions.review.scales import Scale, is_in_scale, is_of_a_zoo
from citewalk.graph.stores.reader import Reader

_LEADERS, _USUAL = 5, 0.6


class Stronger(Model):
    benchmark: Ref
    metric: str
    method: str | None
    value: float
    paper: PaperRef | None
    cited: Verdict
    own: float | None = Field(description="The paper's best score. If null, this is just a leader.")
    own_cell: TableCell | None = Field(description="Where the paper has that score.")
    cell: str | None = Field(description="Where the rival's paper has its score, if it is loaded.")
    protocol: list[Protocol]
    config: dict[str, Setting]
    date: str | None
    result: str


class Unlike(Stronger):
    why: str


@dataclass
class Rivals:
    graph: Reader
    cited: References
    quotes: Quotes
    as_of: str
    is_current: bool
    """Whether the review is as of today, so that every stored result counts as earlier."""
    undated: int = 0
    stronger: list[Stronger] = field(default_factory=list)
    unlike: list[Unlike] = field(default_factory=list)
    compared: dict[str, Claim] = field(default_factory=dict)
    """By board, the claims that were set against earlier results."""

    def find(self, claims: Sequence[Claim]) -> None:
        """A board is judged by its first metric, with a line for each rival paper.

        Those that are not cited come first.
        """
        found: dict[tuple[str, str], Stronger] = {}
        for claim in sorted(claims, key=_by_board_and_metric):
            board, main = claim.scale.board.id, claim.scale.board.metrics[0]
            is_rare = claim.scale.metric.results < _USUAL * main.results
            claim = claim._replace(is_secondary=is_rare or board in self.compared)
            if claim.best is not None and not claim.is_secondary and self._has_earlier(claim):
                self.compared[board] = claim
            for line in self._lines(claim):
                key = board, line.paper.id if line.paper else line.method or line.result
                if key not in found or (type(found[key]), type(line)) == (Unlike, Stronger):
                    found[key] = line
        lines = sorted(
            found.values(), key=lambda line: ("no", "not known", "yes").index(line.cited)
        )
        self.stronger = [line for line in lines if not isinstance(line, Unlike)]
        self.unlike = [line for line in lines if isinstance(line, Unlike)]

    def _has_earlier(self, claim: Claim) -> bool:
        dated = (date for scale in (claim.scale, *claim.twins) for date, _ in scale.by_month[:1])
        return bool(claim.scale.scores) and (
            self.is_current or any(is_before(d, self.as_of) for d in dated)
        )

    def _lines(self, claim: Claim) -> Iterator[Stronger]:
        ahead = list(self._earlier(claim))
        referee = Referee(self.graph, claim, self.cited, self.quotes, [one[2] for one in ahead])
        seen = set()
        for scale, value, result, paper, date in ahead:
            seen.add(paper or result.id)
            if claim.best is None and len(seen) > _LEADERS:
                return
            line = Stronger(
                benchmark=scale.board.ref(),
                metric=scale.metric.name,
                method=result.method and result.method.name,
                value=value,
                paper=paper and PaperRef.of(paper),
                cited=self.cited.cites(self.graph, paper),
                own=claim.best,
                own_cell=claim.cell,
                cell=result.cell,
                protocol=result.protocol,
                config=result.config,
                date=date,
                result=result.id,
            )
            why = None if claim.best is None else next(referee.objections(value, result), None)
            yield Unlike(**dict(line), why=why) if why else line

    def _earlier(
        self, claim: Claim
    ) -> Iterator[tuple[Scale, float, Result, Paper | None, str | None]]:
        """The best first. A score that its own paper lacks, or a model zoo's, is no rival."""
        ahead = [
            (scale, value, result)
            for scale in (claim.scale, *claim.twins)
            for value, result in scale.scores
            if (result.paper or result.method) and not result.is_missing and not is_of_a_zoo(result)
            if _beats(scale, value, result, claim)
        ]
        ahead.sort(key=lambda one: one[1], reverse=claim.scale.metric.direction != "lower")
        papers = self.graph.papers({result.paper.paper for *_, result in ahead if result.paper})
        for scale, value, result in ahead:
            paper = papers[result.paper.paper] if result.paper else None
            date = max(filter(None, (result.date, paper and paper.appeared)), default=None)
            self.undated += not date and not self.is_current
            if self.is_current or (date and is_before(date, self.as_of)):
                yield scale, value, result, paper, date


def _by_board_and_metric(claim: Claim) -> tuple[str, int]:
    return claim.scale.board.id, claim.scale.board.metrics.index(claim.scale.metric)


def _beats(scale: Scale, value: float, result: Result, claim: Claim) -> bool:
    if (best := claim.best) is None:
        return True
    is_apart = abs(value - best) > 1.001 * max(claim.margin, scale.margin(result))
    return is_apart and scale.is_better(value, best) and is_in_scale(value, best)
