"""Every format that `load` knows. The first that recognises a file reads it."""

from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import shorten
from citewalk.loaders.pages import cited_by, leaderboard
from citewalk.loaders.reading import Format
from citewalk.loaders.tables import citations, papers, results

FORMATS = (
    leaderboard.FORMAT,
    cited_by.FORMAT,
    results.FORMAT,
    citations.FORMAT,
    papers.FORMAT,
    citations.EDGE_LIST,
)


def format_called(name: str) -> Format:
    for known in FORMATS:
        if known.name == name.lower():
            return known
    names = ", ".join(known.name for known in FORMATS)
    raise InvalidInputError(f"There is no format {shorten(name)!r}. The formats are {names}.")


def recognise(head: str) -> Format | None:
    return next((known for known in FORMATS if known.recognises(head)), None)
