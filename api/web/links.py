"""Builds the explorer's URLs, and turns an advice's action into a link or a command."""

from pathlib import Path
from shlex import join
from typing import Any
from urllib.parse import quote, urlencode

from citewalk.api.present.actions import left_to_choose, words_of
from citewalk.api.present.reports.report import Span
from citewalk.graph.answers.answer import Action
from citewalk.graph.answers.evidence import PathNode

_PAGES = ("paper", "benchmark", "method", "task", "author")


def with_query(path: str, /, **parameters: Any) -> str:
    given = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in parameters.items()
        if value not in (None, "", []) and (name, value) != ("inferred", True)
    }
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def page_of(kind: str, node_id: str) -> str:
    if kind == "result":
        return f"{page_of('benchmark', f'result:{node_id}')}#r-{node_id}"
    if kind in _PAGES:
        return f"/{kind}s/{quote(node_id, safe=':@')}"
    return with_query("/benchmarks", **{kind: node_id})


def node_page(node: PathNode) -> str:
    return page_of(node.kind, node.id)


def span_page(span: Span) -> str | None:
    return page_of("paper", span.papers[0]) if span.papers else span.url


def page_for(action: Action | None, k: str = "") -> str | None:
    """The page that shows what an action asks for. `k` is how many paths the user wants."""
    match action:
        case Action(command="results-citing", arguments={"paper": paper, **options}):
            return with_query(page_of("paper", paper), **options) + "#results"
        case Action(command="path", arguments={"start": start, "goal": goal, **options}):
            return with_query("/paths", **{"from": start, "to": goal, "k": k} | options)
        case Action(command="author", arguments={"author": person}):
            return page_of("author", person)
        case Action(command="map", arguments={"task": task}):
            return page_of("task", task)
        case Action(command="impact", arguments={"author": people}):
            return with_query("/reports/impact", author=people)
    return None


def command_for(action: Action | None) -> list[str]:
    """The command line of an action that has no page, unless it lacks an argument."""
    return (
        words_of(action) if action and not page_for(action) and not left_to_choose(action) else []
    )


def pasteable(words: list[str], store: Path) -> str:
    """A command to run in the store's folder. Pages do not reveal the store's full path."""
    return join(["citewalk", "--store", store.name, *words])
