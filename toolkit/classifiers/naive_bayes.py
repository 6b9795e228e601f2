"""Naive Bayes over nominal, numeric and missing values at once, which scikit-learn's do not mix."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier


class NaiveBayes(ProbabilityClassifier):
    """Counts that start at `smoothing`, and a normal curve a class. Missing values are skipped."""

    def __init__(self, cardinalities: Sequence[int] | None = None, smoothing: float = 1.0) -> None:
        self.cardinalities = cardinalities
        self.smoothing = smoothing

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        membership = (labels == np.arange(len(self.classes_))[:, None]) * weights
        self.log_prior_ = np.log(membership.sum(axis=1) + 1)
        self.estimates_ = []
        for cells, size in zip(values.T, self.cardinalities_, strict=True):
            known = ~np.isnan(cells)
            if size:
                counts = np.full((size, len(self.classes_)), float(self.smoothing))
                np.add.at(counts, (cells[known].astype(np.intp), labels[known]), weights[known])
                self.estimates_.append(np.log(counts / counts.sum(axis=0)))
            else:
                self.estimates_.append(_normal_curves(cells[known], membership[:, known]))

    def _score(self, values: Floats) -> Floats:
        scores = np.tile(self.log_prior_, (len(values), 1))
        for cells, size, estimate in zip(
            values.T, self.cardinalities_, self.estimates_, strict=True
        ):
            known = ~np.isnan(cells)
            if size:
                scores[known] += estimate[cells[known].astype(np.intp)]
            elif len(estimate):
                means, deviations = estimate
                distances = ((cells[known, None] - means) / deviations).clip(-1e6, 1e6)
                scores[known] -= distances**2 / 2 + np.log(deviations)
        return np.asarray(softmax(scores, axis=1))


def _normal_curves(cells: Floats, membership: Floats) -> Floats:
    """The classes' means and deviations; nothing for a constant column."""
    distinct = np.unique(cells)
    if len(distinct) < 2:
        return np.empty(0)
    # A class with no known value borrows the whole column's curve.
    membership = np.where(membership.any(axis=1, keepdims=True), membership, membership.sum(axis=0))
    membership /= membership.sum(axis=1, keepdims=True)
    means = membership @ cells
    deviations = np.sqrt((membership * (cells - means[:, None]) ** 2).sum(axis=1))
    # No curve is narrower than the precision to which the column was measured.
    precision = np.ptp(distinct) / (len(distinct) - 1)
    return np.array([means, np.maximum(deviations, precision / np.sqrt(2 * np.pi))])
