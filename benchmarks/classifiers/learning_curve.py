"""Quality against the amount of labelled data, to tell when more labels stop paying."""

from collections.abc import Sequence

import numpy as np

from sentprune.benchmarks.classifiers.comparison import deciding_score, score_columns
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.tasks import Fit
from sentprune.benchmarks.plots import Plot, Series
from sentprune.benchmarks.results import Cell, Column, ResultTable

DEFAULT_CLASSIFIERS = ("lr", "smo-npk", "gradient-boosting")
_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
_SCORES = ("accuracy", "kappa", "precision", "recall", "f0.5")
_WORTHWHILE_GAIN = 0.01


def learning_curve(experiment: Experiment, names: Sequence[str]) -> tuple[ResultTable, Plot]:
    """Each fold trains on more and more of its sentences, and is tested on the same others."""
    table = experiment.table
    groups = np.arange(len(table)) if table.groups is None else table.groups
    unit = "sentences" if table.candidates else "rows" if table.groups is None else "groups"
    random = np.random.default_rng(experiment.design.seed)
    orders = [random.permutation(np.unique(groups[train])) for train, _ in experiment.splits]
    most = min(map(len, orders))
    sizes = sorted({max(1, round(share * most)) for share in _SHARES})
    plans = {
        (name, size): [
            Fit(
                name,
                experiment.design.all_columns,
                train[np.isin(groups[train], order[:size])],
                test,
            )
            for (train, test), order in zip(experiment.splits, orders, strict=True)
        ]
        for name in names
        for size in sizes
    }
    outcomes = experiment.predict(plans, "Learning curve")
    scores = {k: o.scores() for k, o in outcomes.items() if k[0] not in experiment.failures}
    experiment.require(scores)

    measure = deciding_score(experiment)
    heading = score_columns(measure)[0].heading
    finished = [name for name in names if (name, most) in scores]
    best = max(finished, key=lambda name: scores[name, most][measure])
    half = max(1, round(most / 2))
    gain = scores[best, most][measure] - scores[best, half][measure]
    advice = "should still help" if gain >= _WORTHWHILE_GAIN else "are unlikely to help much"
    notes = [
        f"From {half} {unit} to {most}, the {heading} of {best} changed by {gain:+.3f}: "
        f"more {unit} {advice}. --repeats steadies a ragged curve."
    ]
    columns = [Column("classifier"), Column(unit), *score_columns(*_SCORES)]
    rows: list[list[Cell]] = [[*key, *(found[s] for s in _SCORES)] for key, found in scores.items()]
    lines = [Series(n, sizes, [scores[n, size][measure] for size in sizes]) for n in finished]
    title = f"Learning curve on {table.name}"
    return (
        ResultTable(title, columns, rows, notes, experiment.signature),
        Plot(title, f"labelled {unit}", heading, lines),
    )
