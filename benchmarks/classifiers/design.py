"""The design of an experiment: its table, and every setting that a result depends on."""

from dataclasses import dataclass

import numpy as np

from sentprune.classifiers.balance import BALANCERS
from sentprune.classifiers.base import Floats, Ints
from sentprune.datasets.table import KEEP, REMOVE, Table
from sentprune.errors import SentpruneError, unknown_name
from sentprune.metrics.classification import Confusion
from sentprune.selection.folds import Split, cross_validation_splits
from sentprune.selection.search import Subset

PROTOCOLS = ("paper", "grouped")


@dataclass(frozen=True, eq=False)
class Design:
    table: Table
    protocol: str = "paper"
    folds: int = 10
    repeats: int = 1
    seed: int = 1
    balance: str = "none"
    positive: str | None = None
    """The class whose precision and recall are shown; by default Y, or else a weighted mean."""

    def __post_init__(self) -> None:
        table = self.table
        if self.protocol not in PROTOCOLS:
            raise unknown_name("protocol", self.protocol, PROTOCOLS)
        if self.balance not in BALANCERS:
            raise unknown_name("way to balance", self.balance, BALANCERS)
        if len(np.unique(table.labels)) < 2:
            raise SentpruneError(f"{table.name} has one class only. Add rows of another class.")
        if self.positive is not None and self.positive not in table.classes:
            raise unknown_name("class", self.positive, table.classes)

    @property
    def all_columns(self) -> Subset:
        return tuple(range(len(self.table.attributes)))

    @property
    def positive_label(self) -> int | None:
        classes = self.table.classes
        if self.positive is not None:
            return classes.index(self.positive)
        return classes.index(REMOVE) if set(classes) == {KEEP, REMOVE} else None

    @property
    def positive_name(self) -> str:
        """What precision and recall are of, as in "Y precision"."""
        label = self.positive_label
        return "weighted" if label is None else self.table.classes[label]

    def splits(self) -> list[Split]:
        grouped = self.protocol == "grouped"
        return [
            split
            for seed in range(self.seed, self.seed + self.repeats)
            for split in cross_validation_splits(self.table, self.folds, seed, grouped=grouped)
        ]

    def weights(self, rows: Ints) -> Floats | None:
        return None if self.table.weights is None else self.table.weights[rows]

    def confusion(self, rows: Ints, predicted: Ints) -> Confusion:
        table = self.table
        return Confusion.of(table.labels[rows], predicted, len(table.classes), self.weights(rows))
