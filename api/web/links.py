"""The explorer's own addresses."""

from typing import Any
from urllib.parse import quote, urlencode

from citewalk.graph.questions.trails import PathNode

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


def node_page(node: PathNode) -> str:
    return page_of(node.kind, node.id)
