"""The corrected resampled t-test (Nadeau and Bengio 2003), as in Weka's Experimenter."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> tuple[float, float]:
    """t and its two-sided p for the per-fold differences between two learners.

    Training sets overlap, so folds are not independent; `test_to_train`, the ratio of the sets'
    sizes, widens the variance to allow for that.
    """
    values = np.asarray(differences, float)
    mean, variance = float(values.mean()), float(values.var(ddof=1))
    if variance < 1e-24:
        return (0.0, 1.0) if abs(mean) < 1e-12 else (math.copysign(math.inf, mean), 0.0)
    t = mean / math.sqrt((1 / len(values) + test_to_train) * variance)
    return t, float(2 * stdtr(len(values) - 1, -abs(t)))
