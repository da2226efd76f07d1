"""A table of citations, and the batches in which any list of them travels."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count

import numpy as np

from citewalk.graph.model import ids
from citewalk.graph.model.records import Citations, Record
from citewalk.loaders.fields import stated
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.columns import CITATIONS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet

_BATCH = 16_000_000


class _Batch(dict[str, int]):
    """The place of each spelling in a batch of citations, so that it is normalised once."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.citations = Citations(complete=file.options.complete)

    def __missing__(self, spelling: str) -> int:
        if not stated(spelling):
            raise ValueError("a citation needs an id at both ends")
        papers = self.citations.papers
        papers.append(ids.normalise(spelling))
        place = self[spelling] = len(papers) - 1
        return place

    def add(self, places: Iterable[str], citing: Sequence[str], cited: Sequence[str]) -> None:
        """This is where a large load spends its time, so only a bad id costs a loop in Python."""
        ends = [0, 0] * len(citing)
        try:
            ends[0::2], ends[1::2] = map(self.__getitem__, citing), map(self.__getitem__, cited)
        except ValueError as error:
            if len(citing) > 1:
                for where, one, other in zip(places, citing, cited, strict=False):
                    self.add([where], [one], [other])
                return
            self.file.skip(next(iter(places)), error)
            if (place := self.get(citing[0])) is not None:
                self.citations.flawed.add(self.citations.papers[place])
        else:
            self.citations.ends.fromlist(ends)

    def finish(self) -> Citations:
        """Enter the batch in the file's account."""
        self.clear()
        papers = self.citations.papers
        same: dict[str, int] = {}
        places = np.fromiter(map(same.setdefault, papers, count()), np.intc, len(papers))
        ends = places[np.frombuffer(self.citations.ends, np.intc)]
        citing, cited = ends[0::2], ends[1::2]
        pairs = (citing.astype(np.int64) << 32 | cited)[citing != cited]
        pairs.sort()
        repeats = int(np.count_nonzero(pairs[1:] == pairs[:-1]))
        self.file.count(
            loaded=len(pairs) - repeats, repeats=repeats, self_citations=len(citing) - len(pairs)
        )
        return self.citations


def batches(file: InputFile, edges: Iterable[tuple[str, str, str]]) -> Iterator[Citations]:
    """Citations from (place, citing, cited)."""
    return _batches(file, (([place], [citing], [cited]) for place, citing, cited in edges))


def _batches(
    file: InputFile, runs: Iterable[tuple[Iterable[str], Sequence[str], Sequence[str]]]
) -> Iterator[Citations]:
    batch = _Batch(file)
    for run in runs:
        batch.add(*run)
        if len(batch.citations.ends) >= 2 * _BATCH:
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
    runs = ((map(sheet.place, count(n)), cells[citing], cells[cited]) for n, cells in sheet.runs())
    for batch in _batches(file, runs):
        yield note_omids(file, batch)


def note_omids(file: InputFile, batch: Citations) -> Citations:
    if batch.papers and batch.papers[0].startswith("omid:") and file.is_first("omid"):
        file.notes.append("OMIDs get their titles and DOIs from OpenCitations Meta: load that too")
    return batch


FORMAT = Format("citations", partial(is_table, kind=CITATIONS), _read_table)
