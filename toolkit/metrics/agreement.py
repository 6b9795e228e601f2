"""How far raters agree beyond chance."""

import numpy as np
from numpy.typing import ArrayLike


def fleiss_kappa(counts: ArrayLike) -> float:
    """Fleiss' kappa from the votes of each item (rows) by category; all items have equally many.

    >>> fleiss_kappa([[2, 0], [0, 2], [1, 1], [1, 1]])
    0.0
    """
    votes = np.asarray(counts, float)
    raters = votes[0].sum()
    observed = ((votes * (votes - 1)).sum(axis=1) / (raters * (raters - 1))).mean()
    chance = np.square(votes.sum(axis=0) / votes.sum()).sum()
    return float((observed - chance) / (1 - chance))
