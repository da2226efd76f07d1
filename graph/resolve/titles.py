"""How two titles differ: in spelling, in what stands around them, or in what they say."""

import re
from collections.abc import Collection, Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Levenshtein, Prefix

from citewalk.graph.model.terms import FILLERS
from citewalk.graph.model.text import without_markup, words
from citewalk.graph.resolve.blocking import CLOSE
from citewalk.graph.vocabulary import any_of, word_set

_TOKEN = re.compile(r"([^\W_]+)|[:;.,?!()\[\]\"“”—]| [-–]+ ")
_PLUS = re.compile(r"(?<=\w)\+(?!\w)")
_OPPOSED = re.compile(any_of("contrasting-prefixes"))
_MOJIBAKE = re.compile(r"[âã]\W*(?:cents)?(?= ?[?®¯¬¦€])", re.IGNORECASE)
_TELLING = re.compile(any_of("other-work-words"))
_CITING = re.compile(any_of("citation-words"))
_LABEL = re.compile(any_of("contribution-labels"))
_NEGATIONS = word_set("negating-prefixes")
_ENDING = re.compile(r"y|e|ies|e?s|ed|ing|al|ion|")
_CUT_SHORT = 60  # Indexes may silently truncate a title with more letters than this.


class Likeness(Enum):
    """How alike two titles are, from the closest to the least close."""

    SAME = "the same title"
    TYPO = "titles a typo apart"
    WITHIN = "one title within the other"
    WORDS_MORE = "one title a little longer"
    SIMILAR = "similar titles"


class _Word(NamedTuple):
    text: str
    is_acronym: bool
    follows_a_stop: bool


class Title(NamedTuple):
    words: tuple[_Word, ...]
    letters: str
    telling: tuple[str, ...]  # The words without fillers such as "of".

    @classmethod
    @lru_cache(maxsize=10_000)
    def of(cls, title: str) -> "Title":
        text = _MOJIBAKE.sub('"', without_markup(title))
        text = _PLUS.sub(" plus ", text.replace("++", " plus "))
        found, is_stopped = [], True
        for token in _TOKEN.finditer(text):
            if token[1] and (word := "".join(words(token[1]))):
                is_acronym = not text.isupper() and any(map(str.isupper, token[1][1:]))
                found.append(_Word(word, is_acronym, is_stopped))
            is_stopped = not token[1]
        plain = [word.text for word in found]
        return cls(tuple(found), "".join(plain), tuple(w for w in plain if w not in FILLERS))


def likeness(one: Title, other: Title, names: Collection[str]) -> Likeness | None:
    """Compare titles. `names` has the authors' names. A replaced word gives `SIMILAR` at best."""
    short, long = sorted((one, other), key=lambda title: (len(title.letters), title.letters))
    if short.letters == long.letters or "".join(short.telling) == "".join(long.telling):
        return Likeness.SAME
    if not fuzz.partial_ratio(short.letters, long.letters, score_cutoff=CLOSE):
        return None
    gaps = list(_gaps(short.words, long.words))
    said = _unmoved([gap for gap in gaps if not _is_spelling(gap)])
    if not said:
        return Likeness.TYPO
    shared = len(short.words) - sum(len(gap.ours) for gap in said)
    left = [gap for gap in said if not _is_around(gap, short, names)]
    is_one_sided = len({bool(_content(gap.ours)) for gap in left}) == 1
    if shared > 1 and not left:
        return Likeness.WITHIN
    if shared > 1 and len(left) <= 2 and is_one_sided and all(map(_is_omission, left)):
        return Likeness.WORDS_MORE
    is_inside = not any(gap.ours for gap in said)
    is_close = is_inside or fuzz.ratio(short.letters, long.letters) >= CLOSE
    return Likeness.SIMILAR if is_close else None


class _Gap(NamedTuple):
    """A place where two titles differ, with the words that each has there."""

    ours: tuple[_Word, ...]
    theirs: tuple[_Word, ...]
    is_first: bool
    is_last: bool
    is_closed: bool
    """Whether punctuation follows the gap in either title."""


def _gaps(ours: tuple[_Word, ...], theirs: tuple[_Word, ...]) -> Iterator[_Gap]:
    """Align two titles word by word, and yield the stretches where they differ."""
    own = [word.text for word in ours]
    spelled = [
        word.text
        if word.text in own
        else next((o.text for o in ours if _is_form_of(word, o)), word.text)
        for word in theirs
    ]
    a = b = 0
    for block in Indel.opcodes(own, spelled).as_matching_blocks():
        if block.a > a or block.b > b:
            following = (*ours[block.a : block.a + 1], *theirs[block.b : block.b + 1])
            is_closed = any(
                word.follows_a_stop and n
                for n, word in zip((block.a, block.b), following, strict=False)
            )
            yield _Gap(
                ours[a : block.a], theirs[b : block.b], not a and not b, not block.size, is_closed
            )
        a, b = block.a + block.size, block.b + block.size


def _is_form_of(one: _Word, other: _Word) -> bool:
    """Whether words differ by a typo or an ending, unlike (un)supervised or SVRP and AVRP."""
    short, long = sorted((one.text, other.text), key=len)
    if long == f"{short}s" and len(short) > 2:
        return True
    if one.is_acronym or other.is_acronym or len(short) < 5 or not (short + long).isalpha():
        return False
    if long.removesuffix(short) in _NEGATIONS or (short[0] != long[0] and len(short) < 8):
        return False
    starts = [found[0] for word in (short, long) if (found := _OPPOSED.match(word))]
    if len(set(starts)) == 2:
        return False
    stem = Prefix.similarity(short, long)
    is_ending = all(_ENDING.fullmatch(word[stem:]) for word in (short, long))
    allowed = 1 + (sorted(short) == sorted(long) or (len(short) > 9 and stem > 0))
    return is_ending or Levenshtein.distance(short, long) <= allowed


def _content(side: tuple[_Word, ...]) -> list[str]:
    return [w.text for w in side if w.text not in FILLERS and not _LABEL.fullmatch(w.text)]


def _unmoved(gaps: list[_Gap]) -> list[_Gap]:
    """Drop the gaps that come from moving a set-off part of the title, such as "(KRDB 98)"."""
    parts = [_content(side) for gap in gaps for side in gap[:2] if side and side[0].follows_a_stop]
    moved = [part for part in parts if parts.count(part) > 1]
    return [g for g in gaps if any(_content(side) not in (*moved, []) for side in g[:2])]


def _is_omission(gap: _Gap) -> bool:
    """Whether one title just omits words. A leading word such as "Revisiting" makes a new work."""
    ours, theirs = map(_content, gap[:2])
    return (
        (gap.is_closed or not gap.is_first)
        and not (ours and theirs)
        and not any(map(_TELLING.fullmatch, (ours or theirs)[:2]))
    )


def _is_spelling(gap: _Gap) -> bool:
    """Whether the two sides differ only in filler words, spacing or a typo."""
    sides = (gap.ours, gap.theirs)
    whole = ["".join(word.text for word in side) for side in sides]
    telling = ["".join(w.text for w in side if w.text not in FILLERS) for side in sides]
    if not FILLERS.isdisjoint(whole) and min(map(len, whole)) > 2:
        return Levenshtein.distance(*whole) == 1 or not any(telling)
    if not set(whole[:1] + telling[:1]).isdisjoint(whole[1:] + telling[1:]):
        return True
    is_respaced = len(gap.ours) != len(gap.theirs) and min(map(len, whole)) > 6
    return is_respaced and _is_form_of(*(_Word(text, False, False) for text in whole))


def _is_around(gap: _Gap, short: Title, names: Collection[str]) -> bool:
    """Whether the gap is a byline before the title, or a subtitle or citation after it."""
    if gap.is_first:
        sides = [side for side in gap[:2] if _content(side)]
        is_set_off = gap.is_closed or any(w.text in names for w in sides[0] if len(w.text) > 2)
        return len(sides) == 1 and is_set_off and _is_byline(sides[0], names)
    if not gap.is_last or all(side and side[0].text.isdigit() for side in gap[:2]):
        return False
    rests = [side for side in gap[:2] if side and not _is_citation(side)]
    if len(rests) == 2:  # The shorter title may have been cut in the middle of a word.
        ours, theirs = " ".join(w.text for w in gap.ours), gap.theirs[0].text
        is_stump = theirs.startswith(ours) and not _TELLING.fullmatch(theirs)
        return is_stump and len(short.letters) > _CUT_SHORT
    is_cut = len(short.letters) > _CUT_SHORT or short.words[-1].text in FILLERS
    return all(
        (rest[0].follows_a_stop or is_cut) and not any(_TELLING.fullmatch(w.text) for w in rest[:3])
        for rest in rests
    )


def _is_byline(side: tuple[_Word, ...], names: Collection[str]) -> bool:
    said = _content(side)
    signs = sum(word in names or len(word) == 1 or bool(_CITING.fullmatch(word)) for word in said)
    return 2 * signs >= len(said)


def _is_citation(side: tuple[_Word, ...]) -> bool:
    start = [word for word in side if word.text not in FILLERS][:1]
    return not start or (
        bool(_CITING.fullmatch(start[0].text))
        and (side[0].follows_a_stop or start[0].text.isalpha())
    )
