"""A PDF's title, authors, abstract and references, told by the size and indent of its lines."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import dropwhile, takewhile
from typing import NamedTuple

from citewalk.graph.model.text import words
from citewalk.loaders.bibliographies.reference import Reference, ids_in
from citewalk.loaders.papers.bylines import opens_with_names
from citewalk.loaders.papers.pdf.lines import Line
from citewalk.loaders.papers.pdf.lists import ReferenceList, lists_in
from citewalk.loaders.papers.pdf.text import joined, vocabulary_of
from citewalk.loaders.papers.printed import read_entry
from citewalk.loaders.papers.prose import people_among

_STAMP = re.compile(r"arXiv:(\S+?)v\d+ +\[[\w.-]+\]")
_AFTER_AN_ABSTRACT = re.compile(
    r"(?i)\W*(?:\w+\W+){0,2}(?-i:I)ntroduction\b"
    r"|key ?words|index terms|ccs concepts|categories and sub"
)
_CITING_PAGES = re.compile(
    r"(?<=[\w)/]\.)(?: \d{1,3},?)+$|(?i: \(?(?:cited|cit\.) on (?:pages?|pp?\.) [\d, and–]+\)?\.?)$"
)
_LONGEST_TITLE = 400
"""A longer text is a paragraph, or several entries that could not be told apart."""


class Entry(NamedTuple):
    """An entry of a list. `reference` is None if it is unreadable, or known to be lost."""

    reference: Reference | None = None
    label: str = ""
    text: str = ""
    lines: Sequence[Line] = ()


def front_of(lines: list[Line]) -> Reference:
    first = [line for line in lines if line.page == lines[0].page]
    stamp = next(filter(None, (_STAMP.search(line.text) for line in first)), None)
    upright = [line for line in first if line.size and not _STAMP.search(line.text)]
    above = list(takewhile(lambda line: words(line.text)[:1] != ["abstract"], upright))
    title = _title([line for line in above if len(line.text) > 5])
    below = above[above.index(title[-1]) + 1 :] if title else []
    if len(above) == len(upright):
        below = list(takewhile(lambda line: not _is_running_text(line), below))
    bylines = (joined([line.text]) for line in below if "@" not in line.text)
    names = (re.split(r",| and |[^\w .'’-]|\d|  ", text) for text in bylines)
    vocabulary = vocabulary_of(line.text for line in lines)
    abstract = joined((line.text for line in _abstract(upright[len(above) :])), vocabulary)
    return Reference(
        title=joined((line.text for line in title), vocabulary),
        authors=[name for parts in names for name in _people(parts)],
        abstract=re.sub(r"(?i)^abstract\W*", "", abstract),
        eprints=[stamp[1]] if stamp else [],
    )


def _title(lines: list[Line]) -> list[Line]:
    """The title is the first line in the largest font, with the lines that continue it."""
    largest = max((line.size for line in lines), default=0)
    title: list[Line] = []
    for line in dropwhile(lambda line: line.size < largest, lines):
        if title:
            is_small_caps = title[0].text.isupper() and line.text.isupper()
            is_near = abs(title[-1].baseline - line.baseline) < 2.5 * largest
            if not (is_near and (line.size == largest or is_small_caps)):
                break
        title.append(line)
    return title if sum(len(line.text) for line in title) <= _LONGEST_TITLE else []


def _is_running_text(line: Line) -> bool:
    return sum(map(str.islower, line.text.split())) > 6


def _abstract(lines: list[Line]) -> list[Line]:
    """The abstract runs from its heading to the next heading, or to the footnotes."""
    size = next((line.size for line in lines if len(line.text) > 30), 0)

    def goes_on(line: Line) -> bool:
        is_resized = abs(line.size - size) > 0.6 and len(line.text) > 10
        is_heading = _AFTER_AN_ABSTRACT.match(line.text) and not _is_running_text(line)
        return not (is_resized or is_heading)

    return [*lines[:1], *takewhile(goes_on, lines[1:])]


def _people(parts: list[str]) -> list[str]:
    """Names in adjacent columns have only a space between them, so a run is cut into pairs."""
    runs = (
        [" ".join(said[n : n + 2]) for n in range(0, len(said), 2)]
        if len(said) in (4, 6, 8, 10)
        else [" ".join(said)]
        for said in map(str.split, parts)
    )
    return [name for run in runs if len(people_among(run)) == len(run) for name in run]


def references_of(body: list[Line], link_targets: int) -> list[Entry]:
    lists = list(lists_in(body))
    vocabulary = vocabulary_of(line.text for line in body)
    found = [entry for listed in lists for entry in _entries(listed, vocabulary)]
    lost = sum(listed.unread for listed in lists) + _missing_numbers(lists, body)
    return [*found, *[Entry()] * max(lost, link_targets - len(found))]


def _entries(listed: ReferenceList, vocabulary: set[str]) -> Iterator[Entry]:
    entries: list[Reference] = []
    lost = 0
    for _, lines, _ in listed.entries:
        # Where entries run together, cuts are guesses, so all but the first count as lost.
        cuts = list(_cuts(lines))
        previous = entries[-1] if entries else None
        entries.append(_entry(lines[: min(cuts, default=None)], vocabulary, previous))
        lost += len(cuts)
    # In a style that prints no titles, the only text after the authors is the venue.
    is_untitled = 4 * sum(bool(entry.venue and not entry.title) for entry in entries) > len(entries)
    for entry, (label, texts, printed) in zip(entries, listed.entries, strict=True):
        if len(entry.title) > _LONGEST_TITLE or (is_untitled and not entry.venue):
            entry.title = ""
        is_cited = entry.date or entry.urls or (entry.authors and entry.venue) or _has_names(entry)
        has_id = any(ids_in([*entry.eprints, *entry.urls]))
        is_read = (entry.title and is_cited) or has_id
        yield Entry(entry if is_read else None, label, " ".join(texts), printed)
    yield from [Entry()] * lost


def _entry(
    lines: list[str], vocabulary: Set[str] = frozenset(), previous: Reference | None = None
) -> Reference:
    text = _CITING_PAGES.sub("", joined(lines, vocabulary))
    text = re.sub(r"⟦(et al\b[.,:]*) ?", r"\1 ⟦", text).replace(" ⟦⟧", "")
    entry = read_entry([re.sub(r"([.,;:])⟧", r"⟧\1", text)], previous=previous)
    # A font without small capitals prints them as capitals of a smaller size.
    entry.authors = [n.title() if n.isupper() and "." in n else n for n in entry.authors]
    return entry


def _has_names(entry: Reference) -> bool:
    return len(entry.authors) > 1 or "." in "".join(entry.authors)


def _cuts(lines: list[str]) -> Iterator[int]:
    """Find the lines where another reference begins within what is laid out as one entry."""
    start = 0
    for n in range(1, len(lines)):
        if not (re.search(r"[.;]⟧?$|https?:", lines[n - 1]) and opens_with_names(lines[n])):
            continue
        second = _entry(lines[n : n + 6])
        is_book = re.search(r"(?i)\b(?:editors?|eds?)\b", " ".join(lines[n : n + 3]))
        if _has_names(second) and second.date and len(second.title.split()) > 2 and not is_book:
            first = _entry(lines[max(start, n - 12) : n])
            if first.title and first.date:
                yield (start := n)


def _missing_numbers(lists: list[ReferenceList], body: list[Line]) -> int:
    """Count the numbers with no entry: gaps in a list, and numbers cited beyond its end."""
    missing = highest = 0
    for numbers in (listed.numbers for listed in lists if listed.numbers):
        # A second list either starts again or counts on from the first.
        first = highest + 1 if min(numbers) > highest else min(numbers)
        missing += max(numbers) - first + 1 - len(numbers)
        highest = max(highest, *numbers)
    cited = {int(n) for line in body for n in re.findall(r"(?<!\w)\[(\d{1,4})\]", line.text)}
    while highest and highest + 1 in cited:
        missing, highest = missing + 1, highest + 1
    return missing
