"""The signs by which a place tells why a work is cited there. Each sign is present or absent."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from citewalk.graph.model.records import CITED, Place
from citewalk.graph.vocabulary import classes

_CUE, _SECTION = re.compile(classes("citing-cues")), re.compile(classes("section-kinds"))
_WORD = re.compile(r"\[another work\]|[^\W_][\w-]*+(?:\.\d+)?|[,:;(%+]")
_DECIMAL = re.compile(r"\d\.\d")
_DISCLAIMER = re.compile(r"\b[Ww]e (?:d(?:o|id) not|don.t|cannot|leave)\b")  # It is no use.
_NEAR = 6  # In words.


def signs_of(place: Place) -> set[str]:
    """Most signs come twice: alone, and with whether the work is cited or only named."""
    how = ("cited" if place.together else "named") + f" in {place.kind}"
    before, _, after = place.text.partition(CITED if place.together else place.name)
    sections = set(_sections(place.section))
    found = set((_in_row if place.kind == "row" else _in_sentence)(place, before, after))
    found.update(f"{(place.kind == 'row' and 'row ') or ''}section {kind}" for kind in sections)
    size = f"among {min(place.together.bit_length(), 3)}"
    return {how, size, f"{how}, {size}", *found, *(f"{how}: {s}" for s in found if "“" not in s)}


def _sections(path: str) -> Iterator[str]:
    for depth, heading in enumerate(path.lower().split(" > ")):
        kinds = _classes(re.findall(r"\w+", heading), _SECTION)
        yield from (f"{'sub ' * bool(depth)}{kind}" for kind in kinds or ["other"])


def _in_sentence(place: Place, before: str, after: str) -> Iterator[str]:
    left, right = (_words(_DISCLAIMER.sub("not", side)) for side in (before, after))
    earlier, later = _classes(left, _CUE), _classes(right, _CUE)
    yield from (f"before: {cue}" for cue in earlier)
    yield from (f"after: {cue}" for cue in later)
    yield from (f"just before: {cue}" for cue in _classes(left[-_NEAR:], _CUE))
    yield from (f"just after: {cue}" for cue in _classes(right[:_NEAR], _CUE))
    speaker = "we" if "we" in earlier else "we later" if "we" in later else "no we"
    yield from (f"{speaker} and {cue}" for cue in earlier | later)
    yield from (f"{speaker} in {kind}" for kind in _sections(place.section.partition(" > ")[0]))
    yield from ["a decimal"] * bool(_DECIMAL.search(place.text))
    while left and left[-1] in ("NAME", "("):
        left = left[:-1]
        yield "after a name"
    yield f"follows “{' '.join(left[-1:])}”"
    yield f"follows “{' '.join(left[-2:])}”"
    yield f"precedes “{' '.join(right[:1])}”"
    yield from (f"near “{word}”" for word in (*left[-_NEAR:], *right[:_NEAR]))
    yield from (f"we “{verb}”" for word, verb in pairwise(left) if word == "we")


def _in_row(place: Place, before: str, after: str) -> Iterator[str]:
    *earlier, label = before.split(" | ")
    rest, *later = after.split(" | ")
    scores = sum(bool(re.match(r"\W*\d", cell)) for cell in later)
    yield f"cell {min(len(earlier), 2)}"
    yield f"scores {min(scores.bit_length(), 2)}"
    yield f"cell {min(len(earlier), 1)}, {'decimals' if _DECIMAL.search(after) else 'no decimal'}"
    yield from ["a part"] * bool(re.search(r"\+|\bw/|\bwith\b|\(", label + rest))
    yield from (f"row: {cue}" for cue in _classes(_words(place.text), _CUE))
    yield from (f"caption: {cue}" for cue in _classes(_words(place.table), _CUE))
    yield from (f"column “{word}”" for word in re.findall(r"[a-z]+", place.column.lower()))
    yield from (f"caption “{word}”" for word in _words(place.table)[2:12])


def _words(text: str) -> list[str]:
    """Lower-case words. A name or a number stands for its kind, so that no work is learned."""

    def kind(number: int, word: str) -> str:
        if word[0].isdecimal():
            return "NUMBER"
        is_opening = word.istitle() and (not number or _class(word.lower(), _CUE))
        return word.lower() if is_opening or word == word.lower() else "NAME"

    return [kind(number, word) for number, word in enumerate(_WORD.findall(text))]


def _classes(words: list[str], pattern: re.Pattern[str]) -> set[str]:
    return {kind for word in words for part in word.split("-") if (kind := _class(part, pattern))}


@lru_cache(maxsize=50_000)
def _class(word: str, pattern: re.Pattern[str]) -> str | None:
    found = pattern.fullmatch(word)
    return found and found.lastgroup
