"""Finds the earlier results that beat a paper's scores, and tells the fair ones from the unlike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.model import protocols
from citewalk.graph.model.name_matching import split_in, text_of
from citewalk.graph.model.nodes import Ref, Result
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.protocols import Protocol
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.questions.boards.best_so_far import is_before
from citewalk.graph.questions.review.claims import Claim, TableCell, costs_of
from citewalk.graph.questions.review.references import References, Verdict
from citewalk.graph.questions.review.scales import Scale, is_in_scale
from citewalk.graph.stores.reader import Reader

_LEADERS, _CROWD, _FAR_LARGER = 5, 5, 2
_RICHER: dict[Protocol, str] = {
    "ensemble": "an ensemble",
    "extra-data": "extra data",
    "test-time": "work at test time",
}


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
    as_of: str
    is_current: bool
    """Whether the review is as of today, so that every stored result counts as earlier."""
    undated: int = 0
    stronger: list[Stronger] = field(default_factory=list)
    unlike: list[Unlike] = field(default_factory=list)

    def find(self, claims: Sequence[Claim]) -> None:
        """Each rival paper gets one line for each board. Those that are not cited come first."""
        found: dict[tuple[str, str], Stronger] = {}
        for claim in sorted(
            claims, key=lambda c: (c.scale.board.id, c.scale.board.metrics.index(c.scale.metric))
        ):
            for line in self._lines(claim):
                key = (
                    claim.scale.board.id,
                    line.paper.id if line.paper else line.method or line.result,
                )
                if key not in found or (type(found[key]), type(line)) == (Unlike, Stronger):
                    found[key] = line
        lines = sorted(
            found.values(), key=lambda line: ("no", "not known", "yes").index(line.cited)
        )
        self.stronger = [line for line in lines if not isinstance(line, Unlike)]
        self.unlike = [line for line in lines if isinstance(line, Unlike)]

    def _lines(self, claim: Claim) -> Iterator[Stronger]:
        ahead = list(self._earlier(claim))
        papers = {paper for *_, paper, _ in ahead if paper}
        hints = _hints(self.graph, claim, papers)
        rivals = len({paper or result.id for _, _, result, paper, _ in ahead})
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
            reasons = _differences(claim, scale, result, hints[paper.id] if paper else {}, rivals)
            why = None if claim.best is None else next(reasons, None)
            yield Unlike(**dict(line), why=why) if why else line

    def _earlier(
        self, claim: Claim
    ) -> Iterator[tuple[Scale, float, Result, Paper | None, str | None]]:
        """The best first. A score that its own paper lacks is no rival."""
        ahead = [
            (scale, value, result)
            for scale in (claim.scale, *claim.twins)
            for value, result in scale.scores
            if (result.paper or result.method) and not result.is_missing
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


def _beats(scale: Scale, value: float, result: Result, claim: Claim) -> bool:
    if (best := claim.perhaps or claim.best) is None:
        return True
    is_apart = abs(value - best) > 1.001 * max(claim.margin, scale.margin(result))
    return is_apart and scale.is_better(value, best) and is_in_scale(value, best)


def _hints(graph: Reader, claim: Claim, papers: set[Paper]) -> dict[str, dict[Protocol, str]]:
    """What a rival's paper says elsewhere, for the many rows that state no protocol themselves."""
    found = defaultdict[str, dict[Protocol, str]](dict)
    for paper in graph.details({paper.id for paper in papers}).values():
        for place, text in (("abstract", paper.abstract), ("title", paper.title)):
            stated = protocols.stated_in(text or "", claim.scale.board.name)
            found[paper.id] |= dict.fromkeys(stated, f"its paper's {place} speaks of")
    for result in graph.pointing_to(Result, "REPORTED_IN", {paper.id for paper in papers}):
        if result.paper and result.benchmark.id == claim.scale.board.id:
            found[result.paper.paper] |= dict.fromkeys(
                result.protocol, "another row of its paper has"
            )
    return found


def _differences(
    claim: Claim, scale: Scale, result: Result, hints: dict[Protocol, str], rivals: int
) -> Iterator[str]:
    """Why the comparison may be unfair, the surest reason first."""
    richer = [protocol for protocol in _RICHER if protocol not in claim.protocol]
    yield from (f"it has {_RICHER[protocol]}" for protocol in richer if protocol in result.protocol)
    named = protocols.stated_in(scale.board.name)
    for shots in (p for p in claim.protocol if p.endswith("shot")):
        if shots not in (*result.protocol, *named):
            yield f"the paper's score is {shots}"
    said = " ".join(
        map(str, (scale.board.dataset, scale.metric.name, result.config.get("split", "")))
    )
    theirs = split_in(text_of(said))
    if claim.split and (
        claim.split != theirs if theirs else claim.split == "dev" and not claim.is_confirmed
    ):
        yield f"the paper's score is on the {claim.split} set, and this one " + (
            f"on the {theirs} set" if theirs else "may be on the test set"
        )
    sizes = {
        name: size / claim.costs[name] for name, size in costs_of(result) if claim.costs.get(name)
    }
    yield from (
        f"it has {times:.1f} times the {name}"
        for name, times in sizes.items()
        if times > _FAR_LARGER
    )
    if not result.protocol:
        yield from (
            f"{hints[protocol]} {_RICHER[protocol]}" for protocol in richer if protocol in hints
        )
    if claim.is_thrifty and not sizes:
        yield "the paper is about cost, and this one's is not known"
    if rivals > _CROWD and not claim.is_bold:
        yield f"the paper claims no record, and with {rivals} works ahead its setting seems its own"
