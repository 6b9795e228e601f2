"""Running a design: every classifier on the same folds, in parallel, and each fold only once."""

import functools
from collections.abc import Mapping, Sequence, Sized
from typing import Any, Self, TypeVar

from sentprune.benchmarks.classifiers.cluster import Cluster
from sentprune.benchmarks.classifiers.design import Design
from sentprune.benchmarks.classifiers.fold_cache import FoldCache
from sentprune.benchmarks.classifiers.predictions import Arrays, Predictions
from sentprune.benchmarks.classifiers.tasks import (
    ClassifierFailed,
    Fit,
    Order,
    Task,
    fit,
    guarded,
    perform,
    tuned,
)
from sentprune.classifiers.registry import BUILT_IN, classifier_names, pack_plugin
from sentprune.errors import SentpruneError, warn
from sentprune.progress import track
from sentprune.selection.search import Subset
from sentprune.workers import Pool, WorkerDied

Key = TypeVar("Key")


class Experiment:
    """A design with the workers that run it. Use it in a `with` block, which ends them.

    None of `jobs`, `scheduler` (a Dask cluster's address) and `cache` changes a result.
    """

    def __init__(
        self,
        design: Design,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        cache: bool = True,
    ) -> None:
        self.design, self._splits = design, design.splits
        self._refitted: dict[str, tuple[str, Any]] = {}
        self.failures: dict[str, ClassifierFailed] = {}
        work = functools.partial(perform, design)
        # A user's estimator may bring a library that does not survive a fork.
        only_ours = design.own is None and set(classifier_names()) <= set(BUILT_IN)
        self._workers = Cluster(work, scheduler) if scheduler else Pool(work, jobs, fork=only_ours)
        self._cache = FoldCache(design if cache else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()
        self._cache.close()

    def cross_validate(self, classifiers: Sequence[str]) -> dict[str, Predictions]:
        """The predictions, from all features, of each classifier that did not fail."""
        plans = {name: self.fits(name, self.design.all_columns) for name in classifiers}
        predictions = self.predict(plans, "Cross-validating")
        self.require(predictions)
        return predictions

    def fits(self, classifier: str, columns: Subset) -> list[Fit]:
        """A task for each fold."""
        return [Fit(classifier, columns, *split, self.design.tune_by) for split in self._splits]

    def refit(self, classifier: str) -> tuple[str, Any]:
        """The spec that tuning chooses on all rows, and its estimator fitted on them."""
        design = self.design
        if classifier not in self._refitted:
            with guarded(classifier):
                spec = tuned(design, classifier, design.table, design.tune_by)
                self._refitted[classifier] = spec, fit(design, spec, design.table)
        return self._refitted[classifier]

    def predict(
        self, plans: Mapping[Key, Sequence[Fit]], label: str = ""
    ) -> dict[Key, Predictions]:
        """The pooled predictions of each plan whose classifier did not fail."""
        return {
            key: Predictions(self.design, [task.test for task in plans[key]], folds)
            for key, folds in self.run(plans, label).items()
        }

    def run(self, plans: Mapping[Key, Sequence[Task]], label: str = "") -> dict[Key, list[Arrays]]:
        """The results of each plan whose classifier did not fail. A `label` shows progress."""
        tasks = [task for plan in plans.values() for task in plan]
        results = {task: found for task in tasks if (found := self._cache.get(task)) is not None}
        try:
            self._finish(tasks, results, label)
        except WorkerDied:
            # A crash takes the whole pool down, so its culprit is found by trying each on its own.
            for name in dict.fromkeys(task.classifier for task in tasks):
                try:
                    self._finish([t for t in tasks if t.classifier == name], results, label)
                except WorkerDied as error:
                    self._record(ClassifierFailed(name, str(error)))
        return {
            key: [results[task] for task in plan]
            for key, plan in plans.items()
            if all(task in results for task in plan)
        }

    def require(self, results: Sized) -> None:
        if not results:
            first = next(iter(self.failures.values()))
            raise SentpruneError(f"No classifier finished. {first.classifier}: {first.cause}")

    def _finish(self, tasks: Sequence[Task], results: dict[Task, Arrays], label: str) -> None:
        waiting = [task for task in tasks if task not in results]
        plugins = {name: self._pack(name) for name in {task.classifier for task in waiting}}
        orders = (
            Order(number, task, plugins[task.classifier])
            for number, task in enumerate(waiting)
            if task.classifier not in self.failures
        )
        done = self._workers.map_unordered(orders)
        for number, result in track(done, label, "folds", len(waiting)) if label else done:
            if isinstance(result, ClassifierFailed):
                self._record(result)
            else:
                results[waiting[number]] = result
                self._cache.put(waiting[number], result)

    def _pack(self, classifier: str) -> bytes:
        try:
            return b"" if self.design.is_own(classifier) else pack_plugin(classifier)
        except Exception as error:  # an object's own pickling code may raise anything
            cause = f"It cannot be sent to a worker ({error}). Make that object in the function."
            self._record(ClassifierFailed(classifier, cause))
            return b""

    def _record(self, failure: ClassifierFailed) -> None:
        if failure.classifier not in self.failures:
            self.failures[failure.classifier] = failure
            warn(str(failure))
