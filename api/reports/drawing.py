"""A picture as SVG, for the reports and the explorer alike."""

import textwrap
import unicodedata
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from citewalk.api import labels
from citewalk.api.reports import layout
from citewalk.api.reports.layout import Point
from citewalk.api.reports.picture import Picture
from citewalk.graph.model import ids
from citewalk.graph.questions.trails import PathNode

_LINE = 27


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["labels"] = labels
    return environment


def public_link(node: PathNode) -> str | None:
    return ids.url_of(node.id) if node.kind == "paper" else None


def draw(
    picture: Picture,
    title: str,
    link: Callable[[PathNode], str | None] = public_link,
    *,
    standalone: bool = False,
) -> Markup:
    """A `standalone` drawing carries its own style. In a page it takes the page's."""
    placed = layout.lay_out(picture)
    svg = templates().get_template("picture.svg")
    return Markup(
        svg.render(
            picture=picture,
            placed=placed,
            title=title,
            link=link,
            standalone=standalone,
            lines=_lines,
            outline=_outline,
            curve=lambda points: _curve(points, placed.is_vertical),
        )
    )


def _lines(node: PathNode) -> list[str]:
    """The name in up to three lines that fit the shape, also in capitals or wide scripts."""
    text = node.name[:200]
    ems = sum(
        1.9 if unicodedata.east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in text
    )
    width = (_LINE if node.kind == "paper" else _LINE - 3) * len(text) / max(ems, 1) + 1
    return textwrap.wrap(text, int(width), max_lines=3, placeholder="…")


def _outline(kind: str) -> str:
    """A path around the origin: a shape for each kind, so that colour is not the only signal."""
    x, y = layout.WIDTH // 2, layout.HEIGHT // 2
    return {
        "paper": f"M{-x},{-y}H{x - 12}l12,12V{y}H{-x}Z",
        "method": f"M{24 - x},{-y}H{x - 24}a24,{y} 0 0 1 0,{2 * y}"
        f"H{24 - x}a24,{y} 0 0 1 0,{-2 * y}Z",
        "result": f"M{12 - x},{-y}H{x}L{x - 12},{y}H{-x}Z",
        "benchmark": f"M{14 - x},{-y}H{x - 14}L{x},0L{x - 14},{y}H{14 - x}L{-x},0Z",
        "dataset": f"M{-x},{6 - y}q{x},-12 {2 * x},0V{y - 6}q{-x},12 {-2 * x},0Z",
    }[kind]


def _curve(points: list[Point], is_vertical: bool) -> str:
    steps = []
    for (x1, y1), (x2, y2) in zip(points[::2], points[1::2], strict=True):
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        handles = (x1, y, x2, y) if is_vertical else (x, y1, x, y2)
        steps.append(
            "{:.0f},{:.0f}C{:.0f},{:.0f} {:.0f},{:.0f} {:.0f},{:.0f}".format(
                x1, y1, *handles, x2, y2
            )
        )
    return "M" + "L".join(steps)
