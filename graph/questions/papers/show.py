"""One paper: its details, its citers and its references."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice, Answer, Page, PaperRef, PurposeCounts, Window
from citewalk.graph.answers.options import (
    DEFAULT_LIMIT,
    About,
    Limit,
    Offset,
    PaperName,
    PurposeNames,
    read_purposes,
)
from citewalk.graph.model.dates import is_against_time
from citewalk.graph.model.nodes import Dataset, Method, Ref
from citewalk.graph.model.papers import Citation, PaperDetails, ReferenceList
from citewalk.graph.model.purposes import Purpose, in_order, passes
from citewalk.graph.model.text import count
from citewalk.graph.names.naming import checked_date, find_paper
from citewalk.graph.questions.boards.best_so_far import date_of
from citewalk.graph.questions.papers.reach import RankedResult, reported_by
from citewalk.graph.questions.papers.recent import Recent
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


class Neighbour(Citation, PaperRef):
    citers: int
    against_time: bool = Field(description="Whether the cited paper is clearly the later one.")


class Neighbours(Page[Neighbour]):
    """A paper's citers or references, the most cited first."""

    paper: PaperRef
    declared: int | None = Field(description="How many there are, by a source's count.")
    side: Side
    since: str | None
    purposes: list[Purpose] = Field(description="If any, only such citations are listed.")
    by_purpose: PurposeCounts = Field(description="Of all that are loaded, whatever the filter.")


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
    graph: Reader,
    paper: PaperName,
    *,
    purpose: PurposeNames = (),
    since: Annotated[str | None, About("Only papers from this year, month or day on.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Neighbours:
    """List the papers that cite a paper, the most cited first."""
    window = Window(limit, offset)
    return _neighbours(graph, paper, "citers", read_purposes(purpose), window, checked_date(since))


def references(
    graph: Reader,
    paper: PaperName,
    *,
    purpose: PurposeNames = (),
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> Neighbours:
    """List the papers that a paper cites, the most cited first."""
    return _neighbours(graph, paper, "references", read_purposes(purpose), Window(limit, offset))


def _remarks(details: PaperDetails) -> list[Advice]:
    return [Advice.of("source-remark", remark) for remark in details.remarks]


def _neighbours(
    graph: Reader,
    name: str,
    side: Side,
    purposes: frozenset[Purpose],
    window: Window,
    since: str | None = None,
) -> Neighbours:
    found, taken = find_paper(graph, name)
    details = graph.details([found.id])[found.id]
    listed = graph.most_cited_neighbours(
        found.id, side, found.citers if since else window.end, purposes
    )
    recent = since and Recent.of_papers(graph, since, {paper.id: paper for paper in listed})
    kept = [paper for paper in listed if not recent or recent.keeps(paper.id)]
    listed, counts = window.cut(kept), graph.purpose_counts(found.id, side)
    known = sum(counts.values())
    if side == "citers":
        total, declared, gaps = found.citers, details.declared_citers, advice.on_citers
        pairs = [(other.id, found.id) for other in listed]
        unknown = advice.on_purposes(graph, found, known, total)
    else:
        total, declared = found.references, details.declared_references
        gaps = advice.on_references
        pairs = [(found.id, other.id) for other in listed]
        unknown = _on_unread(graph, details, known, total)
    evidence = graph.citations(pairs)
    appeared = {paper.id: paper.appeared for paper in (found, *listed)}
    passing = sum(n for kind, n in counts.items() if passes(kind, purposes)) if purposes else total
    return Neighbours(
        **window.of(len(kept) if since else passing),
        since=since,
        items=[
            Neighbour(
                **dict(PaperRef.of(other)),
                citers=other.citers,
                **dict(evidence[pair]),
                against_time=is_against_time(*(appeared[end] for end in pair)),
            )
            for other, pair in zip(listed, pairs, strict=True)
        ],
        paper=PaperRef.of(found),
        declared=declared,
        side=side,
        purposes=in_order(purposes),
        by_purpose=PurposeCounts.of(counts | {(): total - known}),
        taken_for=[taken],
        advice=[
            *(recent.advice("citer") if recent else ()),
            *gaps(found, details),
            *unknown,
            *_remarks(details),
        ],
    )


def _on_unread(graph: Reader, paper: PaperDetails, known: int, total: int) -> Iterator[Advice]:
    if 2 * known < total:
        finding = f"The purpose is known for {known:,} of {count(total, 'loaded reference')}."
        yield Advice.of("purposes-unknown", finding, advice.load_texts([paper]))
        yield from advice.on_outdated(graph)
