"""Weka's preparation of a table for learners that know only numbers."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import has_fit_parameter

from sentprune.classifiers.base import (
    Floats,
    Ints,
    ProbabilityClassifier,
    TableClassifier,
    class_scores,
    fill_missing,
    typical_values,
)
from sentprune.datasets.table import Attribute
from sentprune.errors import SentpruneError

MAX_ARRAY_BYTES = 1 << 30


def check_array_size(what: str, *shape: int) -> None:
    """Refuse, before allocating it, an array of doubles that would not fit the memory budget."""
    size = 8 * int(np.prod(shape, dtype=object))
    if size > MAX_ARRAY_BYTES:
        raise SentpruneError(
            f"{what} would take {size / 2**30:.1f} GB, over the limit of 1 GB. "
            "Use fewer rows or features, or gradient-boosting."
        )


class Indicators:
    """Fills missing values, turns nominals into indicators and scales every column to [0, 1].

    A two-valued nominal stays one column, and columns that are constant in training are dropped.
    """

    def __init__(self, values: Floats, cardinalities: Ints, weights: Floats) -> None:
        self.typical = typical_values(values, cardinalities, weights)
        values = fill_missing(values, self.typical)
        low, high = values.min(axis=0), values.max(axis=0)
        self.plain = np.flatnonzero((cardinalities <= 2) & (high > low))
        self.low, self.span = low[self.plain], (high - low)[self.plain]
        self.nominal = np.flatnonzero((cardinalities > 2) & (high > low))
        sizes = cardinalities[self.nominal]
        self.offsets = np.cumsum(sizes) - sizes
        seen = np.zeros(sizes.sum(), bool)
        seen[values[:, self.nominal].astype(np.intp) + self.offsets] = True
        self.column_of_value = np.where(seen, len(self.plain) + np.cumsum(seen) - 1, -1)
        self.width = max(1, len(self.plain) + int(seen.sum()))

    def split(self, values: Floats) -> tuple[Floats, Ints]:
        """The scaled columns, and for each nominal the column of its 1 (-1 for an unseen value)."""
        values = fill_missing(values, self.typical)
        codes = values[:, self.nominal].astype(np.intp) + self.offsets
        return (values[:, self.plain] - self.low) / self.span, self.column_of_value[codes]

    def sparse(self, values: Floats) -> Any:
        scaled, ones = self.split(values)
        columns = np.hstack([np.broadcast_to(np.arange(len(self.plain)), scaled.shape), ones])
        cells = np.hstack([scaled, ones >= 0])
        stored = cells != 0
        starts = np.append(0, np.cumsum(stored.sum(axis=1)))
        return sparse.csr_array(
            (cells[stored], columns[stored].astype(np.int32), starts.astype(np.int32)),
            shape=(len(values), self.width),
        )

    def spread(self, model: Floats, cardinalities: Ints) -> Floats:
        """A linear model with a term for every column or value of the table, in the table's order.

        Each row of the model and of the result ends in its intercept.
        """
        widths = np.where(cardinalities > 2, cardinalities, 1)
        terms = np.zeros((len(model), widths.sum() + 1))
        starts = np.cumsum(widths) - widths
        terms[:, starts[self.plain]] = model[:, : len(self.plain)]
        values = np.flatnonzero(np.repeat(np.isin(np.arange(len(widths)), self.nominal), widths))
        seen = self.column_of_value >= 0
        terms[:, values[seen]] = model[:, self.column_of_value[seen]]
        terms[:, -1] = model[:, -1]
        return terms

    def unscaled(self, model: Floats, cardinalities: Ints) -> Floats:
        """As `spread`, for numbers in their own units."""
        plain, model = len(self.plain), model.copy()
        model[:, :plain] /= self.span
        model[:, -1] -= model[:, :plain] @ self.low
        return self.spread(model, cardinalities)

    def dense(self, values: Floats) -> Floats:
        check_array_size("The table as indicators", len(values), self.width)
        return np.asarray(self.sparse(values).toarray())


class IndicatorClassifier(ProbabilityClassifier):
    """A scikit-learn classifier behind `Indicators`."""

    def _estimator(self) -> Any:
        raise NotImplementedError

    def _encode(self, values: Floats) -> Any:
        return self.indicators_.dense(values)

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.indicators_ = Indicators(values, self.cardinalities_, weights)
        self.estimator_ = self._estimator()
        with warnings.catch_warnings():
            # Reaching the cap on iterations is how these learners stop on separable data.
            warnings.simplefilter("ignore", ConvergenceWarning)
            fit_weighted(self.estimator_, self._encode(values), labels, weights)

    def _score(self, values: Floats) -> Floats:
        return _probabilities(self.estimator_, self._encode(values))


class OnIndicators(IndicatorClassifier):
    """Any scikit-learn classifier, made able to read nominal and missing values."""

    def __init__(self, cardinalities: Sequence[int] | None = None, estimator: Any = None) -> None:
        self.cardinalities = cardinalities
        self.estimator = estimator

    def _estimator(self) -> Any:
        return clone(self.estimator)


class OnCodes(ProbabilityClassifier):
    """A classifier that reads codes and NaN itself, made able to match rows by name.

    Where the cardinalities are not known before fitting, `estimator` is a function of them.
    """

    def __init__(self, cardinalities: Sequence[int] | None = None, estimator: Any = None) -> None:
        self.cardinalities = cardinalities
        self.estimator = estimator

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        if hasattr(self.estimator, "fit"):
            self.estimator_ = clone(self.estimator)
        else:
            self.estimator_ = self.estimator(cardinalities=tuple(self.cardinalities_.tolist()))
        fit_weighted(self.estimator_, values, labels, weights)

    def _score(self, values: Floats) -> Floats:
        return _probabilities(self.estimator_, values)


class LinearClassifier(TableClassifier):
    """A classifier that is linear in `Indicators`, with its coefficients in the data's own units.

    `coef_` has a column for each number and each two-valued nominal, and one for each value of
    another nominal; `coef_names_` names them. Of two classes, its one row favours the second.
    """

    indicators_: Indicators

    def _linear_model(self) -> Floats:
        """Rows of coefficients of the indicators, with the intercept last."""
        model: Floats = self.model_
        return model[1:] - model[:1] if len(model) == 2 else model

    @property
    def coef_(self) -> Floats:
        return self.indicators_.unscaled(self._linear_model(), self.cardinalities_)[:, :-1]

    @property
    def intercept_(self) -> Floats:
        return self.indicators_.unscaled(self._linear_model(), self.cardinalities_)[:, -1]

    @property
    def coef_names_(self) -> list[str]:
        return term_names(self.named_attributes())


def term_names(attributes: Sequence[Attribute]) -> list[str]:
    """The names of the columns of `Indicators.unscaled`, such as age and colour=red."""
    names = []
    for attribute in attributes:
        values = attribute.values or ()
        shown = values if len(values) > 2 else values[-1:]
        names += [f"{attribute.name}={value}" for value in shown] or [attribute.name]
    return names


def _probabilities(estimator: Any, values: Any) -> Floats:
    scores = class_scores(estimator, values)
    return scores if hasattr(estimator, "predict_proba") else np.asarray(softmax(scores, axis=1))


def fit_weighted(estimator: Any, values: Any, labels: ArrayLike, weights: Floats | None) -> Any:
    """Fit with `weights` where they matter and the estimator takes them."""
    if weights is None or np.all(weights == 1) or not has_fit_parameter(estimator, "sample_weight"):
        return estimator.fit(values, labels)
    return estimator.fit(values, labels, sample_weight=weights)
