"""One paper: its details, its citers and its references."""

from typing import ClassVar

from pydantic import Field

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice, Answer, Page, PaperRef, Window
from citewalk.graph.answers.options import DEFAULT_LIMIT, Limit, Offset, PaperName
from citewalk.graph.model.dates import is_against_time
from citewalk.graph.model.nodes import Dataset, Method, Ref
from citewalk.graph.model.papers import PaperDetails, ReferenceList
from citewalk.graph.names.naming import find_paper
from citewalk.graph.questions.boards.best_so_far import date_of
from citewalk.graph.questions.papers.reach import RankedResult, reported_by
from citewalk.graph.stores.reader import Reader, Side


class Introduced(Ref):
    kind: str
    inferred: bool
    reason: str | None


class PaperAnswer(Answer, PaperDetails):
    _main_list: ClassVar[str] = "reported"

    first_appeared: str | None = Field(description="The first date, which may be a preprint's.")
    citers: int
    references: int
    reference_list: ReferenceList
    introduces: list[Introduced]
    results: int = Field(description="How many results the paper reports.")
    reported: list[RankedResult] = Field(description="The paper's results, the best first.")


class Neighbour(PaperRef):
    citers: int
    sources: list[str] = Field(description="The sources that state the citation.")
    against_time: bool = Field(description="Whether the cited paper is clearly the later one.")


class Neighbours(Page[Neighbour]):
    """A paper's citers or references, the most cited first."""

    paper: PaperRef
    declared: int | None = Field(description="How many there are, by a source's count.")
    side: Side


def paper(graph: Reader, paper: PaperName) -> PaperAnswer:
    """Show a paper's details, ids and sources."""
    found, taken = find_paper(graph, paper)
    details = graph.details([found.id])[found.id]
    introduced: list[Method | Dataset] = [
        *graph.pointing_to(Method, "INTRODUCED_IN", [found.id]),
        *graph.pointing_to(Dataset, "INTRODUCED_IN", [found.id]),
    ]
    guesses = {
        f"Links to this paper are guessed to mean {method.origin.paper}: {method.origin.reason}."
        for method in graph.pointing_to(Method, "STATED_IN", [found.id])
        if method.origin
    }
    reported = reported_by(graph, [found.id])[found.id]
    return PaperAnswer(
        **dict(details),
        first_appeared=date_of(details),
        citers=found.citers,
        references=found.references,
        reference_list=found.reference_list,
        introduces=[
            Introduced(**dict(node.ref()), kind=node.kind, **dict(node.origin))
            for node in introduced
            if node.origin and not (isinstance(node, Method) and node.folded_into)
        ],
        results=len(reported),
        reported=[RankedResult.of(result) for result in reported],
        taken_for=[taken],
        advice=[
            *(Advice.of("links-redirected", guess) for guess in sorted(guesses)),
            *advice.on_citers(found, details),
            *advice.on_references(found, details),
            *_remarks(details),
        ],
    )


def citers(
    graph: Reader, paper: PaperName, *, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0
) -> Neighbours:
    """List the papers that cite a paper, the most cited first."""
    return _neighbours(graph, paper, "citers", Window(limit, offset))


def references(
    graph: Reader, paper: PaperName, *, limit: Limit = DEFAULT_LIMIT, offset: Offset = 0
) -> Neighbours:
    """List the papers that a paper cites, the most cited first."""
    return _neighbours(graph, paper, "references", Window(limit, offset))


def _remarks(details: PaperDetails) -> list[Advice]:
    return [Advice.of("source-remark", remark) for remark in details.remarks]


def _neighbours(graph: Reader, name: str, side: Side, window: Window) -> Neighbours:
    found, taken = find_paper(graph, name)
    details = graph.details([found.id])[found.id]
    listed = window.cut(graph.most_cited_neighbours(found.id, side, window.end))
    if side == "citers":
        total, declared, gaps = found.citers, details.declared_citers, advice.on_citers
        pairs = [(other.id, found.id) for other in listed]
    else:
        total, declared = found.references, details.declared_references
        gaps = advice.on_references
        pairs = [(found.id, other.id) for other in listed]
    evidence = graph.citations(pairs)
    appeared = {paper.id: paper.appeared for paper in (found, *listed)}
    return Neighbours(
        **window.of(total),
        items=[
            Neighbour(
                **dict(PaperRef.of(other)),
                citers=other.citers,
                sources=evidence[pair].sources,
                against_time=is_against_time(*(appeared[end] for end in pair)),
            )
            for other, pair in zip(listed, pairs, strict=True)
        ],
        paper=PaperRef.of(found),
        declared=declared,
        side=side,
        taken_for=[taken],
        advice=[*gaps(found, details), *_remarks(details)],
    )
