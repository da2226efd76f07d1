"""Where a board's results come from."""

from collections import Counter
from collections.abc import Iterator, Mapping

from pydantic import Field

from citewalk.graph.model.nodes import Paper
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import count
from citewalk.graph.questions import trails
from citewalk.graph.questions.answers import Answer, PaperRef, Window
from citewalk.graph.questions.inventory import BenchmarkItem
from citewalk.graph.questions.records import DatedScore, Record, date_of, dated_scores, records
from citewalk.graph.questions.standings import Standings, papers_behind, standings
from citewalk.graph.stores.reader import Reader

ENOUGH_PAPERS = 10
_PARTICULAR_SHARE = 0.05


class Ancestor(Model):
    paper: PaperRef
    shared_by: int = Field(description="How many of the board's papers cite it.")
    citers: int = Field(description="How many papers cite it in all.")


class Ancestors(Model):
    most_shared: list[Ancestor]
    most_particular: list[Ancestor] = Field(
        description="By `shared_by` times the board's share of its citers, if that is 5% or more."
    )


class Lineage(Answer):
    benchmark: BenchmarkItem
    metric: str | None
    records: list[Record] = Field(description="In order of date.")
    main_path: list[PaperRef] = Field(description="Oldest first.")
    main_path_evidence: trails.Path | None = Field(description="Newest first, as citations run.")
    ancestors: Ancestors
    scores: list[DatedScore] = Field(description="Every ranked result that has a date.")
    papers: int
    papers_with_references: int


def lineage(graph: Reader, name: str, metric: str | None, window: Window) -> Lineage:
    table = standings(graph, name, metric)
    own = graph.papers(papers_behind(graph, table.results))
    references = graph.neighbours(own, "references")
    backbone = _backbone(graph, references)
    scores = dated_scores(graph, table)
    evidence = trails.with_evidence(graph, [(trails.LeadIn(p), backbone) for p in backbone[:1]])
    return Lineage(
        benchmark=BenchmarkItem.of(table.board),
        metric=table.metric and table.metric.name,
        records=records(graph, scores),
        main_path=[PaperRef.of(own[paper]) for paper in reversed(backbone)],
        main_path_evidence=evidence[0] if evidence else None,
        ancestors=_ancestors(graph, references, window),
        scores=scores,
        papers=len(own),
        papers_with_references=sum(map(bool, references.values())),
        taken_for=[table.taken],
        notes=[*_gaps(table, own, scores), *table.notes()],
    )


def _backbone(graph: Reader, references: Mapping[str, list[str]]) -> list[str]:
    from citewalk.graph.algorithms import main_path  # NetworkX is slow to import.

    edges = [
        (p, cited) for p, listed in references.items() for cited in listed if cited in references
    ]
    details = graph.details({paper for edge in edges for paper in edge})
    dates = {name: date_of(paper) or "" for name, paper in details.items()}
    return main_path.main_path(main_path.without_cycles(edges, dates))


def _ancestors(graph: Reader, references: Mapping[str, list[str]], window: Window) -> Ancestors:
    counts = Counter(cited for listed in references.values() for cited in listed)
    shared = graph.papers([name for name, number in counts.items() if number > 1]).values()

    def listed(papers: list[Paper]) -> list[Ancestor]:
        return [
            Ancestor(paper=PaperRef.of(paper), shared_by=counts[paper.id], citers=paper.citers)
            for paper in window.cut(papers)
        ]

    particular = (p for p in shared if counts[p.id] >= _PARTICULAR_SHARE * p.citers)
    return Ancestors(
        most_shared=listed(sorted(shared, key=lambda p: (-counts[p.id], p.id))),
        most_particular=listed(
            sorted(particular, key=lambda p: (-(counts[p.id] ** 2) / p.citers, p.id))
        ),
    )


def _gaps(table: Standings, papers: Mapping[str, Paper], scores: list[DatedScore]) -> Iterator[str]:
    with_references = sum(paper.references > 0 for paper in papers.values())
    complete = sum(paper.complete for paper in papers.values())
    share = f"{with_references:,} of the board's {count(len(papers), 'paper')}"
    fetch = f"`citewalk fetch --benchmark {table.board.id}` gets more."
    if with_references < ENOUGH_PAPERS:
        yield f"There is too little data: references are loaded for only {share}. {fetch}"
    elif complete < len(papers):
        yield f"References are loaded for {share}, and complete for {complete:,}. {fetch}"
    ranked = sum(table.rank(result) is not None for result in table.results)
    if ranked > len(scores):
        yield f"The records leave out {count(ranked - len(scores), 'result')} with no known date."
    if any(score.date_assumed for score in scores):
        yield "A result with no date takes its paper's, though a later version may have added it."
