"""A picture as SVG, for the reports and the explorer alike."""

import textwrap
import unicodedata
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from citewalk.api.present import wording
from citewalk.api.present.diagram import layout
from citewalk.api.present.diagram.layout import Point
from citewalk.api.present.diagram.picture import Picture
from citewalk.api.present.diagram.shapes import SHAPES
from citewalk.graph.model import ids
from citewalk.graph.questions.shared.evidence import PathNode

_LINE = 27


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("citewalk.api.present"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["wording"] = wording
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
            shapes=SHAPES,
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
