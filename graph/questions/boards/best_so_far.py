"""Finds the results that set a new best, and whether each cites the record that it beat."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from pydantic import Field

from citewalk.graph.answers.answer import PaperRef
from citewalk.graph.answers.blind_spots import may_hide
from citewalk.graph.answers.chains import Chooser
from citewalk.graph.answers.evidence import LeadIn, Path, with_evidence
from citewalk.graph.model import ids
from citewalk.graph.model.dates import earliest_first, months_after
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.papers import PaperDetails
from citewalk.graph.model.protocols import Protocol
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.model.scores import rounding_of
from citewalk.graph.model.text import loose
from citewalk.graph.questions.boards.standings import Standings
from citewalk.graph.stores.reader import Reader, Route

Verdict = Literal["directly", "through a path", "no", "not known", "same paper"]
_MOST_DETOURS = 12


class DatedScore(Model):
    id: str
    method: str | None
    value: float
    raw: str
    rank: int
    config: dict[str, Setting]
    protocol: list[Protocol]
    date: str
    date_assumed: bool = Field(description="Whether the date comes from its paper or a like row.")
    paper: PaperRef | None
    inferred: bool = Field(description="Whether its paper is a guess.")
    reason: str | None


class Record(DatedScore):
    cites_previous: Verdict | None = Field(None, description="Null for the first record.")
    evidence: Path | None = None
    label: str = Field("", description="The method's name, or else the paper's short name.")


def date_of(paper: PaperDetails) -> str | None:
    """Prefer the month in the arXiv id, because that is when the result became known."""
    month = ids.arxiv_month(paper.ids)
    if paper.date and (not month or paper.date[:7] <= month):
        return paper.date
    return month or (str(paper.year) if paper.year else None)


def is_before(date: str, other: str) -> bool:
    """Whether a date is certainly earlier. "2019" is not before "2019-06", and "" is no bound."""
    shared = min(len(date), len(other))
    return date[:shared] < other[:shared]


def dated_scores(graph: Reader, table: Standings, inferred: bool) -> list[DatedScore]:
    """List the ranked results that have a date, the earliest first and then the best.

    A result dated 2021-03 sorts after one dated 2021-03-15, so that it makes no false record.
    """
    behind = {r.id: r.paper and r.paper.followed(inferred) for r in table.results}
    papers = graph.details(set(filter(None, behind.values())))
    # A dated row with the same paper and rank gives a more exact date than the paper does.
    stated = {(behind[r.id], table.rank(r)): r.date for r in table.results if r.date and r.paper}

    def dated(result: Result) -> DatedScore | None:
        score = table.score(result)
        paper = papers.get(behind[result.id] or "")
        twins = stated.get((behind[result.id], table.rank(result)))
        date = result.date or twins or (paper and date_of(paper))
        reason = (inferred and result.paper and result.paper.reason) or result.guess
        if not date or not score or score.value is None or score.rank is None:
            return None
        return DatedScore(
            id=result.id,
            method=result.method and result.method.name,
            value=score.value,
            raw=score.text,
            rank=score.rank,
            config=result.config,
            protocol=result.protocol,
            date=date,
            date_assumed=not result.date,
            paper=paper and PaperRef.of(paper),
            inferred=bool(reason),
            reason=reason,
        )

    found = filter(None, map(dated, table.results))
    return sorted(found, key=lambda score: (earliest_first(score.date), score.rank))


def best_so_far(graph: Reader, scores: Iterable[DatedScore]) -> list[Record]:
    best: list[Record] = []
    for score in scores:
        if not best or (score.rank < best[-1].rank and not _is_again(score, best[-1])):
            best.append(Record(**dict(score)))
            if len(best) > 1:
                _trace(graph, best[-1], best[-2])
    return best


def _is_again(score: DatedScore, record: DatedScore) -> bool:
    """Whether one score is the other rounded, and of the same paper or method."""
    names = ((score.paper, record.paper), (_stem(score.method), _stem(record.method)))
    fine, coarse = sorted(rounding_of(one.raw, one.value) for one in (score, record))
    is_rounded = fine < coarse and abs(score.value - record.value) <= coarse * (1 + 1e-6)
    is_precise = abs(score.value) >= 199 * coarse
    return is_rounded and is_precise and any(ours and ours == theirs for ours, theirs in names)


def _stem(method: str | None) -> str:
    return loose((method or "").partition("(")[0])


def _trace(graph: Reader, record: Record, previous: Record) -> None:
    if not record.paper or not previous.paper:
        record.cites_previous = "not known"
        return
    start, goal = record.paper.id, previous.paper.id
    if start == goal:
        record.cites_previous = "same paper"
    elif path := _in_time(graph, start, goal, record.date):
        record.cites_previous = "directly" if path.hops == 1 else "through a path"
        record.evidence = path
    else:
        papers = graph.papers([start, goal])
        is_open = graph.citations([(start, goal)]) or may_hide(graph, papers[start], papers[goal])
        record.cites_previous = "not known" if is_open else "no"


def _in_time(graph: Reader, start: str, goal: str, date: str) -> Path | None:
    """Find a shortest path that passes through no paper later than the record."""
    closed: frozenset[str] = frozenset()
    for _ in range(_MOST_DETOURS):
        if not (steps := graph.shortest_steps([start], goal, Route(closed=closed))):
            break
        [path] = with_evidence(graph, [(LeadIn(start), Chooser(graph).best(goal, steps)[start])])
        late = {node.id for node in path.nodes[1:-1] if months_after(node.appeared, date) > 0}
        for edge, (citing, cited) in zip(path.edges, pairwise(path.nodes), strict=True):
            if edge.against_time:
                late.add(citing.id if cited.id == goal else cited.id)
        if not late:
            return path
        if start in late:
            break
        closed |= late
    return None
