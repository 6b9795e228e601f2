"""Our classifiers and rankers beside Weka's, on the same tables and folds, in one run."""

from collections.abc import Sequence

import numpy as np

from sentprune.benchmarks.classifiers.design import Design, stacked
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.weka import Weka
from sentprune.benchmarks.report import Cell, ResultColumn, ResultTable, signature
from sentprune.classifiers.registry import PAPER_CLASSIFIERS
from sentprune.datasets.table import Table
from sentprune.progress import track
from sentprune.selection.ranking import feature_scores
from sentprune.selection.search import RANKERS

EXAMPLES = ("iris", "vote", "credit-g", "diabetes", "soybean", "segment-challenge")
CLASSIFIERS = (*PAPER_CLASSIFIERS, "simple-logistic", "j48")
_COLUMNS = (
    ResultColumn("data"),
    ResultColumn("classifier"),
    ResultColumn("folds"),
    ResultColumn("accuracy", spec=".4f"),
    ResultColumn("weka_accuracy", "Weka's", ".4f"),
    ResultColumn("points", "difference, points", "+.2f"),
    ResultColumn("seconds", spec=".2f"),
    ResultColumn("weka_seconds", "Weka's", ".2f"),
    ResultColumn("speedup", "times faster", ".1f"),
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
        theirs = _weka_predictions(weka, design, name, time_limit)
        if not (done := len(theirs.folds)):
            rows.append([table.name, name, 0, *[None] * (len(_COLUMNS) - 3)])
            continue
        with Experiment(design, jobs=1, cache=False) as experiment:
            found = experiment.predict({name: experiment.fits(name, design.all_columns)[:done]})
            experiment.require(found)
        ours = found[name]
        accuracies = [ours.score("accuracy"), theirs.score("accuracy")]
        gaps.append(100 * (accuracies[0] - accuracies[1]))
        speed = [ours.seconds, theirs.seconds, theirs.seconds / ours.seconds]
        rows.append([table.name, name, done, *accuracies, gaps[-1], *speed])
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
    scored = {"folds": design.folds} if design.test is None else {"test": design.test.name}
    signed = signature(**scored, seed=design.seed, weka=weka.jar.name)
    return ResultTable("Classifiers beside Weka's", _COLUMNS, rows, notes, signed)


def _weka_predictions(weka: Weka, design: Design, spec: str, time_limit: float) -> Predictions:
    """Those of the folds that Weka finished in time."""
    table = design.table if design.test is None else stacked(design.table, design.test)
    first = len(table) - len(design.tested)
    folds = np.full(len(table), -1)
    for number, split in enumerate(design.splits):
        folds[first + split.test] = number
    run = weka.cross_validate(table, spec, folds, time_limit)
    tests = [split.test for split in design.splits if run.predicted[first + split.test[0]] >= 0]
    share = np.array(run.seconds / max(1, len(tests)))
    results = [{"predicted": run.predicted[first + test], "seconds": share} for test in tests]
    return Predictions(design, tests, results)


def compare_rankers(weka: Weka, tables: Sequence[Table]) -> ResultTable:
    def gap(table: Table, method: str) -> float:
        return float(
            np.abs(feature_scores(table, method) - weka.attribute_scores(table, method)).max()
        )

    columns = [ResultColumn("data"), *(ResultColumn(method, spec=".6f") for method in RANKERS)]
    rows: list[list[Cell]] = [[t.name, *(gap(t, method) for method in RANKERS)] for t in tables]
    title = "Largest difference from Weka in any feature's score"
    return ResultTable(title, columns, rows, (), signature(weka=weka.jar.name))
