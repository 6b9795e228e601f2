"""A second file as the test set of a table: the same columns, values and classes, by name."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sentprune.datasets import frames
from sentprune.datasets.cells import MISSING, distinct_cells
from sentprune.datasets.columns import with_known_class
from sentprune.datasets.read import read_batches
from sentprune.datasets.table import Attribute, Table, check_cells
from sentprune.errors import SentpruneError


def read_test_table(
    path: Path, like: Table, *, header: bool = True, encoding: str | None = None
) -> Table:
    """The rows of a file with the attributes of `like`. New classes follow those of `like`."""
    values, weights, names = [], [], []
    for batch in read_batches(path, like.attributes, header=header, encoding=encoding):
        (target,) = frames.match_columns(batch.names, [like.target], path)
        column = batch.names.index(target)
        names += [row[column] for row in batch.rows]
        values.append(batch.values)
        weights.append(np.ones(len(batch.rows)) if batch.weights is None else batch.weights)
        check_cells(path, len(names) * len(batch.names))

    positions, texts = distinct_cells(np.array(names, object))
    # A declared class may have spaces that cleaning a cell would take away.
    exact = frames.codes(pd.Series(names, dtype=object), Attribute(like.target, like.classes))
    unknown = {texts[position] for position in np.unique(positions[np.isnan(exact)])} - MISSING
    classes = (*like.classes, *sorted(unknown))
    labels = frames.codes(pd.Series(texts, dtype=object), Attribute(like.target, classes))
    labels = np.where(np.isnan(exact), labels[positions], exact)
    if np.isnan(exact).all():
        raise SentpruneError(
            f"{path} has no row with one of the classes {', '.join(like.classes[:10])} under "
            f"{like.target!r}. Give a labelled file, or use sentprune predict."
        )
    all_weights = np.concatenate(weights)
    table = replace(
        like,
        name=path.name,
        values=np.vstack(values),
        classes=classes,
        class_values=None,
        labels=np.nan_to_num(labels).astype(np.intp),
        weights=None if np.all(all_weights == 1) else all_weights,
        groups=None,
        candidates=None,
        rows=None,
    )
    return with_known_class(table, ~np.isnan(labels))
