"""LogitBoost over one-attribute regressions (Friedman et al. 2000): Weka's SimpleLogistic."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sentprune.classifiers.base import Floats, Ints, ProbabilityClassifier
from sentprune.classifiers.compiled import compiled
from sentprune.classifiers.encoding import Indicators, LinearClassifier
from sentprune.classifiers.logistic import probabilities

FOLDS = 5
NO_ROWS = np.empty(0, np.intp)
_PATIENCE = 50
_MAX_RESPONSE = 3.0
_NOISE = 1e-10


class SimpleLogistic(LinearClassifier, ProbabilityClassifier):
    """A logistic model that takes in an attribute a round.

    It stops after `iterations` rounds, or by default when cross-validation says so.
    """

    def __init__(
        self, cardinalities: Sequence[int] | None = None, iterations: int | None = None
    ) -> None:
        self.cardinalities = cardinalities
        self.iterations = iterations

    def _fit(self, values: Floats, labels: Ints, weights: Floats) -> None:
        self.indicators_ = Indicators(values, self.cardinalities_, weights)
        booster = Booster(self.indicators_, values, labels, weights)
        rounds = self.iterations or booster.choose_rounds(500)
        self.model_, _, _ = booster.boost(booster.blank, np.arange(len(values)), NO_ROWS, rounds)

    def _score(self, values: Floats) -> Floats:
        return probabilities(self.model_, self.indicators_.sparse(values))


def inner_folds(labels: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Training and held-out rows, made by dealing out each class in turn."""
    fold = np.empty(len(labels), np.intp)
    fold[labels.argsort(kind="stable")] = np.arange(len(labels)) % FOLDS
    for number in range(min(FOLDS, len(labels))):
        yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)


class Booster:
    """Boosts on any rows of one table."""

    def __init__(self, indicators: Indicators, values: Floats, labels: Ints, weights: Floats):
        scaled, ones = indicators.split(values)
        self.table = (np.ascontiguousarray(scaled), np.ascontiguousarray(ones), labels, weights)
        self.labels = labels
        self.blank = np.zeros((labels.max() + 1, indicators.width + 1))

    def boost(
        self, start: Floats, rows: Ints, held_out: Ints, rounds: int
    ) -> tuple[Floats, float, float]:
        """`start` after more rounds on `rows`, and its errors on them and on `held_out`."""
        model = start.copy() if rounds else start
        errors, held_out_errors, _ = _boost(*self.table, rows, held_out, model, rounds, np.empty(0))
        return model, errors, held_out_errors

    def choose_rounds(self, limit: int) -> int:
        total = np.zeros(limit + 1)
        for rows, held_out in inner_folds(self.labels):
            curve = np.zeros(len(total))
            _, _, limit = _boost(*self.table, rows, held_out, self.blank.copy(), limit, curve)
            total += curve
        return int(total[: limit + 1].round(9).argmin())


@compiled
def _errors(scores: Floats, labels: Ints, weights: Floats, rows: range) -> float:
    wrong = 0.0
    for row in rows:
        best = 0
        for label in range(1, len(scores)):
            if scores[label, row] > scores[best, row]:
                best = label
        if best != labels[row]:
            wrong += weights[row]
    return wrong


@compiled
def _residuals(scores: Floats, labels: Ints, residuals: Floats) -> None:
    """y - p for each class that is fitted; of two classes that is the first alone."""
    for row in range(residuals.shape[1]):
        if len(scores) == 2:
            residuals[0, row] = (labels[row] == 0) - 1 / (1 + math.exp(-2 * scores[0, row]))
            continue
        top, total = scores[0, row], 0.0
        for label in range(len(scores)):
            top = max(top, scores[label, row])
        for label in range(len(scores)):
            residuals[label, row] = math.exp(scores[label, row] - top)
            total += residuals[label, row]
        for label in range(len(scores)):
            residuals[label, row] = (labels[row] == label) - residuals[label, row] / total


@compiled
def _best_line(
    numbers: Floats,
    ones: NDArray[np.uint32],
    residuals: Floats,
    weights: Floats,
    work: Floats,
    sums: Floats,
) -> tuple[int, float, float]:
    """The column (or -1), slope and intercept of the best weighted fit to the working response.

    The response is z = (y - p) / w with w = p (1 - p), clipped. So w z is the residual, and an
    indicator needs only two sums over its own rows.
    """
    weight, pull = work[0], work[1]
    total = total_pull = 0.0
    for row in range(len(residuals)):
        miss = abs(residuals[row])
        weight[row] = weights[row] * miss * max(1 - miss, 1 / _MAX_RESPONSE)
        pull[row] = weights[row] * residuals[row]
        total += weight[row]
        total_pull += pull[row]
    for column in range(len(numbers)):
        cells = numbers[column]
        first = second = cross = 0.0
        for row in range(len(residuals)):
            first += weight[row] * cells[row]
            second += weight[row] * cells[row] * cells[row]
            cross += pull[row] * cells[row]
        sums[column, 0], sums[column, 1], sums[column, 2] = first, cross, second
    for column in range(len(numbers), len(sums)):
        sums[column, 0] = sums[column, 1] = 0.0
    for row in range(len(residuals)):
        row_weight, row_pull = weight[row], pull[row]
        for nominal in range(ones.shape[1]):
            sums[ones[row, nominal], 0] += row_weight
            sums[ones[row, nominal], 1] += row_pull
    best, best_gain, slope, intercept = -1, -1.0, 0.0, 0.0
    inverse = 1 / total
    for column in range(len(sums)):
        first = sums[column, 0]
        second = sums[column, 2] if column < len(numbers) else first
        variance = second - first * first * inverse
        covariance = sums[column, 1] - first * total_pull * inverse
        if variance > _NOISE * second and covariance**2 > best_gain * variance * (1 + _NOISE):
            best, best_gain, slope = column, covariance**2 / variance, covariance / variance
            intercept = (total_pull - slope * first) * inverse
    return best, slope, intercept


@compiled
def _boost(
    scaled: Floats,
    all_ones: Ints,
    all_labels: Ints,
    all_weights: Floats,
    rows: Ints,
    held_out: Ints,
    model: Floats,
    rounds: int,
    curve: Floats,
) -> tuple[float, float, int]:
    """Update `model`; return its errors on `rows` and on `held_out`, and the rounds done.

    A `curve` that is not empty receives the held-out errors after each round, and boosting then
    stops once they have long ceased to fall.
    """
    classes, plain, fitted = len(model), scaled.shape[1], len(rows)
    count = fitted + len(held_out)
    numbers, scores = np.zeros((plain, count)), np.zeros((classes, count))
    ones = np.zeros((count, all_ones.shape[1]), np.uint32)
    labels, weights = np.zeros(count, np.intp), np.zeros(count)
    # Columns are renumbered, so that a round costs nothing for values that these rows lack.
    local, columns = np.zeros(model.shape[1], np.intp), np.zeros(model.shape[1], np.intp)
    owners, width = np.zeros(model.shape[1], np.intp), plain
    for row in range(count):
        source = rows[row] if row < fitted else held_out[row - fitted]
        labels[row], weights[row] = all_labels[source], all_weights[source]
        for label in range(classes):
            scores[label, row] = model[label, -1]
        for column in range(plain):
            numbers[column, row], columns[column] = scaled[source, column], column
            for label in range(classes):
                scores[label, row] += model[label, column] * scaled[source, column]
        for nominal in range(ones.shape[1]):
            column = all_ones[source, nominal]
            if not local[column]:
                columns[width], owners[width] = column, nominal
                width += 1
                local[column] = width
            ones[row, nominal] = local[column] - 1
            for label in range(classes):
                scores[label, row] += model[label, column]

    # With two classes the second fit is the first's mirror image.
    fits = 1 if classes == 2 else classes
    residuals, work, sums = np.zeros((fits, fitted)), np.zeros((2, count)), np.zeros((width, 3))
    chosen, lines, line = np.zeros(fits, np.intp), np.zeros((fits, 2)), work[0]
    done = best_round = 0
    while True:
        if len(curve):
            curve[done] = _errors(scores, labels, weights, range(fitted, count))
            best_round = done if curve[done] < curve[best_round] else best_round
        if done == rounds or (len(curve) and done > best_round + _PATIENCE):
            break
        _residuals(scores, labels, residuals)
        usable = False
        for fit in range(fits):
            chosen[fit], lines[fit, 0], lines[fit, 1] = _best_line(
                numbers, ones, residuals[fit], weights, work, sums
            )
            usable = usable or chosen[fit] >= 0
        if not usable:
            break
        for fit in range(fits):
            column, slope, intercept = max(chosen[fit], 0), lines[fit, 0], lines[fit, 1]
            if column < plain:
                for row in range(count):
                    line[row] = intercept + slope * numbers[column, row]
            else:
                for row in range(count):
                    line[row] = intercept + slope * (ones[row, owners[column]] == column)
            # LogitBoost also subtracts the classes' mean fit, which changes no probability.
            for label in range(fit, classes if fits == 1 else fit + 1):
                step = (1 if label == fit else -1) * (classes - 1) / classes
                model[label, columns[column]] += step * slope
                model[label, -1] += step * intercept
                for row in range(count):
                    scores[label, row] += step * line[row]
        done += 1
    errors = _errors(scores, labels, weights, range(fitted))
    return errors, _errors(scores, labels, weights, range(fitted, count)), done
