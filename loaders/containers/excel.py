"""A workbook (.xlsx, .xls or .ods), as the table on each sheet that is not hidden.

Each kind has a reader of its own. calamine reads all three, but gives no number formats or
hyperlinks: 91.2% would become 0.912, and a row would lose its paper.
"""

import warnings
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import PurePath
from zipfile import BadZipFile, ZipFile

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.loaders.containers import ods, xls, xlsx
from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.containers.worksheet import Rows, Worksheet
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Run, Skip, Table

Reader = Callable[[InputFile, Allowance], Iterator[Worksheet]]
_ZIP = b"PK\x03\x04"
_ROWS_ABOVE_HEADER = 50


def recognises(file: InputFile) -> bool:
    return _reader_of(file) is not None


def _reader_of(file: InputFile) -> Reader | None:
    if xls.recognises(file):
        return xls.sheets
    if not file.starts_with(_ZIP):
        return None
    try:
        with ZipFile(file.path) as archive:
            names, kind = archive.namelist(), b""
            if "mimetype" in names:
                with archive.open("mimetype") as member:
                    kind = member.read(len(ods.MEDIA_TYPE))
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        # A zip file's directory is at its end, so only the name tells what a cut one was.
        is_workbook = PurePath(file.name).suffix.lower() in (".xlsx", ".xlsm", ".ods")
        return xlsx.sheets if is_workbook else None
    if "xl/workbook.xml" in names:
        return xlsx.sheets
    return ods.sheets if kind == ods.MEDIA_TYPE else None


def parts(file: InputFile) -> Iterator[InputFile]:
    for name, rows in _sheets(file):
        if top := _header_row(rows):
            table = Table(
                top,
                [cell.text for cell in rows[top]],
                partial(_runs, rows, top),
                name,
                numbering=f"{name}, row",
                header_addresses=[cell.url or cell.text for cell in rows[top]],
            )
            yield file.part(table)


def _sheets(file: InputFile) -> list[tuple[str, Rows]]:
    read, per_byte = _reader_of(file), limits.WORKBOOK_CELLS_PER_BYTE
    allowance = Allowance(file, per_byte, limits.TABLE_CELLS, limits.DOCUMENT_SIZE)
    try:
        if file.starts_with(_ZIP):
            with ZipFile(file.path) as archive:
                allowance.spend(size=sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):
            return [(sheet.name, sheet.rows()) for sheet in read(file, allowance)] if read else []
    except InvalidInputError:
        raise
    except Exception as error:  # The libraries pass on whatever their zip and XML readers raise.
        raise file.refusal("the workbook is cut short or damaged") from error


def _header_row(rows: Rows) -> int:
    """The number of the first row that is more than a title, or 0 on an empty sheet."""
    first = list(rows)[:_ROWS_ABOVE_HEADER]
    sizes = {number: len({cell.text for cell in rows[number]} - {""}) for number in first}
    widest = max(sizes.values(), default=0)
    enough = max(min(widest, 2), widest / 4, 1)
    return next((number for number, size in sizes.items() if size >= enough), 0)


def _runs(rows: Rows, top: int, _: Skip, addresses: Collection[int]) -> Iterator[Run]:
    for number, row in rows.items():
        if number > top:
            yield number, [[(n in addresses and c.url) or c.text] for n, c in enumerate(row)]
