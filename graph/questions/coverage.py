"""Sentences that keep "no" apart from "not known"."""

from collections.abc import Iterator
from shlex import quote

from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Benchmark, Paper, PaperDetails
from citewalk.graph.model.text import count


def how_to_fetch(details: PaperDetails) -> str:
    if any(map(ids.is_public, details.ids)):
        return f"`citewalk fetch {quote(details.id)}` gets more."
    return (
        "No service knows this id: name the paper's arXiv id or DOI with "
        f"`citewalk same {quote(details.id)} ID`, then fetch it."
    )


def citer_notes(paper: Paper, details: PaperDetails) -> Iterator[str]:
    declared = details.declared_citers
    if declared is not None and paper.citers < declared:
        yield f"{paper.citers:,} of {count(declared, 'citer')} are loaded. {how_to_fetch(details)}"
    elif declared is None and not paper.citers:
        yield f"No citer is loaded, which does not mean there is none. {how_to_fetch(details)}"


def reference_notes(paper: Paper, details: PaperDetails) -> Iterator[str]:
    declared = details.declared_references
    loaded = count(paper.references, "reference")
    if declared is not None and paper.references < declared:
        loaded = f"{paper.references:,} of {count(declared, 'reference')}"
        if paper.complete:
            yield f"{loaded} are loaded: the source has no id for the others."
    if paper.reference_list == "partial":
        yield f"The reference list is partial, with {loaded} loaded. {how_to_fetch(details)}"
    elif paper.reference_list == "absent":
        yield f"The reference list is not loaded. {how_to_fetch(details)}"


def board_notes(board: Benchmark) -> Iterator[str]:
    if board.declared_results and board.results < board.declared_results:
        yield (
            f"{board.results:,} of the board's {count(board.declared_results, 'result')} are "
            "loaded, and ranks count only those. Load its other pages."
        )


def unchecked_notes(unchecked: int) -> Iterator[str]:
    if unchecked:
        yield (
            f"{count(unchecked, 'result')} could not be checked, for lack of a paper or of its "
            "complete reference list. `citewalk fetch --benchmark BOARD` gets a board's lists."
        )
