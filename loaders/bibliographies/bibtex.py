"""BibTeX and BibLaTeX."""

import re
from collections.abc import Iterator

from citewalk.graph.model.records import Record
from citewalk.loaders.input.file import Format, InputFile

_ENTRY = re.compile(r"(?m)^\s{0,8}@ ?[A-Za-z]+\s*[{(]\s*[^\n,=]{0,200}\s*[,=]")


def _recognises(file: InputFile) -> bool:
    """A README that quotes an entry or two is no library. It has prose above the first entry."""
    above, *entries = _ENTRY.split(file.head)
    prose = [line for line in above.splitlines() if line.strip() and line.lstrip()[0] not in "%@"]
    is_library = len(prose) <= 3 or len(entries) >= 5
    return bool(entries) and is_library and "```" not in above


def _read(file: InputFile) -> Iterator[Record]:
    from citewalk.loaders.bibliographies.bibtex_entries import read  # pybtex is slow to import.

    return read(file)


FORMAT = Format("bibtex", _recognises, _read, lists_papers=True)
