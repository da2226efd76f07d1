"""The advice that has an action, or that several questions give."""

from collections.abc import Iterator
from shlex import join
from typing import Any

from citewalk.graph import limits
from citewalk.graph.answers.answer import Action, Advice
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Doubt, Metric, UnmatchedDecision
from citewalk.graph.model.papers import Paper, PaperDetails
from citewalk.graph.model.text import count, shorten

_FETCHED = 5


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


def on_loaded_citers(most_cited: Paper) -> Advice:
    finding = "Only loaded citations are counted, so there are more citers and results than these."
    action = Action.of("fetch", papers=[most_cited.id]) if ids.is_public(most_cited.id) else None
    return Advice.of("citers-missing", finding, action)


def on_authorship(guessed: int, inferred: bool) -> Iterator[Advice]:
    if guessed and inferred:
        yield Advice.of(
            "guesses-followed", f"Taken for theirs by a guess: {count(guessed, 'paper')}."
        )
    elif guessed:
        finding = f"Left out, because only a guess makes them theirs: {count(guessed, 'paper')}."
        yield Advice.of("guesses-left-out", finding)
    finding = "A paper that is not loaded, or is loaded without its authors, is missing."
    yield Advice.of("bylines-missing", finding)


def count_both(finding: str, people: list[str]) -> Advice:
    return Advice.of("other-spelling", finding, Action.of("impact", author=people))


def larger_task(name: str, task: str, results: int) -> Advice:
    finding = f"The task “{name}” is much larger, with {count(results, 'result')}."
    return Advice.of("larger-task", finding, Action.of("map", task=task))


def choose_person(name: str, groups: int, first: str) -> Advice:
    finding = (
        f"“{name}” is probably several people: its papers fall into {groups:,} groups that share "
        "no id and too few co-authors. One person may have more than one group."
    )
    return Advice.of("several-people", finding, Action.of("author", author=first))


def fetch_absent(paper: str) -> Advice:
    finding = f"{paper} is not in the store."
    return Advice.of("not-loaded", finding, Action.of("fetch", papers=[paper]))


def fetch_board(finding: str, board: str, code: str = "references-missing") -> Advice:
    return Advice.of(code, finding, Action.of("fetch", benchmark=board))


def get_code_links(board: str) -> Advice:
    finding = f"No result on {board} has a code link, which does not mean that there is no code."
    return Advice.of("no-code", finding, Action.of("get"))


def on_bare_entries(papers: dict[str, str]) -> Iterator[Advice]:
    """`papers` maps the key of each entry that lacks authors or a title to its paper."""
    public = {key: paper for key, paper in papers.items() if ids.is_public(paper)}
    if public:
        finding = f"These entries lack authors or a title: {', '.join(public)}."
        action = Action.of("fetch", papers=[*public.values()], details=True)
        yield Advice.of("entries-bare", finding, action)
    if others := [key for key in papers if key not in public]:
        finding = f"These lack authors or a title, and an arXiv id or DOI: {', '.join(others)}."
        yield Advice.of("entries-bare", finding, Action.of("same", first=papers[others[0]]))


def on_direction(board: str, metric: Metric) -> Iterator[Advice]:
    """A direction that the metric's name gives, as "Accuracy" does, needs no advice."""
    action = Action.of("direction", benchmark=board, metric=metric.name)
    if metric.direction == "unknown":
        finding = (
            f"It is not known whether higher or lower {metric.name} is better, so the "
            f"{'lowest' if metric.lowest_first else 'highest'} comes first and none is called best."
        )
        yield Advice.of("direction-unknown", finding, action)
    elif metric.direction_basis == "assumed" and metric.direction_reason not in (None, "its name"):
        assumption = f"{metric.direction} {metric.name} is assumed to be better"
        yield Advice.of(
            "direction-assumed", f"From {metric.direction_reason}, {assumption}.", action
        )


def set_direction(board: str, metric: str) -> str:
    command = f"citewalk direction {join([board, metric])}"
    return f"Say which with `{command} higher` or `{command} lower`."


def join_them(code: str, finding: str, doubt: Doubt) -> Advice:
    return join_pair(code, finding, doubt.first.id, doubt.second.id)


def join_metrics(code: str, finding: str, board: str, known: str | None, new: str) -> Advice:
    if not known:
        return Advice.of(code, finding)
    pair = (f"metric:{board}/{name}" for name in (known, new))
    return join_pair(code, f"{finding} It may be {known}.", *pair)


def join_pair(code: str, finding: str, first: str, second: str) -> Advice:
    return Advice.of(code, finding, Action.of("same", first=first, second=second))


def on_guesses(papers: int, inferred: bool) -> Iterator[Advice]:
    if papers and inferred:
        yield Advice.of("guesses-followed", f"Guessed links bring in {count(papers, 'paper')}.")
    elif papers:
        finding = f"Left out, because they rest on an inferred link: {count(papers, 'paper')}."
        yield Advice.of("guesses-left-out", finding)


def drop_decision(decision: UnmatchedDecision) -> Advice:
    finding = f"{decision.name} The decision applies again once that is."
    return Advice.of("decision-unmatched", finding, Action.of("unload", sources=decision.sources))


def look_deeper(asked: dict[str, Any], depth: int) -> Advice:
    results = "result of this task" if asked.get("task") else "result"
    finding = f"No loaded {results} has a paper within {count(depth, 'citation')} of this one."
    deeper = Action.of("results-citing", **asked | {"depth": depth + 1})
    return Advice.of("none-within-depth", finding, deeper if depth < limits.DEPTH else None)


def count_uses(results: int, asked: dict[str, Any]) -> Advice:
    finding = (
        f"Left out: {count(results, 'result')} whose method is, or builds on, one that this paper "
        "introduced."
    )
    wider = asked | {"via": [*(asked["via"] or ()), "uses"]}
    return Advice.of("more-by-use", finding, Action.of("results-citing", **wider))


def shorter_path(unread: list[Paper]) -> Advice:
    """`unread` are the papers near a path's start whose reference lists are not complete."""
    others = f" and of {count(len(unread) - 1, 'other paper')}" if unread[1:] else ""
    finding = (
        f"A shorter path may exist: the references of {shorten(unread[0].name)}{others} "
        "are not all loaded."
    )
    return fetch_papers("shorter-path", finding, unread)


def fetch_papers(code: str, finding: str, papers: list[Paper]) -> Advice:
    public = [paper.id for paper in papers if ids.is_public(paper.id)][:_FETCHED]
    return Advice.of(code, finding, Action.of("fetch", papers=public) if public else None)


def _fetch_paper(code: str, finding: str, paper: PaperDetails) -> Advice:
    if any(map(ids.is_public, paper.ids)):
        return Advice.of(code, finding, Action.of("fetch", papers=[paper.id]))
    finding += " To be fetched, the paper needs its arXiv id or DOI."
    return Advice.of(code, finding, Action.of("same", first=paper.id))
