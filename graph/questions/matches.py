"""Lists the guesses and suggested merges that the user can confirm or reject."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Page, Window
from citewalk.graph.answers.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.model.nodes import (
    GUESSED,
    INFERRED,
    Benchmark,
    Doubt,
    Method,
    Ref,
    Result,
    UnmatchedDecision,
)
from citewalk.graph.model.papers import Paper
from citewalk.graph.questions.boards.twin_boards import all_twins
from citewalk.graph.stores.reader import Reader


class _Pair(NamedTuple):
    """Two papers that may be the same. The order of the fields is the sort order."""

    kind: Literal["guess", "suggestion"]
    titles_differ: bool
    first: str
    second: str
    reason: str


class Matches(Page[Doubt]):
    """Guesses and suggestions, by how many rows they affect. `same` and `origin` take the ids."""


def matches(
    graph: Reader,
    *,
    sort: Annotated[
        Literal["best", "kind"], About("Sort by rows affected, or put guesses first.")
    ] = "best",
    about: Annotated[
        Literal["paper", "board", "result", "metric", "origin"] | None, About("Only this kind.")
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Matches:
    """List the guesses and the suggested merges, and decisions that match nothing."""
    window = Window(limit, offset)
    boards = graph.every(Benchmark)
    on_boards = [*all_twins(boards), *(doubt for board in boards for doubt in board.doubts)]
    doubts = [*_on_papers(graph), *on_boards, *_on_origins(graph)]
    doubts = [doubt for doubt in doubts if about in (None, doubt.about)]
    doubts.sort(
        key=lambda d: (d.kind if sort == "kind" else "", -d.affects, d.first.id, d.second.id)
    )
    shown = window.cut(doubts)
    origins = [doubt.second for doubt in shown if doubt.about == "origin"]
    papers = graph.papers([origin.id for origin in origins])
    for origin in origins:
        origin.name = papers[origin.id].name
    unmatched = [advice.drop_decision(decision) for decision in graph.every(UnmatchedDecision)]
    return Matches(**window.of(len(doubts)), items=shown, advice=unmatched)


def _on_papers(graph: Reader) -> Iterator[Doubt]:
    """A merge mostly affects answers about the paper with fewer links, so that one is counted.

    A pair with different titles counts less, because it is usually two different papers.
    """
    pairs: dict[tuple[str, ...], _Pair] = {}
    for pair in sorted([*_guesses(graph), *_suggestions(graph)]):
        pairs.setdefault((pair.kind, pair.first, pair.second), pair)
    papers = graph.papers({paper for _, *ends in pairs for paper in ends})
    reported = graph.pointing_to(Result, "REPORTED_IN", papers)
    results = Counter(result.paper.paper for result in reported if result.paper)

    def size(paper: Paper) -> int:
        return 1 + paper.citers + paper.references + results[paper.id]

    for kind, titles_differ, first, second, reason in pairs.values():
        sizes = size(papers[first]), size(papers[second])
        yield Doubt(
            kind=kind,
            about="paper",
            first=Ref(id=first, name=papers[first].name),
            second=Ref(id=second, name=papers[second].name),
            reason=reason,
            affects=max(sizes) if kind == "guess" else min(sizes) // (5 if titles_differ else 1),
        )


def _on_origins(graph: Reader) -> Iterator[Doubt]:
    for method in graph.named(Method, INFERRED):
        if method.origin and not method.folded_into:
            yield Doubt(
                kind="guess",
                about="origin",
                first=method.ref(),
                second=Ref(id=method.origin.paper, name=method.origin.paper),
                reason=method.origin.reason or "",
                affects=method.results,
            )


def _guesses(graph: Reader) -> Iterator[_Pair]:
    for method in graph.named(Method, GUESSED):
        if (link := method.origin) and link.stated:
            yield _Pair("guess", True, link.stated, link.paper, link.reason or "")


def _suggestions(graph: Reader) -> Iterator[_Pair]:
    details = graph.details(graph.suggested()).values()
    paper_of = {name: paper.id for paper in details for name in paper.ids}
    for paper in details:
        for link in paper.id_links:
            if link.basis == "suggestion" and not link.refused and paper_of.keys() >= set(link.ids):
                first, second = sorted(paper_of[name] for name in link.ids)
                yield _Pair("suggestion", not link.same_title, first, second, link.reason)
