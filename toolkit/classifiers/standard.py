"""Weka's standard learners that scikit-learn has too, with Weka's settings where they apply."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from sentprune.classifiers.base import Floats, Ints
from sentprune.classifiers.encoding import IndicatorClassifier

_HIDDEN_UNITS = (8, 256)


class RandomForest(IndicatorClassifier):
    """`trees` of any `depth`. A split tries `features` of the m indicators, or log2(m) + 1."""

    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        random_state: int | None = None,
        trees: int = 100,
        features: int | None = None,
        depth: int | None = None,
    ) -> None:
        self.cardinalities = cardinalities
        self.random_state = random_state
        self.trees = trees
        self.features = features
        self.depth = depth

    def _estimator(self) -> Any:
        width = self.indicators_.width
        return RandomForestClassifier(
            self.trees,
            criterion="entropy",
            max_depth=self.depth,
            max_features=min(width, self.features or int(np.log2(width)) + 1),
            random_state=self.random_state,
        )


class AdaBoost(IndicatorClassifier):
    """As many stumps as `iterations`, boosted by SAMME."""

    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        random_state: int | None = None,
        iterations: int = 10,
    ) -> None:
        self.cardinalities = cardinalities
        self.random_state = random_state
        self.iterations = iterations

    def _estimator(self) -> Any:
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
        return AdaBoostClassifier(
            stump, n_estimators=self.iterations, random_state=self.random_state
        )


class Bagging(IndicatorClassifier):
    """`trees` CART trees on bootstrap samples, with at least `leaf_size` rows a leaf."""

    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        random_state: int | None = None,
        trees: int = 10,
        leaf_size: int = 2,
    ) -> None:
        self.cardinalities = cardinalities
        self.random_state = random_state
        self.trees = trees
        self.leaf_size = leaf_size

    def _estimator(self) -> Any:
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=self.leaf_size)
        return BaggingClassifier(tree, n_estimators=self.trees, random_state=self.random_state)


class MultilayerPerceptron(IndicatorClassifier):
    """One sigmoid layer, trained by Adam for up to `epochs` passes.

    It has `hidden` units, or by default Weka's (inputs + classes) / 2, within limits.
    """

    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        random_state: int | None = None,
        hidden: int | None = None,
        learning_rate: float = 0.03,
        epochs: int = 500,
    ) -> None:
        self.cardinalities = cardinalities
        self.random_state = random_state
        self.hidden = hidden
        self.learning_rate = learning_rate
        self.epochs = epochs

    def _encode(self, values: Floats) -> Any:
        return super()._encode(values).astype(np.float32)

    def _score(self, values: Floats) -> Floats:
        # Single precision halves the training time, but would let row order show in the scores.
        return np.asarray(self.estimator_.predict_proba(self.indicators_.dense(values)))

    def _estimator(self) -> Any:
        units = int(np.clip((self.indicators_.width + len(self.classes_)) // 2, *_HIDDEN_UNITS))
        return MLPClassifier(
            (self.hidden or units,),
            "logistic",
            learning_rate_init=self.learning_rate,
            max_iter=self.epochs,
            tol=1e-3,
            random_state=self.random_state,
        )


class NearestNeighbour(IndicatorClassifier):
    """Weka's IBk: the vote of the `k` nearest rows, which may be `weighted` by 1 / distance."""

    def __init__(
        self, cardinalities: Sequence[int] | None = None, k: int = 1, *, weighted: bool = False
    ) -> None:
        self.cardinalities = cardinalities
        self.k = k
        self.weighted = weighted

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        super()._fit(values, labels, weights)
        self.estimator_.set_params(n_neighbors=min(self.k, len(values)))

    def _encode(self, values: Floats) -> Any:
        rows = super()._encode(values)
        # Two different values of a nominal are at distance 1, though they differ in two columns.
        rows[:, len(self.indicators_.plain) :] *= np.sqrt(0.5)
        return rows

    def _estimator(self) -> Any:
        return KNeighborsClassifier(
            weights="distance" if self.weighted else "uniform", algorithm="brute"
        )
