"""What all classifiers share: taking numeric, nominal and missing values, by name."""

import inspect
import json
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from sentprune.datasets.frames import attributes_of, encode
from sentprune.datasets.table import Attribute, CodedValues, ColumnError

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


class TableClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier of rows with numeric, nominal and missing values.

    It takes a DataFrame, or a table's `values`. Later rows are then matched to those by the names
    of their columns and values, and a value that it has not seen counts as missing.

    It also takes a plain matrix, in which a nominal value is a code and a missing one is NaN. Then
    `cardinalities` gives the number of values of each column, 0 for a numeric one; None means that
    all are numeric. A code outside its column's range counts as missing.
    """

    attributes_: tuple[Attribute, ...] | None
    """The columns that it was fitted on; None for a plain matrix."""
    class_names_: tuple[str, ...] | None
    """The names of the class numbers, if it was fitted on a table's `values` and `labels`."""

    def __init__(self, cardinalities: Sequence[int] | None = None) -> None:
        self.cardinalities = cardinalities

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        frame = _as_frame(X)
        if frame is not None:
            X = encode(frame, attributes_of(frame))
        values, labels = self._validated(X, y)
        weights = np.ones(len(values))
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, values, ensure_non_negative=True)

        coded = isinstance(X, CodedValues)
        self.attributes_ = X.attributes if coded else None
        self.class_names_ = X.classes if coded and labels.dtype.kind in "iu" else None
        self.cardinalities_ = self._sizes(values.shape[1])
        if frame is not None:
            self.feature_names_in_ = np.array([each.name for each in X.attributes], object)
        counted = weights > 0
        self.classes_, codes = np.unique(labels[counted], return_inverse=True)
        if len(self.classes_) > 1:
            self._fit(self._known(values[counted]), codes, weights[counted])
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        best = self._class_scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def named_attributes(self) -> tuple[Attribute, ...]:
        """The fitted columns. Those of a plain matrix are x0, x1, ..., with codes for values."""
        given = self.attributes_ or [Attribute(f"x{i}") for i in range(self.n_features_in_)]
        return tuple(
            Attribute(each.name, (each.values or tuple(map(str, range(size)))) if size else None)
            for each, size in zip(given, self.cardinalities_, strict=True)
        )

    def _validated(self, X: Any, y: Any) -> tuple[Floats, NDArray[Any]]:
        numbered = isinstance(y, np.ndarray) and y.dtype == np.intp
        if isinstance(X, CodedValues) and X.size and numbered and y.shape == X.shape[:1]:
            # A table is sound already, and checking a small one takes longer than fitting it.
            validate_data(self, X, y, skip_check_array=True)
            return np.asarray(X, np.float64), y
        if isinstance(y, pd.Series) and y.hasnans:
            raise ValueError("Input y contains NaN: some rows have no class. Drop them first.")
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        return values, labels

    def _sizes(self, width: int) -> Ints:
        given = self.cardinalities
        if given is not None and len(given) != width:
            raise ValueError(f"X has {width} columns but {len(given)} cardinalities.")
        if self.attributes_ is None:
            return np.zeros(width, np.intp) if given is None else np.array(given, np.intp)
        own = np.array([len(each.values or ()) for each in self.attributes_], np.intp)
        # Numbers may be declared codes, and codes numbers; but a nominal's values are its own.
        return own if given is None else np.where(own * np.array(given), own, given)

    def _class_scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        values = self._aligned(X)
        if len(self.classes_) == 1:
            return np.ones((len(values), 1))
        return self._score(self._known(values))

    def _aligned(self, X: Any) -> Floats:
        """`X` with the columns and codes of the rows that were fitted."""
        if self.attributes_ is not None:
            if isinstance(X, CodedValues) and X.attributes is not None:
                self._check_class_numbers(X.classes)
                return np.asarray(encode(X, self.attributes_), np.float64)
            if hasattr(self, "feature_names_in_") and not isinstance(X, pd.DataFrame):
                # These are a DataFrame's own values without its names, and no codes.
                X = pd.DataFrame(np.asarray(X, object), columns=self.feature_names_in_)
            if isinstance(X, pd.DataFrame):
                return np.asarray(encode(X, self.attributes_))
        return np.asarray(
            validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan")
        )

    def _check_class_numbers(self, theirs: tuple[str, ...] | None) -> None:
        ours = self.class_names_
        if ours and theirs and any(a != b for a, b in zip(ours, theirs, strict=False)):
            raise ColumnError(
                f"The model's class numbers stand for {', '.join(ours)}, and this table's for "
                f"{', '.join(theirs)}. Fit and predict on DataFrames from sentprune.read_table, "
                "whose classes go by name."
            )

    def _known(self, values: Floats) -> Floats:
        sizes = self.cardinalities_
        unknown = np.isinf(values) | (sizes > 0) & ((values < 0) | (values >= sizes))
        return np.ascontiguousarray(np.where(unknown, np.nan, values))

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        """Learn from positive weights and the labels 0 to k - 1, of which all occur and k > 1."""
        raise NotImplementedError

    def _score(self, values: Floats) -> Floats:
        """Rows by classes; the highest score wins."""
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if state.get("attributes_"):  # as one string, since skops is slow on thousands of them
            state["attributes_"] = json.dumps([vars(each) for each in state["attributes_"]])
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        """What an earlier release stored lacks the parameters and names that came later."""
        parameters = inspect.signature(type(self)).parameters
        state = {name: each.default for name, each in parameters.items()} | state
        if "classes_" in state:
            stored = json.loads(state.get("attributes_") or "[]")
            state["attributes_"] = tuple(map(Attribute.from_json, stored)) or None
            state.setdefault("class_names_", None)
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _as_frame(rows: Any) -> pd.DataFrame | None:
    """The rows if they are a DataFrame, or the array with text that a transformer made of one."""
    if isinstance(rows, pd.DataFrame):
        return rows
    is_table = isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "OU"
    if is_table and any(isinstance(cell, str) for cell in rows.flat):
        return pd.DataFrame(rows).infer_objects()
    return None


class ProbabilityClassifier(TableClassifier):
    """A classifier whose scores are probabilities."""

    def predict_proba(self, X: Any) -> Floats:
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
