"""Blocking: choosing which titles are worth comparing.

Records are compared only within a block: those with the same title, the same beginning (which may
follow a name or a byline), the same end or the same two longest words.
"""

import re
from collections import deque
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from citewalk.graph.model.terms import FILLERS
from citewalk.graph.model.text import without_markup, words

LARGEST_BLOCK = 40
"""Larger blocks are skipped: their words identify nothing, and comparing takes quadratic time."""

CLOSE = 80  # How well the shorter title must match some part of the longer, on a scale to 100.

GLUED = 30  # A title of more letters than this in one or two words has probably lost its spaces.
_STOP = re.compile(r"[:.?,)] (?=\S{2,} [^.,])")
_STOPS = 4
_SHARED_LETTERS = 0.75


def _words(title: str) -> list[str]:
    return words(without_markup(title).replace("++", " plus "))


def block_names(title: str) -> list[str]:
    all_words = _words(title)
    said = list(filterfalse(FILLERS.__contains__, all_words))
    whole = "".join(said)
    keys, more = [whole] if whole else [], []
    if "(" in title and (before := letters_of(title.partition("(")[0])):
        more = [before]
    if len(said) > 2 or len(whole) > GLUED:
        keys = ["".join(all_words)]  # Fillers stay, since a copy without spaces keeps them.
        said.sort(key=len)
        keys += f"<{whole[:12]}", f">{whole[-14:]}", " ".join(said[-2:])
        rests = (letters_of(title[stop.end() :]) for stop in deque(_STOP.finditer(title), _STOPS))
        keys += (f"<{rest[:12]}" for rest in rests if len(rest) > GLUED // 2)
    return list(dict.fromkeys(keys + more))


def letters_of(title: str) -> str:
    return "".join(filterfalse(FILLERS.__contains__, _words(title)))


def alike(
    ours: NDArray[np.object_], theirs: NDArray[np.object_], shorter: NDArray[np.intp]
) -> NDArray[np.intp]:
    """The indexes at which the titles in two lists are similar enough to compare in full.

    `shorter` has the shorter length of each pair. A quick first test rejects nearly all pairs.
    """
    shared = process.cpdist(ours, theirs, scorer=LCSseq.similarity, workers=-1).ravel()
    places = np.flatnonzero(shared >= _SHARED_LETTERS * shorter)
    scores = process.cpdist(
        ours[places], theirs[places], scorer=fuzz.partial_ratio, score_cutoff=CLOSE, workers=-1
    )
    return places[scores.ravel() > 0]
