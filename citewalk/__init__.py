"""citewalk joins machine-learning leaderboards to the citation graph.

    import citewalk

    graph = citewalk.open("papers.db")
    graph.load("pages/")
    for result in graph.results_citing("ConvAI2").items:
        print(result.method, result.path)

The names below, and the fields of the answers, are the public interface. The subpackages are not.
"""

import os

from citewalk.api.library import Citewalk
from citewalk.api.settings import Settings as _Settings
from citewalk.graph.errors import (
    AmbiguousError,
    CitewalkError,
    InvalidInputError,
    NotFoundError,
    UnavailableError,
)

__all__ = [
    "AmbiguousError",
    "Citewalk",
    "CitewalkError",
    "InvalidInputError",
    "NotFoundError",
    "UnavailableError",
    "open",
]


def open(path: str | os.PathLike[str] | None = None) -> Citewalk:
    """The graph in the store at `path`, by default `CITEWALK_STORE` or `citewalk.db`.

    The file is made by the first write. The other `CITEWALK_*` settings apply too.
    """
    return Citewalk(_Settings.from_environment(path))
