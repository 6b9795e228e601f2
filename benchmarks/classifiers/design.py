"""The design of an experiment: its table, and every setting that a result depends on."""

import hashlib
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sentprune.benchmarks.classifiers.own_estimators import OwnEstimators
from sentprune.benchmarks.classifiers.wording import counted
from sentprune.benchmarks.report import signature
from sentprune.classifiers.balance import BALANCERS
from sentprune.classifiers.registry import make_classifier
from sentprune.datasets.bundled_tables import BUNDLED_TABLES
from sentprune.datasets.copies import group_copies, identical_rows
from sentprune.datasets.table import KEEP, REMOVE, Table
from sentprune.errors import SentpruneError, unknown_name, warn
from sentprune.selection.folds import Split, cross_validation_splits
from sentprune.selection.search import Subset

PROTOCOLS = ("paper", "grouped")
METRICS = {
    "accuracy": "accuracy",
    "kappa": "kappa",
    "precision": "precision",
    "recall": "recall",
    "f0.5": "F0.5",
    "f1": "F1",
    "mcc": "MCC",
    "roc_area": "ROC area",
}
"""Each metric's key, and its name in a sentence."""
INNER_FOLDS = 3
_METRIC_SPELLINGS = dict.fromkeys(("roc", "auc", "roc_auc"), "roc_area")


@dataclass(frozen=True, eq=False)
class Design:
    """`Design.of` checks a user's settings, and fills in the defaults that suit the table."""

    table: Table
    _: KW_ONLY
    protocol: str = "grouped"
    folds: int = 10
    repeats: int = 1
    seed: int = 1
    balance: str = "none"
    positive: str | None = None
    """The class whose precision and recall are shown; None for a mean over the classes."""
    metric: str | None = None
    """What every choice goes by. Without it, each has its customary one: see `*_metric`."""
    tune: bool = False
    test: Table | None = None
    """Rows to score on in the place of cross-validation, coded like `table`."""
    own: OwnEstimators | None = None

    @classmethod
    def of(cls, table: Table, *, bundled: bool = False, **settings: Any) -> Self:
        """The paper's protocol flatters, so it is the default only on a `bundled` table."""
        settings["protocol"] = settings.get("protocol") or ("paper" if bundled else "grouped")
        design = cls(table, **settings)
        design._check()
        metric = _metric_key(design.metric) if design.metric else None
        if design.positive is not None:
            metric = metric or "f1"
        elif set(table.classes) == {KEEP, REMOVE}:
            design = replace(design, positive=REMOVE)
        grouped = group_copies(table) if design.nested else table
        if design.test is not None:
            _warn_of_shared_rows(table, design.test)
        elif grouped is not table:
            warn(f"{table.name} has copied rows. Each shares a fold with its copies.")
        design = replace(design, table=grouped, metric=metric)
        _ = design.splits  # too few rows for the folds are refused now, before any work
        return design

    def _check(self) -> None:
        table = self.table
        if self.protocol not in PROTOCOLS:
            raise unknown_name("protocol", self.protocol, PROTOCOLS)
        if self.balance not in BALANCERS:
            raise unknown_name("way to balance", self.balance, BALANCERS)
        if self.folds < 2 or self.repeats < 1:
            raise SentpruneError("Cross-validation takes at least 2 folds and 1 repeat.")
        if self.test is not None and self.repeats > 1:
            raise SentpruneError("A test set is scored once. Leave out --repeats, or --test.")
        if len(np.unique(table.labels)) < 2:
            raise SentpruneError(f"{table.name} has one class only. Add rows of another class.")
        if self.positive is not None and self.positive not in table.classes:
            raise unknown_name("class", self.positive, table.classes)

    @property
    def ranking_metric(self) -> str:
        """Picks the winner and tunes. On candidates a wrong deletion costs most, hence F0.5."""
        deletes = self.table.candidates is not None and self.positive == REMOVE
        return self.metric or ("f0.5" if deletes else "accuracy")

    @property
    def baseline_metric(self) -> str:
        """Is tested against the baseline, as in Weka's Experimenter."""
        return self.metric or "accuracy"

    @property
    def selection_metric(self) -> str:
        """Picks a subset of features, as in the paper."""
        return self.metric or "precision"

    @property
    def tune_by(self) -> str | None:
        return self.ranking_metric if self.tune else None

    def metric_name(self, metric: str) -> str:
        """As in "accuracy", "F1 of class yes" or "weighted F1"."""
        name = METRICS[metric]
        if metric in ("accuracy", "kappa"):
            return name
        return f"weighted {name}" if self.positive is None else f"{name} of class {self.positive}"

    @property
    def positive_label(self) -> int | None:
        return None if self.positive is None else self.table.classes.index(self.positive)

    @property
    def all_columns(self) -> Subset:
        return tuple(range(len(self.table.attributes)))

    @property
    def tested(self) -> Table:
        """The table that a split's test rows belong to."""
        return self.table if self.test is None else self.test

    @property
    def nested(self) -> bool:
        """Whether features are selected without the rows that they are scored on."""
        return self.protocol == "grouped" or self.test is not None

    @property
    def test_to_train(self) -> float:
        """The corrected t-test's allowance for training sets that overlap."""
        return 1 / (self.folds - 1) if self.test is None else 0.0

    @cached_property
    def splits(self) -> list[Split]:
        if self.test is not None:
            return [Split(np.arange(len(self.table)), np.arange(len(self.test)))]
        grouped = self.protocol == "grouped"
        return [
            split
            for seed in range(self.seed, self.seed + self.repeats)
            for split in cross_validation_splits(self.table, self.folds, seed, grouped=grouped)
        ]

    def within(self, training_rows: Table) -> Self:
        """The cross-validation by which a fold selects or tunes, on its training rows alone."""
        inner = {"protocol": "grouped", "folds": INNER_FOLDS, "repeats": 1, "test": None}
        return replace(self, table=training_rows, **inner)  # type: ignore[arg-type]

    def is_own(self, classifier: str) -> bool:
        return self.own is not None and classifier in self.own.estimators

    def estimator(self, classifier: str, table: Table) -> Any:
        """An unfitted estimator for the `inputs` and labels of `table`."""
        if self.own and self.is_own(classifier):
            return self.own.estimator(classifier, table, self.seed)
        return make_classifier(classifier, table.cardinalities, self.seed)

    def inputs(self, classifier: str, table: Table, *, tested: bool = False) -> Any:
        """What `classifier` takes as X for some rows and columns of `table`, or of `tested`."""
        if self.own and classifier in self.own.on_frames:
            return self.own.frame(table, from_test=tested and self.test is not None)
        return table.values

    @property
    def description(self) -> str:
        table, folds = self.table, f"{self.folds}-fold cross-validation, {self.protocol} protocol"
        if self.test is not None:
            folds = f"tested on the {len(self.test):,} rows of {self.test.name}"
        repeats = f"{self.repeats} x " if self.repeats > 1 else ""
        features = counted(len(table.attributes), "feature")
        return f"{table.name}: {len(table):,} rows, {features}, {repeats}{folds}"

    @cached_property
    def signature(self) -> str:
        table, test = self.table, self.test
        return signature(
            data=f"{table.name}@{table_digest(table)[:8]}",
            test=None if test is None else f"{test.name}@{table_digest(test)[:8]}",
            features=len(table.attributes),
            protocol=self.protocol if test is None else None,
            folds=self.folds if test is None else None,
            repeats=self.repeats if test is None else None,
            seed=self.seed,
            balance=self.balance,
            positive="weighted" if self.positive is None else self.positive,
            metric=self.metric,
            tuned="yes" if self.tune else None,
        )


def is_bundled(data: str) -> bool:
    """Whether DATA on a command line names one of the tables that come with sentprune."""
    return data in BUNDLED_TABLES


def units(table: Table) -> np.ndarray:
    """A number for each row, which the rows of one group share."""
    return np.arange(len(table)) if table.groups is None else table.groups


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
        hashed.update(len(data).to_bytes(8) + data)
    return hashed.hexdigest()


def table_digest(table: Table) -> str:
    content = (np.asarray(table.values), table.labels, table.weights, table.groups)
    return digest(table.cardinalities, len(table.classes), *content)


def _metric_key(spelling: str) -> str:
    key = spelling.lower().replace("-", "_").replace(" ", "_")
    key = _METRIC_SPELLINGS.get(key, key)
    if key not in METRICS:
        raise unknown_name("metric", spelling, METRICS)
    return key


def _warn_of_shared_rows(table: Table, test: Table) -> None:
    copies = identical_rows(stacked(table, test))
    if copies is not None and (shared := np.isin(copies[len(table) :], copies[: len(table)]).sum()):
        warn(
            f"{shared:,} of the {len(test):,} rows of {test.name} are in {table.name} too, "
            "and flatter the scores."
        )


def stacked(table: Table, test: Table) -> Table:
    """The training rows followed by the test rows."""
    weights = [np.ones(len(t)) if t.weights is None else t.weights for t in (table, test)]
    values, labels = np.vstack([table.values, test.values]), np.append(table.labels, test.labels)
    return Table(table.name, table.attributes, values, test.classes, labels, np.hstack(weights))
