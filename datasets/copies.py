"""Copied rows. Tested on its own copy, a classifier seems to know what it has only memorised."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sentprune.datasets.cells import FEW_VALUES, Floats
from sentprune.datasets.table import Table

# Columns are correlated, so rows coincide more often than independent ones would.
_TIMES_CHANCE = 15


def identical_rows(table: Table) -> NDArray[np.intp] | None:
    """A number for each row, which its copies share; None if there are no copies.

    Rows with the same features are copies only where chance cannot explain it: the table has a
    continuous column, and far more identical pairs than independent columns would give.
    """
    values = np.asarray(table.values) + 0.0  # minus zero becomes zero
    hashes = pd.util.hash_pandas_object(pd.DataFrame(values), index=False)
    numbers = pd.factorize(hashes)[0]
    _, firsts, sizes = np.unique(numbers, return_index=True, return_counts=True)
    if sizes.max() == 1:
        return None
    columns = list(zip(values[firsts].T, table.cardinalities, strict=True))
    if not any(_is_continuous(cells) for cells, size in columns if not size):
        return None
    # A row that fills much of the table, such as all zeros, is a typical row and no copy.
    typical = sizes > max(10 * np.median(sizes), len(table) / 20)
    chance = np.prod([_chance_of_a_tie(cells, nominal=size > 0) for cells, size in columns])
    if _pairs(sizes[~typical]) <= _TIMES_CHANCE * chance * _pairs(np.array([len(table)])):
        return None
    own = len(sizes) + np.arange(len(table))
    return np.asarray(pd.factorize(np.where(typical[numbers], own, numbers))[0], np.intp)


def group_copies(table: Table) -> Table:
    """The table with each row in one group with its copies; the same table if it has none.

    A candidate table keeps its sentences as groups: their rows are often alike, and are no copies.
    """
    copies = None if table.candidates else identical_rows(table)
    if copies is None:
        return table
    if table.groups is None:
        return replace(table, groups=copies)
    groups = len(table) + np.unique(table.groups, return_inverse=True)[1]
    links = coo_array((np.ones(len(table)), (copies, groups)), shape=(2 * len(table),) * 2)
    joined = connected_components(links, directed=False)[1][copies]
    return replace(table, groups=np.unique(joined, return_inverse=True)[1])


def _pairs(sizes: NDArray[np.intp]) -> float:
    return float(sizes @ (sizes - 1.0) / 2)


def _is_continuous(cells: Floats) -> bool:
    levels = np.unique(cells[~np.isnan(cells)])
    return len(levels) > (FEW_VALUES // 2 if np.any(levels % 1) else FEW_VALUES)


def _chance_of_a_tie(cells: Floats, *, nominal: bool) -> float:
    """That two rows agree in a column, judged from its cells in the distinct rows."""
    levels, counts = np.unique(cells, return_counts=True)
    observed = _pairs(counts) / _pairs(np.array([len(cells)]))
    known = levels[~np.isnan(levels)]
    if nominal or len(known) < 2:
        return max(observed, 1 / len(levels))
    # Distinct rows hide their ties, so ask also how many values the column's precision allows.
    lower, upper = np.nanpercentile(cells, [5, 95])
    precision = np.diff(known).min()
    return max(observed, float(precision / (upper - lower + precision)))
