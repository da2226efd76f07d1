"""A table of citations, or a bare list of edges."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from citewalk.graph.model.records import Citations, Record
from citewalk.loaders.fields import stated
from citewalk.loaders.reading import Format, Reading
from citewalk.loaders.tables.columns import CITATIONS
from citewalk.loaders.tables.sheet import Sheet, is_table

_BATCH = 16_000_000
_NUMBERED_HEADER = re.compile(r"(?i)(node|id|vertex)_?1\W+\1_?2\s*")
_EDGE = re.compile(r"""\s*"?([^\s,;"]+)"?\s*[\s,;]\s*"?([^\s,;"]+)"?[\s,;]*""")


def batches(file: Reading, edges: Iterable[tuple[int, str, str]]) -> Iterator[Citations]:
    """Citations from (line, citing, cited). This loop is where a large load spends its time."""
    batch = Citations(complete=file.options.complete)
    known, append = batch.places.get, batch.ends.append
    for line, citing, cited in edges:
        first, second = known(citing), known(cited)
        if first is None or second is None:
            try:
                first, second = _place(batch, citing), _place(batch, cited)
            except ValueError as error:
                file.skip(f"line {line}", error)
                if batch.complete and citing in batch.places:
                    batch.flawed.add(batch.papers[batch.places[citing]])
                continue
        append(first)
        append(second)
        if len(batch.ends) >= 2 * _BATCH:
            yield counted(file, batch)
            batch = Citations(complete=batch.complete)
            known, append = batch.places.get, batch.ends.append
    yield counted(file, batch)


def counted(file: Reading, batch: Citations) -> Citations:
    """Enter a finished batch in the file's account."""
    batch.places.clear()
    _, papers = np.unique(
        np.array(batch.papers, dtype=np.dtypes.StringDType()), return_inverse=True
    )
    ends = papers.astype(np.int32)[np.frombuffer(batch.ends, np.intc)]
    citing, cited = ends[0::2], ends[1::2]
    pairs = (citing.astype(np.int64) << 32 | cited)[citing != cited]
    pairs.sort()
    repeats = int(np.count_nonzero(pairs[1:] == pairs[:-1]))
    file.count(
        loaded=len(pairs) - repeats, repeats=repeats, self_citations=len(citing) - len(pairs)
    )
    return batch


def _place(batch: Citations, spelling: str) -> int:
    if spelling not in batch.places and not stated(spelling):
        raise ValueError("a citation needs an id at both ends")
    return batch.place(spelling)


def _read_table(file: Reading) -> Iterator[Record]:
    sheet = Sheet(file, CITATIONS)
    citing, cited = sheet.header.places["citing"], sheet.header.places["cited"]
    return batches(file, ((line, cells[citing], cells[cited]) for line, cells in sheet.rows()))


def _is_edge_list(head: str) -> bool:
    """Two ids a line, all with a digit, unless a comment marks the file as such a list."""
    lines = [line for line in head.splitlines()[:200] if line.strip(" \t,;")]
    rows = [_EDGE.fullmatch(line[:2000]) for line in lines if not line.lstrip().startswith("#")]
    edges = [row for row in rows if row and all(re.search(r"[\d:]", end) for end in row.groups())]
    is_commented = len(rows) < len(lines) and len(rows) > 1 and all(rows)
    return bool(rows) and (is_commented or (rows[0] in edges and len(edges) >= 0.6 * len(rows)))


def _read_edge_list(file: Reading) -> Iterator[Record]:
    return batches(file, _edges(file))


def _edges(file: Reading) -> Iterator[tuple[int, str, str]]:
    citing, cited = 1, 2
    for number, line in enumerate(file.lines(), 1):
        if line.lstrip().startswith("#"):
            if CITATIONS.locate(re.split(r"[\s,;]+", line.strip("# \n"))) == {
                "cited": 0,
                "citing": 1,
            }:
                citing, cited = 2, 1
        elif not line.strip(" \t\n,;") or (number == 1 and _NUMBERED_HEADER.fullmatch(line)):
            continue
        elif len(line) < 2000 and (edge := _EDGE.fullmatch(line.partition(" #")[0])):
            yield number, edge[citing], edge[cited]
        else:
            file.skip(f"line {number}", "it does not hold exactly two ids")


FORMAT = Format("citations", partial(is_table, kind=CITATIONS), _read_table)
EDGE_LIST = Format("edge-list", _is_edge_list, _read_edge_list)
