"""What waits for the user's word: papers that may be one, and the guesses about opaque ids."""

from collections.abc import Iterator
from typing import Literal

from citewalk.graph.model.nodes import GUESSED, Method
from citewalk.graph.model.records import Model
from citewalk.graph.questions.answers import Page, PaperRef, Window
from citewalk.graph.stores.reader import Reader

_Doubt = tuple[Literal["guess", "suggestion"], str, str, str]


class MatchItem(Model):
    kind: Literal["guess", "suggestion"]
    first: PaperRef
    second: PaperRef
    reason: str


class Matches(Page[MatchItem]):
    """Guesses first, since answers already follow them. Then suggestions, equal titles first."""


def matches(graph: Reader, window: Window) -> Matches:
    doubts: dict[tuple[str, ...], _Doubt] = {}
    for doubt in sorted([*_guesses(graph), *_suggestions(graph)], key=_surest_first):
        doubts.setdefault(doubt[:3], doubt)
    shown = window.cut(list(doubts.values()))
    papers = graph.papers({paper for doubt in shown for paper in doubt[1:3]})
    return Matches(
        **window.of(len(doubts)),
        items=[
            MatchItem(
                kind=kind, first=PaperRef.of(papers[a]), second=PaperRef.of(papers[b]), reason=why
            )
            for kind, a, b, why in shown
        ],
        notes=["Decide each with `citewalk same A B` or `citewalk different A B`."] * bool(doubts),
    )


def _surest_first(doubt: _Doubt) -> tuple[str, bool, _Doubt]:
    kind, _, _, reason = doubt
    return kind, not reason.startswith("the same title"), doubt


def _guesses(graph: Reader) -> Iterator[_Doubt]:
    for method in graph.named(Method, GUESSED):
        if (link := method.origin) and link.stated:
            yield "guess", link.stated, link.paper, link.reason or ""


def _suggestions(graph: Reader) -> Iterator[_Doubt]:
    details = graph.details(graph.suggested()).values()
    paper_of = {name: paper.id for paper in details for name in paper.ids}
    for paper in details:
        for link in paper.id_links:
            if link.basis == "suggestion" and not link.refused and paper_of.keys() >= set(link.ids):
                first, second = sorted(paper_of[name] for name in link.ids)
                yield "suggestion", first, second, link.reason
