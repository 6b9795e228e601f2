"""Weka's standard learners that scikit-learn has too, with Weka's settings where they apply."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from sentprune.classifiers.base import Floats
from sentprune.classifiers.encoding import IndicatorClassifier

_HIDDEN_UNITS = (8, 256)


class _Seeded(IndicatorClassifier):
    def __init__(
        self, cardinalities: Sequence[int] | None = None, random_state: int | None = None
    ) -> None:
        self.cardinalities = cardinalities
        self.random_state = random_state


class RandomForest(_Seeded):
    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        random_state: int | None = None,
        trees: int = 100,
    ) -> None:
        super().__init__(cardinalities, random_state)
        self.trees = trees

    def _estimator(self) -> Any:
        features = int(np.log2(self.indicators_.width)) + 1
        return RandomForestClassifier(
            self.trees, criterion="entropy", max_features=features, random_state=self.random_state
        )


class AdaBoost(_Seeded):
    def _estimator(self) -> Any:
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
        return AdaBoostClassifier(stump, n_estimators=10, random_state=self.random_state)


class Bagging(_Seeded):
    def _estimator(self) -> Any:
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2)
        return BaggingClassifier(tree, n_estimators=10, random_state=self.random_state)


class MultilayerPerceptron(_Seeded):
    """Weka's one sigmoid layer of (inputs + classes) / 2 units, within limits, trained by Adam."""

    def _encode(self, values: Floats) -> Any:
        return super()._encode(values).astype(np.float32)

    def _score(self, values: Floats) -> Floats:
        # Single precision halves the training time, but would let row order show in the scores.
        return np.asarray(self.estimator_.predict_proba(self.indicators_.dense(values)))

    def _estimator(self) -> Any:
        units = int(np.clip((self.indicators_.width + len(self.classes_)) // 2, *_HIDDEN_UNITS))
        return MLPClassifier(
            (units,),
            "logistic",
            learning_rate_init=0.03,
            max_iter=500,
            tol=1e-3,
            random_state=self.random_state,
        )


class NearestNeighbour(IndicatorClassifier):
    """Weka's IBk: the class of the nearest row."""

    def _encode(self, values: Floats) -> Any:
        rows = super()._encode(values)
        # Two different values of a nominal are at distance 1, though they differ in two columns.
        rows[:, len(self.indicators_.plain) :] *= np.sqrt(0.5)
        return rows

    def _estimator(self) -> Any:
        return KNeighborsClassifier(1, algorithm="brute")
