"""Paths through the subsets of features, with one subset of each size."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from sentprune.datasets.table import Table
from sentprune.selection.ranking import rank_features

RANKERS = ("gain-ratio", "info-gain")
METHODS = (*RANKERS, "backward")
Subset = tuple[int, ...]
"""Columns, in rising order. A nominal feature is one column, so its indicators move together."""


def subset_path(table: Table, method: str, merit: Callable[[Subset], float]) -> list[Subset]:
    """The subsets that `method` tries, from one feature to all. Only `backward` uses `merit`."""
    if method not in RANKERS:
        return _eliminate_backward(len(table.attributes), merit)
    ranked = rank_features(table, method)
    return [tuple(sorted(ranked[:size])) for size in range(1, len(ranked) + 1)]


def first_best(merits: Sequence[float]) -> int:
    """The position of the highest merit. On a path, a tie thus goes to the smaller subset."""
    return int(np.nan_to_num(np.round(merits, 12), nan=-np.inf).argmax())


class _Unfitted(BaseEstimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        return self


def _eliminate_backward(columns: int, merit: Callable[[Subset], float]) -> list[Subset]:
    from mlxtend.feature_selection import SequentialFeatureSelector

    # mlxtend would average a score over folds, where the paper pools the predictions. So it is
    # given one row of column numbers, and the scorer cross-validates the columns that it receives.
    search = SequentialFeatureSelector(
        _Unfitted(),
        k_features=1,
        forward=False,
        cv=0,
        scoring=lambda _, row, __: merit(tuple(sorted(row[0].tolist()))),
    )
    search.fit(np.arange(columns)[None], np.zeros(1))
    if search.interrupted_:
        raise KeyboardInterrupt
    subsets = (search.subsets_[size]["feature_idx"] for size in range(1, columns + 1))
    return [tuple(sorted(map(int, subset))) for subset in subsets]
