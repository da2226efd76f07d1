"""The geometry of a map: time runs to the right, each topic is a band, and each paper a dot.

Zooming moves the dots apart without enlarging them or their labels. So what does
not overlap at one zoom cannot at a higher one, where there is room for more labels.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from citewalk.api.present import wording
from citewalk.api.present.diagram.room import Box, cut_to, text_width
from citewalk.graph.model.purposes import tier
from citewalk.graph.questions.maps.field import Map, MapPaper

WIDE, NARROW = 920, 350
ZOOMS = (1, 1.7, 2.8, 4.5)
_AXIS, _HEADING, _EDGE = 26, 25, 10
_TEXT, _HEADING_TEXT, _LINE = 11, 12, 14
_NUDGES = (0, 5, -5, 10, -10, 16, -16)
_GOLDEN = 0.618034


@dataclass
class Dot:
    paper: MapPaper
    x: float
    radius: float
    label: str
    is_bold: bool
    y: float = 0
    side: int = 0
    """Where the label goes: left (-1), right (1), or nowhere (0) for lack of room."""
    level: int = 0
    """The index of the first of the `ZOOMS` at which the label is shown."""
    lines: defaultdict[str, list["Dot"]] = field(default_factory=lambda: defaultdict(list))
    """The other ends of its citations, by the CSS classes of the lines to them."""

    def __post_init__(self) -> None:
        self._text = text_width(self.label, _TEXT, self.is_bold) + 4

    def box(self, side: int, zoom: float = 1) -> Box:
        reach = self.radius + (4 if self.is_bold else 1.5)
        x, y, tall = self.x * zoom, self.y * zoom, max(reach, _LINE / 2 * abs(side))
        left, right = (reach + self._text * (side == way) for way in (-1, 1))
        return Box(x - left, y - tall, x + right, y + tall)

    def curves(self, others: Sequence["Dot"]) -> str:
        return "".join(
            f"M{self.x:.0f} {self.y:.0f}q{(o.x - self.x) * 0.7:.0f} 0 "
            f"{o.x - self.x:.0f} {o.y - self.y:.0f}"
            for o in others
        )


class Band(NamedTuple):
    topic: int
    label: str
    top: float
    height: float


class Period(NamedTuple):
    label: str
    left: float
    width: float


class Sheet(NamedTuple):
    width: int
    height: float
    bands: list[Band]
    periods: list[Period]
    dots: list[Dot]


def lay_out(answer: Map, width: int) -> Sheet:
    periods = _periods(answer.papers, width)
    most = max((paper.citers for paper in answer.papers), default=0) or 1
    largest = min(13 if width == WIDE else 9, 5 + most**0.5)
    dots = {
        paper.id: Dot(
            paper,
            _place_in_time(paper, periods),
            round(2.6 + (largest - 2.6) * (paper.citers / most) ** 0.5, 1),
            cut_to(paper.label, min(190, width * 0.42), _TEXT, is_bold),
            is_bold,
        )
        for paper in answer.papers
        for is_bold in [paper.leads or paper.id == answer.centre]
    }
    known = {(citing, cited): purposes for citing, cited, purposes in answer.purposes}
    for citing, cited in answer.citations:
        style = (" telling", "", " passing")[tier(known.get((citing, cited), ()))]
        dots[citing].lines[f"cites{style}"].append(dots[cited])
        dots[cited].lines[f"cited{style}"].append(dots[citing])
    bands, top = [], float(_AXIS)
    for topic in answer.topics:
        own = [dot for dot in dots.values() if dot.paper.topic == topic.id]
        own.sort(key=lambda dot: dot.paper.id != answer.centre)
        height = _fill(own, top, width, least=200 / len(answer.topics))
        label = cut_to(topic.label, width - 2 * _EDGE, _HEADING_TEXT, bold=True)
        bands.append(Band(topic.id, label, top, height))
        top += height + 3
    axis = _legible(list(dict.fromkeys(periods.values())))
    return Sheet(width, top, bands, axis, [*dots.values()])


def _periods(papers: Sequence[MapPaper], width: int) -> dict[int, Period]:
    """Map each year to its stretch of the axis. Busy years are wider; the earliest share one."""
    years = Counter(int(wording.year(paper) or 0) for paper in papers)
    dated = sorted(year for year in years.elements() if year)
    start = dated[len(dated) // 30] if dated else 0
    groups = [("undated", [0])] if years[0] else []
    if early := [year for year in sorted(years) if 0 < year < start]:
        groups.append(("earlier", early))
    groups += [(str(year), [year]) for year in sorted(years) if year and year >= start]
    weights = [1.5 + sum(years[year] for year in members) ** 0.7 for _, members in groups]
    unit = (width - 2 * _EDGE) / (sum(weights) or 1)
    lefts = accumulate(weights, initial=0.0)
    return {
        year: Period(label, round(_EDGE + left * unit, 1), round(weight * unit, 1))
        for (label, members), weight, left in zip(groups, weights, lefts, strict=False)
        for year in members
    }


def _legible(periods: list[Period]) -> list[Period]:
    """Blank each label that would overlap a later period's."""
    kept, free_until = [], float("inf")
    for period in sorted(periods, key=lambda period: -period.left):
        middle, half = period.left + period.width / 2, text_width(period.label, _TEXT) / 2 + 2
        fits = half - 2 <= middle <= free_until - half
        kept.append(period if fits else period._replace(label=""))
        free_until = middle - half if fits else free_until
    return kept[::-1]


def _place_in_time(paper: MapPaper, periods: dict[int, Period]) -> float:
    period, month = periods[int(wording.year(paper) or 0)], (paper.appeared or "")[5:7]
    is_exact = month and period.label.isdigit()
    share = (int(month) - 0.5) / 12 if is_exact else 0.2 + crc32(paper.id.encode()) % 60 / 100
    return period.left + share * period.width


def _fill(dots: list[Dot], top: float, width: int, least: float) -> float:
    """Place a band's dots and labels, the most important first. Returns its height."""
    room, named = (1.5, 4) if width == WIDE else (4, 6)
    leaders = [dot for dot in dots if dot.is_bold][: 2 + len(dots) // (2 * named)]
    labelled = list({id(dot): dot for dot in (*dots[: 2 + len(dots) // named], *leaders)}.values())
    order = labelled + [dot for dot in dots if not any(dot is other for other in labelled)]
    dates = [dot.x for dot in order]
    height = max(least, _HEADING + 24 + room * len(dots))
    while True:
        frame, taken = Box(2, top + _HEADING, width - 2, top + height - 3), list[Box]()
        if all(
            _settle(dot, x, place, place < len(labelled), frame, taken)
            for place, (dot, x) in enumerate(zip(order, dates, strict=True))
        ):
            _label_more(order, frame)
            return height
        height = round(height * 1.15)


def _settle(dot: Dot, x: float, place: int, labelled: bool, frame: Box, taken: list[Box]) -> bool:
    wanted = frame.top + (0.5 + place * _GOLDEN) % 1 * (frame.bottom - frame.top)
    for nudge in _NUDGES:
        for side in (1, -1) if labelled else (0,):
            dot.x, dot.y, dot.side, dot.level = round(x + nudge), 0, side, 0
            box = dot.box(side)
            if box.left < frame.left or box.right > frame.right:
                continue
            near = [other for other in taken if other.left < box.right and box.left < other.right]
            first, last = frame.top + box.bottom, frame.bottom - box.bottom
            edges = (
                y for o in near for y in (o.top - box.bottom - 0.6, o.bottom + box.bottom + 0.6)
            )
            for y in sorted((wanted, first, last, *edges), key=lambda y: abs(y - wanted)):
                dot.y = round(y)
                if first <= y <= last and dot.box(side).is_clear_of(near):
                    taken.append(dot.box(side))
                    return True
    return False


def _label_more(dots: list[Dot], frame: Box) -> None:
    """Add the labels that fit at each zoom. Unzoomed, minor papers need extra space around."""
    for level, zoom in enumerate(ZOOMS):
        boxes = [dot.box(dot.side, zoom) for dot in dots]
        for place, dot in enumerate(dots):
            air = 0 if level or place < 6 + len(dots) // 3 else 5
            for side in () if dot.side else (1, -1):
                box = dot.box(side, zoom)
                is_inside = frame.left <= box.left / zoom and box.right / zoom <= frame.right
                airy = Box(box.left - air, box.top - air, box.right + air, box.bottom + air)
                if is_inside and airy.is_clear_of(boxes[:place] + boxes[place + 1 :]):
                    dot.side, dot.level, boxes[place] = side, level, box
                    break
