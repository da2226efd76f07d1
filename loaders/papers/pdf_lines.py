"""The lines of a PDF, from PDFium. It is not safe on threads or on every file, so it runs apart."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from citewalk.graph import limits
from citewalk.graph.errors import InvalidInputError
from citewalk.loaders.papers import isolated


class Line(NamedTuple):
    page: int
    left: float
    top: float
    size: float
    text: str


def lines_of(path: str) -> list[Line]:
    return [Line(*line) for line in isolated.ask(__name__, path)]


def _read(path: str) -> list[Line]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(path)
        if len(document) > limits.PDF_PAGES:
            raise InvalidInputError(f"it has more than {limits.PDF_PAGES} pages")
        return [line for n, page in enumerate(document) for line in _lines(n, page.get_textpage())]
    except pypdfium2.PdfiumError as error:
        is_locked = "password" in str(error).lower()
        cause = "it needs a password" if is_locked else "the PDF is damaged or cut short"
        raise InvalidInputError(cause) from None


def _lines(page: int, text: Any) -> Iterator[Line]:
    import pypdfium2.raw as raw

    letters = "".join(
        chr(min(raw.FPDFText_GetUnicode(text.raw, n), 0x10FFFF)) for n in range(text.count_chars())
    )
    for found in re.finditer(r"\S[^\r\n]*", letters):
        left, _, _, top = text.get_charbox(found.start(), loose=True)
        # The middle letter has the line's size, where a first one may be a mark or a capital.
        places = [word.start() for word in re.finditer(r"[^\W\d]", found[0])] or [0]
        matrix, place = raw.FS_MATRIX(), found.start() + places[len(places) // 2]
        raw.FPDFText_GetMatrix(text.raw, place, matrix)
        size = raw.FPDFText_GetFontSize(text.raw, place) * abs(matrix.d)
        yield Line(page, round(left, 1), round(top, 1), round(size, 1), found[0].strip())


if __name__ == "__main__":
    isolated.answer(_read)
