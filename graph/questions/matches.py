"""What waits for the user's word: every guess, and the things that may be one."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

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
from citewalk.graph.model.records import Model
from citewalk.graph.questions.shared import advice
from citewalk.graph.questions.shared.answers import Page, PaperRef, Window
from citewalk.graph.questions.shared.options import DEFAULT_LIMIT, About, Limit, Offset
from citewalk.graph.questions.shared.twin_boards import all_twins
from citewalk.graph.stores.reader import Reader


class _Pair(NamedTuple):
    """Two papers. Pairs sort as they are listed."""

    kind: Literal["guess", "suggestion"]
    titles_differ: bool
    first: str
    second: str
    reason: str


class MatchItem(Model):
    kind: Literal["guess", "suggestion"]
    first: PaperRef = Field(description="Its `id` is what `same` or `origin` takes.")
    second: PaperRef
    reason: str
    about: str = Field(examples=["paper", "board", "result", "metric", "origin"])
    affects: int = Field(description="About how many rows of answers a decision would change.")


class Matches(Page[MatchItem]):
    """Guesses first, since answers already follow them. Then suggestions, equal titles first.

    With `sort=best` it has every kind, not only papers, and goes by `affects`.
    """


def matches(
    graph: Reader,
    *,
    sort: Annotated[
        Literal["kind", "best"],
        About("best lists more than papers, by what they would change.", for_people="best"),
    ] = "kind",
    about: Annotated[
        Literal["paper", "board", "result", "metric", "origin"] | None, About("Only this kind.")
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Matches:
    """List the guesses and the suggested merges, and decisions that match nothing."""
    window = Window(limit, offset)
    doubts = list(_on_papers(graph))
    if sort == "best" or about:
        boards = graph.every(Benchmark)
        doubts += [*all_twins(boards), *(d for b in boards for d in b.doubts), *_on_origins(graph)]
        doubts = [doubt for doubt in doubts if about in (None, doubt.about)]
        doubts.sort(key=lambda doubt: (-doubt.affects, doubt.first.id, doubt.second.id))
    shown = window.cut(doubts)
    named = {end.id for d in shown if d.about == "paper" for end in (d.first, d.second)}
    papers = graph.papers(named | {d.second.id for d in shown if d.about == "origin"})

    def listed(end: Ref) -> PaperRef:
        paper = papers.get(end.id)
        return PaperRef.of(paper) if paper else PaperRef(id=end.id, title=end.name, year=None)

    unmatched = [advice.drop_decision(decision) for decision in graph.every(UnmatchedDecision)]
    how = [advice.decide_matches(any(d.about == "origin" for d in shown))] if doubts else []
    return Matches(
        **window.of(len(doubts)),
        items=[
            MatchItem(**dict(d) | {"first": listed(d.first), "second": listed(d.second)})
            for d in shown
        ],
        advice=[*how, *unmatched],
    )


def _on_papers(graph: Reader) -> Iterator[Doubt]:
    """Joining two papers changes the answers about the one that less is known of.

    Where the titles differ, they are mostly two papers, and nothing would change.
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
            first=Ref(id=first, name=first),
            second=Ref(id=second, name=second),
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
