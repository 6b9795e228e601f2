"""Weka's SMO: support vector machines on inputs in [0, 1], one class against one."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.svm import SVC

from sentprune.classifiers.base import Floats, Ints, TableClassifier
from sentprune.classifiers.encoding import Indicators, LinearClassifier
from sentprune.errors import SentpruneError

MAX_ROWS = 50_000
# Up to this many cells (200 MB) one matrix product gives the kernel, many times faster than
# libsvm does. Beyond it libsvm computes the entries that it needs, in a cache of the same size.
_MAX_CELLS = 25_000_000
_CELLS_PER_BATCH = 2_000_000


class SMO(TableClassifier):
    """What the kernels share. `C` is the cost of a row on the wrong side of the margin."""

    def __init__(self, cardinalities: Sequence[int] | None = None, C: float = 1.0) -> None:
        self.cardinalities = cardinalities
        self.C = C

    def decision_function(self, X: Any) -> Floats:
        """The margin in favour of the second of two classes; with more classes, their votes."""
        scores = self._class_scores(X)
        return scores[:, 1] if scores.shape[1] == 2 else scores

    def _encode(self, values: Floats) -> Any:
        return self.indicators_.sparse(values)

    def _kernel(self, products: Floats, rows: Any, others: Any) -> Floats:
        """The kernel from the dot products of `rows` and `others`, which it may overwrite."""
        raise NotImplementedError

    def _libsvm_kernel(self) -> dict[str, Any]:
        raise NotImplementedError

    def _gram(self, rows: Any, others: Any) -> Floats:
        if (rows.shape[0] + others.shape[0]) * rows.shape[1] > _MAX_CELLS:
            return self._kernel((rows @ others.T).toarray(), rows, others)
        dense = rows.toarray()
        return self._kernel(dense @ (dense if others is rows else others.toarray()).T, rows, others)

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        if len(values) > MAX_ROWS:
            raise SentpruneError(
                f"SMO takes up to {MAX_ROWS:,} rows, since its kernel grows with their square, "
                f"and this table has {len(values):,}. Use fewer rows, lr or gradient-boosting."
            )
        self.indicators_ = Indicators(values, self.cardinalities_, weights)
        rows = self._encode(values)
        if len(values) ** 2 <= _MAX_CELLS:
            machine = SVC(C=self.C, kernel="precomputed")
            machine.fit(self._gram(rows, rows), labels, weights)
            dual = machine.dual_coef_
        else:
            machine = SVC(C=self.C, **self._libsvm_kernel()).fit(rows, labels, weights)
            dual = machine.dual_coef_.toarray()
        self.support_ = values[machine.support_]
        owners = labels[machine.support_]
        self.pairs_ = np.array(list(itertools.combinations(range(len(self.classes_)), 2)))
        coefficients = np.zeros((len(owners), len(self.pairs_)))
        for pair, (first, second) in enumerate(self.pairs_):
            coefficients[owners == first, pair] = dual[second - 1, owners == first]
            coefficients[owners == second, pair] = dual[first, owners == second]
        # scikit-learn's margins favour the second of two classes, but the first of any other pair.
        sign = 1 if len(self.classes_) == 2 else -1
        self.coefficients_, self.intercepts_ = sign * coefficients, sign * machine.intercept_

    def _score(self, values: Floats) -> Floats:
        support = self._encode(self.support_)
        step = max(1, _CELLS_PER_BATCH // len(self.support_))
        margins = self.intercepts_ + np.vstack(
            [
                self._gram(self._encode(values[first : first + step]), support) @ self.coefficients_
                for first in range(0, len(values), step)
            ]
        )
        if len(self.classes_) == 2:
            return np.hstack([-margins, margins])
        winners = np.where(margins > 0, self.pairs_[:, 1], self.pairs_[:, 0])
        votes = np.zeros((len(values), len(self.classes_)))
        np.add.at(votes, (np.arange(len(values))[:, None], winners), 1)
        return votes


def _squared_lengths(rows: Any) -> Floats:
    return np.asarray(rows.power(2).sum(axis=1))


class _PolynomialSMO(SMO):
    exponent: int

    def _kernel(self, products: Floats, rows: Any, others: Any) -> Floats:
        products **= self.exponent
        return products

    def _libsvm_kernel(self) -> dict[str, Any]:
        return {"kernel": "poly", "degree": self.exponent, "gamma": 1.0}


class NormalisedPolynomialSMO(_PolynomialSMO):
    """The paper's best classifier. Its kernel is (x·y / |x| |y|) to the power `exponent`."""

    def __init__(
        self, cardinalities: Sequence[int] | None = None, C: float = 1.0, exponent: int = 2
    ) -> None:
        super().__init__(cardinalities, C)
        self.exponent = exponent

    def _encode(self, values: Floats) -> Any:
        rows = super()._encode(values)
        rows.data /= np.repeat(np.sqrt(_squared_lengths(rows)), np.diff(rows.indptr))
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # The kernel sees only a row's direction, which says little where there are two columns.
        tags.classifier_tags.poor_score = True
        return tags


class LinearSMO(_PolynomialSMO, LinearClassifier):
    """The kernel is x·y to the power `exponent`.

    With the exponent 1, `coef_` has a row for each pair of classes in `pairs_`.
    """

    def __init__(
        self, cardinalities: Sequence[int] | None = None, C: float = 1.0, exponent: int = 1
    ) -> None:
        super().__init__(cardinalities, C)
        self.exponent = exponent

    def _linear_model(self) -> Floats:
        if self.exponent != 1:
            raise AttributeError("Only the exponent 1 gives a linear model.")
        weights = self._encode(self.support_).T @ self.coefficients_
        return np.column_stack([weights.T, self.intercepts_])


class RadialSMO(SMO):
    """The kernel is exp(-gamma |x - y|²), with Weka's default gamma."""

    def __init__(
        self, cardinalities: Sequence[int] | None = None, C: float = 1.0, gamma: float = 0.01
    ) -> None:
        super().__init__(cardinalities, C)
        self.gamma = gamma

    def _kernel(self, products: Floats, rows: Any, others: Any) -> Floats:
        products *= 2 * self.gamma
        products -= self.gamma * _squared_lengths(rows)[:, None]
        products -= self.gamma * _squared_lengths(others)
        return np.exp(products, out=products)

    def _libsvm_kernel(self) -> dict[str, Any]:
        return {"kernel": "rbf", "gamma": self.gamma}
