"""A board's results, ranked on one metric."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from citewalk.graph.answers.answer import Page, PaperRef, Window
from citewalk.graph.answers.circumstances import Circumstances, circumstances_of
from citewalk.graph.answers.options import (
    DEFAULT_LIMIT,
    About,
    BenchmarkName,
    Inferred,
    Limit,
    Offset,
    several,
)
from citewalk.graph.model.nodes import Metric, PaperLink, Ref, Result, Score
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.records import Setting
from citewalk.graph.model.scores import Direction
from citewalk.graph.names.naming import find_result
from citewalk.graph.questions.boards.printing import Digits, Labels, Named, Printing, printing
from citewalk.graph.questions.boards.score_columns import (
    Column,
    Scaling,
    columns_of,
    labels_of,
    on_missing,
    own_results,
    usual_metrics,
)
from citewalk.graph.questions.boards.selection import (
    HasCode,
    Include,
    Like,
    PerPaper,
    Selection,
    Since,
    Until,
    Where,
    Without,
    from_files,
    named_among,
    on_unscored,
)
from citewalk.graph.questions.boards.standings import find_metric, origins_of, standings
from citewalk.graph.questions.boards.twin_boards import on_splits, twins_of
from citewalk.graph.questions.inventory import BenchmarkItem
from citewalk.graph.resolve.metrics import Ranking
from citewalk.graph.stores.reader import Reader

_MOST_TWINS_NAMED = 2


class LinkedPaper(PaperRef):
    inferred: bool
    reason: str | None

    @classmethod
    def behind(cls, link: PaperLink | None, papers: dict[str, Paper]) -> "LinkedPaper | None":
        return link and cls(**dict(PaperRef.of(papers[link.paper])), **dict(link))


class Standing(Circumstances):
    id: str
    rank: int | None = Field(
        description="The rank among the rows that pass the filters. Ties share a rank. "
        "If the direction is unknown, it is only the place in this order."
    )
    method: str | None = Field(examples=["OPT"])
    method_id: str | None
    value: float | None = Field(description="The score on the ranking metric.", examples=[12.9])
    raw: str | None = Field(examples=["12.9"])
    config: dict[str, Setting] = Field(examples=[{"Params": "2.7B"}])
    runs: int | None = Field(description="How many runs were averaged, if the score is a mean.")
    scores: list[Score]
    paper: LinkedPaper | None
    origin: LinkedPaper | None
    date: str | None
    labels: list[str] = Field(description="The result's ids in its sources.")
    links: list[str]
    repositories: list[str]
    sources: list[str]
    former_ids: list[str] = Field(description="Earlier ids, including those of merged rows.")
    inferred: bool = Field(description="Whether rows were merged into this one by a guess.")
    reason: str | None
    label: str = Field(description="The method's name, or else a short name for the paper.")
    is_own: bool = Field(description="Whether it is one of your runs among other people's.")
    is_missing: bool = Field(description="Whether its paper is loaded, and lacks this score.")


class Leaderboard(Page[Standing]):
    """Results, the best first. A result whose score is not one number is unranked and last."""

    benchmark: BenchmarkItem
    metric: str | None
    direction: Direction
    direction_basis: str | None = Field(examples=["stated", "assumed", "set by you"])
    direction_reason: str | None = Field(description="The evidence for an assumed direction.")
    unit: str | None
    metrics: list[Metric]
    declared: int | None = Field(description="How many results the board has, by its own count.")
    description: str | None
    updated: str | None
    newest: str | None = Field(description="The date of the newest result.")
    sources: list[str]
    columns: list[Column] = Field(description="The metrics asked for, and what `where` compares.")
    filters: list[str]
    exempt: list[str] = Field(description="The results shown though they fail a filter.")
    scaling: Scaling
    printing: Printing
    twins: list[Ref] = Field(description="The boards that are probably the same contest.")


def leaderboard(
    graph: Reader,
    benchmark: BenchmarkName,
    *,
    metric: Annotated[
        str | Sequence[str] | None,
        About("Rank by this metric, not the board's main one. Repeat it to show more beside it."),
    ] = None,
    where: Where = (),
    since: Since = None,
    until: Until = None,
    has_code: HasCode = False,
    per_paper: PerPaper = None,
    like: Like = None,
    without: Without = (),
    include: Include = (),
    row: Annotated[str | Sequence[str], About("Only the result with this id. Repeatable.")] = (),
    label: Labels = (),
    digits: Digits = None,
    inferred: Inferred = True,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Leaderboard:
    """Rank a board's results, and choose baselines among them."""
    window = Window(limit, offset)
    selection = Selection.of(where, since, until, has_code, per_paper)
    names = several(metric)
    table = standings(graph, benchmark, next(iter(names), None))
    board, chosen = table.board, table.metric
    selection.check([table])
    metrics = [*filter(None, (find_metric(board, name) for name in names))] or usual_metrics(board)
    columns = columns_of(board, metrics, selection.conditions)
    rows = (table if inferred else table.unguessed()).results
    selection = selection.by_protocol(graph, rows, like, without)
    kept, included = selection.apply(graph, table, rows), named_among(graph, rows, include)
    passing = {result.id for result in kept.results}
    wanted = included | passing
    results = [result for result in rows if result.id in wanted]
    scores = {result.id: table.score(result) for result in results}
    values = [score.value for score in scores.values() if score and score.value is not None]
    ranking = chosen and Ranking(chosen, values)

    if ticked := {find_result(graph, name)[0].id for name in several(row)}:
        results = [result for result in results if result.id in ticked.union(several(row))]
    shown = window.cut(results) + [r for r in results[window.end :] if r.id in included]
    labels = labels_of(graph, shown)
    origins = {r: _followed(link, inferred) for r, link in origins_of(graph, shown).items()}
    known = circumstances_of(graph, shown, origins, inferred)
    own, twins = own_results(table, from_files(rows, include)), twins_of(graph, board)
    code = graph.details({r.paper.paper for r in shown if r.paper and not r.repositories})
    reporting = {result.id: _followed(result.paper, inferred) for result in shown}
    parts = (part.paper for result in shown for part in result.unguessed)
    links = (*origins.values(), *reporting.values(), *parts)
    papers = graph.papers({link.paper for link in links if link})

    def standing(result: Result) -> Standing:
        score = scores[result.id]
        of_paper = result.paper and code.get(result.paper.paper)
        return Standing(
            **dict(known[result.id]),
            id=result.id,
            rank=ranking.rank(score.value) if ranking and score else None,
            method=result.method and result.method.name,
            method_id=result.method and result.method.id,
            value=score and score.value,
            raw=score and score.raw,
            config=result.config,
            runs=result.runs,
            scores=result.scores,
            paper=_titled(LinkedPaper.behind(reporting[result.id], papers), result, papers),
            origin=LinkedPaper.behind(origins.get(result.id), papers),
            date=result.date,
            labels=result.labels,
            links=result.links,
            repositories=result.repositories or (of_paper.repositories if of_paper else []),
            sources=result.sources,
            former_ids=result.former_ids,
            inferred=bool(result.guess),
            reason=result.guess,
            label=labels[result.id],
            is_own=result.id in own,
            is_missing=result.is_missing,
        )

    items = list(map(standing, shown))
    named = [
        Named(i.label, i.config, i.paper, [i.id], i.is_own, bool(i.name_reason)) for i in items
    ]
    return Leaderboard(
        **window.of(len(results)),
        items=items,
        benchmark=BenchmarkItem.of(board),
        metric=chosen and chosen.name,
        direction=chosen.direction if chosen else "unknown",
        direction_basis=chosen and chosen.direction_basis,
        direction_reason=chosen and chosen.direction_reason,
        unit=chosen and chosen.unit,
        metrics=board.metrics,
        declared=board.declared_results,
        description=board.description,
        updated=board.updated,
        newest=board.newest,
        sources=board.sources,
        columns=columns,
        filters=selection.in_words(kept),
        exempt=[result.id for result in shown if result.id not in passing],
        scaling=Scaling.of(shown, columns),
        printing=printing(named, columns, label, digits),
        twins=[twin.board.ref() for twin in twins],
        taken_for=[table.taken],
        advice=[
            *table.caveats(),
            *kept.advice,
            *on_unscored(table, included),
            *on_missing(shown, labels),
            *on_splits(graph, board),
            *(twin.advice() for twin in twins[:_MOST_TWINS_NAMED]),
            *table.age(),
        ],
    )


def _titled(
    paper: LinkedPaper | None, result: Result, papers: dict[str, Paper]
) -> LinkedPaper | None:
    """When a guess merged two rows, one may have the paper's id and the other its title."""
    titles = (papers[part.paper.paper].title for part in result.unguessed if part.paper)
    if paper and not paper.title:
        paper.title = next(filter(None, titles), None)
    return paper


def _followed(link: PaperLink | None, inferred: bool) -> PaperLink | None:
    if inferred or not link:
        return link
    return PaperLink(paper=paper) if (paper := link.followed(inferred)) else None
