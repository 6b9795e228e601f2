"""From the columns of an ARFF or CSV file to a table: its class, its groups, what is left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sentprune.datasets.table import CANDIDATE_CLASSES, Attribute, CandidateRow, Table
from sentprune.errors import SentpruneError, unknown_name, warn

MAX_CELLS = 100_000_000
_MAX_CLASSES = 200


@dataclass(frozen=True)
class Column:
    attribute: Attribute
    cells: NDArray[np.float64]
    line: int
    """Where the file names the column."""
    unusable: str = ""
    """Why the column is no feature, though it may still serve as the class or the group."""
    as_class: "Column | None" = None
    """The nominal reading of a column whose numbers may be the names of classes."""


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[Column]
    weights: NDArray[np.float64] | None = None
    candidates: tuple[CandidateRow, ...] | None = None
    parser: str = ""


def check_cells(path: Path, rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise SentpruneError(
            f"{path} has over {MAX_CELLS:,} cells ({columns:,} columns). Use a part of it."
        )


def make_table(path: Path, sheet: Sheet, target: str | None, group: str | None) -> Table:
    """The class is the column `target`, by default the last one that is not `group`."""
    grouping = None if group is None else _find(sheet.columns, group)
    others = [column for column in sheet.columns if column is not grouping]
    chosen = _find(sheet.columns, target) if target is not None else (others or sheet.columns)[-1]
    if chosen is grouping:
        raise SentpruneError(f"{path}: {group!r} cannot be both class and group. Change --group.")
    label = _as_class(path, chosen.as_class or chosen)
    others = [column for column in others if column is not chosen]
    features = [column for column in others if not column.unusable]
    left_out = ", ".join(f"{c.attribute.name!r} ({c.unusable})" for c in others if c.unusable)
    if not features:
        raise SentpruneError(
            f"{path}, line {label.line}: no column is left to predict the class from"
            f"{f' but {left_out}' if left_out else ''}. Add numeric or nominal columns."
        )
    if left_out:
        warn(f"{path}: left out {left_out}.")
    labelled = ~np.isnan(label.cells)
    if not labelled.all():
        warn(f"{path}: left out {(~labelled).sum()} rows with no {label.attribute.name!r}.")
    classes = label.attribute.values or ()
    is_candidates = sheet.candidates is not None and classes == CANDIDATE_CLASSES
    groups = None if grouping is None else _group_numbers(grouping.cells)
    if groups is None and sheet.candidates:
        numbers: dict[str, int] = {}
        groups = np.array([numbers.setdefault(c.sentence, len(numbers)) for c in sheet.candidates])
    table = Table(
        name=path.name,
        attributes=tuple(column.attribute for column in features),
        values=np.column_stack([column.cells for column in features]),
        classes=classes,
        labels=np.nan_to_num(label.cells).astype(np.intp),
        weights=sheet.weights,
        groups=groups,
        candidates=sheet.candidates if is_candidates else None,
        parser=sheet.parser,
    )
    return table if labelled.all() else table.with_rows(np.flatnonzero(labelled))


def _find(columns: Sequence[Column], name: str) -> Column:
    exact = [column for column in columns if column.attribute.name == name]
    loose = [c for c in columns if c.attribute.name.casefold() == name.strip().casefold()]
    if not exact and len(loose) != 1:
        raise unknown_name("column", name, [column.attribute.name for column in columns])
    return (exact or loose)[0]


def _as_class(path: Path, column: Column) -> Column:
    where = f"{path}, line {column.line}: the class {column.attribute.name!r}"
    present = np.unique(column.cells[~np.isnan(column.cells)])
    fix = "Name a nominal column with --target."
    if not len(present):
        raise SentpruneError(f"{where} has no values. Add labelled rows, or change --target.")
    if column.attribute.values is None:
        raise SentpruneError(f"{where} is numeric, which is regression, not classification. {fix}")
    if len(present) == 1:
        only = column.attribute.values[int(present[0])]
        raise SentpruneError(
            f"{where} has one class only, {only!r}. Add rows of another, or change --target."
        )
    if len(present) > _MAX_CLASSES or len(present) == len(column.cells) > 10:
        raise SentpruneError(f"{where} has {len(present)} values, too many for classes. {fix}")
    return column


def _group_numbers(cells: NDArray[np.float64]) -> NDArray[np.intp]:
    """A row with no group is a group of its own."""
    return np.unique(cells, return_inverse=True, equal_nan=False)[1]
