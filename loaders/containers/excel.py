"""A workbook (.xlsx, .xls or .ods), as the table on each sheet that is not hidden.

Each kind has a reader of its own. calamine reads all three, but gives no number formats or
hyperlinks: 91.2% would become 0.912, and a row would lose its paper.
"""

import warnings
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePath
from zipfile import BadZipFile, ZipFile

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.graph.model.text import clean
from citewalk.loaders.containers import ods, xls, xlsx
from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.containers.worksheet import Rows, Worksheet, table_of
from citewalk.loaders.input.decoding import ZIP
from citewalk.loaders.input.file import InputFile

Reader = Callable[[InputFile, Allowance], Iterator[Worksheet]]


def recognises(file: InputFile) -> bool:
    return _reader_of(file) is not None


def _reader_of(file: InputFile) -> Reader | None:
    if xls.recognises(file):
        return xls.sheets
    if not file.starts_with(ZIP):
        return None
    try:
        with ZipFile(file.path) as archive:
            names, kind = archive.namelist(), b""
            if "mimetype" in names:
                with archive.open("mimetype") as member:
                    kind = member.read(len(ods.MEDIA_TYPE))
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        # A truncated zip has lost its directory, so only its name tells that it was a workbook.
        is_workbook = PurePath(file.name).suffix.lower() in (".xlsx", ".xlsm", ".ods")
        return xlsx.sheets if is_workbook else None
    if "xl/workbook.xml" in names:
        return xlsx.sheets
    return ods.sheets if kind == ods.MEDIA_TYPE else None


def parts(file: InputFile) -> Iterator[InputFile]:
    for name, rows in _sheets(file):
        if table := table_of(rows):
            yield file.part(table._replace(caption=name, numbering=f"{name}, row"))


def _sheets(file: InputFile) -> list[tuple[str, Rows]]:
    read, per_byte = _reader_of(file), limits.WORKBOOK_CELLS_PER_BYTE
    allowance = Allowance(file, per_byte, limits.TABLE_CELLS, limits.DOCUMENT_SIZE)
    try:
        if file.starts_with(ZIP):
            with ZipFile(file.path) as archive:
                allowance.spend(size=sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):
            sheets = list(read(file, allowance)) if read else []
        if hidden := [f"“{sheet.name}”" for sheet in sheets if sheet.is_hidden]:
            file.notes.append(clean(f"these sheets are hidden, and not read: {', '.join(hidden)}"))
        for sheet in sheets:
            for row in sheet.drop_hidden_rows():
                file.skip(f"{sheet.name}, row {row}", "it is hidden. Show it to have it read")
        return [(sheet.name, sheet.rows()) for sheet in sheets if not sheet.is_hidden]
    except InvalidInputError:
        raise
    except Exception as error:  # The libraries pass on whatever their zip and XML readers raise.
        raise file.refusal("the workbook is cut short or damaged") from error
