"""C4.5's choice of a split (Quinlan 1993, and 1996 for numeric attributes)."""

import math

import numpy as np
from numpy.typing import NDArray

from sentprune.classifiers.base import Floats, Ints
from sentprune.classifiers.compiled import compiled

_SMALL = 1e-6


class Splitter:
    """Finds the best split of any rows of one table."""

    def __init__(
        self, values: Floats, cardinalities: Ints, labels: Ints, leaf_size: float = 2
    ) -> None:
        self.columns = np.ascontiguousarray(values.T)
        self.cardinalities, self.labels = cardinalities, labels
        self.classes, self.leaf_size = int(labels.max()) + 1, float(leaf_size)
        self._numeric = np.flatnonzero(cardinalities == 0)
        self._sorted = np.sort(self.columns, axis=1)
        # A nominal with nearly as many values as rows would drag up the average gain.
        averaged = cardinalities < 0.3 * len(values)
        self._averaged = averaged if averaged.any() else ~averaged

    def best(self, rows: Ints, weights: Floats) -> tuple[int, float]:
        """A column, or -1 for none, and its threshold, which is NaN for a nominal."""
        block = self.columns.take(rows, axis=1)
        order = block[self._numeric].argsort(axis=1)
        column, cut = _best_split(
            block,
            order,
            self.cardinalities,
            self._averaged,
            self.labels[rows],
            weights,
            self.classes,
            self.leaf_size,
        )
        if not math.isnan(cut):  # a threshold is always a value that occurs in the table
            cut = self._sorted[column, self._sorted[column].searchsorted(cut, "right") - 1]
        return column, cut


@compiled
def _bits(weight: float) -> float:
    return weight * math.log2(weight) if weight > _SMALL else 0.0


@compiled
def _information(counts: Floats) -> float:
    """Entropy in bits, times the total weight."""
    total = parts = 0.0
    for count in counts:
        total += count
        parts += _bits(count)
    return _bits(total) - parts


@compiled
def _nominal_gain(
    cells: Floats,
    size: int,
    labels: Ints,
    weights: Floats,
    classes: int,
    total: float,
    leaf_size: float,
) -> tuple[float, float]:
    """The gain (negative if the split is not allowed) and the split's own entropy."""
    counts, sizes, known = np.zeros((size, classes)), np.zeros(size + 1), np.zeros(classes)
    for row in range(len(cells)):
        if math.isnan(cells[row]):
            sizes[size] += weights[row]
        else:
            counts[int(cells[row]), labels[row]] += weights[row]
            sizes[int(cells[row])] += weights[row]
            known[labels[row]] += weights[row]
    gain, large = _information(known), 0
    for code in range(size):
        if sizes[code] > 0:
            gain -= _information(counts[code])
            large += int(sizes[code] > leaf_size - _SMALL)
    return (max(gain, 0.0) / total if large >= 2 else -1.0), _information(sizes) / total


@compiled
def _numeric_gain(
    cells: Floats,
    order: Ints,
    labels: Ints,
    weights: Floats,
    classes: int,
    total: float,
    leaf_size: float,
) -> tuple[float, float, float]:
    """As `_nominal_gain`, with the best cut. The gain pays for the choice among cuts."""
    below, above = np.zeros(classes), np.zeros(classes)
    count, known = 0, 0.0
    while count < len(order) and not math.isnan(cells[order[count]]):
        above[labels[order[count]]] += weights[order[count]]
        known += weights[order[count]]
        count += 1
    least = max(min(0.1 * known / classes, 25.0), leaf_size)
    before = _information(above)
    best, best_cut, best_left, left, cuts = 0.0, math.nan, 0.0, 0.0, 0
    for position in range(count - 1):
        row = order[position]
        below[labels[row]] += weights[row]
        above[labels[row]] -= weights[row]
        left += weights[row]
        low, high = cells[row], cells[order[position + 1]]
        if low < high and min(left, known - left) > least - _SMALL:
            cuts += 1
            gain = (before - _information(below) - _information(above)) / total
            if gain > best + _SMALL:
                middle = low / 2 + high / 2
                best, best_cut, best_left = gain, (middle if middle < high else low), left
    best -= math.log2(max(cuts, 1)) / total
    entropy = _bits(total) - _bits(best_left) - _bits(known - best_left) - _bits(total - known)
    return (best if best > _SMALL and count >= 2 * least else -1.0), entropy / total, best_cut


@compiled
def _best_split(
    block: Floats,
    order: Ints,
    cardinalities: Ints,
    averaged: NDArray[np.bool_],
    labels: Ints,
    weights: Floats,
    classes: int,
    leaf_size: float,
) -> tuple[int, float]:
    """The best gain ratio among the columns of at least average gain."""
    total, pure = 0.0, True
    for row in range(len(labels)):
        total += weights[row]
        pure = pure and labels[row] == labels[0]
    if pure or total < 2 * leaf_size - _SMALL:
        return -1, math.nan
    gains, entropies, cuts = np.zeros(len(block)), np.zeros(len(block)), np.zeros(len(block))
    gain_sum, allowed, numeric = 0.0, 0, 0
    for column in range(len(block)):
        if cardinalities[column]:
            gains[column], entropies[column] = _nominal_gain(
                block[column], cardinalities[column], labels, weights, classes, total, leaf_size
            )
            cuts[column] = math.nan
        else:
            gains[column], entropies[column], cuts[column] = _numeric_gain(
                block[column], order[numeric], labels, weights, classes, total, leaf_size
            )
            numeric += 1
        if gains[column] >= 0 and averaged[column]:
            gain_sum += gains[column]
            allowed += 1
    best, best_ratio = -1, 0.0
    for column in range(len(block) if allowed else 0):
        if gains[column] >= max(gain_sum / allowed - 1e-3, 0.0) and entropies[column] > _SMALL:
            ratio = gains[column] / entropies[column]
            if ratio > best_ratio + _SMALL:
                best, best_ratio = column, ratio
    return best, (cuts[best] if best >= 0 else math.nan)
