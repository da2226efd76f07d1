"""The sheets of an .xlsx workbook.

openpyxl's usual mode builds an object for every place in a merged or linked range, even one that
covers the whole sheet. So its streaming mode gives the values, and the ranges are read here.
"""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.containers.worksheet import NOT_COMPUTED, Range, Worksheet, text_of
from citewalk.loaders.input.file import InputFile

_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_LAST_ROW, _LAST_COLUMN = 2**20, 2**14


def sheets(file: InputFile, allowance: Allowance) -> Iterator[Worksheet]:
    from openpyxl.reader.excel import ExcelReader

    with file.path.open("rb") as content:
        reader: Any = ExcelReader(content, read_only=True, data_only=True, keep_links=False)
        _count_elements(reader.archive, allowance)
        reader.read()
        for entry, member in reader.parser.find_sheets():
            sheet = Worksheet(entry.name, allowance)
            sheet.is_hidden = entry.state != "visible"
            if not sheet.is_hidden and member.Type.endswith("/worksheet"):
                _read_values(reader.wb[entry.name], sheet, allowance)
                _read_ranges(file, reader.archive, member.target, sheet)
            yield sheet


def _count_elements(archive: ZipFile, allowance: Allowance) -> None:
    """Empty cells, styles and unused strings take time to read too. A cell has four tags."""
    parts = (name for name in archive.namelist() if name.endswith((".xml", ".rels")))
    allowance.check(cells=sum(archive.read(name).count(b"<") for name in parts) // 4)


def _read_values(source: Any, sheet: Worksheet, allowance: Allowance) -> None:
    source.reset_dimensions()  # Some programs state a size that is too small, and rows are lost.
    for row, cells in enumerate(source.iter_rows(), 1):
        if row > _LAST_ROW:
            raise ValueError("a row is outside the sheet")
        if cells:
            allowance.spend(size=8 * len(cells))  # A row is padded up to its last cell.
        for cell in cells:
            if cell.value is not None:
                place = Range(row, cell.column, row, cell.column)
                sheet.fill(place, text_of(cell.value, cell.number_format))


def _read_ranges(file: InputFile, archive: ZipFile, member: str, sheet: Worksheet) -> None:
    from openpyxl.packaging.relationship import get_dependents

    folder, _, name = member.rpartition("/")
    listed = f"{folder}/_rels/{name}.rels"
    relations = get_dependents(archive, listed) if listed in archive.namelist() else []
    addresses = {relation.id: relation.Target for relation in relations}
    with archive.open(member) as content:
        for _, element in iterparse(content):
            tag = element.tag.removeprefix(_MAIN)
            if tag == "mergeCell":
                sheet.merged.append(_range(element.attrib["ref"]))
            elif tag == "hyperlink" and (address := addresses.get(element.get(_LINK_ID))):
                sheet.links.append((_range(element.attrib["ref"]), address))
            elif tag == "c" and (formula := element.findtext(f"{_MAIN}f")) is not None:
                if not element.findtext(f"{_MAIN}v") and element.get("t") != "str":
                    file.drop(f"{sheet.name}, cell {element.get('r')}", NOT_COMPUTED)
                elif "r" in element.attrib:
                    sheet.link_by_formula(_range(element.attrib["r"]), formula)
            elif tag == "row":
                if element.get("hidden") in ("1", "true") and (row := int(element.get("r", 0))):
                    sheet.hidden_rows.append(range(row, row + 1))
                element.clear()


def _range(reference: str) -> Range:
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(reference)
    return Range(top or 1, left or 1, bottom or _LAST_ROW, right or _LAST_COLUMN)
