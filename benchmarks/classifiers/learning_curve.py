"""Quality against the amount of labelled data, to tell when more labels stop paying."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sentprune.benchmarks.classifiers.design import units
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.leaderboard import metric_columns
from sentprune.benchmarks.report import (
    Cell,
    Finding,
    Plot,
    Report,
    ResultColumn,
    ResultTable,
    Series,
)

_CLASSIFIERS = ("lr", "smo-npk", "gradient-boosting")
_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)
_SCORES = ("accuracy", "kappa", "precision", "recall", "f0.5")
_WORTHWHILE_GAIN = 0.01


def report_learning_curve(experiment: Experiment, report: Report, named: Sequence[str]) -> None:
    """Each fold trains on more and more of its sentences, and is tested on the same others."""
    design, table, names = experiment.design, experiment.design.table, named or _CLASSIFIERS
    groups, metric = units(table), design.ranking_metric
    unit = "sentences" if table.candidates else "rows" if table.groups is None else "groups"
    random = np.random.default_rng(design.seed)
    orders = [random.permutation(np.unique(groups[train])) for train, _ in design.splits]
    most = min(map(len, orders))
    sizes = sorted({max(1, round(share * most)) for share in _SHARES})
    plans = {
        (name, size): [
            replace(fit, train=fit.train[np.isin(groups[fit.train], order[:size])])
            for fit, order in zip(experiment.fits(name, design.all_columns), orders, strict=True)
        ]
        for name in names
        for size in sizes
    }
    found = experiment.predict(plans, "Learning curve")
    finished = [name for name in names if name not in experiment.failures]
    experiment.require(finished)

    lines = {name: [found[name, size].score(metric) for size in sizes] for name in finished}
    best, half = max(lines, key=lambda name: lines[name][-1]), max(1, round(most / 2))
    gain = lines[best][-1] - found[best, half].score(metric)
    advice = "should still help" if gain >= _WORTHWHILE_GAIN else "are unlikely to help much"
    measure, metrics = design.metric_name(metric), list(dict.fromkeys([*_SCORES, metric]))
    columns = [ResultColumn("classifier"), ResultColumn(unit), *metric_columns(*metrics)]
    rows: list[list[Cell]] = [
        [name, size, *map(found[name, size].score, metrics)] for name in finished for size in sizes
    ]
    report.title = title = f"Learning curve on {table.name}"
    notes = ["--repeats steadies a ragged curve."]
    scores = ResultTable(title, columns, rows, notes, design.signature)
    series = [Series(name, sizes, line) for name, line in lines.items()]
    report.state(
        Finding(
            f"More {unit} {advice}: from {half:,} to {most:,}, the {measure} for {best} changed by "
            f"{gain:+.3f}."
        )
    )
    report.add("learning-curve", Plot(title, f"labelled {unit}", measure, series))
    report.add("learning-curve-scores", scores)
    report.finish(scores)
