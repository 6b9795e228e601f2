"""The linear models in M5's nodes: least squares, thinned by Akaike's criterion."""

import math

import numpy as np

from sentprune.classifiers.base import Floats, Ints
from sentprune.classifiers.compiled import compiled

_RIDGE = 1e-8
# A standardised coefficient above this betrays collinear attributes.
_MAX_COEFFICIENT = 1.5


@compiled
def fit_linear(cells: Floats, target: Floats, weights: Floats) -> tuple[Floats, float]:
    """A coefficient for each row of `cells`, then the intercept; and the squared error."""
    terms, rows = cells.shape
    centred, means = np.zeros((terms + 1, rows)), np.zeros(terms + 1)
    for term in range(terms + 1):
        values = cells[term] if term < terms else target
        shift = total = 0.0
        for row in range(rows):  # measured from the first value, a constant's mean is exact
            shift += weights[row] * (values[row] - values[0])
            total += weights[row]
        means[term] = values[0] + shift / total
        for row in range(rows):
            centred[term, row] = (values[row] - means[term]) * math.sqrt(weights[row])
    model = _thinned(np.dot(centred, centred.T), rows)
    model[terms], misses, error = means[terms], centred[terms], 0.0
    for term in range(terms):
        if model[term]:
            model[terms] -= model[term] * means[term]
            for row in range(rows):
                misses[row] -= model[term] * centred[term, row]
    for row in range(rows):
        error += misses[row] ** 2
    return model, error


@compiled
def _solve(correlations: Floats, active: Ints, count: int, ridge: float) -> tuple[Floats, float]:
    """Standardised coefficients of the first `count` of `active`, and the unexplained variance."""
    target = len(correlations) - 1
    lower, solution = np.zeros((count + 1, count + 1)), np.zeros(count)
    for i in range(count + 1):  # Cholesky's factor, with the target as its last row
        for j in range(i + 1):
            rest = correlations[
                active[i] if i < count else target, active[j] if j < count else target
            ]
            for k in range(j):
                rest -= lower[i, k] * lower[j, k]
            lower[i, j] = rest / lower[j, j] if j < i else math.sqrt(max(rest, 0.0) + ridge)
    for i in range(count - 1, -1, -1):
        solution[i] = lower[count, i] / lower[i, i]
        for k in range(i):
            lower[count, k] -= lower[i, k] * solution[i]
    return solution, lower[count, count] ** 2


@compiled
def _drop(active: Ints, count: int, position: int) -> None:
    for i in range(position, count - 1):
        active[i] = active[i + 1]


@compiled
def _thinned(products: Floats, rows: int) -> Floats:
    """Coefficients from the centred cross-products of the terms and, last, the target."""
    terms = len(products) - 1
    spreads, active, count = np.zeros(terms + 1), np.zeros(terms, np.intp), 0
    for i in range(terms + 1):
        spreads[i] = math.sqrt(products[i, i])
        for j in range(i + 1):
            products[i, j] /= spreads[i] * spreads[j]
        if i < terms and spreads[i] > 0:
            active[count] = i
            count += 1
    coefficients, ridge = np.zeros(terms + 1), max(_RIDGE / rows, 1e-11)
    if spreads[terms] == 0:
        return coefficients

    while True:
        solution, full_error = _solve(products, active, count, ridge)
        largest = 0
        for i in range(count):
            largest = i if abs(solution[i]) > abs(solution[largest]) else largest
        if count == 0 or abs(solution[largest]) <= _MAX_COEFFICIENT:
            break
        _drop(active, count, largest)
        count -= 1

    freedom = rows - count - 1
    best = freedom + 2.0 * count
    while True:
        smallest = 0
        for term in range(terms):
            coefficients[term] = 0.0
        for i in range(count):
            coefficients[active[i]] = solution[i] * spreads[terms] / spreads[active[i]]
            smallest = i if abs(solution[i]) < abs(solution[smallest]) else smallest
        if count == 0:
            return coefficients
        _drop(active, count, smallest)
        count -= 1
        solution, error = _solve(products, active, count, ridge)
        akaike = error / full_error * freedom + 2 * count
        if akaike >= best:
            return coefficients
        best = akaike
