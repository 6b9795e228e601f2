"""Cross-validating feature selection, under either protocol."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.tasks import INNER_FOLDS, ClassifierFailed, Fit, Select
from sentprune.errors import SentpruneError
from sentprune.progress import track
from sentprune.selection.search import RANKERS, Subset, best_on_path, subset_path

# Backward elimination tries m (m + 1) / 2 subsets of m features.
MAX_BACKWARD_FEATURES = 100


@dataclass(frozen=True)
class Selection:
    method: str
    classifier: str
    curve: Sequence[Predictions]
    """With one feature, two, and so on."""
    outcome: Predictions
    chosen: Sequence[Subset]
    """The subset that each fold used; under the paper's protocol all use the same."""

    @property
    def size(self) -> float:
        return float(np.mean([len(subset) for subset in self.chosen]))

    @property
    def columns(self) -> list[int]:
        """The columns that at least half of the folds chose."""
        votes = Counter(column for subset in self.chosen for column in subset)
        return sorted(column for column, count in votes.items() if 2 * count >= len(self.chosen))


def plan_selection(
    experiment: Experiment, methods: Sequence[str], names: Sequence[str], backward: Sequence[str]
) -> list[tuple[str, str]]:
    """The methods and classifiers to pair: rankers with `names`, elimination with `backward`."""
    pairs = [(m, name) for m in methods for name in (names if m in RANKERS else backward)]
    count = len(experiment.table.attributes)
    if count > MAX_BACKWARD_FEATURES and any(method not in RANKERS for method, _ in pairs):
        raise SentpruneError(
            f"Backward elimination takes up to {MAX_BACKWARD_FEATURES} features, and "
            f"{experiment.table.name} has {count}. Name fewer with --features, "
            "or use bench select --method gain-ratio."
        )
    groups = experiment.table.groups
    units = np.arange(len(experiment.table)) if groups is None else groups
    fewest = min(len(np.unique(units[train])) for train, _ in experiment.splits)
    if pairs and experiment.design.protocol == "grouped" and fewest < INNER_FOLDS:
        raise SentpruneError(
            f"Nested selection needs {INNER_FOLDS} groups in each training set, and "
            f"{experiment.table.name} leaves {fewest}. Add groups, or use --protocol paper."
        )
    return pairs


def select(experiment: Experiment, pairs: Sequence[tuple[str, str]]) -> list[Selection]:
    selections = []
    search = _nested if experiment.design.protocol == "grouped" else _on_all_rows
    for method, classifier in pairs:
        if classifier not in experiment.failures:
            with suppress(ClassifierFailed):
                selections.append(search(experiment, method, classifier))
    return selections


def _outcomes(
    experiment: Experiment, plans: Sequence[Sequence[Fit]], label: str
) -> list[Predictions]:
    outcomes = experiment.predict(dict(enumerate(plans)), label)
    if len(outcomes) < len(plans):
        raise experiment.failures[plans[0][0].classifier]
    return list(outcomes.values())


def _on_all_rows(experiment: Experiment, method: str, classifier: str) -> Selection:
    """The paper's way: the subset is picked on the very folds that are then reported."""
    label, count = f"{method}, {classifier}", len(experiment.design.all_columns)
    steps = count * (count + 1) // 2
    ticks = track(range(steps), label, "subsets", steps)

    def merit(columns: Subset) -> float:
        next(ticks, None)
        (outcome,) = _outcomes(experiment, [experiment.fits(classifier, columns)], "")
        return outcome.scores()["precision"]

    path = subset_path(experiment.table, method, merit)
    curve = _outcomes(experiment, [experiment.fits(classifier, subset) for subset in path], label)
    best = best_on_path([outcome.scores()["precision"] for outcome in curve])
    return Selection(method, classifier, curve, curve[best], [path[best]])


def _nested(experiment: Experiment, method: str, classifier: str) -> Selection:
    """Each fold ranks, searches and picks a size without seeing its test rows."""
    label, splits = f"{method}, {classifier}", experiment.splits
    tasks = [Select(classifier, method, train) for train, _ in splits]
    searches = experiment.run({method: tasks}, label).get(method)
    if not searches:
        raise experiment.failures[classifier]
    paths = [[tuple(np.flatnonzero(row).tolist()) for row in found["path"]] for found in searches]
    plans = [
        [Fit(classifier, subset, *split) for subset, split in zip(subsets, splits, strict=True)]
        for subsets in zip(*paths, strict=True)
    ]
    curve = _outcomes(experiment, plans, label)
    picks = [int(found["best"]) for found in searches]
    outcome = replace(curve[0], folds=[curve[pick].folds[i] for i, pick in enumerate(picks)])
    chosen = [path[pick] for path, pick in zip(paths, picks, strict=True)]
    return Selection(method, classifier, curve, outcome, chosen)
