"""A layered drawing in order of time: the oldest papers first, then methods, results and boards.

Layout libraries choose their own layers, but here the years must. So this is Sugiyama's
method with given layers: a long arrow gets a way-point in each layer that it crosses, and each
layer is sorted by where its neighbours are. Every node has a slot of its own, so none overlap.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise
from statistics import fmean

from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.diagram.shapes import HEIGHT, SHAPES, WIDTH

MARGIN = 34
_MOST_COLUMNS = 5
_SWEEPS = 4

Point = tuple[float, float]
Slot = str | tuple[str, int]
"""A node's key, or a way-point (target, layer) that all arrows to that target share."""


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
    """Each node's layer, and each heading's first layer. Linked nodes never share a layer."""
    bands = defaultdict(list)
    for key, node in picture.nodes.items():
        if node.kind == "paper":
            year = (node.appeared or "")[:4]
            bands[0, int(year or 0), year or "undated"].append(key)
        else:
            bands[1, list(SHAPES).index(node.kind), f"{node.kind}s"].append(key)
    targets, linked = defaultdict(set), defaultdict(set)
    for source, target in picture.arrows:
        targets[source].add(target)
        linked[source].add(target)
        linked[target].add(source)
    layer_of: dict[str, int] = {}
    headings, first = {}, 0
    for (*_, heading), keys in sorted(bands.items()):
        band: dict[str, int] = {}
        for key in _targets_first(keys, targets, linked):
            band[key] = max(
                (band[other] + 1 for other in linked[key] if other in band), default=first
            )
        headings[heading], first = first, max(band.values()) + 1
        layer_of |= band
    return layer_of, headings


def _targets_first(
    keys: list[str], targets: Mapping[str, set[str]], linked: Mapping[str, set[str]]
) -> Iterator[str]:
    """Sort topologically, targets first. A cycle is broken at its first node."""
    waiting = {key: place for place, key in enumerate(keys)}
    awaited = {key: {other for other in targets[key] if other in waiting} for key in keys}
    ready = [place for place, key in enumerate(keys) if not awaited[key]]
    unplaced = (key for key in keys if key in waiting)
    while waiting:
        key = keys[heappop(ready)] if ready else next(unplaced)
        del waiting[key]
        yield key
        for other in linked[key]:
            if other in waiting and key in awaited[other]:
                awaited[other].remove(key)
                if not awaited[other]:
                    heappush(ready, waiting[other])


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
