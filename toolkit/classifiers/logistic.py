"""Weka's Logistic: multinomial logistic regression with a slight ridge."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import log_softmax, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier
from sentprune.classifiers.encoding import Indicators, LinearClassifier

# Rows times squared coefficients: the work in one Newton step.
_MAX_NEWTON_WORK = 5e8
_MAX_NEWTON_CELLS = 1e7
_MAX_STEPS = 100
_TOLERANCE = 2e-5


class Logistic(LinearClassifier, ProbabilityClassifier):
    """Minimises the negative log-likelihood plus `ridge` times Σβ² on standardised inputs.

    Large problems go to scikit-learn, and small ones take Newton steps here. scikit-learn's own
    Newton solver penalises every class, where Weka's ridge leaves the last as a reference, so on
    three or more classes a ridge that matters gives other answers.
    """

    def __init__(self, cardinalities: Sequence[int] | None = None, ridge: float = 1e-8) -> None:
        self.cardinalities = cardinalities
        self.ridge = ridge

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.indicators_ = Indicators(values, self.cardinalities_, weights)
        inputs = self.indicators_.sparse(values)
        shares = np.repeat(weights / weights.sum(), np.diff(inputs.indptr))
        mean, square = (
            np.bincount(inputs.indices, shares * inputs.data**power, inputs.shape[1])
            for power in (1, 2)
        )
        spread = np.sqrt(np.maximum(square - mean**2, 1e-18))
        inputs.data /= spread[inputs.indices]
        size = (inputs.shape[1] + 1) * (len(self.classes_) - 1)
        if len(values) * size <= _MAX_NEWTON_CELLS:
            inputs, shift = inputs.toarray() - mean / spread, mean / spread
        else:  # centring helps the solvers, but would fill in a sparse matrix
            shift = np.zeros_like(mean)
        small = isinstance(inputs, np.ndarray) and len(values) * size**2 <= _MAX_NEWTON_WORK
        self.model_ = (_newton if small else _quasi_newton)(inputs, labels, weights, self.ridge)
        self.model_[:, -1] -= self.model_[:, :-1] @ shift
        self.model_[:, :-1] /= spread

    def _score(self, values: Floats) -> Floats:
        return probabilities(self.model_, self.indicators_.sparse(values))


def probabilities(model: Floats, inputs: Any) -> Floats:
    """A model has a row of coefficients a class, with the intercept last."""
    return np.asarray(softmax(inputs @ model[:, :-1].T + model[:, -1], axis=1))


def _quasi_newton(inputs: Any, labels: Ints, weights: Floats, ridge: float) -> Floats:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # separable data has no optimum to find
        fitted = LogisticRegression(C=0.5 / max(ridge, 1e-30), max_iter=1000).fit(
            inputs, labels, weights
        )
    model = np.column_stack([fitted.coef_, fitted.intercept_])
    return np.vstack([0 * model, model]) if len(model) == 1 else model


def _newton(inputs: Floats, labels: Ints, weights: Floats, ridge: float) -> Floats:
    """As in Weka, the last class is the reference, and its coefficients stay zero."""
    inputs = np.column_stack([inputs, np.ones(len(inputs))])
    free, width = labels.max(), inputs.shape[1]
    truth = labels == np.arange(free + 1)[:, None]
    penalty = np.append(np.full(width - 1, 2 * ridge), 0)

    def evaluate(model: Floats) -> tuple[float, Floats]:
        logs = log_softmax(model @ inputs.T, axis=0)
        return (model**2 @ penalty).sum() / 2 - (logs * truth).sum(axis=0) @ weights, np.exp(logs)

    model = np.zeros((free + 1, width))
    loss, chances = evaluate(model)
    for _ in range(_MAX_STEPS):
        gradient = (((chances - truth) * weights) @ inputs + penalty * model)[:free].ravel()
        hessian = _hessian(inputs, chances[:free], weights)
        # A nominal's indicators sum to one, so the ridge must outweigh rounding errors.
        hessian.flat[:: len(hessian) + 1] += 2 * ridge + 1e-12 * hessian.diagonal().max()
        step = cho_solve(cho_factor(hessian, check_finite=False), gradient, check_finite=False)
        for length in 0.5 ** np.arange(30):
            trial = model.copy()
            trial[:free] -= length * step.reshape(free, width)
            trial_loss, chances = evaluate(trial)
            if trial_loss < loss:
                break
        model, gain, loss = trial, loss - trial_loss, trial_loss
        if gain < _TOLERANCE * weights.sum():
            break
    return model


def _hessian(inputs: Floats, chances: Floats, weights: Floats) -> Floats:
    width = inputs.shape[1]
    hessian = np.empty((width, width))
    if len(chances) > 1:
        spread = np.hstack([inputs * (chance * np.sqrt(weights))[:, None] for chance in chances])
        hessian = -(spread.T @ spread)
    for start, chance in zip(range(0, len(hessian), width), chances, strict=True):
        own = inputs * np.sqrt(weights * chance * (1 - chance))[:, None]
        hessian[start : start + width, start : start + width] = own.T @ own
    return hessian
