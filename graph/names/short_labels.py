"""Short labels for papers, such as "BERT", for places with no room for a title."""

from collections import defaultdict
from collections.abc import Sequence

from citewalk.graph.model.nodes import Dataset, Method
from citewalk.graph.model.papers import Paper
from citewalk.graph.model.terms import title_initials
from citewalk.graph.model.text import short_names, squash
from citewalk.graph.stores.reader import Reader

_SHORT_TITLE, _SHORT_NAME = 26, 22
_WELL_KNOWN = 25


def short_labels(graph: Reader, papers: Sequence[Paper]) -> dict[str, str]:
    """Take a short name from the title, or else the name of a method or dataset it introduced."""
    labels = {paper.id: label for paper in papers if (label := _in_title(paper.title or ""))}
    others = [paper.id for paper in papers if paper.id not in labels]
    methods = [m for m in graph.pointing_to(Method, "INTRODUCED_IN", others) if m.in_catalogue]
    introduced = defaultdict[str, list[Method | Dataset]](list)
    known: list[Method | Dataset] = [*methods, *graph.pointing_to(Dataset, "INTRODUCED_IN", others)]
    for node in known:
        if node.origin and len(node.name) <= _SHORT_NAME:
            introduced[node.origin.paper].append(node)
    for paper in papers:
        nodes = introduced[paper.id]
        if telling := [node for node in nodes if _stands_for(node, paper, len(nodes))]:
            labels[paper.id] = min(telling, key=_merit).name
    return {paper.id: labels.get(paper.id, paper.name) for paper in papers}


def _stands_for(node: Method | Dataset, paper: Paper, introduced: int) -> bool:
    """Catalogues also credit a paper with minor components and datasets, which are poor labels."""
    name, title = squash(node.name), paper.title or ""
    is_in_title = name in squash(title) or name in title_initials(title)
    is_coined = isinstance(node, Method) and introduced == 1 and len(name) < 10
    return is_in_title or is_coined or node.weight > 0 or node.used_by >= _WELL_KNOWN * introduced


def _merit(node: Method | Dataset) -> tuple[object, ...]:
    return isinstance(node, Dataset), -node.weight, " " in node.name, -node.used_by, node.name


def _in_title(title: str) -> str | None:
    names = (name for name in short_names(title) if len(name) <= _SHORT_NAME)
    return next(names, title if len(title) <= _SHORT_TITLE else None)
