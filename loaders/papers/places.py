"""Finds where a paper cites or names each of its references, in passages of LaTeX or of a PDF."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from citewalk.graph import limits
from citewalk.graph.model.records import CITED, Place, PlaceKind
from citewalk.graph.model.text import clean, short_names, shorten, words
from citewalk.graph.vocabulary import word_set

MARK = re.compile("\ue000([0-9]+)\ue001")
_RUN = re.compile(rf"(?:{MARK.pattern}[\s,;~]*+)++")
_COMMAND = re.compile(r"\\[A-Za-z]+|[{}$]")
_PART = re.compile(r"[^\W\d_]+|\d+|\+")
_NAME_BEFORE = re.compile(r"(?<![\w+-])((?:\w*[A-Z][\w+-]* ){0,2}\w*[A-Z][\w+.-]*(?<!\.))[) ]*$")
_WANTS_A_NOUN = re.compile(r"(?i)\b(?:in|of|by|from|to|with|as|see|than|(?:un)?like|following) $")
_A_KIND = re.compile(r"(?:[A-Z]|Net)s$")  # A plural, as in "on GPUs [3]", names no one work.
_OPENERS = word_set("sentence-openers")
_A_FIELDS_WORD = 4  # A word that is in this many titles, as "Transformers", names no one work.
_LONGEST_NAME, _LONGEST = 6, 500  # In parts, and the text of a place in characters.

Name = tuple[str, ...]
_Span = tuple[int, int]


class Mark(NamedTuple):
    """One citation in a passage."""

    keys: Sequence[str]
    is_noun: bool = False  # Whether it is part of the sentence, as in "Smith (2019) shows".
    column: str = ""


class Passage(NamedTuple):
    """A sentence or a table's row. In `text`, `mark(n)` stands for the citation `marks[n]`."""

    kind: PlaceKind
    section: str
    text: str
    marks: Sequence[Mark]
    table: str = ""


def mark(number: int) -> str:
    return f"\ue000{number}\ue001"


def without_marks(text: str) -> str:
    """Text that is read from a file must not hold the characters of a mark."""
    return text.replace("\ue000", " ")


def names_in(passages: Sequence[Passage], titles: Mapping[str, str]) -> dict[str, list[str]]:
    """The names by which the paper calls each work, as in "ResNet-50 [12]", or its title does.

    A name that stands before citations of several works goes to the commonest of them.
    """
    plain = {word for p in passages for word in re.findall(r"(?<![\w\\-])[a-z]+\b", p.text)}
    titled = Counter(word for title in titles.values() for word in set(words(title)))
    plain |= {word for word, number in titled.items() if number >= _A_FIELDS_WORD}
    uses = defaultdict[str, Counter[str]](Counter)
    for passage in passages:
        for run in _RUN.finditer(passage.text):
            [first, *others] = _marks(passage, run[0])
            before = _bare(passage.text[max(0, run.start() - 80) : run.start()])
            if not others and len(first.keys) == 1 and (found := _NAME_BEFORE.search(before)):
                name = "" if _A_KIND.search(found[1]) else _distinctive(found[1], plain)
                uses[name][first.keys[0]] += 1
    for key, title in titles.items():
        for name in short_names(title):
            uses[_distinctive(name, plain) if " " not in name else ""][key] += 1
    names = defaultdict(list)
    for name, counts in uses.items():
        (key, most), *rivals = counts.most_common(2)
        if name and (not rivals or rivals[0][1] < most):
            names[key].append(name)
    return names


def _bare(text: str) -> str:
    return " ".join(_COMMAND.sub("", text).replace("~", " ").split())


def _distinctive(phrase: str, plain: set[str]) -> str:
    """Drop the words that have a capital only because they open a sentence, as "Unlike"."""
    parts = phrase.split()
    while parts and parts[0].istitle() and parts[0].lower() in plain and not _may_lead(parts):
        del parts[0]
    return " ".join(parts) if len("".join(parts)) > 2 else ""


def _may_lead(parts: list[str]) -> bool:
    """Whether an ordinary word belongs to the name after it, as in "Faster R-CNN"."""
    return len(parts) > 1 and parts[0].lower() not in _OPENERS


def places_in(
    passages: Sequence[Passage], names: Mapping[str, list[str]], as_text: Callable[[str], str]
) -> dict[str, list[Place]]:
    """The places of each work, by its key. Those that cite it come before those that name it."""
    found = defaultdict[str, list[Place]](list)

    def has_room(key: str) -> bool:
        return len(found[key]) < limits.PLACES

    def readable(passage: Passage) -> str:
        return passage.text if passage.kind == "row" else as_text(passage.text)

    for passage in passages:
        if keys := {key for one in passage.marks for key in one.keys if has_room(key)}:
            for key, place in _citing(passage, readable(passage), keys):
                found[key].append(place)
    known = _by_parts(names)
    for passage in passages:
        cited = {key for one in passage.marks for key in one.keys}
        named = {k: name for k, name in _named(passage, known) if k not in cited and has_room(k)}
        text = _unmarked(passage, readable(passage))[0] if named else ""
        for key, name in named.items():
            excerpt = _excerpt(text, [], max(0, text.find(name)))
            found[key] += [_place(passage, excerpt, name=name)] if excerpt else []
    return found


def _by_parts(names: Mapping[str, list[str]]) -> dict[Name, tuple[str, str]]:
    """Index the names by their parts. "ResNet-50" is also "ResNet", unless another work is."""
    exact = {
        tuple(_PART.findall(name)): (key, name) for key, some in names.items() for name in some
    }
    stems = defaultdict(set)
    for (first, *rest), (key, _) in ((p, named) for p, named in exact.items() if p):
        if rest and rest[0].isdecimal() and len(first) > 2 and not first[1:].islower():
            stems[first].add(key)
    return {(stem,): (min(keys), stem) for stem, keys in stems.items() if len(keys) == 1} | exact


def _named(passage: Passage, known: Mapping[Name, tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Yield the key and name of each work that is named. The longest name at a place wins."""
    parts, start = _PART.findall(_COMMAND.sub(" ", MARK.sub(" ", passage.text))), 0
    while start < len(parts):
        ends = () if parts[start].islower() else range(start + _LONGEST_NAME, start, -1)
        end = next((end for end in ends if tuple(parts[start:end]) in known), None)
        if end:
            yield known[tuple(parts[start:end])]
        start = end or start + 1


def _marks(passage: Passage, text: str) -> list[Mark]:
    return [passage.marks[int(number)] for number in MARK.findall(text)]


def _citing(passage: Passage, marked: str, keys: set[str]) -> Iterator[tuple[str, Place]]:
    text, runs = _unmarked(passage, marked)
    spans, first = defaultdict(list), dict[str, tuple[int, str]]()
    for span, marks in runs:
        together = {key: one for one in marks for key in one.keys}
        for key in keys.intersection(together):
            spans[key].append(span)
            first.setdefault(key, (len(together), together[key].column))
    for key, (size, column) in first.items():
        excerpt = _excerpt(text, spans[key], spans[key][0][0])
        yield key, _place(passage, excerpt, together=size, column=column)


def _unmarked(passage: Passage, marked: str) -> tuple[str, list[tuple[_Span, list[Mark]]]]:
    """The text without its marks, and the span and marks of each run of adjacent citations."""
    parts, length, end, runs = list[str](), 0, 0, []
    for run in _RUN.finditer(marked):
        marks = _marks(passage, run[0])
        is_noun = marks[0].is_noun or _WANTS_A_NOUN.search(marked, run.start() - 12, run.start())
        word = "[another work]" if is_noun else ""
        parts += marked[end : run.start()], word
        length += run.start() - end + len(word)
        runs.append(((length - len(word), length), marks))
        end = run.start() + run[0].rindex("\ue001") + 1
    return "".join([*parts, marked[end:]]), runs


def _excerpt(text: str, cited: list[_Span], centre: int) -> str:
    """Mark the citations of one work, and cut a long text to the part around `centre`."""
    is_late = centre > _LONGEST - len(f"{CITED}…")
    place = centre - _LONGEST // 2 if is_late else 0
    parts, end = ["…" * is_late], place + 2 * _LONGEST
    for start, stop in cited:
        if start <= end:
            parts += text[place:start], f" {CITED}"
            place = stop
    said = clean("".join([*parts, text[place:end]]))
    return shorten(re.sub(r" (?=[,.;)])|(?<=\() ", "", said), _LONGEST)


def _place(
    passage: Passage, text: str, *, together: int = 0, name: str = "", column: str = ""
) -> Place:
    return Place(
        kind=passage.kind,
        section=shorten(clean(passage.section), 200),
        text=text,
        table=shorten(clean(passage.table), 300),
        column=shorten(clean(column), 60),
        together=together,
        name=name,
    )
