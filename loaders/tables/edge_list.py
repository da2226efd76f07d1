"""A bare list of citations: two ids a line, perhaps a weight, and `#` or `%` comments."""

import re
from collections.abc import Iterator

import numpy as np

from citewalk.graph.model import ids
from citewalk.graph.model.records import Citations, Record
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.citations import batches
from citewalk.loaders.tables.columns import CITATIONS
from citewalk.loaders.tables.header import are_ends

_NUMBERED_HEADER = re.compile(r"(?i)(node|id|vertex)_?1\W+\1_?2\b.*\s*")
_ENDS = r"""\s*+"?([^\s,;"]++)"?(?:\s*+[,;]\s*+|\s++)"?([^\s,;"]++)"?"""
_PLAIN = re.compile(rf"{_ENDS}[\s,;]*")
_WEIGHTED = re.compile(rf"{_ENDS}[\s,;]+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|{{.*}})[\s,;]*")
_LONGEST_LINE = 2_000
_FILLING = " \t\n,;"
_ENOUGH_TO_JUDGE = 20


def _recognises(file: InputFile) -> bool:
    """Most ids must have a digit or a colon, unless the file has a comment or a header."""
    lines, rows = _first_lines(file), _first_rows(file)
    edge = _shape(rows)
    pairs = [found.groups() for row in rows if (found := edge.fullmatch(row))]
    if pairs[1:] and not file.options.format and not are_ends(*zip(*pairs, strict=True)):
        return False
    is_commented = 1 < len(rows) < len(lines) and all(edge.fullmatch(row) for row in rows)
    return is_commented or (_are_numbered(rows) and _is_numbered(rows[0], edge))


def _read(file: InputFile) -> Iterator[Record]:
    options = file.options
    stated = next(filter(None, map(_order_in, _first_lines(file))), None)
    is_cited_first = options.cited_first or stated == "cited"
    is_sure = stated or options.cited_first or options.citing_first
    for batch in batches(file, _edges(file, is_cited_first)):
        if not is_sure and (sign := _sign_of_reversal(file, batch)):
            raise file.refusal(
                f"it may give the cited paper first: {sign}. "
                "Say which it is with --cited-first or --citing-first"
            )
        yield batch
    file.notes.append(f"it is read with the {'cited' if is_cited_first else 'citing'} paper first")
    if _shape(_first_rows(file)) is _WEIGHTED:
        file.notes.append("its third column is taken for a weight, and is not read")


def _edges(file: InputFile, is_cited_first: bool) -> Iterator[tuple[str, str, str]]:
    citing, cited = (2, 1) if is_cited_first else (1, 2)
    shape, may_be_title = _shape(_first_rows(file)), _are_numbered(_first_rows(file))
    for number, line in enumerate(file.lines(), 1):
        text = line.partition(" #")[0]
        if _is_comment(line) or not line.strip(_FILLING) or (number == 1 and _is_header(line)):
            continue
        if may_be_title and not _is_numbered(text[:_LONGEST_LINE], shape):
            file.skip(f"line {number}", "it looks like a title, not like the ids below it")
        elif len(line) < _LONGEST_LINE and (
            edge := shape.fullmatch(text) or _PLAIN.fullmatch(text)
        ):
            may_be_title = False
            yield f"line {number}", edge[citing], edge[cited]
        else:
            file.skip(f"line {number}", "it does not hold exactly two ids")


def _sign_of_reversal(file: InputFile, batch: Citations) -> str | None:
    """Papers cite older ones, and citation counts are far more skewed than reference counts."""
    if file.path.suffix == ".cites":
        return "Cora's .cites files do"
    ends = np.frombuffer(batch.ends, np.intc).reshape(-1, 2)
    sample = ends[:: len(ends) // 1_000 + 1].tolist()
    months = ([ids.arxiv_month([batch.papers[end]]) for end in pair] for pair in sample)
    forward = [citing < cited for citing, cited in months if citing and cited and citing != cited]
    if forward:
        return "most papers would cite later ones" if 2 * sum(forward) > len(forward) else None
    if len(ends) < _ENOUGH_TO_JUDGE:
        return None
    degrees = [np.unique(side, return_counts=True)[1] for side in ends.T]
    citing, cited = (counts.max() / counts.mean() for counts in degrees)
    return "a few papers would do much of the citing" if citing > 2 * cited else None


def _order_in(line: str) -> str | None:
    """Return "citing" or "cited", whichever a comment or header names first."""
    columns = CITATIONS.locate(re.split(r"[\s,;]+", line.strip("#% \n")))
    return min(columns, key=columns.__getitem__) if sorted(columns.values()) == [0, 1] else None


def _first_lines(file: InputFile) -> list[str]:
    lines = file.head.split("\n", 200)[:200]
    return [line[:_LONGEST_LINE] for line in lines if line.strip(_FILLING)]


def _first_rows(file: InputFile) -> list[str]:
    return [line for line in _first_lines(file) if not _is_comment(line) and not _is_header(line)]


def _shape(rows: list[str]) -> re.Pattern[str]:
    """A third number is a weight only if every row has one. Otherwise it may be a third id."""
    return _WEIGHTED if all(map(_WEIGHTED.fullmatch, rows[1:] or rows)) else _PLAIN


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "% "))


def _is_header(line: str) -> bool:
    return bool(_NUMBERED_HEADER.fullmatch(line) or _order_in(line))


def _is_numbered(line: str, shape: re.Pattern[str]) -> bool:
    edge = shape.fullmatch(line)
    return edge is not None and all(re.search(r"[\d:]", end) for end in edge.groups())


def _are_numbered(rows: list[str]) -> bool:
    shape = _shape(rows)
    return bool(rows) and sum(_is_numbered(row, shape) for row in rows) >= 0.6 * len(rows)


FORMAT = Format("edge-list", _recognises, _read)
