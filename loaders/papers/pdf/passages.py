"""A PDF as passages: its sentences, captions and table rows, with their citations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from citewalk.graph.model.records import PlaceKind
from citewalk.graph.vocabulary import any_of
from citewalk.loaders.papers.pdf.captions import NUMBER, captions_in, captions_of, is_row
from citewalk.loaders.papers.pdf.document import Entry
from citewalk.loaders.papers.pdf.lines import Line
from citewalk.loaders.papers.pdf.marks import Marker
from citewalk.loaders.papers.pdf.text import joined, vocabulary_of
from citewalk.loaders.papers.places import MARK, Passage
from citewalk.loaders.papers.prose import FULL_STOP, section_name

_NUMBERED = re.compile(r"((?:\d\d?|[A-H]|[IVX]{1,4})((?:\.\d\d?)*))\.? +([A-Z].{2,80})")
_UNNUMBERED = re.compile(rf"(?i)(?:{any_of('section-names')})s?\b.{{0,30}}")
_SENTENCE_END = re.compile(rf"{FULL_STOP}\s+(?=[A-Z\ue000•])")


class _Part(NamedTuple):
    kind: PlaceKind
    section: str
    is_small: bool  # Footnotes and the text in figures interrupt the main text.


def passages_of(body: list[Line], entries: Mapping[str, Entry]) -> Iterator[Passage]:
    listed = {line for entry in entries.values() for line in entry.lines}
    lines = [line for line in body if line not in listed]
    marker, vocabulary = Marker(entries), vocabulary_of(line.text for line in body)
    captions = list(captions_in(lines))
    in_captions = {line for caption in captions for line in caption}
    rows = [x for x in lines if x not in in_captions and is_row(marker.marked(x.text)[0])]
    tables = captions_of(rows, captions)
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
        if is_heading and numbered and not is_row(numbered[3]):
            path = [*path[: numbered[2].count(".")], numbered[3]]
        elif is_heading and line.size > size - 0.6 and _is_unnumbered(text):
            path = [text]
        else:
            yield section_name(name.title() if name.isupper() else name for name in path), line


def _is_unnumbered(text: str) -> bool:
    return bool(_UNNUMBERED.fullmatch(text)) and not is_row(text)


def _as_cells(text: str) -> str:
    """End a cell at each citation and around each number, where the table probably does."""
    runs = groupby(text.split(), lambda word: bool(NUMBER.match(word)) or word in "-–")
    cells = " | ".join((" | " if are_numbers else " ").join(run) for are_numbers, run in runs)
    return re.sub(r"\ue001 (?=[A-Z])", "\ue001 | ", cells).replace(" | ± | ", " ± ")
