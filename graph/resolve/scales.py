"""Putting one metric's scores on one scale, where sources wrote them on several.

| Written | Beside | Becomes |
| --- | --- | --- |
| Accuracy 0.853 | 84.1, 88.0 | 85.3 |
| Accuracy 0.4, from another source | 2.1, 25.0 | No number, since it may be 0.4% or 40% |
| Error 0.21 | 0.35, 1.4, 12.0 | 0.21 |
| Parameters 7.8 | 1.2M | 7.8M |
| Latency 1.5 s | 20 ms, 35 ms | 1500 ms |
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from citewalk.graph.model.measures import (
    SURE,
    is_in_millions,
    is_setting,
    is_share,
    leaning,
    quantity,
)
from citewalk.graph.model.records import ScoreRecord
from citewalk.graph.model.scores import (
    decimals_of,
    has_scale,
    power_between,
    rescaled,
    unit_in,
    unit_of,
)
from citewalk.graph.model.text import count
from citewalk.graph.resolve.rows import Row

_GAP = 5  # A value is suspect if the lowest value on the other scale is this many times larger.
_PRECISE = 3  # Fractions usually have at least this many decimals, and percentages seldom do.


@dataclass
class Scale:
    """A metric's scores on one scale, by row index."""

    values: dict[int, float] = field(default_factory=dict)
    converted: dict[int, str] = field(default_factory=dict)
    """The new text of each score that was written on another scale."""
    doubtful: set[int] = field(default_factory=set)
    """The rows whose scale is unknown. They have no value."""
    warnings: list[str] = field(default_factory=list)

    def convert(self, place: int, score: ScoreRecord, power: int, suffix: str = "") -> None:
        self.values[place], text = rescaled(score.raw, self.values[place], power)
        self.converted[place] = text + suffix

    def doubt(self, places: Collection[int]) -> None:
        self.doubtful.update(places)
        for place in places:
            del self.values[place]


def on_one_scale(name: str, scores: Mapping[int, ScoreRecord], rows: Sequence[Row]) -> Scale:
    scale = Scale({place: s.value for place, s in scores.items() if s.value is not None})
    if len(scale.values) < 2:
        return scale
    scores = {place: scores[place] for place in scale.values}
    if quantity(name) in ("parameters", "flops"):
        _align_counts(scale, name, scores)
    elif not _align_units(scale, name, scores) and not is_setting(name):
        _align_shares(scale, name, scores, rows)
    if scale.converted:
        place, text = min(scale.converted.items())
        scale.warnings.append(
            f"{name} has {count(len(scale.converted), 'value')} on another scale, converted as "
            f"{scores[place].raw} is to {text}."
        )
    if scale.doubtful:
        scale.warnings.append(
            f"{name} has {count(len(scale.doubtful), 'value')} that may be on another scale, such "
            f"as {scores[min(scale.doubtful)].raw}, left unranked. A % sign or a unit in the "
            "source settles it."
        )
    return scale


def _align_counts(scale: Scale, name: str, scores: Mapping[int, ScoreRecord]) -> None:
    """Bare parameter counts are in millions. Bare FLOPs get no value: they may be billions too."""
    if quantity(name) == "parameters":
        bare = [place for place, score in scores.items() if is_in_millions(score.raw, name)]
        # If some models have under a million parameters, 5160 is a literal count, not 5160M.
        has_tiny = any(1e4 <= value < 1e6 for value in scale.values.values())
        for place in bare if len(bare) < len(scores) else ():
            value = scale.values[place]
            if has_tiny and value >= 1000 and value.is_integer():
                scale.converted[place] = f"{value / 1000:g}K"
            else:
                scale.convert(place, scores[place], 6)
                scale.converted[place] = f"{value:g}M"
    elif max(scale.values.values()) >= 1e6:
        small = (place for place, value in scale.values.items() if 0 < value < 1e4)
        scale.doubt([place for place in small if not has_scale(scores[place].raw, name)])


def _align_units(scale: Scale, name: str, scores: Mapping[int, ScoreRecord]) -> bool:
    """Convert to the unit in the name, or else the commonest. Returns whether there are units."""
    named = unit_in(name) or ""
    written = {p: unit_of(s.raw) or (s.unit or "").lower() or named for p, s in scores.items()}
    units = {place: unit for place, unit in written.items() if unit not in ("", "%", "percent")}
    if not units:
        return False
    counts = Counter(units.values())
    target = named or min(counts, key=lambda unit: (-counts[unit], unit))
    for place, unit in units.items():
        if (power := power_between(unit, target)) is None:
            scale.doubt([place])
        elif power:
            scale.convert(place, scores[place], power, "" if named else f" {target}")
    return True


def _align_shares(
    scale: Scale, name: str, scores: Mapping[int, ScoreRecord], rows: Sequence[Row]
) -> None:
    """Convert fractions among percentages, or the reverse, to the scale that most rows use."""
    values = dict(scale.values)
    is_other_measure = abs(leaning(name)) >= SURE and not is_share(name)
    if is_other_measure or not all(0 <= value <= 100 for value in values.values()):
        return
    percent = {p for p, v in values.items() if v > 1 or (v and "%" in scores[p].raw)}
    small = [place for place, value in values.items() if value and place not in percent]
    if not percent or not small:
        return
    in_percent = {source for place in percent for source in rows[place].sources}
    are_most = len(small) > len(percent)
    groups = defaultdict(list)
    for place in small:
        groups["" if are_most else min(rows[place].sources)].append(place)
    # Judge sources that have percentages first, so that their true small values widen the range.
    for group in sorted(groups.values(), key=lambda g: in_percent.isdisjoint(rows[g[0]].sources)):
        verdict = _judge(
            name,
            [scores[place] for place in group],
            [values[place] for place in percent],
            is_apart=all(in_percent.isdisjoint(rows[place].sources) for place in group),
            is_published=all(rows[place].paper for place in group),
        )
        odd = list(percent) if are_most else group
        if verdict == "percentages":
            percent.update(group)
        elif verdict == "not known":
            scale.doubt(odd)
        else:
            for place in odd:
                scale.convert(place, scores[place], -2 if are_most else 2)


def _judge(
    name: str,
    small: Sequence[ScoreRecord],
    percentages: Sequence[float],
    *,
    is_apart: bool,
    is_published: bool,
) -> Literal["fractions", "percentages", "not known"]:
    """Classify values of at most 1. `is_apart` means that their source has no larger values."""
    top, lowest, highest = max(s.value or 0 for s in small), min(percentages), max(percentages)
    decimals = max(decimals_of(score.raw, score.value or 0) for score in small)
    is_precise, has_gap = decimals >= _PRECISE, lowest >= _GAP * top
    fits = any(lowest / 2 <= 100 * (score.value or 0) <= 1.25 * highest for score in small)
    if leaning(name) < 0:
        # Good error rates are small too, so a small one needs more evidence to be suspect.
        if not has_gap or not (is_precise or (is_apart and lowest >= 2 * _GAP * top)):
            return "percentages"
        return "fractions" if is_precise and is_apart and fits and is_share(name) else "not known"
    if is_share(name):
        is_clear = lowest >= 10 and (is_apart or decimals > 1)
        if (fits and is_clear) or (is_apart and is_precise and lowest > 1):
            return "fractions"
    elif is_apart and is_precise and fits and has_gap:
        return "fractions"
    if is_apart:
        is_odd = decimals > 1 or (not is_published and (decimals > 0 or fits))
        is_suspect = is_precise or (has_gap and is_odd)
    else:
        is_suspect = lowest >= 2 * _GAP * top and decimals > 1 and (fits or not is_published)
    return "not known" if is_suspect else "percentages"
