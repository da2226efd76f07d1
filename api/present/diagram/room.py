"""Estimates the size of text and tests for overlap, since no browser is there to measure."""

import unicodedata
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

_NARROW, _WIDE = frozenset(" .,:;'!|()[]-/Iijlftr"), frozenset("MWmw@%…")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def is_clear_of(self, others: Iterable["Box"]) -> bool:
        return not any(map(self.meets, others))


@lru_cache(maxsize=5_000)
def _ems(letter: str) -> float:
    if letter in _NARROW:
        return 0.39
    if letter in _WIDE or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.74 if letter.isupper() else 0.64


def text_width(text: str, size: float, bold: bool = False) -> float:
    """An upper bound on the width, in the widest of the usual sans-serif fonts."""
    return sum(map(_ems, text)) * size * (1.13 if bold else 1)


def cut_to(text: str, width: float, size: float, bold: bool = False) -> str:
    if text_width(text, size, bold) <= width:
        return text
    room = width / text_width("…", size, bold) - 1
    return text[: bisect(list(accumulate(map(_ems, text))), room)].rstrip(" ,:") + "…"
