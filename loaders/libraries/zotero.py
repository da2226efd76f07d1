"""The CSV that Zotero exports. Its `Key` is local to one library, so it is no paper id."""

from collections.abc import Iterator

from citewalk.graph.model.records import Record
from citewalk.loaders.libraries.reference import Reference, to_records
from citewalk.loaders.reading import Format, Reading
from citewalk.loaders.tables.columns import ZOTERO
from citewalk.loaders.tables.header import has_columns
from citewalk.loaders.tables.sheet import Sheet


def _read(file: Reading) -> Iterator[Record]:
    sheet = Sheet(file, ZOTERO)
    for line, cells in sheet.rows():
        row, place = sheet.named(cells), f"line {line}"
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


FORMAT = Format("zotero-csv", lambda head: has_columns(head, ZOTERO), _read, lists_papers=True)
