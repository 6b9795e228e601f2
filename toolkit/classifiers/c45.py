"""C4.5 decision trees (Weka's J48): fractional rows, error-based pruning and subtree raising."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier
from sentprune.classifiers.c45_split import Splitter
from sentprune.classifiers.tree import MAX_DEPTH, Node, Tree, branches

# A simpler tree wins unless it is expected to make this many more errors.
_TOLERANCE = 0.1 + 1e-6


class C45(ProbabilityClassifier):
    """A lower `confidence` prunes more. At least two branches of a split have `leaf_size` rows.

    >>> C45([2]).fit([[0], [0], [1], [1]], ["no", "no", "yes", "yes"]).predict([[1]]).tolist()
    ['yes']
    """

    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        confidence: float = 0.25,
        leaf_size: int = 2,
        *,
        unpruned: bool = False,
    ) -> None:
        self.cardinalities = cardinalities
        self.confidence = confidence
        self.leaf_size = leaf_size
        self.unpruned = unpruned

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        splitter = Splitter(values, self.cardinalities_, labels, self.leaf_size)
        builder = _Builder(splitter, self.confidence)
        rows = np.arange(len(values))
        root, _ = builder.grow(rows, weights, 0)
        if not self.unpruned:
            builder.prune(root, rows, weights)
        self.tree_ = Tree(root)

    def _score(self, values: Floats) -> Floats:
        rows, nodes, shares = self.tree_.route(values)
        counts = self.tree_.models[nodes]
        scores = np.zeros((len(values), len(self.classes_)))
        np.add.at(scores, rows, counts * (shares / counts.sum(axis=1))[:, None])
        return scores


class _Builder:
    def __init__(self, splitter: Splitter, confidence: float) -> None:
        self.splitter, self.confidence = splitter, confidence
        self.deviations = NormalDist().inv_cdf(1 - confidence)

    def counts(self, rows: Ints, weights: Floats) -> Floats:
        return np.bincount(self.splitter.labels[rows], weights, self.splitter.classes).astype(float)

    def divide(
        self, node: Node, rows: Ints, weights: Floats
    ) -> Iterator[tuple[int, float, Ints, Floats]]:
        """Each branch, its share and its rows. A row with a missing value takes every branch."""
        cells = self.splitter.columns[node.column, rows]
        missing = np.isnan(cells)
        known = weights[~missing].sum()
        for branch, taken in branches(cells, node.threshold):
            share = weights[taken].sum() / known
            yield (
                branch,
                share,
                np.concatenate([rows[taken], rows[missing]]),
                np.concatenate([weights[taken], share * weights[missing]]),
            )

    def grow(self, rows: Ints, weights: Floats, depth: int) -> tuple[Node, float]:
        """A subtree and its training errors. Splits that save no error are undone."""
        node = Node(self.counts(rows, weights))
        as_leaf = node.model.sum() - node.model.max()
        if depth < MAX_DEPTH:
            node.column, node.threshold = self.splitter.best(rows, weights)
        if node.column < 0:
            return node, as_leaf
        errors = 0.0
        for branch, share, part, part_weights in self.divide(node, rows, weights):
            node.children[branch], below = self.grow(part, part_weights, depth + 1)
            node.children[branch].share = share
            errors += below
        if errors >= as_leaf - 1e-3:
            node.children = {}
        return node, min(errors, as_leaf)

    def prune(self, node: Node, rows: Ints, weights: Floats) -> float:
        """Fit `node` to these rows, simplify it from below, and return its expected errors."""
        node.model = self.counts(rows, weights)
        as_leaf = self.expected_errors(node.model)
        earlier, node.children = node.children, {}
        as_tree = 0.0
        for branch, share, part, part_weights in (
            self.divide(node, rows, weights) if earlier else ()
        ):
            child = node.children[branch] = earlier.get(branch) or Node(node.model)
            child.share = share
            as_tree += self.prune(child, part, part_weights)
        if not node.children:
            return as_leaf
        largest = max(reversed(node.children.values()), key=lambda child: round(child.share, 9))
        as_raised = self.errors_on(largest, rows, weights)
        if as_leaf <= min(as_tree, as_raised) + _TOLERANCE:
            node.children = {}
            return as_leaf
        if as_raised <= as_tree + _TOLERANCE:
            node.column, node.threshold = largest.column, largest.threshold
            node.children = largest.children
            return self.prune(node, rows, weights)
        return as_tree

    def errors_on(self, node: Node | None, rows: Ints, weights: Floats) -> float:
        """The errors to expect of a subtree if it had been given these rows."""
        if node is None or not node.children:
            return self.expected_errors(self.counts(rows, weights))
        return sum(
            self.errors_on(node.children.get(branch), part, part_weights)
            for branch, _, part, part_weights in self.divide(node, rows, weights)
        )

    def expected_errors(self, counts: Floats) -> float:
        total = float(counts.sum())
        return self.upper_limit(total, total - float(counts.max())) if total > 1e-6 else 0.0

    def upper_limit(self, total: float, errors: float) -> float:
        """The upper confidence limit on a leaf's errors: exact for none, else Wilson's."""
        if errors < 1:
            for_none: float = total * (1 - self.confidence ** (1 / total))
            return for_none + errors * (self.upper_limit(total, 1) - for_none)
        if errors + 0.5 >= total:
            return max(total, errors)
        rate, z = (errors + 0.5) / total, self.deviations
        spread = z * math.sqrt(rate * (1 - rate) / total + z**2 / (4 * total**2))
        return total * (rate + z**2 / (2 * total) + spread) / (1 + z**2 / total)
