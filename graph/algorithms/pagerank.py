"""PageRank by power iteration."""

import numpy as np
from numpy.typing import NDArray

DAMPING = 0.85
TOLERANCE = 1e-9


def pagerank(size: int, citing: NDArray[np.int64], cited: NDArray[np.int64]) -> NDArray[np.float64]:
    """Scores that add up to 1, iterated until they move by less than 1e-9 in all.

    A paper with no references spreads its score over all papers, as in NetworkX.

    >>> pagerank(2, np.array([0]), np.array([1])).round(3).tolist()
    [0.351, 0.649]
    """
    scores = np.full(size, 1 / max(size, 1))
    shares = DAMPING / np.maximum(np.bincount(citing, minlength=size), 1)
    while size:
        passed = np.bincount(cited, (scores * shares)[citing], minlength=size)
        previous, scores = scores, passed + (1 - passed.sum()) / size
        if np.abs(scores - previous).sum() < TOLERANCE:
            break
    return scores
