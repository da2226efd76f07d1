"""PageRank, computed by pushing scores along citations until the remainder is negligible."""

import numpy as np
from numpy.typing import NDArray

DAMPING = 0.85
TOLERANCE = 1e-9
_DIGITS = 12  # Rounding hides differences that come only from the order of additions.


def pagerank(references: NDArray[np.integer], cited: NDArray[np.integer]) -> NDArray[np.float64]:
    """Scores that sum to 1. `references` has each list's length, and `cited` the lists joined.

    Every paper starts with one unit, and hands on a share of whatever reaches it. Citations nearly
    all point back in time, so after a few rounds few papers have anything to hand on, and only
    their citations are followed. A paper with no references hands on nothing; scaling the scores
    at the end comes to the same as spreading its share over all papers, as NetworkX does.

    >>> pagerank(np.array([1, 0]), np.array([1])).round(3).tolist()
    [0.351, 0.649]
    """
    size, ends = len(references), np.cumsum(references)
    scores, waiting = np.zeros(size), np.ones(size)
    while len(active := np.flatnonzero(waiting > TOLERANCE)):
        lengths, handed = references[active], waiting[active]
        scores[active] += handed
        waiting[active] = 0
        picks = np.repeat(ends[active] - np.cumsum(lengths), lengths)
        picks += np.arange(len(picks))
        shares = DAMPING * handed / np.maximum(lengths, 1)
        np.add.at(waiting, cited.take(picks), np.repeat(shares, lengths))
    return (scores / max(scores.sum(), 1)).round(_DIGITS)
