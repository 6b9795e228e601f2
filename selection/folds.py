"""Stratified folds, shared by everything that is compared."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from sentprune.datasets.table import Table
from sentprune.errors import SentpruneError

_MOST_BALANCED_GROUPS = 5000


class Split(NamedTuple):
    """The rows to train on, and the rows to test on."""

    train: NDArray[np.intp]
    test: NDArray[np.intp]


def cross_validation_splits(table: Table, folds: int, seed: int, *, grouped: bool) -> list[Split]:
    assigned = assign_folds(table, folds, seed, grouped=grouped)
    return [
        Split(np.flatnonzero(assigned != fold), np.flatnonzero(assigned == fold))
        for fold in np.unique(assigned)
    ]


def assign_folds(table: Table, folds: int, seed: int, *, grouped: bool = False) -> NDArray[np.intp]:
    """The fold in which each row is tested. With `grouped`, a group's rows share one."""
    groups = table.groups if grouped else None
    count, unit = (len(table), "rows") if groups is None else (len(np.unique(groups)), "groups")
    if count < folds:
        raise SentpruneError(
            f"{table.name} has {count} {unit}, fewer than the {folds} folds. "
            f"Add {unit}, or lower --folds."
        )
    if groups is not None and count > _MOST_BALANCED_GROUPS:
        # StratifiedGroupKFold places groups one by one. So many even out by their first rows alone.
        _, firsts, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
        return assign_folds(table.with_rows(firsts), folds, seed)[group_of_row]
    assigned = np.empty(len(table), np.intp)
    if np.bincount(table.labels).max() < folds:
        # scikit-learn refuses these; dealing the classes out in turn is as stratified as can be.
        units = np.arange(len(table)) if groups is None else groups
        order = np.lexsort((np.random.default_rng(seed).random(len(table)), table.labels))
        turn = {unit: i % folds for i, unit in enumerate(dict.fromkeys(units[order]))}
        return np.array([turn[unit] for unit in units])
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitter = kind(folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        for fold, (_, test) in enumerate(splitter.split(table.values, table.labels, groups)):
            assigned[test] = fold
    return assigned
