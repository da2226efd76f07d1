"""The Retraction Watch database, as Crossref publishes it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from citewalk.graph.model.records import PaperRecord, Record
from citewalk.graph.model.text import shorten
from citewalk.loaders import fields
from citewalk.loaders.input.file import Format, InputFile
from citewalk.loaders.tables.columns import RETRACTIONS
from citewalk.loaders.tables.header import is_table
from citewalk.loaders.tables.sheet import Sheet


def _read(file: InputFile) -> Iterator[Record]:
    """A paper has a row for each notice. One that was reinstated is not retracted."""
    sheet, notices = (
        Sheet(file, RETRACTIONS),
        defaultdict[object, dict[str, tuple[str, dict[str, str]]]](dict),
    )
    for place, cells in sheet.rows():
        row = {
            name: text
            for name, text in sheet.named(cells).items()
            if text.lower() not in ("unavailable", "0")
        }
        work = row.get("doi", "").lower() or row.get("pmid") or row.get("title")
        notices[work][row.get("nature", "").lower()] = place, row
    for said in notices.values():
        if "retraction" in said and "reinstatement" not in said:
            place, row = said["retraction"]
            yield from file.record(place, _retracted, file, place, row)
        else:
            file.counted[
                "papers with a correction, a concern or a reinstatement, which are left out"
            ] += 1


def _retracted(file: InputFile, place: str, row: dict[str, str]) -> list[Record]:
    known = fields.ids_in_schemes(file, place, {name: row.get(name) for name in ("doi", "pmid")})
    reasons = ", ".join(filter(None, (one.strip("+ ") for one in row.get("reason", "").split(";"))))
    return [
        fields.lenient(
            file,
            place,
            PaperRecord,
            ids=known or [fields.id_from_title(row.get("title", ""), [], None)],
            title=row.get("title"),
            retraction="Retraction Watch lists it as retracted"
            + f": {shorten(reasons, 300)}" * bool(reasons),
            secondhand=True,
        )
    ]


FORMAT = Format("retraction-watch", partial(is_table, kind=RETRACTIONS), _read)
