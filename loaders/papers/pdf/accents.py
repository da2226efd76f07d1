"""Putting accents on their letters.

TeX's default fonts draw an accent apart from its letter, and PDFium may list it anywhere in the
line: "Quiñonero" arrives as "Qui ´ nonero ˜" if there is an "é" before it.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable

NOTHING = "\x00"
"""Stands for a character that is removed, so that the others keep their indexes."""

_MARKS = "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0327\u030a\u030b\u0304\u0307\u0328"
_COMBINING = dict(zip("´`¨ˆ˜ˇ˘¸˚˝¯˙˛", _MARKS, strict=True))
_LINE = re.compile(r"[^\r\n\x02\ufffe]+")

Box = tuple[float, float, float, float]
"""A character's left, bottom, right and top."""


def with_accents(page: str, box_of: Callable[[int], Box]) -> str:
    letters = list(page)
    for line in _LINE.finditer(page):
        if not _COMBINING.keys().isdisjoint(line[0]):
            _combine(letters, range(*line.span()), box_of)
    return "".join(letters)


def _combine(letters: list[str], line: range, box_of: Callable[[int], Box]) -> None:
    boxes = {n: box_of(n) for n in line if not letters[n].isspace()}
    accents = {n: letters[n] for n in boxes if letters[n] in _COMBINING}
    plain = [n for n in boxes if n not in accents]
    from_the_left = sorted(plain, key=lambda n: boxes[n][0])
    for accent, sign in accents.items() if plain else ():
        middle = (boxes[accent][0] + boxes[accent][2]) / 2
        below = from_the_left[bisect(from_the_left, middle, key=lambda n: boxes[n][0]) - 1]
        if boxes[below][0] <= middle <= boxes[below][2]:
            accented = letters[below].replace("ı", "i") + _COMBINING[sign]
            letters[below] = unicodedata.normalize("NFC", accented)[0]
        elif sign == "`":
            continue  # It is a quotation mark.
        letters[accent] = " "
        # PDFium puts spaces around the accent, even in the middle of a word.
        if 0 < (place := bisect(plain, accent)) < len(plain):
            before, after = plain[place - 1], plain[place]
            _, bottom, right, top = boxes[before]
            if boxes[after][0] - right < 0.1 * (top - bottom) and after - before < 8:
                letters[before + 1 : after] = NOTHING * (after - before - 1)
