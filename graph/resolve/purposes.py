"""Judges from the places of a citation whether it uses the work, or compares with it.

Each place has odds for each purpose, from a logistic model of its signs. The citation's odds are
their sum, so one clear place is enough, and that place is the reason. `python -m bench.purposes
--fit` writes the weights.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from math import exp, fsum
from pathlib import Path
from typing import NamedTuple

from citewalk.graph.model.purposes import Purpose
from citewalk.graph.model.records import Place
from citewalk.graph.resolve.purpose_signs import signs_of

WEIGHTS = Path(__file__).with_name("purpose_weights.json")
THRESHOLDS: dict[Purpose, float] = {"uses": 0.5, "compares": 0.45}
_SETTINGS = re.compile(
    r"(?i)^(?!.*(?:compar|result|accura|perform)).*(?:hyper.?param|settings|recipes?\b)"
)


class Verdict(NamedTuple):
    purpose: Purpose
    probability: float
    place: Place


def judge(places: Sequence[Place]) -> list[Verdict]:
    """One verdict for each purpose that holds, or else one of `mentions`. There must be a place."""
    verdicts = list(_weighed(places))
    if held := [v for v in verdicts if v.probability >= THRESHOLDS[v.purpose]]:
        return held
    neither = 1 - max(verdict.probability for verdict in verdicts)
    return [Verdict("mentions", neither, places[0])]


def _weighed(places: Sequence[Place]) -> Iterator[Verdict]:
    signs = [signs_of(place) for place in places]
    for purpose in THRESHOLDS:
        weights = _weights()[purpose]
        odds = [exp(fsum(weights.get(sign, 0.0) for sign in some)) for some in signs]
        if purpose == "compares":  # A table of settings compares nothing, though it has numbers.
            odds = [odd * (not _is_a_setting(p)) for odd, p in zip(odds, places, strict=True)]
        clear = [odd * _clarity(place) for odd, place in zip(odds, places, strict=True)]
        yield Verdict(purpose, 1 - 1 / (1 + fsum(odds)), places[clear.index(max(clear))])


def _clarity(place: Place) -> float:
    """How easily a reader sees that the place is about this work, and no other."""
    if place.kind == "row":
        return 2
    return (3 / place.together**0.5 if place.together else 1) / (1 + ("[another" in place.text))


def _is_a_setting(place: Place) -> bool:
    return place.kind == "row" and bool(_SETTINGS.search(place.table))


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(WEIGHTS.read_text("utf-8"))
    return weights
