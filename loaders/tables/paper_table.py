"""A table of papers. The ids in one row are one paper."""

from collections.abc import Iterable, Iterator
from functools import partial

from citewalk.graph.model import ids
from citewalk.graph.model.records import PaperRecord, Record
from citewalk.loaders import fields
from citewalk.loaders.bibliographies import author_lists
from citewalk.loaders.bibliographies.reference import ids_in
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.columns import ID_COLUMNS, PAPERS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet


def read(file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, PAPERS)
    if not file.is_large:
        yield from _records(sheet, sheet.rows())
        return
    from citewalk.loaders.tables.paper_columns import batches

    for usual, odd in batches(sheet):
        yield usual
        yield from _records(sheet, odd)


def _records(sheet: Sheet, rows: Iterable[tuple[str, tuple[str, ...]]]) -> Iterator[Record]:
    file, schemes = sheet.file, [scheme for scheme in ID_COLUMNS if scheme in sheet.places]
    for place, cells in rows:
        row = sheet.named(cells)
        yield from file.record(place, _paper, file, place, row, schemes, key=hash(cells))


def _paper(file: InputFile, place: str, row: dict[str, str], schemes: list[str]) -> list[Record]:
    date = file.optional(place, fields.read_date, row.get("date"))
    year = file.optional(place, fields.read_year, row.get("year") or date)
    authors = file.optional(place, author_lists.in_cell, row.get("authors")) or []
    known = _ids(file, place, row, schemes) or list(ids_in([row.get("venue", "")]))
    paper = fields.lenient(
        file,
        place,
        PaperRecord,
        ids=known or [fields.id_from_title(row.get("title", ""), authors, year)],
        title=row.get("title"),
        year=year,
        date=date,
        **author_lists.record_fields(authors),
        more_authors=author_lists.is_cut_short(row.get("authors", "")),
        venue=row.get("venue"),
        abstract=row.get("abstract"),
        anthology_doi=ids.anthology_doi([row.get("id"), row.get("doi"), *_listed_ids(row)]),
        references_complete=fields.is_yes(row.get("complete", "")),
    )
    return [paper]


def _listed_ids(row: dict[str, str]) -> list[str]:
    return [text for text in row.get("ids", "").split(" | ") if text]


def _ids(file: InputFile, place: str, row: dict[str, str], schemes: list[str]) -> list[str]:
    """A bad first id skips the row. Any other bad id is only dropped."""
    readers = [(ids.normalise, row["id"])] if "id" in row else []
    readers += [(partial(ids.in_scheme, name), row[name]) for name in schemes if name in row]
    readers += [(ids.normalise, text) for text in _listed_ids(row)]
    found = [read(text) for read, text in readers[:1]]
    found += filter(None, (file.optional(place, read, text) for read, text in readers[1:]))
    if "url" in row:
        paper, _ = fields.optional_paper(file, place, row["url"])
        # Rows can share the address of a volume or a blog, and that must not make them one paper.
        if paper and (ids.scheme_of(paper) not in ("url", "id") or not (found or "title" in row)):
            found.append(paper)
    return found


FORMAT = Format("papers", partial(is_table, kind=PAPERS), read, lists_papers=True)
