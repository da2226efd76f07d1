"""Rules run on every paper: with polars for 4,000 papers or more, otherwise in plain Python."""

from collections.abc import Sequence

import numpy as np

from citewalk.graph import limits
from citewalk.graph.model import terms
from citewalk.graph.resolve import blocking
from citewalk.graph.stores.sqlite.index.adjacency import Keys


def block_names(titles: Sequence[str]) -> tuple[Keys, list[str]]:
    """Two parallel lists: the index of a title, and the name of one of its blocks."""
    if len(titles) >= limits.MANY_TITLES:
        from citewalk.graph.resolve import columns

        return columns.block_names(titles)
    names = list(map(blocking.block_names, titles))
    places = np.repeat(np.arange(len(titles)), list(map(len, names)))
    return places, [name for own in names for name in own]


def letters_of(titles: Sequence[str]) -> list[str]:
    if len(titles) >= limits.MANY_TITLES:
        from citewalk.graph.resolve import columns

        return columns.letters_of(titles)
    return list(map(blocking.letters_of, titles))


def searched_as(papers: Sequence[terms.Searchable]) -> list[tuple[str, str, str]]:
    if len(papers) >= limits.MANY_TITLES:
        from citewalk.graph.resolve import columns

        return columns.searched_as(papers)
    return list(map(terms.searched_as, papers))
