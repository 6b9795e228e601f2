"""A labelled table: what classifiers learn from, whether it came from text or from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sentprune.errors import unknown_name

KEEP, REMOVE = "N", "Y"
CANDIDATE_CLASSES = (KEEP, REMOVE)


@dataclass(frozen=True)
class Attribute:
    name: str
    values: tuple[str, ...] | None = None
    """The values of a nominal attribute, whose column holds indices into them; else None."""


@dataclass(frozen=True)
class CandidateRow:
    """Where a row of a candidate table comes from."""

    sentence: str
    kind: str
    tokens: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    attributes: tuple[Attribute, ...]
    values: NDArray[np.float64]
    """Rows by attributes; NaN is a missing value."""
    classes: tuple[str, ...]
    labels: NDArray[np.intp]
    weights: NDArray[np.float64] | None = None
    groups: NDArray[np.intp] | None = None
    """Rows of one group (for candidates, one sentence) share a fold in the grouped protocol."""
    candidates: tuple[CandidateRow, ...] | None = None
    """Set on candidate tables, whose classes are `CANDIDATE_CLASSES`."""
    parser: str = ""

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
        return replace(self, attributes=attributes, values=self.values[:, columns])

    def with_rows(self, rows: NDArray[np.intp]) -> "Table":
        return replace(
            self,
            values=self.values[rows],
            labels=self.labels[rows],
            weights=None if self.weights is None else self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
            candidates=self.candidates and tuple(self.candidates[row] for row in rows),
        )
