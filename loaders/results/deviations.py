"""Pairing the columns of standard deviations in a wide table with their scores."""

import re

from citewalk.graph.model.text import fold
from citewalk.loaders.results.grid import Column
from citewalk.loaders.tables.headings import deviation_of, is_knob, is_spread, without_mean

_COPY = re.compile(r"(?: \(\d+\)|(?<=[a-z])\.\d+)$")


def pair_off(columns: list[Column]) -> None:
    """A deviation names its score, as "acc_std" does, or else stands directly after it."""
    means = [c for c in columns if c.numbers and not is_spread(c.heading)]
    by_name = {fold(without_mean(c.heading)): c for c in reversed(means)}
    by_name |= {fold(column.heading): column for column in reversed(means)}
    for before, column in zip([None, *columns], columns, strict=False):
        if (name := deviation_of(_COPY.sub("", column.heading))) is None:
            continue
        is_bare = not deviation_of(_COPY.sub("", column.name))
        mean = by_name.get(name) if name else None
        if not mean and before and before.numbers and not is_spread(before.heading):
            is_part = set(name.split()) < set(fold(before.heading).split())
            mean = before if (is_bare or is_part) and not is_knob(before.heading) else None
        if mean and not mean.deviations:
            mean.deviations, column.role = column.texts, "deviations"
            is_marked = not name and without_mean(mean.name) != mean.name and "_" in mean.name
            mean.is_named_mean = is_marked or fold(without_mean(mean.heading)) == name
