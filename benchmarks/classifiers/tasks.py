"""The pieces of work that go to other processes: one fold, or one fold's feature selection."""

import functools
import time
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from sentprune.classifiers.balance import balance
from sentprune.classifiers.base import Ints, class_scores
from sentprune.classifiers.encoding import fit_weighted
from sentprune.classifiers.registry import BUILT_IN, make_classifier, unpack_plugin
from sentprune.datasets.table import Table
from sentprune.errors import SentpruneError
from sentprune.metrics.classification import Confusion
from sentprune.selection.folds import assign_folds
from sentprune.selection.search import Subset, best_on_path, subset_path

INNER_FOLDS = 3
_WARM_UP_ROWS = 60
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Setup:
    """What all the tasks of an experiment share."""

    table: Table
    seed: int
    balance: str
    positive: int | None

    def confusion(self, rows: Ints, predicted: Ints) -> Confusion:
        table = self.table
        weights = None if table.weights is None else table.weights[rows]
        return Confusion.of(table.labels[rows], predicted, len(table.classes), weights)

    def merit(self, rows: Ints, predicted: Ints) -> float:
        """What feature selection maximises: precision."""
        confusion = self.confusion(rows, predicted)
        return confusion.summary(confusion.precision, self.positive)


@dataclass(frozen=True, eq=False)
class Fit:
    """Train on some rows and columns, and predict other rows."""

    classifier: str
    columns: Subset
    train: Ints
    test: Ints

    def run(self, setup: Setup) -> Arrays:
        table = setup.table.with_attributes([setup.table.attributes[i].name for i in self.columns])
        train = balance(table.with_rows(self.train), setup.balance, setup.seed)
        estimator = make_classifier(self.classifier, table.cardinalities, setup.seed)
        tested = table.values[self.test]
        start = time.process_time()
        fit_weighted(estimator, train.values, train.labels, train.weights)
        known = class_scores(estimator, tested)
        ours = self.classifier in BUILT_IN
        predicted = estimator.classes_[known.argmax(axis=1)] if ours else estimator.predict(tested)
        seconds = time.process_time() - start
        if not np.isfinite(known).all() or not np.isin(predicted, train.labels).all():
            raise ValueError("it predicted something that is not a class, or a score that is NaN")
        scores = np.full((len(tested), len(table.classes)), min(known.min(), 0.0))
        scores[:, estimator.classes_] = known
        predicted = np.asarray(predicted, np.intp).reshape(len(tested))
        return {"predicted": predicted, "scores": scores, "seconds": np.array(seconds)}


@dataclass(frozen=True, eq=False)
class Select:
    """Search for a subset by cross-validation within the training rows alone."""

    classifier: str
    method: str
    train: Ints

    def run(self, setup: Setup) -> Arrays:
        table = setup.table.with_rows(self.train)
        splits = splits_of(assign_folds(table, INNER_FOLDS, setup.seed, grouped=True))
        fits = [(self.train[train], self.train[test]) for train, test in splits]
        tested = np.concatenate([test for _, test in fits])

        @functools.cache
        def merit(columns: Subset) -> float:
            results = [Fit(self.classifier, columns, *rows).run(setup) for rows in fits]
            return setup.merit(tested, np.concatenate([result["predicted"] for result in results]))

        path = subset_path(table, self.method, merit)
        members = [np.isin(np.arange(len(table.attributes)), subset) for subset in path]
        return {"path": np.array(members), "best": np.array(best_on_path(list(map(merit, path))))}


Task = Fit | Select


def splits_of(folds: Ints) -> list[tuple[Ints, Ints]]:
    return [(np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in np.unique(folds)]


def perform(setup: Setup, task: Task, number: int, plugin: bytes) -> tuple[int, Arrays | str]:
    """`number`, and the task's result or why it failed. `plugin` is from `pack_plugin`."""
    try:
        # One thread: sums come out the same whatever the number of jobs.
        with _thread_pools().limit(limits=1), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            unpack_plugin(plugin)
            _warm_up(task.classifier)
            return number, task.run(setup)
    except SentpruneError as error:
        return number, str(error)
    except (Exception, SystemExit) as error:
        return number, f"{type(error).__name__}: {error}"


@functools.cache
def _thread_pools() -> Any:
    return ThreadpoolController()


@functools.cache
def _warm_up(name: str) -> None:
    """Compiling, or loading compiled code, is start-up and stays out of a fold's time."""
    if name in BUILT_IN:
        values = np.random.default_rng(0).random((_WARM_UP_ROWS, 2))
        labels = (values > 0.5).sum(axis=1) % 2
        make_classifier(name, (0, 0)).fit(values, labels).predict(values)
