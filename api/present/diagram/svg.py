"""Pictures as SVG, for the reports, the explorer and notebooks alike."""

import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from citewalk.api.present import wording
from citewalk.api.present.diagram import bands, chart, layout
from citewalk.api.present.diagram.layout import Point
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.diagram.shapes import SHAPES
from citewalk.graph.answers.evidence import PathNode
from citewalk.graph.model import ids
from citewalk.graph.model.text import count, shorten
from citewalk.graph.questions.boards.best_so_far import DatedScore, Record
from citewalk.graph.questions.maps.field import Map, MapPaper

_LINE = 27
_LEAST_WIDTH = 640


class Drawn(NamedTuple):
    title: str
    svg: Markup
    size: Point
    legend: str
    narrow: Markup = Markup()
    """The same drawing, laid out for a phone."""


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("citewalk.api.present"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"wording": wording, "count": count, "shorten": shorten}
    return environment


def public_link(node: PathNode) -> str | None:
    return ids.url_of(node.id) if node.kind == "paper" else None


def of_picture(picture: Picture, title: str) -> Drawn | None:
    if not picture.nodes:
        return None
    placed = layout.lay_out(picture)
    svg = _render(
        "picture.svg",
        picture=picture,
        placed=placed,
        title=title,
        link=public_link,
        lines=_lines,
        shapes=SHAPES,
        curve=lambda points: _curve(points, placed.is_vertical),
    )
    return Drawn(title, svg, placed.size, picture.legend)


def of_map(
    answer: Map,
    link: Callable[[MapPaper], str | None] = lambda paper: ids.url_of(paper.id),
    selected: str | None = None,
) -> Drawn | None:
    if not answer.papers:
        return None
    selected = selected if any(paper.id == selected for paper in answer.papers) else None
    lit = {paper for pair in answer.citations if selected in pair for paper in pair}
    widths = {"wide": bands.WIDE, "narrow": bands.NARROW}
    sheets = {variant: bands.lay_out(answer, width) for variant, width in widths.items()}
    shared = {"answer": answer, "link": link, "selected": selected, "lit": lit}
    wide, narrow = (_render("map.svg", variant=v, sheet=s, **shared) for v, s in sheets.items())
    legend = (
        "Time runs to the right, each band is a topic, and a dot grows with its paper's citers."
        + " A gold ring marks a paper that leads a board." * any(p.leads for p in answer.papers)
        + " Point at a paper for its citations: red to what it cites, blue from its citers."
        + " A thick line uses or compares, and a dotted one only mentions." * bool(answer.purposes)
    )
    return Drawn(f"Map of {answer.name}", wide, (bands.WIDE, sheets["wide"].height), legend, narrow)


def of_scores(scores: Sequence[DatedScore], records: Sequence[Record], metric: str) -> Drawn | None:
    widths = {"wide": chart.WIDE, "narrow": chart.NARROW}
    charts = {variant: chart.timeline(scores, records, width) for variant, width in widths.items()}
    if not (first := charts["wide"]):
        return None
    wide, narrow = (
        _render("chart.svg", variant=v, chart=c, metric=metric) for v, c in charts.items()
    )
    legend = (
        f"{metric} over time{', on a log scale' * first.is_log}. The line follows the records."
        + f" Off the scale: the worst {count(first.hidden, 'result')}." * bool(first.hidden)
        + " A result with no date has its paper's." * any(score.date_assumed for score in scores)
    )
    return Drawn(f"{metric} over time", wide, (first.width, first.height), legend, narrow)


def as_file(drawn: Drawn | None, title: str, finding: str) -> str:
    """A standalone SVG file, with its own style sheet, title, finding and legend."""
    width, height = map(round, drawn.size) if drawn else (0, 0)
    width = max(width, _LEAST_WIDTH) + 24
    sheet = _render(
        "sheet.svg",
        drawing=drawn.svg if drawn else "",
        width=width,
        height=height,
        title=textwrap.wrap(title, width // 11),
        finding=textwrap.wrap(finding, width // 7),
        legend=textwrap.wrap(drawn.legend if drawn else "", width // 7),
    )
    return f"{sheet.strip()}\n"


def _render(template: str, **values: object) -> Markup:
    return Markup(templates().get_template(template).render(values))


def _lines(node: PathNode) -> list[str]:
    """Wrap the name to at most three lines, allowing for capitals and wide scripts."""
    text = node.name[:200]
    ems = sum(
        1.9 if unicodedata.east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in text
    )
    width = (_LINE if node.kind == "paper" else _LINE - 3) * len(text) / max(ems, 1) + 1
    return textwrap.wrap(text, int(width), max_lines=3, placeholder="…")


def _curve(points: list[Point], is_vertical: bool) -> str:
    steps = []
    for (x1, y1), (x2, y2) in zip(points[::2], points[1::2], strict=True):
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        handles = (x1, y, x2, y) if is_vertical else (x, y1, x, y2)
        segment = "{:.0f},{:.0f}C{:.0f},{:.0f} {:.0f},{:.0f} {:.0f},{:.0f}"
        steps.append(segment.format(x1, y1, *handles, x2, y2))
    return "M" + "L".join(steps)
