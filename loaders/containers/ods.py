"""The sheets of an OpenDocument workbook (.ods).

A row or cell may stand for a million equal ones, as the empty ones at the end of a sheet do.
Libraries expand those, so the XML is read here.
"""

from collections.abc import Iterator
from datetime import datetime
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from citewalk.loaders.containers.allowance import Allowance
from citewalk.loaders.containers.worksheet import NOT_COMPUTED, Range, Worksheet, text_of
from citewalk.loaders.input.file import InputFile

MEDIA_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_ADDRESS = "{http://www.w3.org/1999/xlink}href"
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
_SPACES = (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")


def sheets(file: InputFile, allowance: Allowance) -> Iterator[Worksheet]:
    with ZipFile(file.path) as archive:
        manifest = "META-INF/manifest.xml"
        if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
            raise file.refusal("the workbook has a password")
        content = archive.read("content.xml")
    allowance.check(cells=content.count(b"<") // 4)
    document = fromstring(content)
    hidden = {
        style.get(f"{_STYLE}name")
        for style in document.iter(f"{_STYLE}style")
        if any(properties.get(f"{_TABLE}display") == "false" for properties in style)
    }
    for table in document.iterfind(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        sheet = Worksheet(table.get(f"{_TABLE}name", ""), allowance)
        sheet.is_hidden = table.get(f"{_TABLE}style-name", "") in hidden
        for place, cell in () if sheet.is_hidden else _cells(table, sheet):
            _read_cell(file, sheet, place, cell)
        yield sheet


def _cells(table: Element, sheet: Worksheet) -> Iterator[tuple[Range, Element]]:
    bottom = 0
    for row in table.iter(f"{_TABLE}table-row"):
        top, bottom, right = bottom + 1, bottom + _number(row, "rows-repeated"), 0
        if row.get(f"{_TABLE}visibility") in ("collapse", "filter"):
            sheet.hidden_rows.append(range(top, bottom + 1))
        for cell in row:
            if cell.tag in _CELLS:
                left, right = right + 1, right + _number(cell, "columns-repeated")
                yield Range(top, left, bottom, right), cell


def _read_cell(file: InputFile, sheet: Worksheet, place: Range, cell: Element) -> None:
    paragraphs, formula = cell.findall(f"{_TEXT}p"), cell.get(f"{_TABLE}formula", "")
    sheet.fill(place, _text(cell, " ".join(map(_shown, paragraphs))))
    if formula and not paragraphs and f"{_OFFICE}value-type" not in cell.attrib:
        file.drop(f"{sheet.name}, row {place.top}", NOT_COMPUTED)
    sheet.link_by_formula(place, formula)
    if links := [a.attrib[_ADDRESS] for p in paragraphs for a in p.iter(f"{_TEXT}a")]:
        sheet.links.append((place, " ".join(links)))
    down, across = _number(cell, "rows-spanned") - 1, _number(cell, "columns-spanned") - 1
    if down or across:
        sheet.merged.append(place._replace(bottom=place.top + down, right=place.left + across))


def _text(cell: Element, shown: str) -> str:
    """Prefer the stored value, since the displayed one may be rounded or in the writer's locale."""
    match cell.get(f"{_OFFICE}value-type"):
        case "percentage":
            return text_of(float(cell.attrib[f"{_OFFICE}value"]), "%")
        case "float" | "currency" if not shown.startswith(("#", "Err:")):
            suffix = '"%"' if shown.endswith("%") else ""
            return text_of(float(cell.attrib[f"{_OFFICE}value"]), suffix)
        case "date":
            return text_of(datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"]))
        case "boolean":
            return text_of(cell.get(f"{_OFFICE}boolean-value") == "true")
    return text_of(shown or cell.get(f"{_OFFICE}string-value"))


def _shown(element: Element) -> str:
    own = " " if element.tag in _SPACES else element.text or ""
    return own + "".join(_shown(child) + (child.tail or "") for child in element)


def _number(element: Element, of: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{of}", 1)), 1)
