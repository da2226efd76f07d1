"""Finding a PDF's reference lists, and cutting them into entries.

What follows a list's heading is cut into blocks of adjacent lines. Each block is taken for part of
the list, or passed over as a float, a footnote or a later section. So a list may go on after a
figure or an appendix. An entry opens at a label, else at a change of indent, else after a gap.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from statistics import median_high
from typing import NamedTuple

from citewalk.loaders.papers.bylines import opens_with_names
from citewalk.loaders.papers.pdf.lines import Line
from citewalk.loaders.papers.pdf.pages import Block, blocks_of, drop, line_spacing
from citewalk.loaders.papers.pdf.text import joined
from citewalk.loaders.papers.printed import SAME_AUTHORS

_HEADING = re.compile(
    r"(?:[\divx]+\.?|[a-z]\.?)?(?:supplement(?:ary|al)|additional|appendix|methods|further|listof)?"
    r"(?:r[eé]f[eé]rences?(?:cited|list|andnotes|(?:for|in)(?:the)?appendix)?|bibliogra(?:phy|phie|f[ií]a)"
    r"|literaturecited|workscited|notesandreferences|literatur(?:verzeichnis)?|refer[eê]ncias)[:.]?"
)
_SECTION = re.compile(
    r"(?i:appendi|supplement|acknowledg|(?:\w+ ){0,2}checklist)"
    r"|(?:[A-Z]|\d\d?|[IVX]+)(?:\.\d)*\.? [A-Z]"
)
_CAPTION = re.compile(r"(?i:table|figure|fig\.|algorithm|listing) [A-Z]?\.?[\dIVX]+\b")
_LABELS = [
    re.compile(label)
    for label in (
        r"\[S?(\d{1,4})\]\.? ?",
        r"(\d{1,4})\.(?: |(?=[A-Z])|$)",
        r"\(?(\d{1,4})\) ",
        r"(\d{1,4}) (?=[^\W\d_])",
        r"\[()(?!Online|n\. ?d)[^\]]*\] ?",
    )
]
_DATED = re.compile(r"(?<![\d.])(?:1[6-9]|20)\d\d(?!\d)|https?:|www\.|arXiv|n\. ?d\.")
_WIDEST_GAP = 200
"""A number further than this above the last label is taken for a year or a page."""


class Listed(NamedTuple):
    label: str  # Such as "12" or "HZRS16". It is empty in a list that has none.
    texts: list[str]  # The lines, without the label.
    lines: Block


@dataclass
class ReferenceList:
    entries: list[Listed] = field(default_factory=list)
    numbers: set[int] = field(default_factory=set)
    unread: int = 0
    """The number of blocks that look like references, but do not fit the list's layout."""


def lists_in(body: list[Line]) -> Iterator[ReferenceList]:
    """A supplement or a chapter may have a list of its own."""
    starts = [n for n in range(len(body)) if _opens_a_list(body, n)]
    for start, end in pairwise([*starts, len(body)]):
        if _is_list_heading(body[start]):
            start += 1
        if start < end and (found := _Reader(body[start:end]).read()).entries:
            yield found


def _is_list_heading(line: Line) -> bool:
    return bool(_HEADING.fullmatch(line.text.replace(" ", "").lower()))


def _opens_a_list(body: list[Line], place: int) -> bool:
    """A list starts at its heading, or at "[1]" in the journals that print no heading."""
    line, ahead = body[place], body[place : place + 40]
    if _is_list_heading(line):
        is_word_of_a_sentence = line.text[0].islower() or line.text.endswith(".")
        is_set_off = line.is_bold or not is_word_of_a_sentence
        return is_set_off and any(_is_entry(ahead[n : n + 5]) for n in range(1, len(ahead)))
    if not line.text.startswith("[1] ") or (place and _is_list_heading(body[place - 1])):
        return False
    labelled = [n for n, other in enumerate(ahead) if _LABELS[0].match(other.text)]
    return len(labelled) > 2 and all(_is_entry(ahead[n : n + 5]) for n in labelled[:2])


def _is_entry(lines: Block) -> bool:
    """Whether the lines begin with authors and have a date, as little but a reference does."""
    text = joined(line.text for line in lines)
    label = next(filter(None, (label.match(text) for label in _LABELS)), None)
    return opens_with_names(text[label.end() if label else 0 :]) and bool(_DATED.search(text))


def _is_dated(lines: Block) -> bool:
    return any(_DATED.search(line.text) for line in lines)


class _Reader:
    """Reads one list. It learns the font size, labels and indent from the first lines."""

    def __init__(self, lines: list[Line]) -> None:
        lines = _without_preface(lines)
        self.size = median_high(line.size for line in lines[:3])
        self.spacing = line_spacing([line for line in lines[:40] if self._is_sized(line)])
        self.label = next((label for label in _LABELS if label.match(lines[0].text)), None)
        self.blocks = list(blocks_of(lines, self._are_parted))
        opening = takewhile(lambda block: not self._is_heading(block[0]), self.blocks)
        pairs = [pair for block in opening if self._may_list(block) for pair in pairwise(block)]
        self.has_gaps = any(self._is_gap(*pair) for pair in pairs)
        self.indent = 0 if self.label else _indent_of(pairs)
        self.edges = Counter[tuple[int, int]]()
        for block in filter(self._may_list, self.blocks):
            self._vote_on_edges(block)
        self.entries: list[Block] = []
        self.numbers: set[int] = set()
        self.number = 0
        self.right = 0.0

    def read(self) -> ReferenceList:
        is_open, unread = True, 0
        for block, following in zip(self.blocks, [*self.blocks[1:], []], strict=True):
            if _CAPTION.match(block[0].text):
                continue
            if self._is_heading(block[0]):
                is_in_a_figure = following and _CAPTION.match(following[0].text)
                is_open &= bool(is_in_a_figure and not _SECTION.match(block[0].text))
                continue
            tail, entries = self._cut(block)
            if self._belongs(tail, entries) if is_open else self._resumes(entries):
                self._take(tail, entries)
                self.right, is_open = max(line.right for line in block), True
            elif is_open:
                unread += self._looks_listed(block)
                is_open = not (self.entries and self._is_sized(block[0]) and _is_prose(block))
        return ReferenceList(list(map(self._listed, self.entries)), self.numbers, unread)

    # The layout

    def _is_sized(self, line: Line) -> bool:
        return abs(line.size - self.size) < 0.6

    def _may_list(self, block: Block) -> bool:
        dates = sum(bool(_DATED.search(line.text)) for line in block)
        is_sized = 2 * sum(map(self._is_sized, block)) >= len(block)
        return is_sized and (8 * dates >= len(block) or block is self.blocks[0])

    def _is_heading(self, line: Line) -> bool:
        text = line.text
        if not re.search(r"[^\W\d_]{3}", text) or text.endswith((",", "-")) or "/" in text:
            return False
        if line.size > self.size + 0.7 and not text[0].islower() and text.count(",") < 2:
            return not (self.label and self.label.match(text) and not line.is_bold)
        is_set_off = line.is_bold or text.isupper() or text.startswith("Appendi")
        return is_set_off and bool(_SECTION.match(text)) and not re.search(r",|\.$", text)

    def _are_parted(self, above: Line, line: Line) -> bool:
        is_near = 0 < drop(above, line) < self.spacing + 1.3 * self.size
        is_resized = abs(above.size - line.size) > 0.6 and not self._is_sized(line)
        if not is_near or not self._is_gap(above, line):
            return not is_near
        is_caption = bool(_CAPTION.match(line.text))
        return is_resized or is_caption or self._is_heading(above) or self._is_heading(line)

    def _is_gap(self, above: Line, line: Line) -> bool:
        usual = self.spacing * max(1, min(above.size, line.size) / self.size)
        return drop(above, line) > usual + 0.15 * self.size

    def _vote_on_edges(self, block: Block) -> None:
        """Give a left edge +1 when an entry starts at it, and -1 when an entry continues at it."""
        for above, line in pairwise(block):
            shift = line.left - above.left
            if self.label:
                is_step = shift > 3 and bool(self.label.match(above.text))
                is_step &= not self.label.match(line.text)
            else:
                is_step = bool(self.indent) and abs(abs(shift) - abs(self.indent)) < 2
            if is_step:
                vote = 1 if self.label or shift * self.indent > 0 else -1
                self.edges[line.page % 2, round(above.left)] += vote
                self.edges[line.page % 2, round(line.left)] -= vote

    def _edge(self, line: Line) -> int:
        """The votes for a line's left edge: positive where entries start, and zero if unknown.

        Odd and even pages may have different margins.
        """
        near = range(round(line.left) - 2, round(line.left) + 3)
        own, other = (sum(self.edges[(line.page + n) % 2, x] for x in near) for n in (0, 1))
        return own or other

    # The entries of a block

    def _cut(self, block: Block) -> tuple[Block, list[Block]]:
        """Split a block into the lines that continue the last entry, and the new entries."""
        parts: list[Block] = [[]]
        number, right = self.number, max(line.right for line in block)
        for line in block:
            if self.label:
                opens = self._has_label(line, number)
                number = (opens and self._number(line)) or number
            elif parts[-1]:
                opens = self._opens(line, parts[-1], right)
            else:
                opens = not self.entries or self._opens(line, self.entries[-1], self.right)
            if opens:
                parts.append([])
            parts[-1].append(line)
        return parts[0], parts[1:]

    def _number(self, line: Line) -> int:
        label = self.label and self.label.match(line.text)
        return int(label[1] or 0) if label else 0

    def _has_label(self, line: Line, last: int) -> bool:
        label = self.label and self.label.match(line.text)
        if not label or self._edge(line) < 0:
            return False
        if not (number := self._number(line)) or not last or number == last + 1:
            return True
        is_marked = line.text[0] == "[" or opens_with_names(line.text[label.end() :])
        return is_marked and number not in self.numbers and number - last < _WIDEST_GAP

    def _opens(self, line: Line, entry: Block, right: float) -> bool:
        above = entry[-1]
        if SAME_AUTHORS.match(_with_dash(line.text)) and above.text.endswith("."):
            return True
        if edge := self._edge(line):
            return edge > 0
        if self.has_gaps and drop(above, line):
            return self._is_gap(above, line)
        next_word = 0.55 * line.size * (len(line.text.partition(" ")[0]) + 2)
        is_short = above.right + next_word < right
        signs = is_short + above.text.endswith(".") + opens_with_names(line.text)
        return signs > 1 and (is_short or _is_dated(entry))

    def _belongs(self, tail: Block, entries: list[Block]) -> bool:
        if not entries:
            return self._goes_on(tail)
        if self.label:
            is_next = self._number(entries[0][0]) in (0, self.number + 1) or not self.entries
            return (is_next and self._is_sized(entries[0][0])) or any(map(_is_entry, entries))
        if not any(self._is_sized(entry[0]) for entry in entries):
            return False
        is_aligned = self._edge(entries[0][0]) > 0 or not self.entries
        likely = [e for e in entries if _is_entry(e) or (is_aligned and _is_dated(e))]
        if opens_with_names(entries[-1][0].text) and entries[-1] not in likely and is_aligned:
            likely.append(entries[-1])  # Its date is in the next column.
        return 2 * (len(likely) + bool(tail and self._goes_on(tail))) >= len(entries)

    def _goes_on(self, tail: Block) -> bool:
        if not self.entries or (_is_prose(tail) and not self._edge(tail[0])):
            return False
        entry = self.entries[-1]
        if edge := self._edge(tail[0]):
            return edge < 0 and abs(tail[0].size - self.size) < 1.5
        is_finished = entry[-1].text.endswith(".") and _is_dated(entry)
        is_aligned = any(abs(tail[0].left - line.left) < 2 for line in entry)
        is_an_end = tail[-1].text.endswith(".") or _is_dated(tail) or len(tail) > 3
        return self._is_sized(tail[0]) and (is_aligned or is_an_end) and not is_finished

    def _resumes(self, entries: list[Block]) -> bool:
        """After a heading, only a block that is clearly more of the list belongs to it."""
        sure = sum(map(_is_entry, entries))
        if sure and self.number:
            return self._number(entries[0][0]) == self.number + 1
        ended = sum(entry[-1].text.endswith(".") for entry in entries)
        hangs = self.indent > 0 and any(self._edge(e[0]) > 0 > self._edge(e[-1]) for e in entries)
        return min(sure, ended) >= max(1 if self.label or hangs else 3, 0.7 * len(entries))

    def _looks_listed(self, block: Block) -> bool:
        """Whether a skipped block may be a reference, and so should be reported as unread."""
        if self._is_sized(block[0]) and _is_dated(block) and not _is_prose(block):
            return self._edge(block[0]) > 0 or bool(re.search(r"\.$|/\S*$", block[-1].text))
        ends = (n for n, line in enumerate(block, 1) if line.text.endswith("."))
        return any(_is_entry(block[start:end]) for start, end in pairwise([0, *ends]))

    def _take(self, tail: Block, entries: list[Block]) -> None:
        if self.entries:
            self.entries[-1] += tail
        self.entries += entries
        self.numbers.update(filter(None, (self._number(entry[0]) for entry in entries)))
        self.number = self._number(self.entries[-1][0])

    def _listed(self, entry: Block) -> Listed:
        first, *rest = (line.marked for line in entry)
        if label := self.label and self.label.match(entry[0].text):
            first = (first if first.startswith(label[0]) else label.string)[label.end() :]
        texts = [line for line in (_with_dash(first), *rest) if line]
        return Listed(label[0].strip("[]() .") if label else "", texts, entry)


def _with_dash(text: str) -> str:
    """The dash for repeated authors is often drawn as a rule, which leaves only the comma."""
    return f"———{text}" if text.startswith((", ", ". ")) else text


def _without_preface(lines: list[Line]) -> list[Line]:
    """A note or a subheading may stand between the heading and a first entry with a label."""
    first = (n for n, line in enumerate(lines[:6]) if re.match(r"\[1\]|1\. ", line.text))
    return lines[next(first, 0) :]


def _indent_of(pairs: list[tuple[Line, Line]]) -> int:
    """The hanging indent of the entries. It is negative if the first line is the indented one."""
    shifts = [round(line.left - above.left) for above, line in pairs]
    steps = Counter(abs(shift) for shift in shifts if 3 < abs(shift) < 50)
    if not steps or 10 * steps.total() < len(shifts):
        return 0
    [(step, _)] = steps.most_common(1)
    return next(shift for shift in shifts if abs(abs(shift) - step) < 2)


def _is_prose(block: Block) -> bool:
    words = " ".join(line.text for line in block).split()
    return len(words) > 30 and sum(map(str.islower, words)) > 0.75 * len(words)
