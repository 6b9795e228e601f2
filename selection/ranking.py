"""Information gain and gain ratio, with numeric features cut as Fayyad and Irani (1993) do."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from sentprune.datasets.table import Table

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


def feature_scores(table: Table, method: str) -> Floats:
    """Each feature's `info-gain`, in bits, or its `gain-ratio`."""
    weights = np.ones(len(table)) if table.weights is None else table.weights
    classes, scores = len(table.classes), []
    for cells, size in zip(table.values.T, table.cardinalities, strict=True):
        known = ~np.isnan(cells) & (weights > 0)
        distinct, codes = np.unique(cells[known], return_inverse=True)
        counts = np.zeros((len(distinct), classes))
        np.add.at(counts, (codes, table.labels[known]), weights[known])
        if len(distinct) < 2:
            scores.append(0.0)
            continue
        if not size:
            counts = np.add.reduceat(counts, _interval_starts(counts))
        missing = np.bincount(table.labels[~known], weights[~known], classes)
        counts += np.outer(counts.sum(axis=1) / counts.sum(), missing)
        gain = max(0.0, float(_information(counts.sum(axis=0)) - _information(counts).sum()))
        scale = counts.sum() if method == "info-gain" else float(_information(counts.sum(axis=1)))
        scores.append(gain / scale if len(counts) > 1 else 0.0)
    return np.array(scores)


def rank_features(table: Table, method: str) -> list[int]:
    """Columns from best to worst; equal ones keep their order."""
    return [int(i) for i in np.argsort(-feature_scores(table, method).round(12), kind="stable")]


def _information(counts: Floats) -> Floats:
    """Entropy in bits along the last axis, times the weight there."""
    total = counts.sum(axis=-1)
    return np.asarray((xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)) / math.log(2))


def _interval_starts(counts: Floats) -> list[int]:
    """Cut the sorted values (rows of class weights) while a cut pays for its description."""
    starts, pending = [], [(0, len(counts))]
    while pending:
        start, end = pending.pop()
        cut = _best_cut(counts[start:end])
        if cut:
            pending += [(start + cut, end), (start, start + cut)]
        else:
            starts.append(start)
    return starts


def _best_cut(counts: Floats) -> int:
    if len(counts) < 2:
        return 0
    below, above = counts.cumsum(axis=0)[:-1], counts[::-1].cumsum(axis=0)[-2::-1]
    remaining = _information(below) + _information(above)
    best = int(remaining.round(9).argmin())
    parts = np.array([counts.sum(axis=0), below[best], above[best]])
    classes = (parts > 0).sum(axis=1)
    whole, left, right = classes * _information(parts) / parts.sum(axis=1)
    cost = math.log2(len(below)) + math.log2(3 ** int(classes[0]) - 2) - (whole - left - right)
    gain = _information(parts[0]) - remaining[best]
    return best + 1 if gain > max(cost, 1e-9) else 0
