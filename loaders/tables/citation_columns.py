"""Normalising the ids of a large list of citations with polars."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citewalk.graph.model.columns import filled, usual_ids
from citewalk.loaders.input.table import Column

_BAD = -1


class Spellings:
    """Maps ids as written to indexes in `papers`. Each new spelling is normalised only once."""

    def __init__(self, papers: list[str], normalise: Callable[[str], str]) -> None:
        self._papers, self._normalise = papers, normalise
        self._categories = pl.Categories.random()
        self._coded = pl.Series(dtype=pl.Categorical(self._categories))  # Keeps the codes alive.
        self._places = np.empty(0, np.intc)

    def places(self, citing: Column, cited: Column) -> tuple[NDArray[np.intc], list[int]]:
        """The indexes of the citing and cited papers, and the places of the rows with a bad id."""
        spellings = pl.Series(citing, dtype=pl.String).clone()
        spellings.append(pl.Series(cited, dtype=pl.String))
        codes = spellings.cast(self._coded.dtype).to_physical().to_numpy()
        unseen = np.flatnonzero(codes >= len(self._places))
        new, first = np.unique(codes[unseen], return_index=True)
        if len(new):
            self._learn(new, spellings.gather(unseen[first]))
        ends = self._places[codes].reshape(2, -1)
        is_bad = (ends == _BAD).any(axis=0)
        return ends.T[~is_bad], np.flatnonzero(is_bad).tolist()

    def _learn(self, codes: NDArray[np.uint32], spellings: pl.Series) -> None:
        normal = filled(usual_ids(spellings), spellings, self._normalise)
        good = codes[normal.is_not_null().to_numpy()]
        more = np.full(codes[-1] + 1 - len(self._places), _BAD, np.intc)
        self._places = np.append(self._places, more)
        self._places[good] = len(self._papers) + np.arange(len(good))
        self._papers += normal.drop_nulls().to_list()
