"""How each kind of node is drawn. The shapes differ, so that colour is not the only signal."""

from typing import NamedTuple

WIDTH, HEIGHT = 190, 66
_X, _Y = WIDTH // 2, HEIGHT // 2


class Shape(NamedTuple):
    mermaid: str
    dot: str
    svg: str
    """SVG path data, centred on (0, 0)."""


# A diagram shows the kinds in this order.
SHAPES = {
    "paper": Shape("[{}]", "note", f"M{-_X},{-_Y}H{_X - 12}l12,12V{_Y}H{-_X}Z"),
    "dataset": Shape(
        "[({})]", "cylinder", f"M{-_X},{6 - _Y}q{_X},-12 {WIDTH},0V{_Y - 6}q{-_X},12 {-WIDTH},0Z"
    ),
    "method": Shape(
        "([{}])",
        "ellipse",
        f"M{24 - _X},{-_Y}H{_X - 24}a24,{_Y} 0 0 1 0,{HEIGHT}H{24 - _X}a24,{_Y} 0 0 1 0,{-HEIGHT}Z",
    ),
    "result": Shape("[/{}/]", "parallelogram", f"M{12 - _X},{-_Y}H{_X}L{_X - 12},{_Y}H{-_X}Z"),
    "benchmark": Shape(
        "{{{{{}}}}}",
        "hexagon",
        f"M{14 - _X},{-_Y}H{_X - 14}L{_X},0L{_X - 14},{_Y}H{14 - _X}L{-_X},0Z",
    ),
}
