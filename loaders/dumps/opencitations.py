"""OpenCitations' tables. A cell holds a DOI, or several ids such as "omid:br/061 doi:10.1/x"."""

from collections.abc import Iterator

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord, Record
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.citations import batches, note_omids
from citewalk.loaders.tables.columns import OPENCITATIONS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet


def _read(file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, OPENCITATIONS)
    citing, cited = sheet.places["citing"], sheet.places["cited"]
    with_several_ids: dict[str, str] = {}

    def end(place: str, cell: str) -> str:
        spellings = cell.rpartition("=>")[2].split()
        if len(spellings) > 1:
            with_several_ids.setdefault(" ".join(spellings), place)
        return spellings[0] if spellings else ""

    edges = ((n, end(n, row[citing]), end(n, row[cited])) for n, row in sheet.rows())
    for batch in batches(file, edges):
        yield batch if with_several_ids else note_omids(file, batch)
    for cell, place in with_several_ids.items():
        # An ISBN or ISSN is that of the whole volume.
        own = (text for text in cell.split() if not text.startswith(("isbn:", "issn:")))
        if known := [paper for text in own if (paper := file.optional(place, ids.normalise, text))]:
            yield PaperRecord(ids=known)


FORMAT = Format("opencitations", lambda file: is_table(file, OPENCITATIONS), _read)
