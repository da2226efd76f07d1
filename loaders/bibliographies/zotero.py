"""The CSV that Zotero exports. Its `Key` is local to one library, so it is no paper id."""

from collections.abc import Iterator

from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.columns import ZOTERO
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet


def _read(file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, ZOTERO)
    for place, cells in sheet.rows():
        row = sheet.named(cells)
        reference = Reference(
            title=row.get("title", ""),
            authors=row.get("author", "").split(";"),
            date=row.get("year", ""),
            venue=row.get("venue", ""),
            abstract=row.get("abstract", ""),
            doi=row.get("doi", ""),
            eprints=[row.get("number", ""), row.get("volume", "")],
            urls=[row.get("url", "")],
            remarks=[row.get("extra", "")],
        )
        yield from file.record(place, to_records, file, place, reference, key=hash(repr(reference)))


FORMAT = Format("zotero-csv", lambda file: is_table(file, ZOTERO), _read, lists_papers=True)
