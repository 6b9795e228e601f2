"""The pieces of work that go to other processes: one fold, or one fold's feature selection."""

import functools
import time
import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sentprune.benchmarks.classifiers.design import Design
from sentprune.benchmarks.classifiers.predictions import Arrays, Predictions
from sentprune.classifiers.balance import balance
from sentprune.classifiers.base import Ints, class_scores
from sentprune.classifiers.encoding import fit_weighted
from sentprune.classifiers.registry import BUILT_IN, make_classifier, unpack_plugin
from sentprune.errors import SentpruneError
from sentprune.selection.folds import cross_validation_splits
from sentprune.selection.search import Subset, best_on_path, subset_path

INNER_FOLDS = 3
_WARM_UP_ROWS = 60


class ClassifierFailed(SentpruneError):
    """One classifier could not go on. The others do."""

    def __init__(self, classifier: str, cause: str) -> None:
        super().__init__(classifier, cause)
        self.classifier, self.cause = classifier, " ".join(cause.split())

    def __str__(self) -> str:
        return f"{self.classifier} failed. {self.cause}"


@dataclass(frozen=True, eq=False)
class Fit:
    """Train on some rows and columns, and predict other rows."""

    classifier: str
    columns: Subset
    train: Ints
    test: Ints

    def run(self, design: Design) -> Arrays:
        table = design.table.with_attributes(
            [design.table.attributes[i].name for i in self.columns]
        )
        train = balance(table.with_rows(self.train), design.balance, design.seed)
        estimator = make_classifier(self.classifier, table.cardinalities, design.seed)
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

    def run(self, design: Design) -> Arrays:
        table = design.table.with_rows(self.train)
        splits = cross_validation_splits(table, INNER_FOLDS, design.seed, grouped=True)
        fits = [(self.train[train], self.train[test]) for train, test in splits]
        tests = [test for _, test in fits]

        @functools.cache
        def merit(columns: Subset) -> float:
            results = [Fit(self.classifier, columns, *rows).run(design) for rows in fits]
            return Predictions(design, tests, results).scores()["precision"]

        path = subset_path(table, self.method, merit)
        members = [np.isin(np.arange(len(table.attributes)), subset) for subset in path]
        return {"path": np.array(members), "best": np.array(best_on_path(list(map(merit, path))))}


Task = Fit | Select


class Order(NamedTuple):
    """A task on its way to a worker, with the code of its classifier if that is a plugin."""

    number: int
    task: Task
    plugin: bytes


def perform(design: Design, order: Order) -> tuple[int, Arrays | ClassifierFailed]:
    number, task, plugin = order
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            unpack_plugin(plugin)
            _warm_up(task.classifier)
            return number, task.run(design)
    except SentpruneError as error:
        return number, ClassifierFailed(task.classifier, str(error))
    except (Exception, SystemExit) as error:
        return number, ClassifierFailed(task.classifier, f"{type(error).__name__}: {error}")


@functools.cache
def _warm_up(name: str) -> None:
    """Compiling, or loading compiled code, is start-up and stays out of a fold's time."""
    if name in BUILT_IN:
        values = np.random.default_rng(0).random((_WARM_UP_ROWS, 2))
        labels = (values > 0.5).sum(axis=1) % 2
        make_classifier(name, (0, 0)).fit(values, labels).predict(values)
