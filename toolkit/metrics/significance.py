"""Whether learners differ: tests over the folds of one table, and over several tables."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

SIGNIFICANCE = 0.05


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> tuple[float, float]:
    """t and its two-sided p for the per-fold differences between two learners.

    This is Nadeau and Bengio's (2003) test, as in Weka's Experimenter. Training sets overlap, so
    folds are not independent; `test_to_train`, the ratio of the sets' sizes, widens the variance to
    allow for that. Folds with no score (NaN) are passed over.
    """
    values = _finite(differences)
    if len(values) < 2:
        return 0.0, 1.0
    mean, error = float(values.mean()), _standard_error(values, test_to_train)
    if error < 1e-12:
        return (0.0, 1.0) if abs(mean) < 1e-12 else (math.copysign(math.inf, mean), 0.0)
    t = mean / error
    return t, float(2 * stats.t.sf(abs(t), len(values) - 1))


def corrected_margin(scores: ArrayLike, test_to_train: float) -> float:
    """Half the width of the 95% interval that goes with `corrected_t_test`."""
    values = _finite(scores)
    if len(values) < 2:
        return math.nan
    quantile = float(stats.t.isf(SIGNIFICANCE / 2, len(values) - 1))
    return quantile * _standard_error(values, test_to_train)


def _finite(values: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(values, float)
    return np.asarray(array[np.isfinite(array)])


def _standard_error(values: NDArray[np.float64], test_to_train: float) -> float:
    return math.sqrt((1 / len(values) + test_to_train) * float(values.var(ddof=1)))


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Each p, raised so that the chance of any false finding among them all stays below it.

    >>> holm([0.01, 0.04, 0.03]).round(2).tolist()
    [0.03, 0.06, 0.06]
    """
    values = np.asarray(p_values, float)
    order = np.argsort(values, kind="stable")
    adjusted = np.empty(len(values))
    adjusted[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return np.minimum(adjusted, 1)


@dataclass(frozen=True, eq=False)
class RankTest:
    """Learners compared over several tables, as Demšar (2006) advises."""

    name: str
    p: float
    """Of the hypothesis that all the learners are equally good."""
    mean_ranks: NDArray[np.float64]
    critical_difference: float
    """Nemenyi's: two learners differ if their mean ranks are at least this far apart."""
    pairwise_p: NDArray[np.float64]
    """Nemenyi's p for each pair of learners."""


def rank_test(scores: ArrayLike) -> RankTest:
    """Friedman's test on tables (rows) by learners, or the sign test where there are only two."""
    ranks = stats.rankdata(-np.round(np.asarray(scores, float), 12), axis=1)
    tables, learners = ranks.shape
    name, p = "Friedman's test" if learners > 2 else "the sign test", 1.0
    if decided := int((np.ptp(ranks, axis=1) > 0).sum()):
        if learners > 2:
            p = float(stats.friedmanchisquare(*ranks.T).pvalue)
        else:
            p = float(stats.binomtest(int((ranks[:, 0] == 1).sum()), decided).pvalue)
    means = ranks.mean(axis=0)
    error = math.sqrt(learners * (learners + 1) / (12 * tables))
    studentized = stats.studentized_range(learners, np.inf)
    pairwise = studentized.sf(np.abs(means[:, None] - means) / error)
    return RankTest(name, p, means, float(studentized.isf(SIGNIFICANCE)) * error, pairwise)
