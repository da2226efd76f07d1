"""The rules that every paper goes through. Many take their form for columns, and few do not."""

from collections.abc import Sequence

import numpy as np

from citewalk.graph.model import terms
from citewalk.graph.resolve import blocking
from citewalk.graph.stores.sqlite.index.adjacency import Keys

_MANY = 4_000  # Fewer do not repay the import of the engine.


def block_names(titles: Sequence[str]) -> tuple[Keys, list[str]]:
    """Every block of every title, each beside the title's place."""
    if len(titles) >= _MANY:
        from citewalk.graph.resolve import columns

        return columns.block_names(titles)
    names = list(map(blocking.block_names, titles))
    places = np.repeat(np.arange(len(titles)), list(map(len, names)))
    return places, [name for own in names for name in own]


def letters_of(titles: Sequence[str]) -> list[str]:
    if len(titles) >= _MANY:
        from citewalk.graph.resolve import columns

        return columns.letters_of(titles)
    return list(map(blocking.letters_of, titles))


def searched_as(papers: Sequence[terms.Searchable]) -> list[tuple[str, str, str]]:
    if len(papers) >= _MANY:
        from citewalk.graph.resolve import columns

        return columns.searched_as(papers)
    return list(map(terms.searched_as, papers))
