"""C4.5's choice of a split (Quinlan 1993, and 1996 for numeric attributes)."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sentprune.classifiers.base import Floats, Ints
from sentprune.classifiers.compiled import compiled

_SMALL = 1e-6


class SplitTable(NamedTuple):
    """One table, in the form that `best_split` searches."""

    columns: Floats
    sorted_columns: Floats
    cardinalities: Ints
    averaged: NDArray[np.bool_]
    """The columns that count towards the average gain."""
    labels: Ints
    classes: int
    leaf_size: float

    @classmethod
    def of(cls, values: Floats, cardinalities: Ints, labels: Ints, leaf_size: float = 2) -> Self:
        columns = np.array(values.T, order="C")
        # A nominal with nearly as many values as rows would drag up the average gain.
        averaged = cardinalities < 0.3 * len(values)
        return cls(
            columns,
            np.sort(columns, axis=1),
            cardinalities,
            averaged if averaged.any() else ~averaged,
            labels,
            int(labels.max()) + 1,
            float(leaf_size),
        )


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
    cells: Floats, labels: Ints, weights: Floats, classes: int, total: float, leaf_size: float
) -> tuple[float, float, float]:
    """As `_nominal_gain`, with the best cut. The gain pays for the choice among cuts."""
    order = np.argsort(cells)
    below, above = np.zeros(classes), np.zeros(classes)
    count, known = 0, 0.0
    while count < len(order) and not math.isnan(cells[order[count]]):
        above[labels[order[count]]] += weights[order[count]]
        known += weights[order[count]]
        count += 1
    least = max(min(0.1 * known / classes, 25.0), leaf_size)
    before = _information(above)
    # Logarithms take most of the time, so a class keeps its own until one of its rows has moved.
    class_bits = np.full(classes, np.nan)
    best, best_cut, best_left, left, cuts = 0.0, math.nan, 0.0, 0.0, 0
    for position in range(count - 1):
        row = order[position]
        below[labels[row]] += weights[row]
        above[labels[row]] -= weights[row]
        class_bits[labels[row]] = math.nan
        left += weights[row]
        low, high = cells[row], cells[order[position + 1]]
        if low < high and min(left, known - left) > least - _SMALL:
            cuts += 1
            after = _bits(left) + _bits(known - left)
            for label in range(classes):
                if math.isnan(class_bits[label]):
                    class_bits[label] = _bits(below[label]) + _bits(above[label])
                after -= class_bits[label]
            gain = (before - after) / total
            if gain > best + _SMALL:
                middle = low / 2 + high / 2
                best, best_cut, best_left = gain, (middle if middle < high else low), left
    best -= math.log2(max(cuts, 1)) / total
    entropy = _bits(total) - _bits(best_left) - _bits(known - best_left) - _bits(total - known)
    return (best if best > _SMALL and count >= 2 * least else -1.0), entropy / total, best_cut


@compiled
def best_split(table: SplitTable, rows: Ints, weights: Floats) -> tuple[int, float]:
    """The column with the best gain ratio among those of at least average gain, or -1 for none.

    With it comes its threshold, which is NaN for a nominal.
    """
    labels, cells = np.zeros(len(rows), np.intp), np.zeros(len(rows))
    total, pure = 0.0, True
    for position in range(len(rows)):
        labels[position] = table.labels[rows[position]]
        total += weights[position]
        pure = pure and labels[position] == labels[0]
    if pure or total < 2 * table.leaf_size - _SMALL:
        return -1, math.nan

    width = len(table.columns)
    gains, entropies, cuts = np.zeros(width), np.zeros(width), np.full(width, np.nan)
    gain_sum, allowed = 0.0, 0
    for column in range(width):
        for position in range(len(rows)):
            cells[position] = table.columns[column, rows[position]]
        size = table.cardinalities[column]
        if size:
            gains[column], entropies[column] = _nominal_gain(
                cells, size, labels, weights, table.classes, total, table.leaf_size
            )
        else:
            gains[column], entropies[column], cuts[column] = _numeric_gain(
                cells, labels, weights, table.classes, total, table.leaf_size
            )
        if gains[column] >= 0 and table.averaged[column]:
            gain_sum += gains[column]
            allowed += 1

    best, best_ratio = -1, 0.0
    for column in range(width if allowed else 0):
        if gains[column] >= max(gain_sum / allowed - 1e-3, 0.0) and entropies[column] > _SMALL:
            ratio = gains[column] / entropies[column]
            if ratio > best_ratio + _SMALL:
                best, best_ratio = column, ratio
    if best < 0 or table.cardinalities[best]:
        return best, math.nan
    return best, _largest_up_to(table.sorted_columns[best], cuts[best])


@compiled
def _largest_up_to(ordered: Floats, cut: float) -> float:
    """A threshold is always a value that occurs in the table."""
    low, high = 0, len(ordered)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if ordered[middle] <= cut else (low, middle)
    return float(ordered[low])
