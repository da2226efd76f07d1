"""A layered drawing in order of time: the oldest papers first, then methods, results and boards.

Layout libraries choose the layers themselves, and here the years must. So this is Sugiyama's
method with given layers: a long arrow gets a way-point in each layer that it crosses, and each
layer is sorted by where its neighbours are. Every node has a slot of its own, so none overlap.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.diagram.shapes import HEIGHT, SHAPES, WIDTH

MARGIN = 34
_MOST_COLUMNS = 5
_SWEEPS = 4

Point = tuple[float, float]
Slot = str | tuple[str, int]
"""A node, or the way-point of the arrows to a node in a layer."""


@dataclass(frozen=True)
class Layout:
    size: Point
    is_vertical: bool
    centres: dict[str, Point]
    routes: dict[tuple[str, str], list[Point]]
    """For each arrow, its points in pairs: where it leaves one layer and enters the next."""
    marks: list[tuple[str, Point]]
    """The label of each year, or kind of node, and where it goes."""


def lay_out(picture: Picture) -> Layout:
    layer_of, headings = _layers(picture)
    layers: defaultdict[int, list[Slot]] = defaultdict(list)
    for key, layer in layer_of.items():
        layers[layer].append(key)
    chains: dict[tuple[str, str], list[Slot]] = {}
    for source, target in picture.arrows:
        step = 1 if layer_of[source] < layer_of[target] else -1
        crossed = range(layer_of[source] + step, layer_of[target], step)
        # Arrows to one node share their way-points, which bundles them.
        waypoints = [(target, layer) for layer in crossed]
        for waypoint in waypoints:
            if waypoint not in layers[waypoint[1]]:
                layers[waypoint[1]].append(waypoint)
        chains[source, target] = [source, *waypoints, target]

    is_vertical = len(layers) > _MOST_COLUMNS
    depth, breadth, gap = (HEIGHT, WIDTH, 34) if is_vertical else (WIDTH, HEIGHT, 56)
    across, extent = _arrange(
        [layers[n] for n in range(len(layers))], list(chains.values()), breadth + 14
    )
    side = MARGIN + (36 if is_vertical else 0)

    def point(item: Slot, shift: float = 0) -> Point:
        layer = layer_of[item] if isinstance(item, str) else item[1]
        along = 12 + layer * (depth + gap) + depth / 2 + shift * depth / 2
        return (side + across[item], along) if is_vertical else (along, side + across[item])

    def route(chain: list[Slot]) -> list[Point]:
        way = 1 if layer_of[str(chain[0])] < layer_of[str(chain[-1])] else -1
        return [p for a, b in pairwise(chain) for p in (point(a, way), point(b, -way))]

    length, width = 24 + len(layers) * (depth + gap) - gap, side + extent + 12
    starts = {text: 12 + layer * (depth + gap) for text, layer in headings.items()}
    return Layout(
        size=(width, length) if is_vertical else (length, width),
        is_vertical=is_vertical,
        centres={key: point(key) for key in picture.nodes},
        routes={ends: route(chain) for ends, chain in chains.items()},
        marks=[(text, (6, at + 14) if is_vertical else (at, 18)) for text, at in starts.items()],
    )


def _layers(picture: Picture) -> tuple[dict[str, int], dict[str, int]]:
    """Within a year or kind, a node goes one layer past those that it has an arrow with."""
    bands = defaultdict(list)
    for key, node in picture.nodes.items():
        if node.kind == "paper":
            year = (node.appeared or "")[:4]
            bands[0, int(year or 0), year or "undated"].append(key)
        else:
            bands[1, list(SHAPES).index(node.kind), f"{node.kind}s"].append(key)
    layer_of: dict[str, int] = {}
    headings = {}
    for (*_, heading), keys in sorted(bands.items()):
        first = headings[heading] = max(layer_of.values(), default=-1) + 1
        waiting = list(keys)
        while waiting:
            # In a cycle every node waits for another, and then the first goes anyway.
            ready = (
                k for k in waiting if not any((k, other) in picture.arrows for other in waiting)
            )
            waiting.remove(key := next(ready, waiting[0]))
            linked = (
                k
                for k in keys
                if k in layer_of and ((key, k) in picture.arrows or (k, key) in picture.arrows)
            )
            layer_of[key] = max((layer_of[other] + 1 for other in linked), default=first)
    return layer_of, headings


def _arrange(
    layers: list[list[Slot]], chains: list[list[Slot]], slot: float
) -> tuple[dict[Slot, float], float]:
    """Each item's place across its layer, and the breadth of the widest layer."""
    neighbours = defaultdict(list)
    for chain in chains:
        for one, other in pairwise(chain):
            neighbours[one].append(other)
            neighbours[other].append(one)

    def room(item: Slot) -> float:
        return slot if isinstance(item, str) else 12

    extent = max((sum(map(room, layer)) for layer in layers), default=0)
    across: dict[Slot, float] = defaultdict(lambda: extent / 2)
    for layer in (layers + layers[::-1]) * _SWEEPS:
        wanted = {i: fmean([across[n] for n in neighbours[i]] or [across[i]]) for i in layer}
        layer.sort(key=wanted.__getitem__)
        used = sum(map(room, layer))
        edge = min(max(fmean(wanted.values()) - used / 2, 0), extent - used)
        for item in layer:
            across[item] = edge + room(item) / 2
            edge += room(item)
    return across, extent
