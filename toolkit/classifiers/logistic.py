"""Weka's Logistic: multinomial logistic regression with a slight ridge."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier
from sentprune.classifiers.encoding import Indicators


class Logistic(ProbabilityClassifier):
    """Minimises the negative log-likelihood plus `ridge` times Σβ² on standardised inputs."""

    def __init__(self, cardinalities: Sequence[int] | None = None, ridge: float = 1e-8) -> None:
        self.cardinalities = cardinalities
        self.ridge = ridge

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.indicators_ = Indicators(values, self.cardinalities_, weights)
        inputs = self.indicators_.sparse(values)
        mean = weights @ inputs / weights.sum()
        spread = np.sqrt(np.maximum(weights @ inputs.power(2) / weights.sum() - mean**2, 0))
        self.scale_ = 1 / np.where(spread > 0, spread, 1)
        self.estimator_ = LogisticRegression(C=0.5 / self.ridge, max_iter=1000)
        self.estimator_.fit(self._scaled(inputs), labels, weights)

    def _scaled(self, inputs: Any) -> Any:
        inputs.data *= self.scale_[inputs.indices]
        return inputs

    def _score(self, values: Floats) -> Floats:
        inputs = self._scaled(self.indicators_.sparse(values))
        return np.asarray(self.estimator_.predict_proba(inputs))
