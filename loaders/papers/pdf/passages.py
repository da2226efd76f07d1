"""A PDF as passages: its sentences, captions and table rows, with their citations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from citewalk.graph.model.records import PlaceKind
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.papers.pdf.document import Entry
from citewalk.loaders.papers.pdf.lines import Line
from citewalk.loaders.papers.pdf.marks import Marker
from citewalk.loaders.papers.pdf.pages import drop
from citewalk.loaders.papers.pdf.text import joined, vocabulary_of
from citewalk.loaders.papers.places import MARK, Passage
from citewalk.loaders.papers.prose import FULL_STOP, section_name

_NUMBERED = re.compile(r"((?:\d\d?|[A-H]|[IVX]{1,4})((?:\.\d\d?)*))\.? +([A-Z].{2,80})")
_UNNUMBERED = re.compile(rf"(?i)(?:{any_of('section-names')})s?\b.{{0,30}}")
_CAPTION = re.compile(r"(?i:(table)|figure|fig\.) [A-Z]?\.?[\dIVX]+(?:[:.|]| [A-Z|–—-]|$)")
_NUMBER = re.compile(r"(?<![\w.\ue000-])\d+(?:[.,]\d+)?[%kKMBG×]?(?![\w-])")
_SENTENCE_END = re.compile(rf"{FULL_STOP}\s+(?=[A-Z\ue000•])")
_TABLES_A_PAGE = 12


class _Part(NamedTuple):
    kind: PlaceKind
    section: str
    is_small: bool  # Footnotes and the text in figures interrupt the main text.


def passages_of(body: list[Line], entries: Mapping[str, Entry]) -> Iterator[Passage]:
    listed = {line for entry in entries.values() for line in entry.lines}
    lines = [line for line in body if line not in listed]
    marker, vocabulary = Marker(entries), vocabulary_of(line.text for line in body)
    captions = list(_captions(lines))
    in_captions = {line for caption in captions for line in caption}
    rows = [x for x in lines if x not in in_captions and _is_row(marker.marked(x.text)[0])]
    tables = _tables(rows, [caption for caption in captions if caption[0].text[0] in "Tt"])
    size, parts = _usual_size(lines), defaultdict[_Part, list[str]](list)
    for section, line in _in_sections(lines, size):
        if line in in_captions:
            parts[_Part("caption", section, False)].append(line.text)
        elif line in tables:
            text, marks = marker.marked(line.text)
            table = joined((part.text for part in tables[line][:4]), vocabulary)
            yield Passage("row", section, _as_cells(text), marks, table)
        else:
            parts[_Part("sentence", section, line.size < size - 0.6)].append(line.text)
    for (kind, section, _), texts in parts.items():
        text, marks = marker.marked(joined(texts, vocabulary))
        for sentence in _SENTENCE_END.split(text):
            own = [marks[int(number)] for number in MARK.findall(sentence)]
            yield Passage(kind, section, _renumbered(sentence), own)


def _renumbered(sentence: str) -> str:
    first = MARK.search(sentence)
    return MARK.sub(lambda m: f"\ue000{int(m[1]) - int((first or m)[1])}\ue001", sentence)


def _usual_size(lines: list[Line]) -> float:
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def _in_sections(lines: list[Line], size: float) -> Iterator[tuple[str, Line]]:
    """Yield each line that is no heading, with the headings above it."""
    path: list[str] = []
    for line in lines:
        text = line.text.strip()
        is_set_off = line.is_bold or text.isupper() or line.size > size + 0.7
        is_heading = is_set_off and line.size > size - 2.5
        numbered = _NUMBERED.fullmatch(text)
        if is_heading and numbered and not _is_row(numbered[3]):
            path = [*path[: numbered[2].count(".")], numbered[3]]
        elif is_heading and line.size > size - 0.6 and _is_unnumbered(text):
            path = [text]
        else:
            yield section_name(name.title() if name.isupper() else name for name in path), line


def _is_unnumbered(text: str) -> bool:
    return bool(_UNNUMBERED.fullmatch(text)) and not _is_row(text)


def _captions(lines: list[Line]) -> Iterator[list[Line]]:
    """A caption runs from "Table 2:" to the first gap, or the first row of its table."""
    caption: list[Line] = []
    for above, line in pairwise([*lines[:1], *lines]):
        is_next = 0 < drop(above, line) < 1.45 * line.size and abs(above.size - line.size) < 0.6
        if caption and is_next and not _is_row(line.text):
            caption.append(line)
            continue
        if caption:
            yield caption
        caption = [line] if _CAPTION.match(line.text) and not is_next else []
    if caption:
        yield caption


def _tables(rows: list[Line], captions: list[list[Line]]) -> dict[Line, list[Line]]:
    """Give each row its table's caption. A paper prints all of them above, or all below."""
    on_page, gaps = defaultdict(list), defaultdict[tuple[bool, Line], list[float]](list)
    for caption in captions:
        on_page[caption[0].page].append(caption)
    choices = defaultdict(list)
    for row in rows:
        for caption in on_page[row.page][:_TABLES_A_PAGE]:
            if caption[0].left < row.right and row.left < max(line.right for line in caption):
                is_above = caption[0].baseline > row.baseline
                gap = min(abs(caption[end].baseline - row.baseline) for end in (0, -1))
                gaps[is_above, caption[0]].append(gap)
                choices[row].append((is_above, gap, caption))
    nearness = Counter[bool]()
    for (is_above, _), some in gaps.items():
        nearness[is_above] += min(some) < 60
    usual = nearness[True] > nearness[False]
    return {row: min(c, key=lambda c: (c[0] != usual, c[1]))[2] for row, c in choices.items()}


def _is_row(text: str) -> bool:
    """Whether the line ends in numbers, and has too few ordinary words to be prose."""
    numbers = _NUMBER.findall(text)
    ordinary = sum(word.isalpha() and word.islower() and len(word) > 1 for word in text.split())
    has_scores = len(numbers) > 1 or any("." in number for number in numbers)
    return has_scores and ordinary <= min(len(numbers) + 1, 5) and not text.endswith((".", ","))


def _as_cells(text: str) -> str:
    """End a cell at each citation and around each number, where the table probably does."""
    runs = groupby(text.split(), lambda word: bool(_NUMBER.match(word)) or word in "-–")
    cells = " | ".join((" | " if are_numbers else " ").join(run) for are_numbers, run in runs)
    return re.sub(r"\ue001 (?=[A-Z])", "\ue001 | ", cells).replace(" | ± | ", " ± ")
