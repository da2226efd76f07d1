"""CSV, TSV and similar files, in which the header line and the separator must be found."""

import csv
from collections import Counter, deque
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import chain

from citewalk.graph import limits
from citewalk.loaders.input.file import InputFile
from citewalk.loaders.input.table import Column, Run, Skip, Table

_SEPARATORS = ",\t;|"
_LINES_ABOVE_HEADER = 50
_WIDEST = 100  # The pattern in `_split` grows with the number of columns.
_NO_HEADER = ("|", "{", "[", "# ", "<", "@")  # Markdown, JSON, a comment, HTML, BibTeX.


def possible_tables(file: InputFile) -> Iterator[Table]:
    """Yield a table for each line and separator that could make the file's header."""
    if file.head.lstrip().startswith(("{", "[")):
        return
    csv.field_size_limit(limits.LINE_LENGTH)
    top = file.head.split("\n", _LINES_ABOVE_HEADER)[:_LINES_ABOVE_HEADER]
    for number, line in enumerate(top, 1):
        if "\0" in line or line.lstrip().startswith(_NO_HEADER):
            continue
        # A header of one column counts only on line 1. Further down it could be any text.
        lone = [","] if number == 1 else []
        for mark in [mark for mark in _SEPARATORS if mark in line] or lone:
            [cells] = csv.reader([line], delimiter=mark, skipinitialspace=True)
            runs = _Rows(file, number, mark, len(cells)).runs
            yield Table(number, [cell.strip() for cell in cells], runs, separator=mark)


def likeliest_table(file: InputFile) -> Table | None:
    """Guess the header without known headings: it is the first line as wide as most lines."""
    tables = [table for table in possible_tables(file) if len(table.header) > 1]
    shapes = Counter((table.separator, len(table.header)) for table in tables)
    if not shapes:
        return None
    mark, width = max(shapes, key=lambda shape: (shapes[shape], shape[0] != ",", shape[1]))
    return next(t for t in tables if t.separator == mark and len(t.header) >= width)


@dataclass(frozen=True)
class _Rows:
    file: InputFile
    header_line: int
    separator: str
    width: int

    def runs(self, skip: Skip, _: Collection[int]) -> Iterator[Run]:
        passages = self.file.passages()
        lines: list[str] = []
        while len(lines) < self.header_line:
            lines += StringIO(next(passages))
        line = self.header_line + 1
        for passage in chain(["".join(lines[self.header_line :])], passages):
            if columns := self._split(passage):
                yield line, columns
                line += len(columns[0])
            else:
                line = yield from self._parsed(passage, passages, line, skip)

    def _split(self, passage: str) -> list[Column] | None:
        """The fast path: split a passage with polars if each of its lines is one whole row."""
        if not (1 < self.width <= _WIDEST and self.file.is_large):
            return None
        import polars as pl

        mark = rf"\x{ord(self.separator):02x}"
        cell = rf'(?:[^"\r\n{mark}]*|"(?:(?:[^"\r\n ]|"")(?:[^"\r\n]|"")*)?")'
        rows = rf"\A(?:{cell}(?:{mark}{cell}){{{self.width - 1}}}\n)+\z"
        if not pl.Series([passage]).str.contains(rows).item():
            return None
        # Without a header, the first cell might pass for the signature of a compressed file.
        header = self.separator.join(map(str, range(self.width)))
        content = f"{header}\n{passage}".encode()
        cells = pl.read_csv(content, separator=self.separator, infer_schema=False)
        return [column.fill_null("").str.strip_chars_start(" ") for column in cells]

    def _parsed(
        self, passage: str, more: Iterator[str], line: int, skip: Skip
    ) -> Generator[Run, None, int]:
        """The slow path. A quoted cell may run into `more`. Returns the next line's number."""
        lines, first, is_at_end, last = deque(StringIO(passage)), line, False, ""

        def next_line() -> str:
            nonlocal is_at_end, last
            if not lines:
                lines.extend(StringIO(next(more, "")))
            is_at_end = not lines
            last = "" if is_at_end else lines.popleft()
            return last

        csv.field_size_limit(limits.LINE_LENGTH)
        reader = csv.reader(
            iter(next_line, ""), delimiter=self.separator, skipinitialspace=True, strict=True
        )
        while lines:
            try:
                yield line, list(zip(next(reader)))
            except csv.Error as error:
                if is_at_end or first + reader.line_num > line + 1:
                    cause = f"a quote opened on line {line} is never closed"
                    raise self.file.refusal(f"{cause}, or the file is cut short") from error
                cells = last.rstrip("\n").split("\t")
                if self.separator == "\t" and len(cells) >= self.width:
                    yield line, list(zip(cells))  # Many programs quote nothing between tabs.
                else:
                    skip(line, "a cell goes on after its closing quote")
            line = first + reader.line_num
        return line
