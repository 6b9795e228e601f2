"""Our classifiers and rankers beside Weka's, on the same tables and folds, in one run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sentprune.benchmarks.classifiers.design import Design
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.weka import Weka
from sentprune.benchmarks.results import Cell, Column, ResultTable, signature
from sentprune.classifiers.registry import PAPER_CLASSIFIERS
from sentprune.datasets.table import Table
from sentprune.progress import track
from sentprune.selection.folds import assign_folds
from sentprune.selection.ranking import feature_scores
from sentprune.selection.search import RANKERS

EXAMPLES = ("iris", "vote", "credit-g", "diabetes", "soybean", "segment-challenge")
CLASSIFIERS = (*PAPER_CLASSIFIERS, "simple-logistic", "j48")
_COLUMNS = (
    Column("data"),
    Column("classifier"),
    Column("folds"),
    Column("accuracy", spec=".4f"),
    Column("weka_accuracy", "Weka's", ".4f"),
    Column("points", "difference, points", "+.2f"),
    Column("seconds", spec=".2f"),
    Column("weka_seconds", "Weka's", ".2f"),
    Column("speedup", "times faster", ".1f"),
)


def compare_classifiers(
    weka: Weka, designs: Sequence[Design], names: Sequence[str], time_limit: float
) -> ResultTable:
    """Where Weka runs out of time, both sides count only the folds that it finished."""
    rows: list[list[Cell]] = []
    gaps: list[float] = []
    times: dict[str, list[tuple[float, float]]] = {}
    for design, name in track([(d, n) for d in designs for n in names], "Weka", "runs"):
        table = design.table
        with Experiment(design, jobs=1, cache=False) as experiment:
            outcome = experiment.cross_validate([name])[name]
        folds = assign_folds(table, design.folds, design.seed)
        theirs = weka.cross_validate(table, name, folds, time_limit)
        done = len(np.unique(folds[theirs.predicted >= 0]))
        if not done:
            rows.append([table.name, name, 0, *[None] * (len(_COLUMNS) - 3)])
            continue
        ours = replace(outcome, tests=outcome.tests[:done], folds=outcome.folds[:done])
        accuracy = design.confusion(ours.rows, theirs.predicted[ours.rows]).accuracy
        gaps.append(100 * (ours.confusion.accuracy - accuracy))
        speed = [ours.seconds, theirs.seconds, theirs.seconds / ours.seconds]
        rows.append([table.name, name, done, ours.confusion.accuracy, accuracy, gaps[-1], *speed])
        if name in PAPER_CLASSIFIERS:
            times.setdefault(table.name, []).append((ours.seconds, theirs.seconds))

    notes = ["Seconds are one core's CPU time for fitting and predicting, without start-up."]
    if gaps:
        sizes = np.abs(gaps)
        notes.append(
            f"Accuracy differs by {sizes.mean():.2f} points on average, {sizes.max():.2f} at most."
        )
    for data, pairs in times.items():
        if len(pairs) == len(PAPER_CLASSIFIERS):
            own, other = np.sum(pairs, axis=0)
            notes.append(
                f"The paper's four on {data}: {own:.2f} s against {other:.1f} s, "
                f"{other / own:.0f} times faster."
            )
    signed = signature(folds=design.folds, seed=design.seed, weka=weka.jar.name)
    return ResultTable("Classifiers beside Weka's", _COLUMNS, rows, notes, signed)


def compare_rankers(weka: Weka, tables: Sequence[Table]) -> ResultTable:
    def gap(table: Table, method: str) -> float:
        return float(
            np.abs(feature_scores(table, method) - weka.attribute_scores(table, method)).max()
        )

    columns = [Column("data"), *(Column(method, spec=".6f") for method in RANKERS)]
    rows: list[list[Cell]] = [[t.name, *(gap(t, method) for method in RANKERS)] for t in tables]
    title = "Largest difference from Weka in any feature's score"
    return ResultTable(title, columns, rows, (), signature(weka=weka.jar.name))
