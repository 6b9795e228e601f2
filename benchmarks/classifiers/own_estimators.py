"""The estimator objects that a Python caller enters, and the DataFrames that they are given."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.metaestimators import available_if

from sentprune.classifiers.base import Floats, Ints, class_scores
from sentprune.classifiers.encoding import OnIndicators, fit_weighted
from sentprune.classifiers.registry import make_classifier, seeded
from sentprune.classifiers.specs import split_specs
from sentprune.datasets.frames import match_columns, to_frame
from sentprune.datasets.table import Table
from sentprune.errors import SentpruneError

_TRIAL_ROWS = 200


def enter(classifiers: str | Iterable[Any] | Mapping[str, Any]) -> dict[str, Any]:
    """Each classifier's name with its estimator, or with None where the name is a spec."""
    if isinstance(classifiers, str):
        classifiers = split_specs(classifiers)
    elif hasattr(classifiers, "fit"):
        classifiers = [classifiers]
    entries: dict[str, Any] = {}
    if isinstance(classifiers, Mapping):
        for name, each in classifiers.items():
            entries[str(name)] = make_classifier(each) if isinstance(each, str) else _checked(each)
    else:
        for each in classifiers:
            if isinstance(each, str):
                entries[each] = None
                continue
            kind = type(each[-1] if isinstance(each, Pipeline) else each).__name__
            names = (f"{kind}-{n}" if n > 1 else kind for n in range(1, len(entries) + 2))
            entries[next(name for name in names if name not in entries)] = _checked(each)
    if not entries:
        raise SentpruneError("The list of classifiers is empty. Name one, or leave the list out.")
    return entries


def _checked(estimator: Any) -> Any:
    methods = ("fit", "predict", "get_params")
    if isinstance(estimator, type) or not all(hasattr(estimator, each) for each in methods):
        raise SentpruneError(
            f"{estimator!r:.60} is no classifier. Give a name, or an instance of an estimator."
        )
    return estimator


@dataclass(frozen=True, eq=False)
class OwnEstimators:
    """An estimator is fitted on the caller's own columns and labels, with their types.

    One that cannot take those, because of their text or gaps, gets indicators as a plugin does.
    """

    estimators: Mapping[str, Any]
    class_values: NDArray[Any]
    """The caller's label for each of the table's classes."""
    train: pd.DataFrame | None = None
    test: pd.DataFrame | None = None
    """Where there is no frame of the caller's, one is made from the table."""
    on_frames: Collection[str] = ()

    def tried_on(self, table: Table) -> Self:
        """Find out, from a few rows, which of the estimators take DataFrames."""
        gaps = np.isnan(table.values).any(axis=1)
        on_frames = replace(self, on_frames=set(self.estimators))
        if not gaps.any() and not any(table.cardinalities):
            return on_frames
        rows = np.random.default_rng(0).permutation(len(table))[:_TRIAL_ROWS]
        few = table.with_rows(np.union1d(rows, np.flatnonzero(gaps)[:1]))
        on_indicators = {
            name
            for name in self.estimators
            if not _fits(on_frames.estimator(name, few, 0), self.frame(few), few.labels)
            and _fits(self.estimator(name, few, 0), few.values, few.labels)
        }
        return replace(self, on_frames=set(self.estimators) - on_indicators)

    def estimator(self, name: str, table: Table, seed: int) -> Any:
        estimator = OnOwnLabels(seeded(clone(self.estimators[name]), seed), self.class_values)
        return estimator if name in self.on_frames else OnIndicators(table.cardinalities, estimator)

    def frame(self, table: Table, *, from_test: bool = False) -> pd.DataFrame:
        source = self.test if from_test else self.train
        if source is None:
            return to_frame(table.values, table.attributes)
        columns = {str(column): column for column in source.columns}
        names = match_columns(list(columns), [attribute.name for attribute in table.attributes])
        features = source[[columns[name] for name in names]]
        return features if table.rows is None else features.iloc[table.rows]


class OnOwnLabels(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes and predicts the numbers of classes, while `estimator` sees `class_values`."""

    def __init__(self, estimator: Any, class_values: NDArray[Any]) -> None:
        self.estimator, self.class_values = estimator, class_values

    def fit(self, X: Any, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.columns_ = list(getattr(X, "columns", ()))
        self.estimator_ = clone(self.estimator)
        fit_weighted(self.estimator_, X, self.class_values[y], sample_weight)
        self.classes_ = self._numbers(self.estimator_.classes_)
        return self

    def predict(self, X: Any) -> Ints:
        return self._numbers(self.estimator_.predict(X))

    def decision_function(self, X: Any) -> Floats:
        return class_scores(self.estimator_, X)

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return class_scores(self.estimator_, X)

    def as_pipeline(self) -> Any:
        """The fitted estimator, behind a step that picks its columns out of any frame by name."""
        return make_pipeline(FunctionTransformer(itemgetter(self.columns_)), self.estimator_)

    def _numbers(self, values: Any) -> Ints:
        return np.asarray(pd.Index(self.class_values).get_indexer(np.ravel(values)))


def _fits(estimator: Any, inputs: Any, labels: Ints) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            estimator.fit(inputs, labels)
    except Exception:  # a fold will meet the error again, and report it
        return False
    return True
