"""A PDF's lines. PDFium runs in a child process, since it can crash and is not thread-safe."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from statistics import median_high
from typing import Any, NamedTuple

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.loaders.papers import isolated
from citewalk.loaders.papers.pdf.accents import NOTHING, Box, with_accents
from citewalk.loaders.papers.pdf.line_numbers import Word, without_line_numbers

# PDFium joins a line that ends in a hyphen to the next, with one of these in the hyphen's place.
_HYPHENS = "\x02\ufffe"
_SPELLING = str.maketrans(_HYPHENS, "--", NOTHING)
_WORD = re.compile(rf"[^\s{_HYPHENS}]++[{_HYPHENS}]?|[{_HYPHENS}]")
_SHAPES_A_PAGE = 20_000
_DIGITS = re.compile(r"\d{2,}")
_LETTER = re.compile(r"[^\W\d_ˆˇ]")
_ITALIC_FONT = re.compile(rb"(?i:ital|obli|slant)|-\w*It\b|(?:CM|SF)(?:BX)?(?:TI|SL|MI)|Lin\w+TB?I")
_BOLD_FONT = re.compile(rb"(?i:bold|-medi|demi)|CMB|SFBX|Lin\w+TB")


class Piece(NamedTuple):
    """A word of a page that has a table, or several words that are one cell."""

    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool
    text: str
    words: tuple["Piece", ...] = ()

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


class Rule(NamedTuple):
    """A horizontal line."""

    page: int
    height: float
    left: float
    right: float


class Line(NamedTuple):
    page: int
    left: float
    right: float
    baseline: float
    """Measured up from the foot of the page."""
    size: float
    """Zero for a line that is printed sideways."""
    is_bold: bool
    marked: str
    """The text, with italics between ⟦ and ⟧."""
    words: tuple[Piece, ...] = ()

    @property
    def text(self) -> str:
        return self.marked.replace("⟦", "").replace("⟧", "")


class Lines(list[Line]):
    link_targets = 0
    """The number of references that hyperref marked as targets for the links of citations."""
    rules: Sequence[Rule] = ()


def lines_of(path: str) -> Lines:
    found, rules, link_targets = isolated.ask(__name__, path)
    lines = Lines(
        Line(*line)._replace(words=tuple(Piece(*word[:-1]) for word in line[-1])) for line in found
    )
    lines.rules, lines.link_targets = [Rule(*rule) for rule in rules], link_targets
    return lines


def _read(path: str) -> tuple[list[Line], list[Rule], int]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(path)
        if len(document) > limits.PDF_PAGES:
            raise InvalidInputError(f"it has more than {limits.PDF_PAGES} pages")
        rows = [row for n, page in enumerate(document) for row in _rows(n, page.get_textpage())]
        rows = without_line_numbers(rows)
        tabled = {row[0].page for row in rows if row[0].text.lower().startswith("table")}
        rules = [rule for page in sorted(tabled) for rule in _rules(page, document[page])]
    except pypdfium2.PdfiumError as error:
        is_locked = "password" in str(error).lower()
        cause = "it needs a password" if is_locked else "the PDF is damaged or cut short"
        raise InvalidInputError(cause) from None
    return [_line(row, row[0].page in tabled) for row in rows], rules, _link_targets(document)


def _rules(number: int, page: Any) -> list[Rule]:
    """TeX draws a rule as a path or an image, and often in one piece for each column."""
    import pypdfium2.raw as raw

    drawn = page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE], max_depth=1)
    boxes = (shape.get_bounds() for shape in islice(drawn, _SHAPES_A_PAGE))
    flat = (
        Rule(number, round((bottom + top) / 2, 1), left, right)
        for left, bottom, right, top in boxes
        if top - bottom < 3.5 and right - left > 8
    )
    rules: list[Rule] = []
    for rule in sorted(flat):
        if rules and rules[-1].height == rule.height and rule.left < rules[-1].right + 1.5:
            rules[-1] = rules[-1]._replace(right=max(rule.right, rules[-1].right))
        else:
            rules.append(rule)
    return rules


def _rows(page: int, text: Any) -> Iterator[list[Word]]:
    """Group words into lines, undoing PDFium's line breaks at accents and superscripts."""
    row: list[Word] = []
    for word, is_after_break in _words(page, text):
        if row and is_after_break and not _continues(row, word):
            yield row
            row = []
        if row and is_after_break and abs(word.left - row[-1].right) < 0.1 * word.size:
            row[-1] = row[-1]._replace(right=word.right, text=row[-1].text + word.text)
        else:
            row.append(word)
    if row:
        yield row


def _continues(row: list[Word], word: Word) -> bool:
    size = max(row[0].size, word.size)
    is_level = abs(word.baseline - row[0].baseline) < 0.6 * size
    return is_level and row[0].left < word.left < row[-1].right + 1.2 * size


def _words(page: int, text: Any) -> Iterator[tuple[Word, bool]]:
    """Yield each word, and whether PDFium begins a new line with it."""
    import pypdfium2.raw as raw

    handle, font = text.raw, ctypes.create_string_buffer(256)
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()

    def box_of(place: int) -> Box:
        raw.FPDFText_GetLooseCharBox(handle, place, box)
        return box.left, box.bottom, box.right, box.top

    def with_power(start: int, digits: re.Match[str]) -> str:
        """Set off a smaller last digit, or the resolution 384² would be read as 3842."""
        ends = start + digits.start(), start + digits.end() - 1
        first, last = (raw.FPDFText_GetFontSize(handle, place) for place in ends)
        return f"{digits[0][:-1]}^{digits[0][-1]}" if last < 0.85 * first else digits[0]

    codes = (raw.FPDFText_GetUnicode(handle, n) for n in range(text.count_chars()))
    letters = with_accents("".join(chr(min(code, 0x10FFFF)) for code in codes), box_of)
    for start, end, is_after_break in _word_spans(letters, box_of):
        # A quotation mark may be in another font than its word.
        place = letter.start() if (letter := _LETTER.search(letters, start, end)) else start
        raw.FPDFText_GetCharOrigin(handle, place, x, y)
        raw.FPDFText_GetMatrix(handle, place, matrix)
        font.value = b""
        raw.FPDFText_GetFontInfo(handle, place, font, len(font), None)
        size = raw.FPDFText_GetFontSize(handle, place) * abs(matrix.d)
        left, right = box_of(start)[0], box_of(end - 1)[2]
        spelled = _DIGITS.sub(partial(with_power, start), letters[start:end]).translate(_SPELLING)
        if spelled and math.isfinite(left + right + y.value + size):
            word = Word(page, left, right, y.value, round(size, 1), font.value, spelled)
            yield word, is_after_break


def _word_spans(letters: str, box_of: Callable[[int], Box]) -> Iterator[tuple[int, int, bool]]:
    last = 0
    for word in _WORD.finditer(letters):
        start, end = word.span()
        is_after_break = "\n" in letters[last:start] or (last > 0 and letters[last - 1] in _HYPHENS)
        # PDFium may put no space before a line number that is drawn after its line.
        cut = start + len(word[0].rstrip("0123456789"))
        if start < cut < end and _are_apart(box_of(cut - 1), box_of(cut)):
            yield start, cut, is_after_break
            start, is_after_break = cut, False
        yield start, end, is_after_break
        last = end


def _are_apart(one: Box, other: Box) -> bool:
    """Only a horizontal gap counts, since the letters of a sideways line are stacked."""
    return max(other[0] - one[2], one[0] - other[2]) > 8


def _line(row: list[Word], with_words: bool) -> Line:
    spans = (
        ("⟦{}⟧" if is_italic else "{}").format(" ".join(word.text for word in words))
        for is_italic, words in groupby(row, lambda word: bool(_ITALIC_FONT.search(word.font)))
    )
    worded = [word for word in row if _LETTER.search(word.text)] or row
    return Line(
        page=row[0].page,
        left=round(row[0].left, 1),
        right=round(max(word.right for word in row), 1),
        baseline=round(median_high(word.baseline for word in worded), 1),
        size=median_high(word.size for word in worded),
        is_bold=all(_BOLD_FONT.search(word.font) for word in worded),
        marked=" ".join(spans),
        words=tuple(
            Piece(w.left, w.right, w.baseline, w.size, bool(_BOLD_FONT.search(w.font)), w.text)
            for w in (row if with_words else ())
        ),
    )


def _link_targets(document: Any) -> int:
    import pypdfium2.raw as raw

    prefix, names = "cite.".encode("utf-16-le"), set()
    for number in range(raw.FPDF_CountNamedDests(document.raw)):
        name = ctypes.create_string_buffer(2 * limits.ID_LENGTH)
        raw.FPDF_GetNamedDest(document.raw, number, name, ctypes.c_long(len(name)))
        if name.raw.startswith(prefix):
            names.add(name.raw)
    return len(names)


if __name__ == "__main__":
    isolated.answer(_read)
