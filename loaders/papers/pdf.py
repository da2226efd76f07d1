"""A PDF's title, authors, abstract and reference list, told by the size and indent of its lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile
from statistics import mode

from citewalk.graph.model.text import clean, words
from citewalk.loaders.bibliographies.reference import Reference
from citewalk.loaders.papers.pdf_lines import Line
from citewalk.loaders.papers.printed import read_entry
from citewalk.loaders.papers.prose import people_among

_STAMP = re.compile(r"arXiv:(\S+?)v\d+ +\[[\w.-]+\]")
_HEADING = re.compile(
    r"(?:[\dIVX]+\.?)?(?:references(?:cited)?|bibliography|literaturecited|workscited)"
)
_AFTER = re.compile(r"(?i:appendi|supplement|checklist)|[A-H](?:\.\d?)? +[A-Z][A-Za-z -]{3,60}$")
_LABEL = re.compile(r"\[(\d{1,3}|[^\]\s]{2,12}\d\d[a-z]?|[^\]]{2,60}\d{4}[a-z]?)\] ?|(\d{1,3})\. ")
_HYPHEN = "[\x02\ufffe]"
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘¸˚˝", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0327\u030a\u030b", strict=True)
)
_INDENT = (4, 30)


def front_of(lines: list[Line]) -> Reference:
    first = [line for line in lines if line.page == lines[0].page]
    stamp = next(filter(None, (_STAMP.search(line.text) for line in first)), None)
    upright = [line for line in first if line.size and not _STAMP.search(line.text)]
    above = list(takewhile(lambda line: words(line.text)[:1] != ["abstract"], upright))[:40]
    worded = [line for line in above if len(line.text) > 5]
    largest = max((line.size for line in worded), default=0)
    rest = list(dropwhile(lambda line: line.size < largest, worded))
    is_small_caps = bool(rest) and rest[0].text.isupper()
    title = list(
        takewhile(
            lambda line: line.size == largest or (is_small_caps and line.text.isupper()), rest
        )
    )[:4]
    below = above[above.index(title[-1]) + 1 :] if title else []
    names = (
        re.split(r",| and |[^\w .'’-]|\d|  ", _joined([line]))
        for line in below
        if "@" not in line.text
    )
    after = upright[len(above) :]
    abstract = list(takewhile(lambda line: "introduction" not in words(line.text)[:3], after))
    return Reference(
        title=_joined(title),
        authors=[name for parts in names for name in _people(parts)],
        abstract=re.sub(r"(?i)^abstract\W*", "", _joined(abstract[:40])),
        eprints=[stamp[1]] if stamp else [],
    )


def _people(parts: list[str]) -> list[str]:
    """Names that stand side by side have only a space between them."""
    said = [part.split() for part in parts]
    runs = (
        [" ".join(w[n : n + 2]) for n in range(0, len(w), 2)]
        if len(w) in (4, 6, 8, 10)
        else [" ".join(w)]
        for w in said
    )
    return [name for run in runs if len(people_among(run)) == len(run) for name in run]


def references_of(lines: list[Line]) -> list[Reference | None]:
    """None for an entry that cannot be read."""
    body = _without_margins(lines)
    starts = [
        n for n, line in enumerate(body) if _HEADING.fullmatch(line.text.replace(" ", "").lower())
    ]
    lists = (
        [_entry(text) for text in _entries(_listed(body[start + 1 :]))] for start in starts[:20]
    )
    found = max(lists, key=lambda entries: sum(map(bool, entries)), default=[])
    while found and not found[-1]:  # What follows the list may have no heading.
        found.pop()
    return found


def _without_margins(lines: list[Line]) -> list[Line]:
    def spot(line: Line) -> tuple[int, str]:
        return round(line.top), re.sub(r"\d+", "", line.text)

    repeats = Counter(map(spot, lines))
    return [
        line for line in lines if repeats[spot(line)] < 3 and line.size and not line.text.isdigit()
    ]


def _listed(lines: list[Line]) -> list[Line]:
    """Up to the next heading, without the tables and captions that float into the list."""
    size = mode(line.size for line in lines[:15]) if lines else 0
    found = []
    for line in lines:
        is_heading = line.size > size + 0.7 and re.match(r"[A-Z].{3}", line.text)
        is_caption = re.match(r"(?:Table|Figure|Fig\.) \d", line.text)
        if _AFTER.match(line.text) and (
            is_heading or line.text.isupper() or line.text[:5] == "Appen"
        ):
            break
        if abs(line.size - size) < 0.4 and not is_caption:
            found.append(line)
    return found


def _entries(lines: list[Line]) -> Iterator[str]:
    is_labelled = bool(lines and _LABEL.match(lines[0].text))
    starts = _labelled(lines) if is_labelled else _outdented(lines)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        text = _joined(lines[start : min(end, start + 40)])
        yield _LABEL.sub("", text, count=1) if is_labelled else text


def _labelled(lines: list[Line]) -> list[int]:
    starts, last = [], 0
    for place, line in enumerate(lines):
        if label := _LABEL.match(line.text):
            number = label[1] or label[2]
            is_next = 0 < int(number) - last <= 3 if number.isdigit() else not last
            if is_next and (line.text[0] == "[") == (lines[0].text[0] == "["):
                starts.append(place)
                last = int(number) if number.isdigit() else 0
    return starts


def _outdented(lines: list[Line]) -> list[int]:
    """An entry's further lines are indented, or else there is a gap above its first."""
    edges = {edge for edge, n in Counter(round(line.left) for line in lines).items() if n > 1}
    outer = {
        edge for edge in edges if any(_INDENT[0] < other - edge < _INDENT[1] for other in edges)
    }
    outer -= {
        edge for edge in outer if any(_INDENT[0] < edge - other < _INDENT[1] for other in outer)
    }
    if outer:
        return [n for n, line in enumerate(lines) if any(abs(line.left - e) < 2 for e in outer)]
    gaps = [above.top - line.top for above, line in pairwise(lines)]
    usual = min((gap for gap in gaps if gap > 5), default=0)
    return [
        0,
        *(
            n
            for n, gap in enumerate(gaps, 1)
            if not 0 <= gap < 1.25 * usual and lines[n - 1].text.endswith(".")
        ),
    ]


def _entry(text: str) -> Reference | None:
    entry = read_entry([re.sub(r"(?<=[a-z\d)]\.)(?: \d{1,2},?)+$", "", text)])
    return entry if entry.title and (entry.date or entry.urls) and len(entry.title) < 300 else None


def _joined(lines: list[Line]) -> str:
    """A word that is divided at a line's end is whole again, and an accent is on its letter."""
    text = re.sub(
        rf"{_HYPHEN}\s*(?=[a-z])|(?<=[a-z])-\n(?=[a-z])", "", "\n".join(line.text for line in lines)
    )
    text = re.sub(rf"(?:{_HYPHEN}|(?<=\w)-\n)\s*", "-", text)
    text = re.sub(
        f"([{''.join(_ACCENTS)}])([^\\W\\d])",
        lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]],
        text,
    )
    text = re.sub(f" ?[{''.join(_ACCENTS)}]", "", text)
    return clean(unicodedata.normalize("NFKC", re.sub(r"(?<=[/:])\n(?=\S*/)", "", text)))
