"""One classifier's predictions for held-out rows, and the scores that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sentprune.benchmarks.classifiers.design import Design
from sentprune.classifiers.base import Floats, Ints
from sentprune.metrics.classification import Confusion, roc_areas

Arrays = dict[str, NDArray[Any]]
"""What a task returns, in the form that the cache stores."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """Pooled over all folds and repeats."""

    design: Design
    tests: Sequence[Ints]
    folds: Sequence[Arrays]

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate(self.tests)

    @cached_property
    def predicted(self) -> Ints:
        return np.concatenate([fold["predicted"] for fold in self.folds])

    @cached_property
    def confusion(self) -> Confusion:
        return self.design.confusion(self.rows, self.predicted)

    @cached_property
    def roc_areas(self) -> Floats:
        scores = np.vstack([fold["scores"] for fold in self.folds])
        labels = self.design.table.labels[self.rows]
        return roc_areas(labels, scores, self.design.weights(self.rows))

    @property
    def seconds(self) -> float:
        return sum(float(fold["seconds"]) for fold in self.folds)

    @property
    def fold_accuracies(self) -> Floats:
        pairs = zip(self.tests, self.folds, strict=True)
        return np.array([self.design.confusion(t, fold["predicted"]).accuracy for t, fold in pairs])

    def scores(self, among: np.ndarray | None = None) -> dict[str, float]:
        """The scores that come from the confusion matrix; `among` is a mask over the table."""
        confusion = self.confusion
        if among is not None:
            counted = among[self.rows]
            confusion = self.design.confusion(self.rows[counted], self.predicted[counted])
        return {"accuracy": confusion.accuracy, "kappa": confusion.kappa} | {
            name: confusion.summary(values, self.design.positive_label)
            for name, values in per_class_scores(confusion).items()
        }


def per_class_scores(confusion: Confusion) -> dict[str, Floats]:
    return {
        "precision": confusion.precision,
        "recall": confusion.recall,
        "f0.5": confusion.f_score(0.5),
        "f1": confusion.f_score(1),
        "mcc": confusion.mcc,
    }
