"""The explorer's own addresses."""

from typing import Any
from urllib.parse import quote, urlencode

from citewalk.graph.questions.shared.answers import Action
from citewalk.graph.questions.shared.evidence import PathNode

_FOLDERS = {"paper": "papers", "benchmark": "benchmarks", "method": "methods"}


def with_query(path: str, **parameters: Any) -> str:
    query = urlencode({k: v for k, v in parameters.items() if v not in (None, "", [])}, doseq=True)
    return f"{path}?{query}" if query else path


def page_of(kind: str, node_id: str) -> str:
    if kind == "result":
        return f"{page_of('benchmark', f'result:{node_id}')}#r-{node_id}"
    if kind in _FOLDERS:
        return f"/{_FOLDERS[kind]}/{quote(node_id, safe=':')}"
    return with_query("/benchmarks", **{kind: node_id})


def page_for(action: Action | None) -> str | None:
    """The page that asks an action's question. Other actions need the command line."""
    match action:
        case Action(command="results-citing", arguments={"paper": paper, **options}):
            return with_query(page_of("paper", paper), **options) + "#results"
        case Action(command="path", arguments={"start": start, "goal": goal, **options}):
            return with_query("/paths", **{"from": start, "to": goal}, **options)
    return None


def node_page(node: PathNode) -> str:
    return page_of(node.kind, node.id)
