"""The papers with the highest PageRank, or those most particular to a board or task."""

from collections import Counter
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from citewalk.graph.answers import advice
from citewalk.graph.answers.answer import Advice, Page, PaperRef, Taken, Window
from citewalk.graph.answers.options import SHORT_LIMIT, About, Inferred, Limit, Offset
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.nodes import Result
from citewalk.graph.model.records import Model
from citewalk.graph.model.text import count, slug
from citewalk.graph.names.naming import find_benchmark, find_task
from citewalk.graph.questions.boards.standings import papers_and_guesses
from citewalk.graph.questions.papers.particular import particular_to
from citewalk.graph.stores.reader import Ranks, Reader


class Influence(Model):
    paper: PaperRef
    score: float
    citers: int
    cited_here: int | None = Field(None, description="How many of the boards' papers cite it.")
    results_here: int | None = Field(None, description="How many results it reports on them.")
    inferred: bool = Field(False, description="Whether only a guess links it to the boards.")


class Influential(Page[Influence]):
    """Papers, the highest score first. The scores of all ranked papers, of any year, sum to 1."""

    papers: int = Field(description="How many papers were ranked.")
    citations: int
    sort: str


def influential(
    graph: Reader,
    *,
    benchmark: Annotated[str | None, About("Only around this board.")] = None,
    task: Annotated[str | None, About("Only around this task's boards.")] = None,
    year: Annotated[int | None, About("Only papers of this year.")] = None,
    since: Annotated[int | None, About("Only papers of this year or later.")] = None,
    until: Annotated[int | None, About("Only papers of this year or earlier.")] = None,
    inferred: Inferred = True,
    sort: Annotated[
        Literal["best", "pagerank"],
        About("best favours papers that this field cites and other fields seldom do."),
    ] = "best",
    limit: Limit = SHORT_LIMIT,
    offset: Offset = 0,
) -> Influential:
    """Which papers matter most, in the whole graph or around a board or task?"""
    window = Window(limit, offset)
    if year and (since or until):
        raise InvalidInputError("Give a year, or since and until, not both.")
    since, until = year or since, year or until
    boards, taken = _boards(graph, benchmark, task)
    results = graph.pointing_to(Result, "ON", boards)
    own, guessed = papers_and_guesses(graph, results, inferred)
    references = graph.neighbours(own, "references")
    cited_here = Counter(cited for listed in references.values() for cited in listed)
    reported = Counter(result.paper.paper for result in results if result.paper)
    if not taken:
        ranked = graph.ranks()
    elif sort == "best":
        ranked = particular_to(graph, own, {slug(result.task) for result in results})
    else:
        ranked = _around(graph, references)
    years = ranked.years
    is_filtered = since is not None or until is not None
    is_wanted = (years >= (since or 1)) & (years <= (until or 9999)) if is_filtered else years >= 0
    wanted = np.flatnonzero(is_wanted)
    scores = ranked.scores[wanted]
    # Ties are broken by id, so every paper that ties with the page's last score is a candidate.
    cut = len(scores) - min(window.end, len(scores))
    places = wanted[scores >= np.partition(np.append(scores, np.inf), cut)[cut]].tolist()
    best = sorted(zip((-ranked.scores[places]).tolist(), ranked.ids_at(places), strict=True))
    papers = graph.papers([paper for _, paper in window.cut(best)])
    among = f"{count(ranked.citations, 'loaded citation')} among {count(len(years), 'paper')}"
    basis = f"The ranking uses only the {among}."
    caveats = [Advice.of("ranked-on-loaded", basis), *advice.on_guesses(len(guessed), inferred)]
    if taken and sort == "best":
        finding = (
            "Papers rank higher the more this field cites them or uses their methods, "
            "and lower the more other fields cite them."
        )
        caveats.append(Advice.of("how-ranked", finding))
    if is_filtered and (undated := int(np.count_nonzero(years == 0))):
        finding = f"The filter leaves out {count(undated, 'paper')} with no known year."
        caveats.append(Advice.of("undated-left-out", finding))
    return Influential(
        **window.of(len(wanted)),
        items=[
            Influence(
                paper=PaperRef.of(papers[paper]),
                score=-score,
                citers=papers[paper].citers,
                cited_here=cited_here[paper] if taken else None,
                results_here=reported[paper] if taken else None,
                inferred=inferred and paper in guessed,
            )
            for score, paper in window.cut(best)
        ],
        papers=len(years),
        citations=ranked.citations,
        sort=sort if taken else "pagerank",
        taken_for=taken,
        advice=caveats,
    )


def _boards(
    graph: Reader, benchmark: str | None, task: str | None
) -> tuple[list[str], list[Taken]]:
    if benchmark and task:
        raise InvalidInputError("Give a benchmark or a task, not both.")
    if benchmark:
        board, taken = find_benchmark(graph, benchmark)
        return [board.id], [taken]
    if task:
        boards, taken = find_task(graph, task)
        return [board.id for board in boards], [taken]
    return [], []


def _around(graph: Reader, own: dict[str, list[str]]) -> Ranks:
    """Run PageRank on the boards' papers, their references, and the citations among them."""
    ids = sorted({*own, *(cited for listed in own.values() for cited in listed)})
    references = own | graph.neighbours(set(ids) - own.keys(), "references")
    papers = graph.papers(ids)
    return Ranks.of([(p, papers[p].year, references[p]) for p in ids])
