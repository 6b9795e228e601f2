"""What all classifiers share: checking a table of numeric, nominal and missing values."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


class TableClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of rows in which a nominal value is a code and a missing one is NaN.

    `cardinalities` gives the number of values of each column, 0 for a numeric one; None means that
    all are numeric. A code outside its column's range counts as missing.
    """

    def __init__(self, cardinalities: Sequence[int] | None = None) -> None:
        self.cardinalities = cardinalities

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        weights = _check_sample_weight(sample_weight, values, ensure_non_negative=True)
        sizes = [0] * values.shape[1] if self.cardinalities is None else self.cardinalities
        if len(sizes) != values.shape[1]:
            raise ValueError(f"X has {values.shape[1]} columns but {len(sizes)} cardinalities.")
        self.cardinalities_ = np.array(sizes, np.intp)
        counted = weights > 0
        self.classes_, codes = np.unique(labels[counted], return_inverse=True)
        if len(self.classes_) > 1:
            self._fit(self._known(values[counted]), codes, weights[counted])
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self._class_scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _class_scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        values = validate_data(
            self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan"
        )
        if len(self.classes_) == 1:
            return np.ones((len(values), 1))
        return self._score(self._known(values))

    def _known(self, values: Floats) -> Floats:
        sizes = self.cardinalities_
        unknown = (sizes > 0) & ((values < 0) | (values >= sizes))
        return np.ascontiguousarray(np.where(unknown, np.nan, values))

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        """Learn from positive weights and the labels 0 to k - 1, of which all occur and k > 1."""
        raise NotImplementedError

    def _score(self, values: Floats) -> Floats:
        """Rows by classes; the highest score wins."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class ProbabilityClassifier(TableClassifier):
    """A classifier whose scores are probabilities."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._class_scores(X)


class ZeroR(ProbabilityClassifier):
    """Always the commonest class: the score that any classifier must beat."""

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.prior_ = np.bincount(labels, weights) / weights.sum()

    def _score(self, values: Floats) -> Floats:
        return np.tile(self.prior_, (len(values), 1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


def class_scores(estimator: Any, values: Any) -> Floats:
    """Any fitted classifier's probabilities, else margins, else votes: rows by its classes."""
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(values), np.float64)
    if hasattr(estimator, "decision_function"):
        margins = np.asarray(estimator.decision_function(values), np.float64)
        return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
    return np.asarray(estimator.predict(values)[:, None] == estimator.classes_, np.float64)


def typical_values(values: Floats, cardinalities: Ints, weights: Floats) -> Floats:
    """What stands in for a missing value: each numeric column's mean, each nominal one's mode."""
    typical = np.zeros(values.shape[1])
    for column, size in enumerate(cardinalities):
        known = ~np.isnan(values[:, column])
        seen, counts = values[known, column], weights[known]
        if size and len(seen):
            typical[column] = np.bincount(seen.astype(np.intp), counts).argmax()
        elif len(seen):
            # Rounding can push the mean of a constant column off that constant.
            typical[column] = min(max(seen @ counts / counts.sum(), seen.min()), seen.max())
    return typical


def fill_missing(values: Floats, typical: Floats) -> Floats:
    return np.where(np.isnan(values), typical, values)
