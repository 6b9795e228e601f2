"""C4.5 decision trees (Weka's J48): fractional rows, error-based pruning and subtree raising.

Growing and pruning are compiled. numba cannot cache recursive functions, so they walk with stacks.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier
from sentprune.classifiers.c45_split import SplitTable, best_split
from sentprune.classifiers.compiled import compiled
from sentprune.classifiers.tree import MAX_DEPTH, Tree

# A simpler tree wins unless it is expected to make this many more errors.
_TOLERANCE = 0.1 + 1e-6
_LEAF = -1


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
        if not 0 < self.confidence <= 0.5:
            raise ValueError(f"confidence must be above 0 and up to 0.5, not {self.confidence}.")
        table = SplitTable.of(values, self.cardinalities_, labels, self.leaf_size)
        rows = np.arange(len(values))
        splits = _Splits(*_grow(table, rows, weights))
        if not self.unpruned:
            bound = float(self.confidence), NormalDist().inv_cdf(1 - self.confidence)
            _prune(table, splits, rows, weights, bound)
        self.tree_ = Tree(*_nodes(table, splits, rows, weights))

    def _score(self, values: Floats) -> Floats:
        rows, nodes, shares = self.tree_.route(values)
        counts = self.tree_.models[nodes]
        scores = np.zeros((len(values), len(self.classes_)))
        np.add.at(scores, rows, counts * (shares / counts.sum(axis=1))[:, None])
        return scores


class _Splits(NamedTuple):
    """The inner nodes of a tree. The root and every branch have a slot, which holds a split."""

    slots: Ints
    """The number of a split, or `_LEAF`. Slot 0 is the root's."""
    columns: Ints
    thresholds: Floats
    first_slots: Ints
    """For each split the slot of its branch 0, which those of its other branches follow."""


@compiled
def _class_weights(table: SplitTable, rows: Ints, weights: Floats) -> tuple[Floats, float, float]:
    """The weight of each class, their total, and the errors of a leaf."""
    counts, total, largest = np.zeros(table.classes), 0.0, 0.0
    for position in range(len(rows)):
        counts[table.labels[rows[position]]] += weights[position]
    for count in counts:
        total, largest = total + count, max(largest, count)
    return counts, total, total - largest


@compiled
def _divide(
    table: SplitTable, column: int, threshold: float, rows: Ints, weights: Floats
) -> list[tuple[int, float, Ints, Floats]]:
    """Each branch that has rows, its share and those rows. A missing value takes every branch."""
    size = table.cardinalities[column] or 2
    # Chains of positions: one for each branch, and a last for the missing values.
    heads, following = np.full(size + 1, -1), np.full(len(rows), -1)
    lengths, totals, known = np.zeros(size + 1, np.intp), np.zeros(size + 1), 0.0
    for position in range(len(rows) - 1, -1, -1):
        cell, branch = table.columns[column, rows[position]], size
        if not math.isnan(cell):
            branch = int(cell) if math.isnan(threshold) else int(cell > threshold)
            known += weights[position]
        following[position], heads[branch] = heads[branch], position
        lengths[branch] += 1
        totals[branch] += weights[position]

    parts = []
    for branch in range(size):
        if lengths[branch]:
            length, share, filled = lengths[branch] + lengths[size], totals[branch] / known, 0
            part, part_weights = np.zeros(length, np.intp), np.zeros(length)
            for position, fraction in ((heads[branch], 1.0), (heads[size], share)):
                while position >= 0:
                    part[filled], part_weights[filled] = (
                        rows[position],
                        fraction * weights[position],
                    )
                    position, filled = following[position], filled + 1
            parts.append((branch, share, part, part_weights))
    return parts


@compiled
def _grow(table: SplitTable, rows: Ints, weights: Floats) -> tuple[Ints, Ints, Floats, Ints]:
    """The fields of `_Splits`. Splits that save no training error are undone."""
    slots = [_LEAF]
    columns: list[int] = []
    thresholds = []
    first_slots = []
    origins = []
    as_leaf = []  # the errors of each split's node
    as_tree = [0.0]  # and of what is below it, after an entry for the root's parent
    stack = [(0, -1, 0, rows, weights)]
    while stack:
        slot, parent, depth, rows, weights = stack.pop()
        errors = _class_weights(table, rows, weights)[2]
        column, threshold = best_split(table, rows, weights)
        if column < 0 or depth == MAX_DEPTH:
            as_tree[parent + 1] += errors
            continue
        split = slots[slot] = len(columns)
        columns.append(column)
        thresholds.append(threshold)
        first_slots.append(len(slots))
        origins.append((slot, parent))
        as_leaf.append(errors)
        as_tree.append(0.0)
        for branch, _, part, part_weights in _divide(table, column, threshold, rows, weights):
            stack.append((len(slots) + branch, split, depth + 1, part, part_weights))
        for _ in range(table.cardinalities[column] or 2):
            slots.append(_LEAF)

    for split in range(len(columns) - 1, -1, -1):  # children before their parents
        slot, parent = origins[split]
        if as_tree[split + 1] >= as_leaf[split] - 1e-3:
            slots[slot] = _LEAF
        as_tree[parent + 1] += min(as_tree[split + 1], as_leaf[split])
    return np.array(slots), np.array(columns), np.array(thresholds), np.array(first_slots)


@compiled
def _prune(
    table: SplitTable, splits: _Splits, rows: Ints, weights: Floats, bound: tuple[float, float]
) -> None:
    """From below, replace each split by a leaf or by its largest branch if that should err less."""
    slots = splits.slots
    as_tree = np.zeros(len(slots) + 1)  # the expected errors below each slot; the last is unused
    # A split is met twice. The second time, after its children, it comes with its largest branch.
    stack = [(0, -1, -1, rows, weights)]
    while stack:
        slot, parent, largest, rows, weights = stack.pop()
        split = slots[slot]
        if split != _LEAF and largest < 0:
            parts = _divide(table, splits.columns[split], splits.thresholds[split], rows, weights)
            first, most = splits.first_slots[split], 0.0
            for branch, share, _, _ in parts:
                if share > most - 1e-9:
                    largest, most = first + branch, max(most, share)
            as_tree[slot] = 0.0
            stack.append((slot, parent, largest, rows, weights))
            for branch, _, part, part_weights in parts:
                stack.append((first + branch, slot, -1, part, part_weights))
            continue

        errors = _expected_errors(table, rows, weights, bound)
        if split != _LEAF:
            as_raised = _errors_below(table, splits, largest, rows, weights, bound)
            if errors <= min(as_tree[slot], as_raised) + _TOLERANCE:
                slots[slot] = _LEAF
            elif as_raised <= as_tree[slot] + _TOLERANCE:
                slots[slot] = slots[largest]
                stack.append((slot, parent, -1, rows, weights))
                continue
            else:
                errors = as_tree[slot]
        as_tree[parent] += errors


@compiled
def _errors_below(
    table: SplitTable,
    splits: _Splits,
    slot: int,
    rows: Ints,
    weights: Floats,
    bound: tuple[float, float],
) -> float:
    """The errors to expect of the subtree in `slot` if it had been given these rows."""
    errors, stack = 0.0, [(slot, rows, weights)]
    while stack:
        slot, rows, weights = stack.pop()
        split = splits.slots[slot]
        if split == _LEAF:
            errors += _expected_errors(table, rows, weights, bound)
            continue
        column, threshold = splits.columns[split], splits.thresholds[split]
        for branch, _, part, part_weights in _divide(table, column, threshold, rows, weights):
            stack.append((splits.first_slots[split] + branch, part, part_weights))
    return errors


@compiled
def _expected_errors(
    table: SplitTable, rows: Ints, weights: Floats, bound: tuple[float, float]
) -> float:
    """The upper confidence limit on a leaf's errors: exact for none, else Wilson's.

    `bound` is the confidence, and the standard deviations that go with it.
    """
    confidence, z = bound
    _, total, errors = _class_weights(table, rows, weights)
    if total <= 1e-6:
        return 0.0
    counted = max(errors, 1.0)
    limit = max(total, counted)
    if counted + 0.5 < total:
        rate = (counted + 0.5) / total
        spread = z * math.sqrt(rate * (1 - rate) / total + z * z / (4 * total * total))
        limit = total * (rate + z * z / (2 * total) + spread) / (1 + z * z / total)
    if errors >= 1:
        return limit
    for_none: float = total * (1 - confidence ** (1 / total))
    return for_none + errors * (limit - for_none)


@compiled
def _nodes(table: SplitTable, splits: _Splits, rows: Ints, weights: Floats) -> tuple[Any, ...]:
    """The arguments of `Tree`, with a node for each branch that some rows take."""
    models = []
    columns = []
    thresholds = []
    shares, origins = [1.0], [(-1, 0)]
    queue, node = [(0, rows, weights)], -1
    while node + 1 < len(queue):
        node += 1
        slot, rows, weights = queue[node]
        queue[node] = queue[0]  # frees the rows
        split = splits.slots[slot]
        models.append(_class_weights(table, rows, weights)[0])
        column = -1 if split == _LEAF else splits.columns[split]
        threshold = math.nan if split == _LEAF else splits.thresholds[split]
        columns.append(column)
        thresholds.append(threshold)
        if split != _LEAF:
            for branch, share, part, part_weights in _divide(
                table, column, threshold, rows, weights
            ):
                queue.append((splits.first_slots[split] + branch, part, part_weights))
                shares.append(share)
                origins.append((node, branch))
    return models, columns, thresholds, shares, origins
