"""What waits for the user's word: papers that may be one, and the guesses about opaque ids."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from citewalk.graph.model.nodes import GUESSED, Method, UnmatchedDecision
from citewalk.graph.model.records import Model
from citewalk.graph.questions.shared import advice
from citewalk.graph.questions.shared.answers import Page, PaperRef, Window
from citewalk.graph.questions.shared.options import DEFAULT_LIMIT, Limit, Offset
from citewalk.graph.stores.reader import Reader


class _Doubt(NamedTuple):
    """They sort as they are listed."""

    kind: Literal["guess", "suggestion"]
    titles_differ: bool
    first: str
    second: str
    reason: str


class MatchItem(Model):
    kind: Literal["guess", "suggestion"]
    first: PaperRef
    second: PaperRef
    reason: str


class Matches(Page[MatchItem]):
    """Guesses first, since answers already follow them. Then suggestions, equal titles first."""


def matches(graph: Reader, *, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0) -> Matches:
    """List the guesses and the suggested merges, and decisions that match nothing."""
    window = Window(limit, offset)
    doubts: dict[tuple[str, ...], _Doubt] = {}
    for doubt in sorted([*_guesses(graph), *_suggestions(graph)]):
        doubts.setdefault((doubt.kind, doubt.first, doubt.second), doubt)
    shown = window.cut(list(doubts.values()))
    papers = graph.papers({paper for doubt in shown for paper in (doubt.first, doubt.second)})
    unmatched = [advice.drop_decision(decision) for decision in graph.every(UnmatchedDecision)]
    return Matches(
        **window.of(len(doubts)),
        items=[
            MatchItem(
                kind=kind, first=PaperRef.of(papers[a]), second=PaperRef.of(papers[b]), reason=why
            )
            for kind, _, a, b, why in shown
        ],
        advice=[advice.decide_matches(), *unmatched] if doubts else unmatched,
    )


def _guesses(graph: Reader) -> Iterator[_Doubt]:
    for method in graph.named(Method, GUESSED):
        if (link := method.origin) and link.stated:
            yield _Doubt("guess", True, link.stated, link.paper, link.reason or "")


def _suggestions(graph: Reader) -> Iterator[_Doubt]:
    details = graph.details(graph.suggested()).values()
    paper_of = {name: paper.id for paper in details for name in paper.ids}
    for paper in details:
        for link in paper.id_links:
            if link.basis == "suggestion" and not link.refused and paper_of.keys() >= set(link.ids):
                first, second = sorted(paper_of[name] for name in link.ids)
                yield _Doubt("suggestion", not link.same_title, first, second, link.reason)
