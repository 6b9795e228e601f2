"""Evening out the classes of training rows, through imbalanced-learn."""

from dataclasses import replace
from typing import Any

import numpy as np

from sentprune.classifiers.base import Floats
from sentprune.classifiers.encoding import Indicators, check_array_size
from sentprune.datasets.table import Table

BALANCERS = ("none", "undersample", "oversample", "smote")
_NEIGHBOURS = 5


def balance(table: Table, method: str, seed: int) -> Table:
    """A table with as many rows of each class. Rows that SMOTE made up have no origin or group."""
    sizes = np.unique(table.labels, return_counts=True)[1]
    if method == "none" or sizes.min() == sizes.max():
        return table
    if method != "undersample":
        rows = len(sizes) * int(sizes.max())
        check_array_size("The table with even classes", rows, len(table.attributes))
    if method == "smote":
        return _smote(table, seed)
    from imblearn import over_sampling, under_sampling

    fewer = method == "undersample"
    kind = under_sampling.RandomUnderSampler if fewer else over_sampling.RandomOverSampler
    chosen, _ = kind(random_state=seed).fit_resample(np.arange(len(table))[:, None], table.labels)
    return table.with_rows(np.sort(chosen[:, 0]))


def _smote(table: Table, seed: int) -> Table:
    """New rows on the lines between a class's rows and their nearest neighbours.

    It runs on sparse indicators. imbalanced-learn's variants for nominals take memory in the number
    of values or the square of the rows.
    """
    from imblearn.over_sampling import SMOTE

    weights = np.ones(len(table)) if table.weights is None else table.weights
    cardinalities = np.array(table.cardinalities)
    # A two-valued nominal gets indicators like any other, so that it is not blended as a number.
    indicators = Indicators(
        np.asarray(table.values), np.where(cardinalities, cardinalities + 2, 0), np.ones(len(table))
    )
    inputs = indicators.sparse(np.asarray(table.values))
    # Two different values of a nominal are at distance 1, though they differ in two columns.
    inputs.data[inputs.indices >= len(indicators.plain)] *= np.sqrt(0.5)

    sizes, random = np.bincount(table.labels), np.random.default_rng(seed)
    values, labels = [np.asarray(table.values)], [table.labels]
    for label in np.flatnonzero((sizes > 0) & (sizes < sizes.max())).tolist():
        wanted = int(sizes.max() - sizes[label])
        if sizes[label] == 1:  # with no neighbour to move towards, a row can only be copied
            values.append(values[0][table.labels == label].repeat(wanted, axis=0))
        else:
            sampler = SMOTE(
                sampling_strategy={label: int(sizes.max())},
                k_neighbors=min(_NEIGHBOURS, int(sizes[label]) - 1),
                random_state=seed,
            )
            blends = sampler.fit_resample(inputs, table.labels)[0][len(table) :]
            values.append(_decode(blends, indicators, random))
        labels.append(np.full(wanted, label))
    invented = sum(map(len, labels[1:]))
    return replace(
        table,
        values=np.vstack(values),
        labels=np.concatenate(labels),
        weights=np.append(weights, np.full(invented, weights.mean())),
        groups=None,
        candidates=None,
        rows=None,
    )


def _decode(blends: Any, indicators: Indicators, random: np.random.Generator) -> Floats:
    """Each nominal takes the value of one of the two blended rows, more often the nearer one's."""
    plain = len(indicators.plain)
    values = np.tile(indicators.typical, (blends.shape[0], 1))
    values[:, indicators.plain] = blends[:, :plain].toarray() * indicators.span + indicators.low
    ones = blends[:, plain:].tocoo()
    ones.eliminate_zeros()
    chosen = np.flatnonzero(indicators.column_of_value >= 0)[ones.col]
    owners = indicators.offsets.searchsorted(chosen, "right") - 1
    # An exponential race: each value wins, and is the first of its cell, as often as its share.
    order = np.argsort(random.exponential(size=ones.nnz) / ones.data)
    cells = ones.row.astype(np.intp) * len(indicators.nominal) + owners
    won = order[np.unique(cells[order], return_index=True)[1]]
    values[ones.row[won], indicators.nominal[owners[won]]] = (chosen - indicators.offsets[owners])[
        won
    ]
    return values
