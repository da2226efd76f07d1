"""A bare list of citations: two ids a line, with no header and `#` comments."""

import re
from collections.abc import Iterator

from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.citations import batches
from citewalk.loaders.tables.columns import CITATIONS

_NUMBERED_HEADER = re.compile(r"(?i)(node|id|vertex)_?1\W+\1_?2\s*")
_EDGE = re.compile(r"""\s*"?([^\s,;"]+)"?\s*[\s,;]\s*"?([^\s,;"]+)"?[\s,;]*""")
_LONGEST_LINE = 2_000
_FILLING = " \t\n,;"


def _recognises(file: InputFile) -> bool:
    """Ids have a digit or a colon, unless a comment marks the file as such a list."""
    lines = _first_lines(file.head)
    rows = [line for line in lines if not _is_comment(line)]
    is_commented = 1 < len(rows) < len(lines) and all(_EDGE.fullmatch(row) for row in rows)
    return is_commented or (_are_numbered(rows) and _is_numbered(rows[0]))


def _edges(file: InputFile) -> Iterator[tuple[str, str, str]]:
    citing, cited = 1, 2
    may_be_title = _are_numbered([n for n in _first_lines(file.head) if not _is_comment(n)])
    for number, line in enumerate(file.lines(), 1):
        if _is_comment(line):
            columns = CITATIONS.locate(re.split(r"[\s,;]+", line.strip("# \n")))
            if columns == {"cited": 0, "citing": 1}:
                citing, cited = 2, 1
        elif not line.strip(_FILLING) or (number == 1 and _NUMBERED_HEADER.fullmatch(line)):
            continue
        elif may_be_title and not _is_numbered(line.partition(" #")[0][:_LONGEST_LINE]):
            file.skip(f"line {number}", "it looks like a title, not like the ids below it")
        elif len(line) < _LONGEST_LINE and (edge := _EDGE.fullmatch(line.partition(" #")[0])):
            may_be_title = False
            yield f"line {number}", edge[citing], edge[cited]
        else:
            file.skip(f"line {number}", "it does not hold exactly two ids")


def _first_lines(head: str) -> list[str]:
    return [line[:_LONGEST_LINE] for line in head.splitlines()[:200] if line.strip(_FILLING)]


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _is_numbered(line: str) -> bool:
    edge = _EDGE.fullmatch(line)
    return edge is not None and all(re.search(r"[\d:]", end) for end in edge.groups())


def _are_numbered(rows: list[str]) -> bool:
    return bool(rows) and sum(map(_is_numbered, rows)) >= 0.6 * len(rows)


FORMAT = Format("edge-list", _recognises, lambda file: batches(file, _edges(file)))
