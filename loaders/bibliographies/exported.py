"""The tables that reference managers and indexes export. They differ in headings and in names."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from citewalk.graph.model.records import Record
from citewalk.loaders.bibliographies.names import family_first, initials_last
from citewalk.loaders.bibliographies.reference import Reference, to_records
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables import columns
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet

_Names = Callable[[str], list[str]]
_IDS = re.compile(r" ?(?:\[(?:\w+:[^\s\]]+ ?)+\]|\(\d{6,}\))")  # After a name or a venue.
_LOWER_TO_UPPER = re.compile(r"(?<=[^\W\d_A-Z]{2})(?<!\bMac)(?=[A-ZÀ-Þ][^ ]* )")


def _read(kind: columns.Kind, names: _Names, file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, kind)
    for place, cells in sheet.rows():
        row = dict.fromkeys(columns.EXPORTED, "") | sheet.named(cells)
        reference = Reference(
            title=row["title"],
            volume=row["volume"] if row["type"].lower() == "book" else "",
            pages=row["pages"],
            authors=names(_IDS.sub("", row["full names"] or row["authors"])),
            date=row["year"],
            venue=_IDS.sub("", row["venue"]),
            abstract=row["abstract"].removeprefix("[No abstract available]"),
            doi=row["doi"],
            pmid=row["pmid"],
            # An ISBN or ISSN is that of the whole volume.
            ids=[text for text in row["ids"].split() if not text.startswith(("isbn:", "issn:"))],
            eprints=[row["number"], row["volume"], row["accession"]],
            urls=[row["url"]],
            remarks=[row["extra"]],
            cited=[text for text in row["cited"].split("; ") if text],
            cited_count=row["cited count"],
        )
        yield from file.record(place, to_records, file, place, reference, key=hash(repr(reference)))


def _between_semicolons(cell: str) -> list[str]:
    return family_first(cell.split(";"))


def _abbreviated(cell: str) -> list[str]:
    """ "Ade O, Brin K.", or in Scopus also "Ade O.; Brin K." and "Ade, Ola; Brin, Kai"."""
    names = cell.split(";")
    if len(names) == 1 and re.match(r"[^,]+ [A-Z.-]+,", cell):
        names = (cell if ".," in cell else cell.removesuffix(".")).split(",")
    return [p for name in names for p in (family_first if "," in name else initials_last)([name])]


def _run_together(cell: str) -> list[str]:
    """Springer puts nothing between two names.

    >>> _run_together("Ola AdeKai McBrinÉva MacDahl")
    ['Ola Ade', 'Kai McBrin', 'Éva MacDahl']
    """
    return [name.strip() for name in _LOWER_TO_UPPER.split(cell) if name.strip()]


def _format(name: str, kind: columns.Kind, names: _Names = _between_semicolons) -> Format:
    return Format(
        name, partial(is_table, kind=kind), partial(_read, kind, names), lists_papers=True
    )


FORMATS = (
    _format("zotero-csv", columns.ZOTERO),
    _format("scopus-csv", columns.SCOPUS, _abbreviated),
    _format("wos-table", columns.WEB_OF_SCIENCE),
    _format("pubmed-csv", columns.PUBMED, _abbreviated),
    _format("springer-csv", columns.SPRINGER, _run_together),
    _format("opencitations-meta", columns.OPENCITATIONS_META),
)
