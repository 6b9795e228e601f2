"""Scores of predicted classes, as Weka defines them. A ratio with nothing under it is zero."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 0))


@dataclass(frozen=True, eq=False)
class Confusion:
    """Weights by actual class (rows) and predicted class. Scores that are arrays are per class.

    >>> confusion = Confusion.of(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1]), 2)
    >>> confusion.accuracy, confusion.recall.tolist()
    (0.75, [0.5, 1.0])
    """

    counts: Floats

    @classmethod
    def of(
        cls, labels: Ints, predicted: Ints, classes: int, weights: Floats | None = None
    ) -> "Confusion":
        counts = np.bincount(labels * classes + predicted, weights, classes**2)
        return cls(counts.reshape(classes, classes).astype(float))

    @property
    def actual(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1))

    @property
    def predicted(self) -> Floats:
        return np.asarray(self.counts.sum(axis=0))

    @property
    def present(self) -> Ints:
        """The classes that some row has, or is predicted to have."""
        return np.flatnonzero(self.actual + self.predicted)

    @property
    def accuracy(self) -> float:
        return float(_ratio(self.counts.trace(), self.counts.sum()))

    @property
    def kappa(self) -> float:
        chance = _ratio(np.asarray(self.actual @ self.predicted), self.counts.sum() ** 2)
        return float(_ratio(self.accuracy - chance, 1 - chance))

    @property
    def precision(self) -> Floats:
        return _ratio(self.counts.diagonal(), self.predicted)

    @property
    def recall(self) -> Floats:
        return _ratio(self.counts.diagonal(), self.actual)

    def f_score(self, beta: float) -> Floats:
        return _ratio(
            (1 + beta**2) * self.counts.diagonal(), beta**2 * self.actual + self.predicted
        )

    @property
    def mcc(self) -> Floats:
        """Matthews' correlation, of each class against the rest."""
        total, actual, predicted = self.counts.sum(), self.actual, self.predicted
        spread = np.abs(actual * predicted * (total - actual) * (total - predicted))
        return _ratio(total * self.counts.diagonal() - actual * predicted, np.sqrt(spread))

    def summary(self, per_class: Floats, positive: int | None) -> float:
        """The positive class's score or, with none, the mean weighted by the classes' sizes."""
        if positive is not None:
            return float(per_class[positive])
        present = self.actual > 0
        return float(
            _ratio(np.asarray(per_class[present] @ self.actual[present]), self.counts.sum())
        )


def roc_areas(labels: Ints, scores: Floats, weights: Floats | None = None) -> Floats:
    """The area under each class's ROC curve; NaN for a class with no rows, or all of them."""
    counted = labels if weights is None else labels[weights > 0]
    return np.array(
        [
            roc_auc_score(labels == label, column, sample_weight=weights)
            if 0 < (counted == label).sum() < len(counted)
            else math.nan
            for label, column in enumerate(scores.T)
        ]
    )
