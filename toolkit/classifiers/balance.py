"""Evening out the classes of training rows, through imbalanced-learn."""

from dataclasses import replace

import numpy as np

from sentprune.classifiers.base import fill_missing, typical_values
from sentprune.datasets.table import Table

BALANCERS = ("none", "undersample", "oversample", "smote")
_NEIGHBOURS = 5


def balance(table: Table, method: str, seed: int) -> Table:
    """A table with as many rows of each class. Rows that SMOTE made up have no origin or group."""
    sizes = np.unique(table.labels, return_counts=True)[1]
    if method == "none" or len(sizes) < 2:
        return table
    from imblearn import over_sampling, under_sampling

    # SMOTE needs a neighbour to move towards; a class of one row can only be copied.
    if method != "smote" or sizes.min() < 2:
        fewer = method == "undersample"
        kind = under_sampling.RandomUnderSampler if fewer else over_sampling.RandomOverSampler
        rows, _ = kind(random_state=seed).fit_resample(np.arange(len(table))[:, None], table.labels)
        return table.with_rows(np.sort(rows[:, 0]))

    cardinalities = np.array(table.cardinalities)
    weights = np.ones(len(table)) if table.weights is None else table.weights
    values = fill_missing(table.values, typical_values(table.values, cardinalities, weights))
    # Neighbours are found by distance, which must not depend on the columns' units.
    scale = np.where(cardinalities > 0, 0, np.ptp(values, axis=0))
    scale[scale == 0] = 1
    settings = {"random_state": seed, "k_neighbors": min(_NEIGHBOURS, int(sizes.min()) - 1)}
    if cardinalities.all():
        sampler = over_sampling.SMOTEN(**settings)
    elif cardinalities.any():
        sampler = over_sampling.SMOTENC(np.flatnonzero(cardinalities).tolist(), **settings)
    else:
        sampler = over_sampling.SMOTE(**settings)
    resampled, labels = sampler.fit_resample(values / scale, table.labels)
    invented = np.asarray(resampled[len(table) :], float) * scale
    return replace(
        table,
        values=np.vstack([table.values, invented]),
        labels=labels,
        weights=np.append(weights, np.full(len(invented), weights.mean())),
        groups=None,
        candidates=None,
    )
