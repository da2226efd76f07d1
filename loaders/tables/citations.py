"""Reading a table of citations, and batching the citations of any format."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count, islice, starmap
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.records import Citations, Record
from citewalk.loaders.fields import stated
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.input.table import Column
from citewalk.loaders.tables.columns import CITATIONS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet

if TYPE_CHECKING:
    from citewalk.loaders.tables.citation_columns import Spellings

_ROWS_AT_ONCE = 50_000
Rows = tuple[Callable[[int], str], Column, Column]
"""A function that gives each row's place in the file, the citing ids, and the cited."""


def _normalise(spelling: str) -> str:
    if not stated(spelling):
        raise ValueError("a citation needs an id at both ends")
    return ids.normalise(spelling)


class _Batch(dict[str, int]):
    """Maps each spelling of an id to its index in a batch, so that it is normalised only once."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.citations = Citations(complete=file.options.complete)

    def __missing__(self, spelling: str) -> int:
        papers = self.citations.papers
        papers.append(_normalise(spelling))
        place = self[spelling] = len(papers) - 1
        return place

    def add(self, rows: Rows) -> None:
        place_of, citing, cited = rows
        odd: Iterable[int] = range(len(citing))
        if self.file.is_large:
            ends, odd = self._spellings.places(citing, cited)
            self.citations.ends.frombytes(ends.tobytes())
        for row in odd:
            try:
                self.citations.ends.extend((self[citing[row]], self[cited[row]]))
            except ValueError as error:
                self.file.skip(place_of(row), error)
                if (place := self.get(citing[row])) is not None:
                    self.citations.flawed.add(self.citations.papers[place])

    @cached_property
    def _spellings(self) -> "Spellings":
        from citewalk.loaders.tables.citation_columns import Spellings

        return Spellings(self.citations.papers, _normalise)

    def finish(self) -> Citations:
        """Count the batch's citations, repeats and self-citations in the file's tally."""
        self.clear()
        vars(self).pop("_spellings", None)
        ends = _first_places(self.citations.papers)[np.frombuffer(self.citations.ends, np.intc)]
        pairs = ends.view(np.int64)
        pairs.sort()  # In place, so the ends move with it.
        of_another = ends[0::2] != ends[1::2]
        others = int(np.count_nonzero(of_another))
        repeats = int(np.count_nonzero((pairs[1:] == pairs[:-1]) & of_another[1:]))
        loaded = others - repeats
        self.file.count(loaded=loaded, repeats=repeats, self_citations=len(pairs) - others)
        return self.citations


def _first_places(papers: list[str]) -> NDArray[np.intc]:
    """Map each index to the first that has the same id, since spellings of one id can differ."""
    seen: dict[str, int] = {}
    return np.fromiter(map(seen.setdefault, papers, count()), np.intc, len(papers))


def batches(file: InputFile, edges: Iterable[tuple[str, str, str]]) -> Iterator[Citations]:
    """Each edge is (place, citing, cited)."""
    edges, size = iter(edges), _ROWS_AT_ONCE if file.is_large else 1
    chunks = (zip(*chunk, strict=True) for chunk in iter(lambda: [*islice(edges, size)], []))
    return _batches(file, ((places.__getitem__, one, other) for places, one, other in chunks))


def _batches(file: InputFile, runs: Iterable[Rows]) -> Iterator[Citations]:
    # Each batch looks up all its ids anew, and a large graph has most of its ids in every batch.
    most_ids, most_ends = 600 * limits.BATCH_SIZE, 12_000 * limits.BATCH_SIZE
    batch = _Batch(file)
    for run in runs:
        batch.add(run)
        if len(batch.citations.papers) >= most_ids or len(batch.citations.ends) >= most_ends:
            yield batch.finish()
            batch = _Batch(file)
    yield batch.finish()


def _read_table(file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, CITATIONS)
    citing, cited = sheet.places["citing"], sheet.places["cited"]
    if file.options.cited_first and citing < cited:
        if "cit" in sheet.table.header[citing].lower():
            raise file.refusal("--cited-first contradicts its header, which has the citing first")
        citing, cited = cited, citing

    def rows(numbers: Sequence[int], columns: Sequence[Column]) -> Rows:
        return lambda row: sheet.place(numbers[row]), columns[citing], columns[cited]

    for batch in _batches(file, starmap(rows, sheet.batches())):
        yield note_omids(file, batch)


def note_omids(file: InputFile, batch: Citations) -> Citations:
    if batch.papers and batch.papers[0].startswith("omid:") and file.is_first("omid"):
        file.notes.append("OMIDs get their titles and DOIs from OpenCitations Meta: load that too")
    return batch


FORMAT = Format("citations", partial(is_table, kind=CITATIONS), _read_table)
