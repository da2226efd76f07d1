"""Each result that set a new best on a board, and whether its paper cites the one it beat."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from citewalk.graph.model import ids
from citewalk.graph.model.nodes import PaperDetails, Result
from citewalk.graph.model.records import Model, Setting
from citewalk.graph.questions.shared.answers import PaperRef
from citewalk.graph.questions.shared.evidence import LeadIn, Path, shortest_chains, with_evidence
from citewalk.graph.questions.shared.standings import Standings
from citewalk.graph.stores.reader import Reader, Route

Verdict = Literal["directly", "through a path", "no", "not known", "same paper"]


class DatedScore(Model):
    id: str
    method: str | None
    value: float
    raw: str
    rank: int
    config: dict[str, Setting]
    date: str
    date_assumed: bool = Field(description="Whether the date is borrowed, for want of its own.")
    paper: PaperRef | None


class Record(DatedScore):
    cites_previous: Verdict | None = Field(None, description="Null for the first record.")
    evidence: Path | None = None


def date_of(paper: PaperDetails) -> str | None:
    """An arXiv id gives the month of first posting, which is when a result became known."""
    month = ids.arxiv_month(paper.ids)
    if paper.date and (not month or paper.date[:7] <= month):
        return paper.date
    return month or (str(paper.year) if paper.year else None)


def dated_scores(graph: Reader, table: Standings) -> list[DatedScore]:
    """The ranked results that can be given a date: the earliest first, and then the best."""
    papers = graph.details({result.paper.paper for result in table.results if result.paper})

    metric = table.metric and table.metric.name

    def content(result: Result) -> tuple[str | None, float | None]:
        score = result.score(metric)
        return result.paper and result.paper.paper, score and score.value

    # Another source's row with the same paper and score knows the date better than the paper does.
    stated = {content(r): r.date for r in table.results if r.date and r.paper}

    def dated(result: Result) -> DatedScore | None:
        score = result.score(metric)
        paper = result.paper and papers[result.paper.paper]
        date = result.date or stated.get(content(result)) or (paper and date_of(paper))
        if not date or not score or score.value is None or score.rank is None:
            return None
        return DatedScore(
            id=result.id,
            method=result.method and result.method.name,
            value=score.value,
            raw=score.raw,
            rank=score.rank,
            config=result.config,
            date=date,
            date_assumed=not result.date,
            paper=paper and PaperRef(id=paper.id, title=paper.title, year=paper.year),
        )

    return sorted(filter(None, map(dated, table.results)), key=lambda s: (s.date, s.rank))


def best_so_far(graph: Reader, scores: Iterable[DatedScore]) -> list[Record]:
    best: list[Record] = []
    for score in scores:
        if not best or score.rank < best[-1].rank:
            best.append(Record(**dict(score)))
            if len(best) > 1:
                _trace(graph, best[-1], best[-2])
    return best


def _trace(graph: Reader, record: Record, previous: Record) -> None:
    if not record.paper or not previous.paper:
        record.cites_previous = "not known"
        return
    start, goal = record.paper.id, previous.paper.id
    if start == goal:
        record.cites_previous = "same paper"
    elif chain := next(shortest_chains(graph, [start], goal, Route()), None):
        record.cites_previous = "directly" if len(chain) == 2 else "through a path"
        [record.evidence] = with_evidence(graph, [(LeadIn(start), chain)])
    else:
        record.cites_previous = "no" if graph.papers([start])[start].complete else "not known"
