"""citewalk joins machine-learning leaderboards to the citation graph.

    import citewalk

    graph = citewalk.open("papers.db")
    graph.load("pages/")
    for result in graph.results_citing("ConvAI2").items:
        print(result.method, result.path)

The names below, and the fields of the answers, are the public interface. The subpackages are not.
"""

import os
from typing import TYPE_CHECKING

from citewalk.graph.errors import (
    AmbiguousError,
    CitewalkError,
    InvalidInputError,
    NotFoundError,
    UnavailableError,
)

if TYPE_CHECKING:
    from citewalk.api.library import Citewalk
else:

    def __getattr__(name: str) -> type:
        """Import the library on first use, so that `__main__` can tune the process first."""
        if name != "Citewalk":
            raise AttributeError(f"module 'citewalk' has no attribute {name!r}")
        from citewalk.api.library import Citewalk

        return Citewalk


__all__ = [
    "AmbiguousError",
    "Citewalk",
    "CitewalkError",
    "InvalidInputError",
    "NotFoundError",
    "UnavailableError",
    "open",
]


def open(path: str | os.PathLike[str] | None = None) -> "Citewalk":
    """The graph in the store at `path`, by default `CITEWALK_STORE` or `citewalk.db`.

    The file is made by the first write. The other `CITEWALK_*` settings apply too.
    """
    from citewalk.api.library import Citewalk
    from citewalk.api.settings import Settings

    return Citewalk(Settings.from_environment(path))
