"""A run's results as DataFrames: each classifier's, each fold's and each row's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sentprune.benchmarks.classifiers.design import METRICS
from sentprune.benchmarks.classifiers.leaderboard import Leaderboard
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable
from sentprune.datasets.table import Table
from sentprune.storage.delimited import defuse
from sentprune.storage.files import open_output


def as_frame(table: ResultTable) -> pd.DataFrame:
    return pd.DataFrame(table.rows, columns=[column.key for column in table.columns])


def row_numbers(table: Table) -> NDArray[np.intp]:
    """Each row's number in its file or frame, from 1."""
    return 1 + (np.arange(len(table)) if table.rows is None else table.rows)


def fold_scores(board: Leaderboard) -> ResultTable:
    rows: list[list[Cell]] = [
        [name, *place, len(fold.rows), *map(fold.score, METRICS), fold.seconds, _spec(fold)]
        for name, found in board.predictions.items()
        for place, fold in zip(_places(found), found.by_fold, strict=True)
    ]
    keys = ("classifier", "repeat", "fold", "rows", *METRICS, "seconds", "tuned")
    width = len(keys) - (not board.design.tune)
    columns = [ResultColumn(key) for key in keys[:width]]
    return ResultTable("Each fold's scores", columns, [row[:width] for row in rows])


def row_predictions(name: str, found: Predictions, classes: Sequence[Any]) -> pd.DataFrame:
    """In the order of repeats and rows. A classifier without probabilities gives 0 and 1."""
    table, labels = found.design.tested, pd.Index(classes)
    repeats, folds = np.repeat(_places(found), list(map(len, found.tests)), axis=0).T
    probabilities = found.class_scores
    if not found.has_probabilities:
        probabilities = (found.predicted[:, None] == np.arange(len(classes))).astype(float)
    columns = {
        "row": row_numbers(table)[found.rows],
        "classifier": name,
        "repeat": repeats,
        "fold": folds,
        "actual": labels[found.actual],
        "prediction": labels[found.predicted],
    }
    columns |= {f"probability_{c}": p for c, p in zip(table.classes, probabilities.T, strict=True)}
    return pd.DataFrame(columns).sort_values(["repeat", "row"], ignore_index=True)


def write_predictions(board: Leaderboard, path: Path) -> None:
    """One classifier at a time, since all of them together may be far larger than the table."""
    classes = list(map(defuse, board.design.tested.classes))
    with open_output(path) as file:
        for number, (name, found) in enumerate(board.predictions.items()):
            frame = row_predictions(defuse(name), found, classes)
            frame.to_csv(file, header=not number, index=False, lineterminator="\n")


def _spec(fold: Predictions) -> str:
    return str(fold.folds[0]["spec"])


def _places(found: Predictions) -> list[tuple[int, int]]:
    """Each fold's repeat and number, from 1. A repeat tests every row once."""
    sizes = np.array(list(map(len, found.tests)))
    repeats = ((np.cumsum(sizes) - sizes) // len(found.design.tested)).tolist()
    return [(repeat + 1, i - repeats.index(repeat) + 1) for i, repeat in enumerate(repeats)]
