"""A board's history: its records, the main citation path, and its papers' shared ancestors."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import Field

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice, Answer, PaperRef, Window
from citewalk.graph.answers.evidence import LeadIn, Path, with_evidence
from citewalk.graph.answers.options import (
    SHORT_LIMIT,
    BenchmarkName,
    Inferred,
    Limit,
    MetricName,
    Offset,
)
from citewalk.graph.model.dates import is_against_time
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.purposes import TELLING, Purposes, tier, weight
from citewalk.graph.model.records import Model
from citewalk.graph.model.scores import Direction
from citewalk.graph.model.text import count
from citewalk.graph.names.short_labels import short_labels
from citewalk.graph.questions.boards.best_so_far import (
    DatedScore,
    Record,
    best_so_far,
    date_of,
    dated_scores,
)
from citewalk.graph.questions.boards.score_columns import labels_of
from citewalk.graph.questions.boards.selection import Like, Selection, Without
from citewalk.graph.questions.boards.standings import Standings, papers_and_guesses, standings
from citewalk.graph.questions.inventory import BenchmarkItem
from citewalk.graph.stores.reader import Pair, Reader

_ENOUGH_PAPERS = 10
_PARTICULAR_SHARE = 0.05


class Ancestor(Model):
    paper: PaperRef
    shared_by: int = Field(description="How many of the board's papers cite it.")
    used_by: int = Field(description="How many of those are known to use it or compare with it.")
    citers: int = Field(description="How many papers cite it in all.")


class Ancestors(Model):
    most_shared: list[Ancestor]
    most_particular: list[Ancestor] = Field(
        description="Sorted by `shared_by`² / `citers`, where a use or comparison counts twice "
        "and a mention half. At least 5% of the citers are on the board."
    )


class UndatedLeader(Model):
    id: str
    label: str
    raw: str


class Lineage(Answer):
    benchmark: BenchmarkItem
    metric: str | None
    direction: Direction
    records: list[Record] = Field(description="By date. Empty if the direction is unknown.")
    undated_leader: UndatedLeader | None = Field(description="The best result, if undated.")
    main_path: list[PaperRef] = Field(description="Oldest first.")
    main_path_evidence: Path | None = Field(description="Newest first, as citations run.")
    ancestors: Ancestors
    scores: list[DatedScore] = Field(description="Every ranked result that has a date.")
    papers: int
    papers_with_references: int
    inferred_papers: list[str] = Field(description="The papers included only by a guessed link.")
    filters: list[str]
    ranked: int = Field(description="How many results have a number for the metric.")


def lineage(
    graph: Reader,
    benchmark: BenchmarkName,
    *,
    metric: MetricName = None,
    like: Like = None,
    without: Without = (),
    inferred: Inferred = True,
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> Lineage:
    """How did this board's best score develop?

    Shows its records, the main citation path through its papers, and their shared ancestors.
    """
    table = standings(graph, benchmark, metric)
    selection = Selection().by_protocol(graph, table.results, like, without)
    kept = selection.apply(graph, table, table.results)
    table = replace(table, results=kept.results)
    behind, guessed = papers_and_guesses(graph, table.results, inferred)
    own = graph.papers(behind)
    references = graph.neighbours(own, "references")
    known = graph.purposes(own, "references")
    backbone = _backbone(graph, own, references, known)
    scores = dated_scores(graph, table, inferred)
    traced = with_evidence(graph, [(LeadIn(p), backbone) for p in backbone[:1]])
    return Lineage(
        benchmark=BenchmarkItem.of(table.board),
        metric=table.metric and table.metric.name,
        direction=table.metric.direction if table.metric else "unknown",
        records=_labelled(graph, best_so_far(graph, scores)),
        undated_leader=_undated_leader(graph, table, scores),
        main_path=[PaperRef.of(own[paper]) for paper in reversed(backbone)],
        main_path_evidence=traced[0] if traced else None,
        ancestors=_ancestors(graph, references, known, Window(limit, offset)),
        scores=scores,
        ranked=sum(table.value(result) is not None for result in table.results),
        papers=len(own),
        papers_with_references=sum(map(bool, references.values())),
        taken_for=[table.taken],
        filters=selection.in_words(kept),
        inferred_papers=sorted(guessed & own.keys()),
        advice=[
            *(piece for piece in kept.advice if piece.code != "ranks-filtered"),
            *_gaps(table, own, scores),
            *table.caveats(),
            *advice.on_guesses(len(guessed), inferred),
            *table.age(),
        ],
    )


def _labelled(graph: Reader, records: list[Record]) -> list[Record]:
    papers = graph.papers({record.paper.id for record in records if record.paper})
    labels = short_labels(graph, list(papers.values()))
    for record in records:
        record.label = record.method or (labels[record.paper.id] if record.paper else "")
    return records


def _undated_leader(
    graph: Reader, table: Standings, dated: list[DatedScore]
) -> UndatedLeader | None:
    first = next(iter(table.results), None)
    score = first and table.score(first)
    if not first or not score or not score.rank or any(d.rank <= score.rank for d in dated):
        return None
    label = labels_of(graph, [first])[first.id] if first.method or first.paper else ""
    return UndatedLeader(id=first.id, label=label, raw=score.text)


def _backbone(
    graph: Reader,
    own: Mapping[str, Paper],
    references: Mapping[str, list[str]],
    known: Mapping[Pair, Purposes],
) -> list[str]:
    """A citation that only mentions a paper is no step of a lineage."""
    from citewalk.graph.algorithms import main_path  # NetworkX is slow to import.

    edges = [
        (citing, cited)
        for citing, listed in references.items()
        for cited in listed
        if cited in own and not is_against_time(own[citing].appeared, own[cited].appeared)
        if "mentions" not in known.get((citing, cited), ())
    ]
    details = graph.details({paper for edge in edges for paper in edge})
    dates = {name: date_of(paper) or "" for name, paper in details.items()}
    return main_path.main_path(main_path.without_cycles(edges, dates))


def _ancestors(
    graph: Reader,
    references: Mapping[str, list[str]],
    known: Mapping[Pair, Purposes],
    window: Window,
) -> Ancestors:
    counts = Counter(cited for listed in references.values() for cited in listed)
    used = Counter(cited for (_, cited), purposes in known.items() if tier(purposes) == TELLING)
    weights = {cited: float(number) for cited, number in counts.items()}
    for (_, cited), purposes in known.items():
        weights[cited] += weight(purposes) - 1
    shared = graph.papers([name for name, number in counts.items() if number > 1]).values()

    def listed(papers: list[Paper]) -> list[Ancestor]:
        return [
            Ancestor(
                paper=PaperRef.of(paper),
                shared_by=counts[paper.id],
                used_by=used[paper.id],
                citers=paper.citers,
            )
            for paper in window.cut(papers)
        ]

    particular = (p for p in shared if counts[p.id] >= _PARTICULAR_SHARE * p.citers)
    return Ancestors(
        most_shared=listed(sorted(shared, key=lambda p: (-counts[p.id], p.id))),
        most_particular=listed(
            sorted(particular, key=lambda p: (-(weights[p.id] ** 2) / p.citers, p.id))
        ),
    )


def _gaps(
    table: Standings, papers: Mapping[str, Paper], scores: list[DatedScore]
) -> Iterator[Advice]:
    with_references = sum(paper.references > 0 for paper in papers.values())
    complete = sum(paper.complete for paper in papers.values())
    share = f"{with_references:,} of the board's {count(len(papers), 'paper')}"
    if with_references < _ENOUGH_PAPERS:
        finding = f"There is too little data: references are loaded for only {share}."
        yield advice.fetch_board(finding, table.board.id)
    elif complete < len(papers):
        finding = f"References are loaded for {share}, and complete for {complete:,}."
        yield advice.fetch_board(finding, table.board.id)
    if undated := sum(table.rank(result) is not None for result in table.results) - len(scores):
        finding = f"The records leave out {count(undated, 'result')} with no known date."
        yield Advice.of("undated-left-out", finding)
    if any(score.date_assumed for score in scores):
        finding = "Undated results take their paper's date, but may be from a later version of it."
        yield Advice.of("dates-assumed", finding)
