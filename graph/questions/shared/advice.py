"""The advice that has an action. Only here do questions spell out the command line."""

from collections.abc import Iterator
from shlex import join, quote
from typing import Any

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Paper, PaperDetails, UnmatchedDecision
from citewalk.graph.model.text import count
from citewalk.graph.questions.shared.answers import Action, Advice


def on_citers(paper: Paper, details: PaperDetails) -> Iterator[Advice]:
    declared = details.declared_citers
    if declared is not None and paper.citers < declared:
        finding = f"{paper.citers:,} of {count(declared, 'citer')} are loaded."
        yield _fetch_paper("citers-missing", finding, details)
    elif declared is None and not paper.citers:
        finding = "No citer is loaded, which does not mean there is none."
        yield _fetch_paper("citers-missing", finding, details)


def on_references(paper: Paper, details: PaperDetails) -> Iterator[Advice]:
    declared = details.declared_references
    loaded = count(paper.references, "reference")
    if declared is not None and paper.references < declared:
        loaded = f"{paper.references:,} of {count(declared, 'reference')}"
        if paper.complete:
            finding = f"{loaded} are loaded: the source has no id for the others."
            yield Advice.of("references-without-id", finding)
    if paper.reference_list == "partial":
        finding = f"The reference list is partial, with {loaded} loaded."
        yield _fetch_paper("references-missing", finding, details)
    elif paper.reference_list == "absent":
        yield _fetch_paper("references-missing", "The reference list is not loaded.", details)


def on_unchecked(unchecked: int) -> Iterator[Advice]:
    if unchecked:
        yield Advice.of(
            "results-unchecked",
            f"{count(unchecked, 'result')} could not be checked, for lack of a paper or of its "
            "complete reference list.",
            Action(command="fetch"),
            "`citewalk fetch --benchmark BOARD` gets a board's lists.",
        )


def fetch_board(finding: str, board: str) -> Advice:
    action = Action(command="fetch", arguments={"benchmark": board})
    how = f"`citewalk fetch --benchmark {board}` gets more."
    return Advice.of("references-missing", finding, action, how)


def set_direction(board: str, metric: str) -> Advice:
    return Advice.of(
        "direction-unknown",
        f"It is not known whether higher or lower {metric} is better, so the highest comes first.",
        Action(command="direction", arguments={"benchmark": board, "metric": metric}),
        "`citewalk direction` sets it.",
    )


def decide_matches() -> Advice:
    return Advice(
        code="matches-open",
        text="Decide each with `citewalk same A B` or `citewalk different A B`.",
        action=Action(command="same"),
        finding="Each pair waits for a decision.",
    )


def drop_decision(decision: UnmatchedDecision) -> Advice:
    action = Action(command="unload", arguments={"sources": decision.sources})
    how = f"It applies again once that is; `citewalk unload {join(decision.sources)}` drops it."
    return Advice.of("decision-unmatched", decision.name, action, how)


def look_deeper(asked: dict[str, Any]) -> Advice:
    depth = asked["depth"]
    deeper = Action(command="results-citing", arguments=asked | {"depth": depth + 1})
    results = "result of this task" if asked["task"] else "result"
    return Advice.of(
        "none-within-depth",
        f"No loaded {results} has a paper within {count(depth, 'citation')} of this one.",
        deeper if depth < limits.DEPTH else None,
        "A larger --depth looks further.",
    )


def count_uses(results: int, asked: dict[str, Any]) -> Advice:
    what = (
        f"{count(results, 'result')} whose method is, or builds on, one that this paper introduced"
    )
    return Advice(
        code="more-by-use",
        text=f"`--via uses` adds {what}.",
        action=Action(command="results-citing", arguments=asked | {"via": [*asked["via"], "uses"]}),
        finding=f"Left out: {what}.",
    )


def longer_path(asked: dict[str, Any]) -> Advice:
    return Advice(
        code="longer-path",
        text="There is a longer one: raise --max-depth.",
        action=Action(command="path", arguments=asked),
        finding="There is a longer one.",
    )


def reverse_path(start: str, goal: str, hops: int) -> Advice:
    finding = f"There is one the other way round, of {count(hops, 'citation')}"
    return Advice(
        code="reverse-path",
        text=f"{finding}: `citewalk path {join([goal, start])}`.",
        action=Action(command="path", arguments={"start": goal, "goal": start}),
        finding=f"{finding}.",
    )


def _fetch_paper(code: str, finding: str, paper: PaperDetails) -> Advice:
    if any(map(ids.is_public, paper.ids)):
        action = Action(command="fetch", arguments={"papers": [paper.id]})
        return Advice.of(code, finding, action, f"`citewalk fetch {quote(paper.id)}` gets more.")
    return Advice.of(
        code,
        finding,
        Action(command="same", arguments={"first": paper.id}),
        "No service knows this id: name the paper's arXiv id or DOI with "
        f"`citewalk same {quote(paper.id)} ID`, then fetch it.",
    )
