"""Labelled tables from CSV and ARFF files.

Compression imports this module and must start without pandas, so the readers load on first use.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sentprune.datasets.table import CANDIDATE_CLASSES, Table
from sentprune.errors import warn
from sentprune.features.sets import expand


def load_table_file(
    path: Path,
    *,
    target: str | None = None,
    group: str | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    header: bool = True,
    encoding: str | None = None,
) -> Table:
    """The table in a file, with the options of `load_table`."""
    from sentprune.datasets.columns import make_table
    from sentprune.datasets.read import read_file

    file = read_file(path, header=header, encoding=encoding)
    if features and file.candidates:
        features = expand(features)
    named = (*features, target or file.frame.columns[-1])
    for column, remark in file.remarks.items():
        if column not in ignore and (column in named or not features):
            warn(remark)
    table = make_table(
        file.frame, name=path.name, target=target, group=group, features=features, ignore=ignore
    )
    if file.candidates is None:
        return table
    rows = range(len(table)) if table.rows is None else table.rows
    candidates = tuple(file.candidates[row] for row in rows)
    numbers: dict[str, int] = {}
    sentences = np.array([numbers.setdefault(each.sentence, len(numbers)) for each in candidates])
    return replace(
        table,
        groups=sentences if table.groups is None else table.groups,
        candidates=candidates if table.classes == CANDIDATE_CLASSES else None,
        parser=file.parser,
    )
