"""Which titles are worth comparing.

Records are compared only within a block: those with the same title, the same beginning, the same
end or the same two longest words.
"""

from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq
from xxhash import xxh3_64_intdigest

from citewalk.graph.model.terms import FILLERS
from citewalk.graph.model.text import words

LARGEST_BLOCK = 40
"""Words that more papers than this share tell nothing, and comparing them would be quadratic."""

CLOSE = 80
"""Of 100: how well the shorter title must fit somewhere into the longer."""

_SHARED_LETTERS = 0.75


def telling_words(title: str) -> list[str]:
    return list(filterfalse(FILLERS.__contains__, words(title.replace("++", " plus "))))


def blocks_of(title: str) -> list[int]:
    said = telling_words(title)
    whole = "".join(said)
    keys = [whole] if whole else []
    if len(said) > 2:
        said.sort(key=len)
        keys += f"<{whole[:12]}", f">{whole[-14:]}", f"{said[-2]} {said[-1]}"
    return [xxh3_64_intdigest(key.encode()) >> 1 for key in keys]


def letters_of(title: str) -> str:
    return "".join(telling_words(title))


def alike(
    ours: NDArray[np.object_], theirs: NDArray[np.object_], shorter: NDArray[np.intp]
) -> NDArray[np.intp]:
    """The places at which two lists of titles' letters are close enough to be compared.

    `shorter` is the lesser length of each pair. Nearly all fail the first test, the quick one.
    """
    shared = process.cpdist(ours, theirs, scorer=LCSseq.similarity, workers=-1).ravel()
    places = np.flatnonzero(shared >= _SHARED_LETTERS * shorter)
    scores = process.cpdist(
        ours[places], theirs[places], scorer=fuzz.partial_ratio, score_cutoff=CLOSE, workers=-1
    )
    return places[scores.ravel() > 0]
