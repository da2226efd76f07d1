"""Workbooks of every kind, and Parquet: what they keep, and how much they may unpack to."""

import io
import re
import struct
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow
import pytest
import xlwt
from openpyxl import Workbook
from pyarrow import parquet

from citewalk import InvalidInputError

BOARD = {"task": "Parsing", "dataset": "Tides"}
PAPER = "https://arxiv.org/abs/2001.00001"
HEADER = ["Model", "F1", "EM", "Date"]
SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text")
)


def zipped(members):
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def saved(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods_cell(text, attributes='office:value-type="string"'):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def ods_number(value, shown="", kind="float"):
    return ods_cell(shown or value, f'office:value-type="{kind}" office:value="{value}"')


def ods_row(*cells, times=1):
    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    repeated = f'table:number-rows-repeated="{times}"'
    return f"<table:table-row {repeated}>{''.join(cells)}{rest}</table:table-row>"


def ods(*rows):
    header = ods_row(*map(ods_cell, HEADER))
    content = f"""<office:document-content {SPACES} xmlns:xlink="http://www.w3.org/1999/xlink">
      <office:automatic-styles><style:style style:name="hidden">
        <style:table-properties table:display="false"/></style:style></office:automatic-styles>
      <office:body><office:spreadsheet>
        <table:table table:name="Runs">{header}{"".join(rows)}{ods_row(times=10**6)}</table:table>
        <table:table table:name="Old" table:style-name="hidden">
          {header}{ods_row(ods_cell("Kiln"), ods_number(99.5))}</table:table>
      </office:spreadsheet></office:body></office:document-content>"""
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content})


def as_ods():
    name = f'<text:a xlink:href="{PAPER}">Lantern<text:s/>XL</text:a>'
    day = ods_cell("03.05.20", 'office:value-type="date" office:date-value="2020-05-03"')
    return ods(
        ods_row(
            ods_cell(name, 'table:number-rows-spanned="2"'),
            ods_number(0.912, "91 %", "percentage"),
            ods_number(70.5, "70,5%"),
            day,
        ),
        ods_row("<table:covered-table-cell/>", ods_number(80.25, "80,3"), ods_number(60)),
    )


def as_xlsx():
    book = Workbook()
    runs, old = book.active, book.create_sheet("Old")
    for row in (HEADER, ["Lantern XL", 0.912, 70.5, date(2020, 5, 3)], [None, 80.25, 60]):
        runs.append(row)
    runs["B2"].number_format, runs["C2"].number_format = "0%", '0.0"%"'
    runs["A2"].hyperlink = PAPER
    runs.merge_cells("A2:A3")
    old.append(HEADER)
    old.append(["Kiln", 99.5])
    old.sheet_state = "hidden"
    return saved(book)


def as_xls(last_linked_row=1):
    book = xlwt.Workbook()
    runs, old = book.add_sheet("Runs"), book.add_sheet("Old")
    for column, heading in enumerate(HEADER):
        runs.write(0, column, heading)
        old.write(0, column, heading)
        old.write(1, column, 99.5 if column else "Kiln")
    old.visibility = 1
    runs.write_merge(1, 2, 0, 0, "Lantern XL")
    shown = ((0.912, "0%"), (70.5, '0.0"%"'), (date(2020, 5, 3), "dd.mm.yy"))
    for column, (value, number_format) in enumerate(shown, 1):
        runs.write(1, column, value, xlwt.easyxf(num_format_str=number_format))
    runs.write(2, 1, 80.25)
    runs.write(2, 2, 60)
    # xlwt writes no hyperlinks, so the record goes before the one that ends the sheet.
    address = f"{PAPER}\0".encode("utf-16-le")
    link = struct.pack("<4H", 1, last_linked_row, 0, 0)
    link += bytes.fromhex("d0c9ea79f9bace118c8200aa004ba90b 02000000 03000000")
    link += bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b") + struct.pack("<I", len(address))
    record, sheet = struct.pack("<2H", 0x1B8, len(link + address)) + link + address, runs
    plain = sheet.get_biff_data()
    sheet.get_biff_data = lambda: plain[:-4] + record + plain[-4:]
    return saved(book)


def edited(workbook, pattern, replacement):
    with ZipFile(io.BytesIO(workbook)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet], changes = re.subn(pattern, replacement, members[sheet], count=1)
    assert changes
    return zipped(members)


KINDS = {"a.xlsx": as_xlsx, "a.xls": as_xls, "a.ods": as_ods}
EXPECTED = [
    ("Lantern XL", "arxiv:2001.00001", ["91.2%", "70.5%"], "2020-05-03"),
    ("Lantern XL", "arxiv:2001.00001", ["80.25", "60"], None),
]


def rows(graph):
    return [
        (item.method, item.paper and item.paper.id, [s.raw for s in item.scores], item.date)
        for item in graph.leaderboard("Tides").items
    ]


@pytest.mark.parametrize("name", KINDS)
def test_percentages_links_dates_merged_cells_and_hidden_sheets(graph, save, name):
    loaded = graph.load(save(name, KINDS[name]()), strict=True, **BOARD)
    assert rows(graph) == EXPECTED
    assert [advice.finding.count("“Old”") for advice in loaded.advice] == [1]


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("share", [0.02, 0.4, 0.7])
def test_a_cut_workbook_is_refused_as_damaged(graph, save, name, share):
    content = KINDS[name]()
    with pytest.raises(InvalidInputError, match="damaged"):
        graph.load(save(name, content[: int(share * len(content) * 0.6)]), **BOARD)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        ('<hyperlink (.*?)ref="A2"', r'<hyperlink \1ref="A2:XFD1048576"'),
        ("</mergeCells>", '<mergeCell ref="A9:XFD1048576"/></mergeCells>'),
        ('<dimension ref=".*?"', '<dimension ref="A1:B2"'),
        ("</sheetData>", '<row r="900000"><c r="XFD900000" s="1"/></row></sheetData>'),
    ],
)
def test_a_range_costs_no_more_than_its_filled_cells(graph, save, pattern, replacement):
    graph.load(save("a.xlsx", edited(as_xlsx(), pattern, replacement)), **BOARD)
    assert rows(graph) == EXPECTED


def test_a_formula_with_no_saved_value_is_reported(graph, save):
    path = save("a.xlsx", edited(as_xlsx(), "<v>60</v>", "<f>B3-20</f><v/>"))
    assert [p.place for p in graph.load(path, **BOARD).sources[0].problems] == ["Sheet, cell C3"]


def as_parquet(columns, **options):
    sink = pyarrow.BufferOutputStream()
    parquet.write_table(pyarrow.table(columns), sink, compression="zstd", **options)
    return sink.getvalue().to_pybytes()


def repeated(text, times):
    return pyarrow.DictionaryArray.from_arrays(np.zeros(times, np.int8), [text])


def many_rows():
    return as_parquet({"Model": repeated("X", 10**6), "F1": np.ones(10**6, np.int8)})


def long_texts(store_schema=False):
    columns = {"Model": repeated("X" * 2**21, 2_000), "F1": np.ones(2_000)}
    return as_parquet(columns, store_schema=store_schema)


def long_list():
    texts = pyarrow.ListArray.from_arrays([0, 5_000], repeated("X" * 2**19, 5_000))
    return as_parquet({"Model": texts, "F1": [1.5]}, store_schema=False)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ods", lambda: ods(ods_row(ods_cell("X"), ods_number(1), times=10**6))),
        ("a.ods", lambda: ods(ods_row(ods_cell("X" * 10**5), ods_number(1), times=5_000))),
        ("a.xls", lambda: as_xls(last_linked_row=65_535)),
        ("a.xlsx", lambda: edited(as_xlsx(), "</row>", "</row>" + "<row/>" * 10**6)),
        ("a.parquet", many_rows),
        ("a.parquet", long_texts),
        ("a.parquet", lambda: long_texts(store_schema=True)),
        ("a.parquet", long_list),
    ],
)
def test_a_small_file_that_unpacks_to_too_much_is_refused(graph, save, name, content):
    with pytest.raises(InvalidInputError, match="unpacks to more than"):
        graph.load(save(name, content()), **BOARD)


def test_narrow_floats_are_the_decimals_that_were_written(graph, save):
    single = pyarrow.float32()
    columns = {
        "Model": ["Lantern", "Ember"],
        "F1": pyarrow.array([91.2, 80.1], single),
        "EM": pyarrow.array(np.float16([70.1, 0]), mask=np.array([False, True])),
        "rates": pyarrow.array([[0.1, 0.3], None], pyarrow.list_(single)),
        "pair": pyarrow.array([[0.7, 0.9], [0.1, 0.2]], pyarrow.list_(single, 2)),
        "tuned": pyarrow.array([{"a": 0.1}, None], pyarrow.struct({"a": single})),
        "named": pyarrow.array([[("b", 0.3)], None], pyarrow.map_(pyarrow.string(), single)),
    }
    graph.load(save("a.parquet", as_parquet(columns)), **BOARD)
    assert [raws for _, _, raws, _ in rows(graph)] == [["91.2", "70.1"], ["80.1"]]
    assert graph.leaderboard("Tides").items[0].config == {
        "rates": "0.1; 0.3",
        "pair": "0.7; 0.9",
        "tuned": '{"a": 0.1}',
        "named": '{"b": 0.3}',
    }


def test_a_hidden_row_is_reported_and_not_read(graph, save):
    book = Workbook()
    for row in (["Model", "F1"], ["Buggy", 99.5], ["Kiln", 80.5]):
        book.active.append(row)
    book.active.row_dimensions[2].hidden = True
    [source] = graph.load(save("a.xlsx", saved(book)), **BOARD).sources
    assert [row.method for row in graph.leaderboard(BOARD["dataset"]).items] == ["Kiln"]
    assert [problem.place for problem in source.problems] == ["Sheet, row 2"]
