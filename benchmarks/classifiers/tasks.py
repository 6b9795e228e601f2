"""The pieces of work that go to other processes. Each is one fold's."""

import functools
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.inspection import permutation_importance

from sentprune.benchmarks.classifiers.design import INNER_FOLDS, Design, units
from sentprune.benchmarks.classifiers.predictions import Arrays, Predictions
from sentprune.classifiers.balance import balance
from sentprune.classifiers.base import Ints, TableClassifier, class_scores
from sentprune.classifiers.encoding import fit_weighted
from sentprune.classifiers.registry import BUILT_IN, make_classifier, unpack_plugin
from sentprune.classifiers.specs import parse_spec, tuning_grid
from sentprune.datasets.table import Table
from sentprune.errors import SentpruneError
from sentprune.selection.search import Subset, first_best, subset_path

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
    tune_by: str | None = None
    """The metric by which to choose the classifier's parameters first."""

    def run(self, design: Design) -> Arrays:
        training_rows = _part(design.table, self.train, self.columns)
        test_rows = _part(design.tested, self.test, self.columns)
        start = time.process_time()
        spec = tuned(design, self.classifier, training_rows, self.tune_by)
        estimator = fit(design, spec, training_rows)
        result = _predict(design, estimator, design.inputs(spec, test_rows, tested=True))
        return result | {"seconds": np.array(time.process_time() - start), "spec": np.array(spec)}


@dataclass(frozen=True, eq=False)
class Select:
    """Search for a subset of the columns, by cross-validation within the training rows."""

    classifier: str
    method: str
    metric: str
    train: Ints

    def run(self, design: Design) -> Arrays:
        inner = design.within(design.table.with_rows(self.train))

        @functools.cache
        def merit(columns: Subset) -> float:
            return _cross_validate(inner, self.classifier, columns).score(self.metric)

        path = subset_path(inner.table, self.method, merit)
        members = [np.isin(design.all_columns, subset) for subset in path]
        return {"path": np.array(members), "best": np.array(first_best(list(map(merit, path))))}


@dataclass(frozen=True, eq=False)
class Permute:
    """Train, and measure how far the test rows' score drops when each column is shuffled."""

    classifier: str
    """With the parameters that this fold chose, if it tuned them."""
    metric: str
    shuffles: int
    train: Ints
    test: Ints

    def run(self, design: Design) -> Arrays:
        def score(estimator: Any, inputs: Any, _: Ints) -> float:
            result = _predict(design, estimator, inputs)
            return Predictions(design, [self.test], [result]).score(self.metric)

        test_rows = design.tested.with_rows(self.test)
        found = permutation_importance(
            fit(design, self.classifier, design.table.with_rows(self.train)),
            design.inputs(self.classifier, test_rows, tested=True),
            test_rows.labels,
            scoring=score,
            n_repeats=self.shuffles,
            random_state=design.seed,
        )
        return {"drops": found.importances_mean}


Task = Fit | Select | Permute


def fit(design: Design, classifier: str, training_rows: Table) -> Any:
    rows = balance(training_rows, design.balance, design.seed)
    estimator, inputs = design.estimator(classifier, rows), design.inputs(classifier, rows)
    fit_weighted(estimator, inputs, rows.labels, rows.weights)
    return estimator


def tuned(design: Design, classifier: str, training_rows: Table, metric: str | None) -> str:
    """The spec in the classifier's grid that cross-validates best. A tie goes to the one given."""
    if not metric or design.is_own(classifier):
        return classifier
    grid = tuning_grid(classifier)
    if len(grid) == 1 or len(np.unique(units(training_rows))) < INNER_FOLDS:
        return classifier
    inner = design.within(training_rows)
    merits = [_cross_validate(inner, spec, inner.all_columns).score(metric) for spec in grid]
    return grid[first_best(merits)]


def _part(table: Table, rows: Ints, columns: Subset) -> Table:
    return table.with_rows(rows).with_attributes([table.attributes[i].name for i in columns])


def _cross_validate(design: Design, classifier: str, columns: Subset) -> Predictions:
    results = [Fit(classifier, columns, *split).run(design) for split in design.splits]
    return Predictions(design, [split.test for split in design.splits], results)


def _predict(design: Design, estimator: Any, inputs: Any) -> Arrays:
    known = class_scores(estimator, inputs)
    # Ours predict their highest score, which saves asking twice. Others need not.
    ours = isinstance(estimator, TableClassifier)
    predicted = estimator.classes_[known.argmax(axis=1)] if ours else estimator.predict(inputs)
    if not np.isfinite(known).all() or not np.isin(predicted, estimator.classes_).all():
        raise ValueError("it predicted something that is not a class, or a score that is NaN")
    # A class that the training rows lacked scores lowest.
    scores = np.full((len(known), len(design.tested.classes)), min(known.min(), 0.0))
    scores[:, estimator.classes_] = known
    return {
        "predicted": np.asarray(predicted, np.intp).reshape(len(known)),
        "scores": scores,
        "are_probabilities": np.array(hasattr(estimator, "predict_proba")),
    }


class Order(NamedTuple):
    """A task on its way to a worker, with the code of its classifier if that is a plugin."""

    number: int
    task: Task
    plugin: bytes


def perform(design: Design, order: Order) -> tuple[int, Arrays | ClassifierFailed]:
    number, task, plugin = order
    try:
        with guarded(task.classifier):
            unpack_plugin(plugin)
            if not design.is_own(task.classifier):
                _warm_up(parse_spec(task.classifier).name)
            return number, task.run(design)
    except ClassifierFailed as failure:
        return number, failure


@contextmanager
def guarded(classifier: str) -> Iterator[None]:
    """Keep what a classifier prints out of the results, and turn all it raises into a failure."""
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
            yield
    except SentpruneError as error:
        raise ClassifierFailed(classifier, str(error)) from error
    except (Exception, SystemExit) as error:
        raise ClassifierFailed(classifier, f"{type(error).__name__}: {error}") from error


@functools.cache
def _warm_up(name: str) -> None:
    """Compiling, or loading compiled code, is start-up and stays out of a fold's time."""
    if name in BUILT_IN:
        values = np.random.default_rng(0).random((_WARM_UP_ROWS, 2))
        labels = (values > 0.5).sum(axis=1) % 2
        make_classifier(name, (0, 0)).fit(values, labels).predict(values)
