"""Which names on a board mean one metric, as "WER" and "Word Error Rate (WER)" do."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from citewalk.graph.model.decisions import MetricDecision
from citewalk.graph.model.text import initials, metric_key, squash

_BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)")


@dataclass
class MetricNames:
    keys: dict[str, str]  # For each name, the key of its metric.
    guessed: list[tuple[str, str]] = field(default_factory=list)
    """The (name, initials) pairs that were joined although no source equates them."""


def join_names(rows: Iterable[Sequence[str]], decisions: Sequence[MetricDecision]) -> MetricNames:
    """Group the metric names of a board's rows. Two names in one row are never one metric."""
    distinct = list(dict.fromkeys(map(tuple, rows)))
    names = MetricNames({name: metric_key(name) for row in distinct for name in row})
    present = {key: name for name, key in names.keys.items()}
    groups = {key: [key] for key in present}
    decided = [(metric_key(d.first), metric_key(d.second), d.same) for d in decisions]
    apart = [{first, second} for first, second, same in decided if not same]

    def join(first: str, second: str) -> None:
        groups.update(dict.fromkeys(joined := groups[first] + groups[second], joined))

    for first, second, same in decided:
        if same and first in groups and second in groups and groups[first] is not groups[second]:
            join(first, second)
    scored = ((present.get(f"{key}-score"), name, True) for key, name in sorted(present.items()))
    for long, short, is_stated in (*scored, *_abbreviations(sorted(present.values()))):
        if not long:
            continue
        ours, theirs = groups[names.keys[long]], groups[names.keys[short]]
        together = [*apart, *({names.keys[name] for name in row} for row in distinct)]
        is_barred = any({*pair} <= keys for pair in product(ours, theirs) for keys in together)
        if ours is not theirs and not is_barred:
            join(ours[0], theirs[0])
            names.guessed += [] if is_stated else [(long, short)]
    names.keys = {name: groups[key][0] for name, key in names.keys.items()}
    return names


def _abbreviations(names: list[str]) -> Iterator[tuple[str, str, bool]]:
    """Each pair of names with the same initials, and whether a name spells the abbreviation out."""
    spellings: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
    stated = set()
    for name in names:
        long, short = match.groups() if (match := _BRACKETED.fullmatch(name)) else (name, "")
        long, short = (short, long) if len(short) > len(long) else (long, short)
        if short and squash(short) == initials(long):
            stated.add(squash(short))
        elif match:
            continue
        is_phrase = len(long.split()) > 1
        spellings[initials(long) if is_phrase else squash(long)][name] = (
            metric_key(long) if is_phrase else None
        )
    for letters, found in spellings.items():
        # "MR" beside "Mean Rank" and "Median Rank" could be either.
        if len(letters) > 1 and len(set(found.values()) - {None}) == 1:
            for first, second in combinations(sorted(found, key=len, reverse=True), 2):
                yield first, second, letters in stated
