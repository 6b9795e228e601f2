"""A labelled table: what classifiers learn from, whether it came from text or from a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sentprune.errors import SentpruneError, unknown_name

KEEP, REMOVE = "N", "Y"
CANDIDATE_CLASSES = (KEEP, REMOVE)
MAX_CELLS = 100_000_000


class ColumnError(SentpruneError, ValueError):
    """Rows whose columns do not fit a model. scikit-learn's tools expect a ValueError."""


@dataclass(frozen=True)
class Attribute:
    """A column of a table."""

    name: str
    values: tuple[str, ...] | None = None
    """The values of a nominal attribute, whose column holds indices into them; else None."""
    unit: str = field(default="", compare=False, repr=False)
    """What the file wrote beside each number, such as kg."""
    date_format: str = field(default="", compare=False, repr=False)
    """How the file wrote its dates, which the column holds as milliseconds since 1970."""

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Attribute":
        """The inverse of `vars`."""
        values = fields["values"]
        return cls(**{**fields, "values": values if values is None else tuple(values)})


class CodedValues(np.ndarray[Any, np.dtype[np.float64]]):
    """Rows by attributes, in which a nominal value is a code and a missing one is NaN.

    Two files number their values differently, so the array carries its `attributes` and its table's
    `classes`, and a classifier matches them by name. Choosing rows or columns, copying and pickling
    keep them. The result of arithmetic is a plain array.
    """

    attributes: tuple[Attribute, ...] | None
    classes: tuple[str, ...] | None

    def __new__(
        cls,
        values: ArrayLike,
        attributes: Sequence[Attribute] | None,
        classes: tuple[str, ...] | None = None,
    ) -> "CodedValues":
        coded = np.asarray(values).view(cls)
        coded.attributes = None if attributes is None else tuple(attributes)
        coded.classes = classes
        return coded

    def __array_finalize__(self, source: Any) -> None:
        same_columns = self.ndim == 2 and self.shape[1:] == np.shape(source)[1:]
        self.attributes = getattr(source, "attributes", None) if same_columns else None
        self.classes = getattr(source, "classes", None) if same_columns else None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        keys = key if isinstance(key, tuple) else (key,)
        if part.ndim != 2 or self.attributes is None or any(each is None for each in keys):
            return part
        if len(keys) == 1 or keys[1] is Ellipsis:
            return CodedValues(part, self.attributes, self.classes)
        columns = np.arange(self.shape[1])[keys[-1]].ravel()
        if len(columns) != part.shape[1]:
            return part
        return CodedValues(part, [self.attributes[column] for column in columns], self.classes)

    def take(self, indices: Any, axis: Any = None, *others: Any, **options: Any) -> Any:
        part = np.asarray(self).take(indices, axis, *others, **options)
        by_rows = axis == 0 and part.ndim == 2
        return CodedValues(part, self.attributes, self.classes) if by_rows else part

    def __reduce__(self) -> tuple[Any, ...]:
        return CodedValues, (np.asarray(self), self.attributes, self.classes)


@dataclass(frozen=True)
class CandidateRow:
    """Where a row of a candidate table comes from."""

    sentence: str
    kind: str
    tokens: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Table:
    """Feature values and a class for each row. `load_table` makes one."""

    name: str
    attributes: tuple[Attribute, ...]
    values: NDArray[np.float64]
    """Rows by attributes, as `CodedValues`."""
    classes: tuple[str, ...]
    labels: NDArray[np.intp]
    """Each row's class, as an index into `classes`."""
    weights: NDArray[np.float64] | None = None
    groups: NDArray[np.intp] | None = None
    """Rows of one group (for candidates, one sentence) share a fold in the grouped protocol."""
    candidates: tuple[CandidateRow, ...] | None = None
    """Set on candidate tables, whose classes are `CANDIDATE_CLASSES`."""
    parser: str = ""
    target: str = "class"
    """The name of the column that holds the class."""
    class_values: tuple[Any, ...] | None = None
    """The classes as a DataFrame holds them, which may be numbers or booleans."""
    rows: NDArray[np.intp] | None = None
    """Each row's position in its file or DataFrame; None if the table has them all, in order."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The columns that are no features, each with the reason."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", CodedValues(self.values, self.attributes, self.classes))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def cardinalities(self) -> tuple[int, ...]:
        """How many values each attribute has; 0 for a numeric one."""
        return tuple(len(attribute.values or ()) for attribute in self.attributes)

    def with_attributes(self, names: Sequence[str]) -> "Table":
        positions = {attribute.name: i for i, attribute in enumerate(self.attributes)}
        for name in names:
            if name not in positions:
                raise unknown_name("feature", name, positions)
        columns = [positions[name] for name in names]
        attributes = tuple(self.attributes[column] for column in columns)
        return replace(self, attributes=attributes, values=np.asarray(self.values)[:, columns])

    def with_rows(self, rows: NDArray[np.intp]) -> "Table":
        return replace(
            self,
            values=self.values[rows],
            labels=self.labels[rows],
            weights=None if self.weights is None else self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
            candidates=self.candidates and tuple(self.candidates[row] for row in rows),
            rows=np.asarray(rows) if self.rows is None else self.rows[rows],
        )


def check_cells(where: object, cells: float) -> None:
    if cells > MAX_CELLS:
        raise SentpruneError(f"{where} has over {MAX_CELLS:,} cells. Use a part of it.")
