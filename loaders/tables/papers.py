"""A table of papers. The ids in one row are one paper."""

from collections.abc import Iterator
from functools import partial

from citewalk.graph import limits
from citewalk.graph.model import ids
from citewalk.graph.model.records import Listed, PaperRecord, Record
from citewalk.graph.model.text import clean, words
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.columns import ID_COLUMNS, PAPERS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet

_LISTED = {"id", "title", "year"}


def read(file: InputFile) -> Iterator[Record]:
    sheet = Sheet(file, PAPERS)
    schemes = [scheme for scheme in ID_COLUMNS if scheme in sheet.places]
    for place, cells in sheet.rows():
        row = sheet.named(cells)
        yield from file.record(place, _paper, file, place, row, schemes, key=hash(cells))


def _paper(file: InputFile, place: str, row: dict[str, str], schemes: list[str]) -> list[Record]:
    if "id" in row and row.keys() <= _LISTED and "/v1/" not in row["id"].lower():
        title = row.get("title")
        if title is None or (len(title) <= limits.TITLE_LENGTH and (title := clean(title))):
            paper_id = ids.normalise(row["id"])
            return [
                Listed([paper_id], title, file.optional(place, fields.read_year, row.get("year")))
            ]
    date = file.optional(place, fields.read_date, row.get("date"))
    year = file.optional(place, fields.read_year, row.get("year") or date)
    authors = tuple(name for name in row.get("authors", "").split(";") if name.strip())
    known = _ids(file, place, row, schemes)
    paper = fields.lenient(
        file,
        place,
        PaperRecord,
        ids=known or [fields.id_from_title(row.get("title", ""), authors, year)],
        title=row.get("title"),
        year=year,
        date=date,
        authors=authors,
        venue=row.get("venue"),
        abstract=row.get("abstract"),
        anthology_doi=ids.anthology_doi([row.get("id"), row.get("doi"), *_listed_ids(row)]),
        references_complete="complete" in row
        and words(row["complete"]) in (["yes"], ["true"], ["1"]),
    )
    return [paper]


def _listed_ids(row: dict[str, str]) -> list[str]:
    return [text for text in row.get("ids", "").split(" | ") if text]


def _ids(file: InputFile, place: str, row: dict[str, str], schemes: list[str]) -> list[str]:
    """A bad id costs the row only if it is the one that the row goes by."""
    readers = [(ids.normalise, row["id"])] if "id" in row else []
    readers += [(partial(ids.in_scheme, name), row[name]) for name in schemes if name in row]
    readers += [(ids.normalise, text) for text in _listed_ids(row)]
    found = [read(text) for read, text in readers[:1]]
    found += filter(None, (file.optional(place, read, text) for read, text in readers[1:]))
    if "url" in row:
        paper, _ = file.optional(place, fields.paper_or_link, row["url"]) or (None, ())
        # Rows can share the address of a volume or a blog, and that must not make them one paper.
        if paper and (ids.scheme_of(paper) not in ("url", "id") or not (found or "title" in row)):
            found.append(paper)
    return found


FORMAT = Format("papers", partial(is_table, kind=PAPERS), read, lists_papers=True)
