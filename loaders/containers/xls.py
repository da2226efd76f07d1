"""The sheets of an .xls workbook, the binary format of Excel 97 to 2003."""

import io
import re
import struct
from collections.abc import Iterator
from typing import Any

from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.containers.worksheet import Range, Worksheet, text_of
from citewalk.loaders.input.decoding import OLD_OFFICE
from citewalk.loaders.input.file import InputFile

# A hyperlink's record has its first and last row and column, and then this class id.
_LINKED_RANGE = re.compile(rb"(?s)(.{8})\xd0\xc9\xea\x79\xf9\xba\xce\x11")


def recognises(file: InputFile) -> bool:
    """The name must be checked too, since Word and PowerPoint files have the same signature."""
    return file.starts_with(OLD_OFFICE) and file.name.lower().endswith(".xls")


def sheets(file: InputFile, allowance: Allowance) -> Iterator[Worksheet]:
    import xlrd

    allowance.check(size=file.path.stat().st_size)
    content = file.path.read_bytes()
    for linked in _LINKED_RANGE.findall(content):  # xlrd builds an entry for each linked cell.
        top, bottom, left, right = struct.unpack("<4H", linked)
        allowance.spend(cells=max(bottom - top + 1, 0) * max(right - left + 1, 1))
    try:
        book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        raise file.refusal("the workbook is damaged, or has a password") from error
    for number in range(book.nsheets):
        source = book.sheet_by_index(number)
        allowance.spend(size=100 * source.nrows)  # Empty rows are built too.
        yield _sheet(source, allowance)
        book.unload_sheet(number)


def _sheet(source: Any, allowance: Allowance) -> Worksheet:
    sheet = Worksheet(source.name, allowance)
    sheet.is_hidden = bool(source.visibility)
    for row in range(0 if sheet.is_hidden else source.nrows):
        for column, value in enumerate(source.row_values(row)):
            if value != "":
                place = Range(row + 1, column + 1, row + 1, column + 1)
                sheet.fill(place, _text(source.book, source.cell(row, column)))
    sheet.hidden_rows = [range(n + 1, n + 2) for n, row in source.rowinfo_map.items() if row.hidden]
    for top, bottom, left, right in source.merged_cells:
        sheet.merged.append(Range(top + 1, left + 1, bottom, right))
    for link in source.hyperlink_list:
        if link.type == "url":
            place = Range(link.frowx + 1, link.fcolx + 1, link.lrowx + 1, link.lcolx + 1)
            sheet.links.append((place, link.url_or_path))
    return sheet


def _text(book: Any, cell: Any) -> str:
    """Dates, truth values and errors are all stored as numbers."""
    import xlrd

    match cell.ctype:
        case xlrd.XL_CELL_DATE:
            return text_of(xlrd.xldate_as_datetime(cell.value, book.datemode))
        case xlrd.XL_CELL_BOOLEAN:
            return text_of(bool(cell.value))
        case xlrd.XL_CELL_ERROR:
            return text_of(xlrd.error_text_from_code[cell.value])
    number_format = book.format_map[book.xf_list[cell.xf_index].format_key]
    return text_of(cell.value, number_format.format_str or "")
