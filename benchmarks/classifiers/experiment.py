"""Cross-validating classifiers on one table, all on the same folds."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from sentprune.benchmarks.classifiers.fold_cache import table_digest
from sentprune.benchmarks.classifiers.runner import Resources, Runner, open_runner
from sentprune.benchmarks.classifiers.tasks import Arrays, Fit, Setup, splits_of
from sentprune.benchmarks.results import signature
from sentprune.classifiers.balance import BALANCERS
from sentprune.classifiers.base import Floats, Ints
from sentprune.datasets.table import KEEP, REMOVE, Table
from sentprune.errors import SentpruneError, unknown_name, warn
from sentprune.metrics.classification import Confusion, roc_areas
from sentprune.selection.folds import assign_folds
from sentprune.selection.search import Subset

PROTOCOLS = ("paper", "grouped")
Key = TypeVar("Key")


@dataclass(frozen=True)
class Design:
    """All the settings that a result depends on."""

    protocol: str = "paper"
    folds: int = 10
    repeats: int = 1
    seed: int = 1
    balance: str = "none"
    positive: str | None = None
    """The class whose precision and recall are shown; by default Y, or else a weighted mean."""

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            raise unknown_name("protocol", self.protocol, PROTOCOLS)
        if self.balance not in BALANCERS:
            raise unknown_name("way to balance", self.balance, BALANCERS)


@dataclass(frozen=True, eq=False)
class Outcome:
    """One classifier's predictions, pooled over all folds and repeats."""

    setup: Setup
    tests: Sequence[Ints]
    folds: Sequence[Arrays]

    @cached_property
    def rows(self) -> Ints:
        return np.concatenate(self.tests)

    @cached_property
    def predicted(self) -> Ints:
        return np.concatenate([fold["predicted"] for fold in self.folds])

    @cached_property
    def confusion(self) -> Confusion:
        return self.setup.confusion(self.rows, self.predicted)

    @cached_property
    def roc_areas(self) -> Floats:
        table, scores = self.setup.table, np.vstack([fold["scores"] for fold in self.folds])
        weights = None if table.weights is None else table.weights[self.rows]
        return roc_areas(table.labels[self.rows], scores, weights)

    @property
    def seconds(self) -> float:
        return sum(float(fold["seconds"]) for fold in self.folds)

    @property
    def fold_accuracies(self) -> Floats:
        pairs = zip(self.tests, self.folds, strict=True)
        return np.array([self.setup.confusion(t, fold["predicted"]).accuracy for t, fold in pairs])

    def scores(self, among: np.ndarray | None = None) -> dict[str, float]:
        """The scores that come from the confusion matrix; `among` is a mask over the table."""
        confusion = self.confusion
        if among is not None:
            counted = among[self.rows]
            confusion = self.setup.confusion(self.rows[counted], self.predicted[counted])
        return {"accuracy": confusion.accuracy, "kappa": confusion.kappa} | {
            name: confusion.summary(values, self.setup.positive)
            for name, values in per_class_scores(confusion).items()
        }


def per_class_scores(confusion: Confusion) -> dict[str, Floats]:
    return {
        "precision": confusion.precision,
        "recall": confusion.recall,
        "f0.5": confusion.f_score(0.5),
        "f1": confusion.f_score(1),
        "mcc": confusion.mcc,
    }


@dataclass(frozen=True, eq=False)
class Experiment:
    table: Table
    design: Design
    setup: Setup
    splits: Sequence[tuple[Ints, Ints]]
    runner: Runner
    failures: dict[str, str]
    """Why each classifier that failed did so."""

    @property
    def all_columns(self) -> Subset:
        return tuple(range(len(self.table.attributes)))

    @property
    def positive_name(self) -> str:
        """What precision and recall are of, as in "Y precision"."""
        positive = self.setup.positive
        return "weighted" if positive is None else self.table.classes[positive]

    @cached_property
    def signature(self) -> str:
        table, design = self.table, vars(self.design) | {"positive": self.positive_name}
        data = f"{table.name}@{table_digest(table)[:8]}"
        return signature(data=data, features=len(table.attributes), **design)

    def fits(self, classifier: str, columns: Subset) -> list[Fit]:
        return [Fit(classifier, columns, *split) for split in self.splits]

    def evaluate(self, plans: Mapping[Key, Sequence[Fit]], label: str = "") -> dict[Key, Outcome]:
        """The outcome of each plan that did not fail."""
        results = iter(self.runner.run([fit for plan in plans.values() for fit in plan], label))
        outcomes = {}
        for key, plan in plans.items():
            if folds := self.succeeded(plan[0].classifier, [next(results) for _ in plan]):
                outcomes[key] = Outcome(self.setup, [fit.test for fit in plan], folds)
        return outcomes

    def succeeded(self, classifier: str, results: Sequence[Arrays | str]) -> list[Arrays]:
        """All the results or, after reporting the first failure, none."""
        causes = [result for result in results if isinstance(result, str)]
        if causes and classifier not in self.failures:
            self.failures[classifier] = " ".join(causes[0].split())
            warn(f"{classifier} failed. {causes[0]}")
        return [] if causes else [result for result in results if not isinstance(result, str)]

    def require(self, results: Sized) -> None:
        if not results:
            name, cause = next(iter(self.failures.items()))
            raise SentpruneError(f"No classifier finished. {name}: {cause}")


@contextmanager
def open_experiment(table: Table, design: Design, resources: Resources) -> Iterator[Experiment]:
    if len(np.unique(table.labels)) < 2:
        raise SentpruneError(f"{table.name} has one class only. Add rows of another class.")
    positive = design.positive or (REMOVE if set(table.classes) == {KEEP, REMOVE} else None)
    if positive is not None and positive not in table.classes:
        raise unknown_name("class", positive, table.classes)
    grouped = design.protocol == "grouped"
    splits = [
        split
        for repeat in range(design.repeats)
        for split in splits_of(assign_folds(table, design.folds, design.seed + repeat, grouped))
    ]
    number = None if positive is None else table.classes.index(positive)
    setup = Setup(replace(table, candidates=None), design.seed, design.balance, number)
    with open_runner(setup, resources) as runner:
        yield Experiment(table, design, setup, splits, runner, {})
