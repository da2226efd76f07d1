"""Evaluates boosted decision trees that are kept as JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = Sequence[Mapping[str, float]]


class Trees:
    """A tree is a number, or `[feature, threshold, tree up to it, tree above it]`.

    >>> Trees([["a", 0.5, -1, ["b", 2, 1, 3]], 10]).scores([{"a": 0, "b": 9}, {"a": 1, "b": 9}])
    array([ 9., 13.])
    """

    def __init__(self, trees: Sequence[Any]) -> None:
        self._columns: dict[str, int] = {}
        self._nodes: list[tuple[int, float, int, int]] = []
        self._roots = [self._added(tree) for tree in trees]

    def _added(self, tree: Any) -> int:
        """A leaf leads to itself, and has its value in place of a threshold."""
        if isinstance(tree, list):
            column = self._columns.setdefault(tree[0], len(self._columns))
            self._nodes.append((column, tree[1], self._added(tree[2]), self._added(tree[3])))
        else:
            self._nodes.append((0, tree, len(self._nodes), len(self._nodes)))
        return len(self._nodes) - 1

    def scores(self, rows: Rows) -> NDArray[np.float64]:
        values = np.array([[row[name] for name in self._columns] for row in rows], np.float64)
        column, number, low, high = map(np.array, zip(*self._nodes, strict=True))
        at, lines = np.tile(self._roots, (len(rows), 1)), np.arange(len(rows))[:, None]
        while (low[at] != at).any():
            at = np.where(values[lines, column[at]] <= number[at], low[at], high[at])
        return np.asarray(number[at].sum(axis=1))
