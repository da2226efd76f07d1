"""Why a paper cites another."""

from collections.abc import Collection
from typing import Literal, get_args

Purpose = Literal["uses", "compares", "mentions"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)
Purposes = tuple[Purpose, ...]
"""The purposes of one citation. It is empty if nothing tells, or else one of `COMBINATIONS`."""
COMBINATIONS: tuple[Purposes, ...] = (("uses",), ("compares",), ("uses", "compares"), ("mentions",))

TELLING, NOT_KNOWN, IN_PASSING = range(3)


def tier(purposes: Collection[Purpose]) -> int:
    """A sort key: citations that use or compare come first, and mere mentions last."""
    if not purposes:
        return NOT_KNOWN
    return IN_PASSING if "mentions" in purposes else TELLING


def in_order(purposes: Collection[Purpose]) -> list[Purpose]:
    return [purpose for purpose in PURPOSES if purpose in purposes]


def passes(purposes: Collection[Purpose], wanted: Collection[Purpose]) -> bool:
    """Whether a filter follows a citation. One that wants no purpose follows all."""
    return not wanted or any(purpose in wanted for purpose in purposes)


def weight(purposes: Collection[Purpose]) -> float:
    """How much a citation counts where citations are summed."""
    return (2.0, 1.0, 0.5)[tier(purposes)]
