"""Cross-validating feature selection, under either protocol."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from sentprune.benchmarks.classifiers.design import INNER_FOLDS, Design, units
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.tasks import ClassifierFailed, Fit, Select
from sentprune.errors import SentpruneError
from sentprune.progress import track
from sentprune.selection.search import RANKERS, Subset, first_best, subset_path

# Backward elimination tries m (m + 1) / 2 subsets of m features.
MAX_BACKWARD_FEATURES = 100
Search = tuple[str, str]
"""A method, and the classifier that it selects for."""


@dataclass(frozen=True)
class Selection:
    method: str
    classifier: str
    curve: Sequence[float]
    """The held-out score with one feature, two, and so on."""
    predictions: Predictions
    chosen: Sequence[Subset]
    """The subset that each fold used, or the one that all of them did."""

    @property
    def size(self) -> float:
        return float(np.mean([len(subset) for subset in self.chosen]))

    @property
    def votes(self) -> Counter[int]:
        return Counter(column for subset in self.chosen for column in subset)

    @property
    def columns(self) -> list[int]:
        """The columns that at least half of the folds chose."""
        return sorted(column for column, n in self.votes.items() if 2 * n >= len(self.chosen))


def plan_searches(
    design: Design, methods: Sequence[str], names: Sequence[str], backward: Sequence[str]
) -> list[Search]:
    """Pair the rankers with `names` and elimination with `backward`, if the table allows."""
    searches = [(m, name) for m in methods for name in (names if m in RANKERS else backward)]
    count = len(design.table.attributes)
    if count > MAX_BACKWARD_FEATURES and any(method not in RANKERS for method, _ in searches):
        raise SentpruneError(
            f"Backward elimination takes up to {MAX_BACKWARD_FEATURES} features, and "
            f"{design.table.name} has {count}. Name fewer with --features, "
            "or use bench select --method gain-ratio."
        )
    fewest = min(len(np.unique(units(design.table)[train])) for train, _ in design.splits)
    if searches and design.nested and fewest < INNER_FOLDS:
        unit = "rows" if design.table.groups is None else "groups"
        raise SentpruneError(
            f"Nested selection needs {INNER_FOLDS} {unit} in each training set, and "
            f"{design.table.name} leaves {fewest}. Add {unit}, or use --protocol paper."
        )
    return searches


def select(experiment: Experiment, searches: Sequence[Search]) -> list[Selection]:
    """Subsets are compared with a classifier's parameters as given. Tuning follows the choice."""
    selections = []
    search = _nested if experiment.design.nested else _on_all_rows
    for method, classifier in searches:
        if classifier not in experiment.failures:
            with suppress(ClassifierFailed):  # it has been reported
                selections.append(search(experiment, method, classifier))
    return selections


def _on_all_rows(experiment: Experiment, method: str, classifier: str) -> Selection:
    """The paper's way: the subset is picked on the very folds that are then reported."""
    design, label = experiment.design, f"{method}, {classifier}"
    folds, steps = len(design.splits), sum(range(len(design.all_columns) + 1))
    ticks = track(range(steps), label, "subsets", steps)

    def merit(columns: Subset) -> float:
        next(ticks, None)
        return _merits(experiment, classifier, [[columns] * folds])[0]

    path = subset_path(design.table, method, merit)
    curve = _merits(experiment, classifier, [[subset] * folds for subset in path], label)
    best = path[first_best(curve)]
    (found,) = _predict(experiment, classifier, [[best] * folds], design.tune_by)
    return Selection(method, classifier, curve, found, [best])


def _nested(experiment: Experiment, method: str, classifier: str) -> Selection:
    """Each fold ranks, searches and picks a size without seeing its test rows."""
    design, label = experiment.design, f"{method}, {classifier}"
    tasks = [Select(classifier, method, design.selection_metric, t) for t, _ in design.splits]
    results = experiment.run({label: tasks}, label).get(label)
    if results is None:
        raise experiment.failures[classifier]
    paths = [[tuple(np.flatnonzero(row).tolist()) for row in result["path"]] for result in results]
    curve = _merits(experiment, classifier, list(zip(*paths, strict=True)), label)
    chosen = [path[int(result["best"])] for path, result in zip(paths, results, strict=True)]
    (found,) = _predict(experiment, classifier, [chosen], design.tune_by)
    return Selection(method, classifier, curve, found, chosen)


def _merits(
    experiment: Experiment, classifier: str, trials: Sequence[Sequence[Subset]], label: str = ""
) -> list[float]:
    metric = experiment.design.selection_metric
    return [found.score(metric) for found in _predict(experiment, classifier, trials, None, label)]


def _predict(
    experiment: Experiment,
    classifier: str,
    trials: Sequence[Sequence[Subset]],
    tune_by: str | None,
    label: str = "",
) -> list[Predictions]:
    """Cross-validate each trial, which gives a subset for each fold."""
    splits = experiment.design.splits
    plans = {
        number: [
            Fit(classifier, s, *split, tune_by) for s, split in zip(trial, splits, strict=True)
        ]
        for number, trial in enumerate(trials)
    }
    found = experiment.predict(plans, label)
    if len(found) < len(plans):
        raise experiment.failures[classifier]
    return list(found.values())
