"""M5 model trees (Quinlan 1992; Wang and Witten 1997), and classification through them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentprune.classifiers.base import (
    Floats,
    Ints,
    ProbabilityClassifier,
    fill_missing,
    typical_values,
)
from sentprune.classifiers.compiled import compiled
from sentprune.classifiers.linear_model import fit_linear
from sentprune.classifiers.tree import MAX_DEPTH, Node, Tree
from sentprune.errors import SentpruneError

MAX_TERMS = 600
_MIN_DEVIATION = 0.05
_SMOOTHING = 15
_ITSELF = math.inf

Term = tuple[int, float]
"""A column and a threshold: whether the value is above it, or with `_ITSELF` the value."""


class ClassificationViaRegression(ProbabilityClassifier):
    """One model tree a class, fitted to 1 for that class and 0 for the others.

    A node of fewer than `leaf_size` rows is not split.
    """

    def __init__(self, cardinalities: Sequence[int] | None = None, leaf_size: int = 4) -> None:
        self.cardinalities = cardinalities
        self.leaf_size = leaf_size

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.typical_ = typical_values(values, self.cardinalities_, weights)
        values, weights = fill_missing(values, self.typical_), weights / weights.mean()
        self.trees_ = [
            ModelTree(values, self.cardinalities_, 1.0 * (labels == label), weights, self.leaf_size)
            for label in range(len(self.classes_))
        ]

    def _score(self, values: Floats) -> Floats:
        values = fill_missing(values, self.typical_)
        scores = np.column_stack([tree.predict(values) for tree in self.trees_]).clip(1e-12, 1)
        return np.asarray(scores / scores.sum(axis=1, keepdims=True))


class ModelTree:
    """A pruned and smoothed regression tree with linear models, for values that are all known.

    M5 orders a nominal's values by mean target and makes an indicator of each cut in that order.
    Here the rank is kept as a number, and only the indicators that a split uses are ever built.
    """

    def __init__(
        self, values: Floats, cardinalities: Ints, target: Floats, weights: Floats, leaf_size: int
    ) -> None:
        self.nominal = np.flatnonzero(cardinalities)
        sizes = cardinalities[self.nominal]
        self.offsets = np.cumsum(sizes) - sizes
        self.ranks = np.zeros(sizes.sum())
        for column, offset, size in zip(self.nominal, self.offsets, sizes, strict=True):
            codes = values[:, column].astype(np.intp)
            totals = np.bincount(codes, weights, size)
            means = np.full(size, target @ weights / weights.sum())
            np.divide(np.bincount(codes, target * weights, size), totals, means, where=totals > 0)
            self.ranks[offset + means.argsort(kind="stable")] = np.arange(size)

        builder = _Builder(self._ranked(values).T.copy(), cardinalities, target, weights, leaf_size)
        root = builder.build(np.arange(len(values)), 0)
        used = sorted({term for node in root.breadth_first() for term in node.used})
        self.terms = np.array(used).reshape(-1, 2)
        _smooth(root, {term: i for i, term in enumerate(used)}, np.zeros(len(used) + 1), 1.0)
        self.tree = Tree.of(root)

    def _ranked(self, values: Floats) -> Floats:
        ranked = values.copy()
        ranked[:, self.nominal] = self.ranks[values[:, self.nominal].astype(np.intp) + self.offsets]
        return ranked

    def codes_above(self, column: int, threshold: float) -> Ints:
        """The values of a nominal column whose rank is above `threshold`."""
        ranks = np.split(self.ranks, self.offsets[1:])[self.nominal.searchsorted(column)]
        return np.flatnonzero(ranks > threshold)

    def predict(self, values: Floats) -> Floats:
        ranked, predicted = self._ranked(values), np.empty(len(values))
        for model, rows in self.tree.models_of(ranked):
            predicted[rows] = model[:-1] @ _evaluate(self.terms, ranked[rows].T) + model[-1]
        return predicted


def _evaluate(terms: Floats, columns: Floats) -> Floats:
    cells, thresholds = columns[terms[:, 0].astype(np.intp)], terms[:, 1:]
    return np.where(thresholds == _ITSELF, cells, cells > thresholds)


@dataclass(eq=False, kw_only=True)
class _Fitted(Node):
    """Its model has a coefficient for each term tested here or below, and an intercept."""

    terms: list[Term]
    rows: int
    squared_error: float
    parameters: int = 1

    @property
    def used(self) -> list[Term]:
        return [self.terms[position] for position in np.flatnonzero(self.model[:-1])]


def _expected_error(squared_error: float, rows: int, parameters: int) -> float:
    factor = (rows + 2 * parameters) / (rows - parameters) if rows > parameters else 10
    return factor * math.sqrt(squared_error / rows)


class _Builder:
    def __init__(
        self, columns: Floats, cardinalities: Ints, target: Floats, weights: Floats, leaf_size: int
    ) -> None:
        self.columns, self.cardinalities = columns, cardinalities
        self.target, self.weights = target, weights
        self.leaf_size, self.deviation = leaf_size, float(target.std())

    def build(self, rows: Ints, depth: int) -> _Fitted:
        """Grow a subtree, then keep it only if it should do better than one linear model."""
        target, weights, count = self.target[rows], self.weights[rows], len(rows)
        mean, error = fit_linear(np.empty((0, count)), target, weights)
        column, low, high = -1, 0.0, 0.0
        varied = math.sqrt(error / count) >= _MIN_DEVIATION * self.deviation
        if count >= self.leaf_size and varied and depth < MAX_DEPTH:
            block = self.columns.take(rows, axis=1)
            column, low, high = _best_split(block, block.argsort(axis=1), target, weights)
        if column < 0:
            return _Fitted(mean, terms=[], rows=count, squared_error=error)

        nominal, middle = self.cardinalities[column] > 0, low / 2 + high / 2
        threshold = low if nominal or middle >= high else middle
        above = block[column] > threshold
        left, right = self.build(rows[~above], depth + 1), self.build(rows[above], depth + 1)
        terms = sorted({*left.terms, *right.terms, (column, threshold if nominal else _ITSELF)})
        if len(terms) > MAX_TERMS:
            raise SentpruneError(
                f"A model tree takes up to {MAX_TERMS} terms, since thinning them takes time in "
                "their fourth power. Leave out nominals with very many values, or use lmt."
            )
        model, error = fit_linear(_evaluate(np.array(terms), block), target, weights)
        parameters = int(np.count_nonzero(model[:-1])) + 1
        node = _Fitted(model, terms=terms, rows=count, squared_error=error, parameters=parameters)

        tree_error = left.squared_error + right.squared_error
        tree_parameters = left.parameters + right.parameters + 1
        good_enough = max(
            _expected_error(tree_error, count, tree_parameters), 1e-5 * self.deviation
        )
        if _expected_error(error, count, parameters) > good_enough:
            node.column, node.threshold, node.children = column, threshold, {0: left, 1: right}
            node.squared_error, node.parameters = tree_error, tree_parameters
        return node


def _smooth(node: _Fitted, positions: dict[Term, int], above: Floats, weight: float) -> None:
    """Blend each model with those on its way to the root: (n p + 15 q) / (n + 15) at each step."""
    own = np.zeros(len(above))
    own[[positions[term] for term in node.used]] = node.model[np.flatnonzero(node.model[:-1])]
    own[-1] = node.model[-1]
    node.model = above + weight * own
    for child in node.children.values():
        trust = child.rows / (child.rows + _SMOOTHING)
        _smooth(child, positions, above + weight * (1 - trust) * own, weight * trust)


@compiled
def _impurity(weight: float, total: float, squares: float) -> float:
    variance = squares / weight - (total / weight) ** 2
    return weight * variance**0.2 if variance > 1e-12 else 0.0


@compiled
def _best_split(
    block: Floats, order: Ints, target: Floats, weights: Floats
) -> tuple[int, float, float]:
    """The column, or -1, and the values on either side of its cut. The outer fifths are skipped."""
    count, margin = len(target), max(len(target) // 5, 1)
    weight = total = squares = 0.0
    for row in range(count):
        weight += weights[row]
        total += weights[row] * target[row]
        squares += weights[row] * target[row] ** 2
    best, best_low, best_high, least = -1, 0.0, 0.0, math.inf
    for column in range(len(block)):
        left_weight = left_total = left_squares = 0.0
        for position in range(count - margin):
            row = order[column, position]
            left_weight += weights[row]
            left_total += weights[row] * target[row]
            left_squares += weights[row] * target[row] ** 2
            low, high = block[column, row], block[column, order[column, position + 1]]
            if position >= margin and low < high:
                impurity = _impurity(left_weight, left_total, left_squares) + _impurity(
                    weight - left_weight, total - left_total, squares - left_squares
                )
                if impurity < least - 1e-6 * weight:
                    best, best_low, best_high, least = column, low, high, impurity
    return best, best_low, best_high
