"""The advice that has an action. Only here do questions spell out the command line."""

from collections.abc import Iterator
from shlex import join, quote
from typing import Any

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.nodes import Doubt, Metric, UnmatchedDecision
from citewalk.graph.model.papers import Paper, PaperDetails
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.shared.answers import Action, Advice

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
    if not ids.is_public(most_cited.id):
        return Advice.of("citers-missing", finding)
    action = Action(command="fetch", arguments={"papers": [most_cited.id]})
    how = f"`citewalk fetch {quote(most_cited.id)}` gets more, for the most cited paper."
    return Advice.of("citers-missing", finding, action, how)


def on_authorship(guessed: int, inferred: bool) -> Iterator[Advice]:
    if guessed and inferred:
        finding = f"Taken for theirs by a guess: {count(guessed, 'paper')}."
        yield Advice.of("guesses-followed", finding, None, "--no-inferred leaves them out.")
    elif guessed:
        finding = f"Left out, because only a guess makes them theirs: {count(guessed, 'paper')}."
        yield Advice.of("guesses-left-out", finding)
    finding = "A paper that is not loaded, or is loaded without its authors, is missing."
    action = Action(command="fetch", arguments={"details": True})
    yield Advice.of("bylines-missing", finding, action, "`citewalk fetch --details ID…` adds it.")


def count_both(finding: str, people: list[str]) -> Advice:
    flags = join(word for person in people for word in ("--author", person))
    action = Action(command="impact", arguments={"author": people})
    return Advice.of("other-spelling", finding, action, f"`citewalk impact {flags}` counts both.")


def larger_task(name: str, task: str, results: int) -> Advice:
    finding = f"The task “{name}” is much larger, with {count(results, 'result')}."
    action = Action(command="map", arguments={"task": task})
    return Advice.of("larger-task", finding, action, f"`citewalk map --task {task}` maps it.")


def choose_person(name: str, groups: int, first: str) -> Advice:
    finding = (
        f"“{name}” is probably several people: its papers fall into {groups:,} groups that share "
        "no id and too few co-authors. One person may have more than one group."
    )
    action = Action(command="author", arguments={"author": first})
    return Advice.of(
        "several-people", finding, action, f"`citewalk author {quote(first)}` shows one."
    )


def fetch_absent(paper: str) -> Advice:
    action = Action(command="fetch", arguments={"papers": [paper]})
    how = f"`citewalk fetch {quote(paper)}` gets it."
    return Advice.of("not-loaded", f"{paper} is not in the store.", action, how)


def fetch_board(finding: str, board: str, code: str = "references-missing") -> Advice:
    action = Action(command="fetch", arguments={"benchmark": board})
    how = f"`citewalk fetch --benchmark {board}` gets more."
    return Advice.of(code, finding, action, how)


def get_code_links(board: str) -> Advice:
    finding = f"No result on {board} has a code link, which does not mean that there is no code."
    return Advice.of(
        "no-code", finding, Action(command="get"), "`citewalk get` loads 300,000 links."
    )


def on_bare_entries(papers: dict[str, str]) -> Iterator[Advice]:
    """From the keys and papers of the entries that lack authors or a title."""
    public = {key: paper for key, paper in papers.items() if ids.is_public(paper)}
    if public:
        finding = f"These entries lack authors or a title: {', '.join(public)}."
        action = Action(command="fetch", arguments={"papers": [*public.values()], "details": True})
        how = f"`citewalk fetch --details {join(public.values())}` fills them."
        yield Advice.of("entries-bare", finding, action, how)
    if others := [key for key in papers if key not in public]:
        finding = (
            f"These lack authors or a title, and an id that a service knows: {', '.join(others)}."
        )
        action = Action(command="same", arguments={"first": papers[others[0]]})
        how = f"Give each its arXiv id or DOI, as in `citewalk same {quote(papers[others[0]])} ID`."
        yield Advice.of("entries-bare", finding, action, how)


def on_direction(board: str, metric: Metric) -> Iterator[Advice]:
    action = Action(command="direction", arguments={"benchmark": board, "metric": metric.name})
    if metric.direction == "unknown":
        finding = (
            f"It is not known whether higher or lower {metric.name} is better, so the "
            f"{'lowest' if metric.lowest_first else 'highest'} comes first and none is called best."
        )
        yield Advice.of("direction-unknown", finding, action, set_direction(board, metric.name))
    elif metric.direction_basis == "assumed":
        is_by_name = metric.direction_reason in (None, "its name")
        evidence = "its name alone" if is_by_name else metric.direction_reason
        finding = f"From {evidence}, {metric.direction} {metric.name} is assumed to be better."
        how = "" if is_by_name else "`citewalk direction` sets it."
        yield Advice.of("direction-assumed", finding, action, how)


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
    pair = {"first": first, "second": second}
    how = f"`citewalk same {join(pair.values())}` joins them."
    return Advice.of(code, finding, Action(command="same", arguments=pair), how)


def on_guesses(papers: int, inferred: bool) -> Iterator[Advice]:
    if papers and inferred:
        finding = f"Guessed links bring in {count(papers, 'paper')}."
        yield Advice.of("guesses-followed", finding, None, "--no-inferred leaves them out.")
    elif papers:
        finding = f"Left out, because they rest on an inferred link: {count(papers, 'paper')}."
        yield Advice.of("guesses-left-out", finding)


def decide_matches(has_origins: bool) -> Advice:
    how = (
        " For an origin, `citewalk origin A B` or `citewalk origin A none`." if has_origins else ""
    )
    return Advice(
        code="matches-open",
        text=f"Decide each with `citewalk same A B` or `citewalk different A B`.{how}",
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


def count_dataset(asked: dict[str, Any]) -> Advice:
    action = Action(command="impact", arguments=asked | {"via": ["dataset"]})
    finding = "Results on the dataset that this paper introduced are not counted."
    return Advice.of("more-by-dataset", finding, action, "`--via dataset` adds them.")


def longer_path(asked: dict[str, Any]) -> Advice:
    return Advice(
        code="longer-path",
        text="There is a longer one: raise --max-depth.",
        action=Action(command="path", arguments=asked),
        finding="There is a longer one.",
    )


def shorter_path(unread: list[Paper]) -> Advice:
    """From the papers near a path's start whose reference lists are not complete."""
    others = f" and of {count(len(unread) - 1, 'other paper')}" if unread[1:] else ""
    finding = (
        f"A shorter path may exist: the references of {shorten(unread[0].name)}{others} "
        "are not all loaded."
    )
    if not (public := [paper.id for paper in unread if ids.is_public(paper.id)][:_FETCHED]):
        return Advice.of("shorter-path", finding)
    action = Action(command="fetch", arguments={"papers": public})
    return Advice.of("shorter-path", finding, action, f"`citewalk fetch {join(public)}` gets more.")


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
