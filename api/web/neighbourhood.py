"""Growing a picture around its nodes."""

from collections.abc import Sequence

from citewalk.api.catalogue import Questions
from citewalk.api.present.diagram import pictures
from citewalk.api.present.diagram.picture import Picture, paper_node
from citewalk.graph.questions.citing import CitingResults
from citewalk.graph.questions.papers import Neighbours
from citewalk.graph.questions.shared.evidence import PathEdge

AROUND_FOCUS, AROUND_OTHERS = 6, 3
MOST_EXPANDED = 20


def of_paper(citers: Neighbours, references: Neighbours, citing: CitingResults) -> Picture:
    """The most cited neighbours, and the way from the first of the listed results."""
    best = citing.items[:AROUND_OTHERS]
    picture = pictures.of_citing(citing.model_copy(update={"items": best}))
    _add_neighbours(picture, citers, references, AROUND_FOCUS)
    citations = [ends for ends, arrow in picture.arrows.items() if arrow.edge.type == "CITES"]
    shares = (
        (len(best), citing.total, "results"),
        (sum(target == citers.paper.id for _, target in citations), citers.total, "citers"),
        (sum(source == citers.paper.id for source, _ in citations), references.total, "references"),
    )
    cut = [f"{shown} of {total:,} {name}" for shown, total, name in shares if shown < total]
    picture.cut = f"It shows {', '.join(cut)}, the most cited papers first." if cut else None
    return picture


def expand(graph: Questions, picture: Picture, keys: Sequence[str]) -> Picture:
    """Add the neighbours of each of these nodes in turn, if the picture has it by then."""
    for key in keys[:MOST_EXPANDED]:
        match picture.nodes.get(key):
            case None:
                continue
            case node if node.kind == "paper":
                limit = len(picture.nodes) + AROUND_OTHERS
                citers, references = (
                    graph.citers(key, limit=limit),
                    graph.references(key, limit=limit),
                )
                _add_neighbours(picture, citers, references, AROUND_OTHERS)
            case node if node.kind == "method":
                picture.merge(Picture.of(graph.method(node.id, limit=0).evidence))
            case node if node.kind == "benchmark":
                picture.merge(pictures.of_origins(graph.origins(node.id, limit=AROUND_FOCUS)))
    if not picture.nodes.keys().isdisjoint(keys):
        picture.cut = f"{picture.cut or ''} Expanding adds a node's most cited neighbours."
    return picture


def _add_neighbours(
    picture: Picture, citers: Neighbours, references: Neighbours, most: int
) -> None:
    """So many new papers on each side, and the citations with those that are there already."""
    centre = paper_node(citers.paper)
    for side in (citers, references):
        new = [item.id for item in side.items if item.id not in picture.nodes][:most]
        for item in side.items:
            if item.id in new or item.id in picture.nodes:
                edge = PathEdge(type="CITES", sources=item.sources, backwards=side is citers)
                edge.against_time = item.against_time
                picture.join(centre, paper_node(item), edge)
