"""Logistic model trees (Landwehr, Hall and Frank 2005)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier, fill_missing
from sentprune.classifiers.c45_split import SplitTable, best_split
from sentprune.classifiers.compiled import compiled
from sentprune.classifiers.encoding import Indicators, check_array_size
from sentprune.classifiers.logistic import probabilities
from sentprune.classifiers.logitboost import FOLDS, NO_ROWS, Booster, inner_folds
from sentprune.classifiers.tree import MAX_DEPTH, Node, Tree, branches

_MAX_ROUNDS = 200


class LogisticModelTree(ProbabilityClassifier):
    """A C4.5 tree in which each node goes on boosting its parent's logistic model.

    Each node boosts for `iterations` rounds, which by default are cross-validated once, at the
    root. A node of up to `leaf_size` rows is not split, and the tree is pruned as in CART.
    """

    def __init__(
        self,
        cardinalities: Sequence[int] | None = None,
        leaf_size: int = 15,
        iterations: int | None = None,
    ) -> None:
        self.cardinalities = cardinalities
        self.leaf_size = leaf_size
        self.iterations = iterations

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.indicators_ = Indicators(values, self.cardinalities_, weights)
        values = fill_missing(values, self.indicators_.typical)
        booster = Booster(self.indicators_, values, labels, weights)
        check_array_size("LMT's models", len(values) // FOLDS, booster.blank.size)
        self.rounds_ = self.iterations or booster.choose_rounds(_MAX_ROUNDS)
        splitter = SplitTable.of(values, self.cardinalities_, labels)

        def grow(rows: Ints, held_out: Ints) -> _Grown:
            return _grow(booster, splitter, weights, self.rounds_, self.leaf_size, rows, held_out)

        whole = grow(np.arange(len(values)), NO_ROWS)
        # Each tree of the pruning sequence stands for the geometric middle of its range of costs.
        steps = np.unique(whole.costs)
        if len(steps) > 1:
            middles = np.sqrt(steps * np.append(steps[1:], 1.0))
            errors = sum(grow(*fold).held_out_errors(middles) for fold in inner_folds(labels))
            steps = steps[np.isclose(errors, np.min(errors))]
        for node, cost in zip(whole.nodes, whole.costs, strict=True):
            if cost <= steps[-1]:
                node.children = {}
        self.tree_ = Tree.of(whole.nodes[0])

    def _score(self, values: Floats) -> Floats:
        values = fill_missing(values, self.indicators_.typical)
        inputs = self.indicators_.sparse(values)
        scores = np.empty((len(values), len(self.classes_)))
        for model, rows in self.tree_.models_of(values):
            scores[rows] = probabilities(model, inputs[rows])
        return scores


@dataclass(frozen=True)
class _Grown:
    """An unpruned tree, parents before children."""

    nodes: list[Node]
    parents: Ints
    costs: Floats
    """The cost per leaf from which on each node is a leaf, or gone."""
    errors: Floats
    """Of each node's own model, on the held-out rows that reach it."""

    def held_out_errors(self, costs: Floats) -> Floats:
        """At each of the rising `costs`. A node is a leaf from its own cost up to its parent's."""
        gone = np.where(self.parents < 0, math.inf, self.costs[self.parents])
        starts, ends = (
            np.bincount(costs.searchsorted(limits), self.errors, len(costs) + 1)
            for limits in (self.costs, gone)
        )
        return np.cumsum(starts - ends)[:-1]


def _grow(
    booster: Booster,
    splitter: SplitTable,
    weights: Floats,
    rounds: int,
    leaf_size: int,
    rows: Ints,
    held_out: Ints,
) -> _Grown:
    nodes: list[Node] = []
    facts: list[tuple[int, float, float]] = []

    def add(start: Floats, rows: Ints, held_out: Ints, parent: int, depth: int) -> Node:
        model, *errors = booster.boost(start, rows, held_out, rounds if len(rows) > FOLDS else 0)
        node, number = Node(model), len(nodes)
        nodes.append(node)
        facts.append((parent, errors[0], errors[1]))
        # Pruning would undo any split of a node that makes no error.
        if len(rows) > leaf_size and errors[0] and depth < MAX_DEPTH:
            node.column, node.threshold = best_split(splitter, rows, weights[rows])
        if node.column < 0:
            return node
        cells = splitter.columns[node.column]
        strays = {b: held_out[taken] for b, taken in branches(cells[held_out], node.threshold)}
        for branch, taken in branches(cells[rows], node.threshold):
            tested = strays.pop(branch, NO_ROWS)
            node.children[branch] = add(model, rows[taken], tested, number, depth + 1)
        if len(node.children) < splitter.cardinalities[node.column]:
            # The branches that no training row took count as one leaf, with this node's model.
            add(model, NO_ROWS, np.concatenate([NO_ROWS, *strays.values()]), number, depth + 1)
        return node

    add(booster.blank, rows, held_out, -1, 0)
    parents, errors, held_out_errors = map(np.array, zip(*facts, strict=True))
    costs = _pruning_costs(parents, errors / weights[rows].sum())
    return _Grown(nodes, parents, costs, held_out_errors)


@compiled
def _pruning_costs(parents: Ints, errors: Floats) -> Floats:
    """CART's weakest-link pruning: cut the subtree that saves the least error per leaf, repeat."""
    count = len(parents)
    costs, standing = np.zeros(count), np.zeros(count)
    for node in range(1, count):
        standing[parents[node]] = 1
    cost = 0.0
    while standing[0]:
        leaves, below, saving = np.zeros(count), np.zeros(count), np.zeros(count)
        weakest = math.inf
        for node in range(count - 1, -1, -1):
            if standing[node]:
                saving[node] = (errors[node] - below[node]) / (leaves[node] - 1)
                weakest = min(weakest, saving[node])
            # A subtree that saves nothing counts as a leaf before its parent is judged.
            whole = standing[node] and saving[node] > 1e-12
            if node:
                leaves[parents[node]] += leaves[node] if whole else 1
                below[parents[node]] += below[node] if whole else errors[node]
        cost = max(cost, weakest if weakest > 1e-12 else 0.0)
        for node in range(count):
            orphan = node > 0 and not standing[parents[node]]
            if standing[node] and (orphan or not saving[node] > cost + 1e-12):
                costs[node], standing[node] = cost, 0
    return costs
