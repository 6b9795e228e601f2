"""The tables that compare classifiers on all features."""

from collections.abc import Mapping, Sequence

import numpy as np

from sentprune.benchmarks.classifiers import paper
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.predictions import Predictions, per_class_scores
from sentprune.benchmarks.results import Cell, Column, ResultTable
from sentprune.classifiers.registry import PAPER_CLASSIFIERS
from sentprune.metrics.significance import corrected_t_test

_SIGNIFICANCE = 0.05
_HEADINGS = {"f0.5": "F0.5", "f1": "F1", "mcc": "MCC", "roc_area": "ROC"}
_PER_CLASS = ("precision", "recall", "f0.5", "f1", "mcc", "roc_area")


def deciding_score(experiment: Experiment) -> str:
    return "accuracy" if experiment.table.candidates is None else "f0.5"


def winner(experiment: Experiment, outcomes: Mapping[str, Predictions]) -> str:
    return max(outcomes, key=lambda name: outcomes[name].scores()[deciding_score(experiment)])


def score_columns(*keys: str) -> list[Column]:
    return [Column(key, _HEADINGS.get(key, key)) for key in keys]


def overview(
    experiment: Experiment, names: Sequence[str], outcomes: Mapping[str, Predictions], baseline: str
) -> ResultTable:
    """One row a classifier, including those that failed."""
    table, design, positive = experiment.table, experiment.design, experiment.design.positive_label
    baseline = baseline if baseline in outcomes else next(iter(outcomes))
    columns = [
        Column("classifier"),
        *score_columns("accuracy", "kappa", *_PER_CLASS),
        Column("seconds", spec=".2f"),
        Column("p"),
        Column("verdict", f"against {baseline}"),
    ]
    rows: list[list[Cell]] = []
    for name in names:
        if (outcome := outcomes.get(name)) is None:
            rows.append([name, *[None] * (len(columns) - 2), "failed"])
            continue
        differences = outcome.fold_accuracies - outcomes[baseline].fold_accuracies
        t, p = corrected_t_test(differences, 1 / (design.folds - 1))
        verdict = "" if p >= _SIGNIFICANCE else "better" if t > 0 else "worse"
        area = outcome.confusion.summary(outcome.roc_areas, positive)
        test: list[Cell] = [None, "baseline"] if name == baseline else [p, verdict]
        rows.append([name, *outcome.scores().values(), area, outcome.seconds, *test])

    scope = (
        "means weighted by class"
        if positive is None
        else f"of class {experiment.design.positive_name}"
    )
    deciding = deciding_score(experiment)
    notes = [
        f"Best {_HEADINGS.get(deciding, deciding)}: {winner(experiment, outcomes)}. "
        f"Precision to ROC area are {scope}. Seconds are CPU time for all folds.",
        "p is from the corrected resampled t-test on accuracy, and a verdict needs p < 0.05.",
        *map(str, experiment.failures.values()),
    ]
    if table.candidates and (known := [name for name in PAPER_CLASSIFIERS if name in outcomes]):
        figures = (
            f"{name} "
            + "/".join(f"{paper.figure(paper.ALL_FEATURES, name, m):.3f}" for m in paper.MEASURES)
            for name in known
        )
        notes += [f"The paper's precision/recall/F0.5: {', '.join(figures)}.", paper.DATA_DIFFER]
    repeats = f"{design.repeats} x " if design.repeats > 1 else ""
    title = (
        f"Classifiers on {table.name}: {len(table):,} rows, {len(table.attributes)} features, "
        f"{repeats}{design.folds}-fold cross-validation, {design.protocol} protocol"
    )
    return ResultTable(title, columns, rows, notes, experiment.signature)


def by_kind(experiment: Experiment, outcomes: Mapping[str, Predictions]) -> ResultTable:
    kinds = np.array([candidate.kind for candidate in experiment.table.candidates or ()])
    masks = {str(kind): kinds == kind for kind in sorted(set(kinds), reverse=True)}
    shown = {"accuracy": "accuracy", "precision": "P", "recall": "R"}
    columns = [
        Column(f"{kind}_{key}", f"{kind} {heading}" if key == "accuracy" else heading)
        for kind in masks
        for key, heading in shown.items()
    ]
    rows: list[list[Cell]] = [
        [name, *(outcome.scores(mask)[key] for mask in masks.values() for key in shown)]
        for name, outcome in outcomes.items()
    ]
    labels = experiment.table.labels
    sizes = ", ".join(f"{k} {m.sum():,} ({labels[m].mean():.0%} Y)" for k, m in masks.items())
    notes = [f"Rows: {sizes}. P and R are precision and recall."]
    title = "By kind of candidate"
    return ResultTable(title, [Column("classifier"), *columns], rows, notes, experiment.signature)


def details(experiment: Experiment, name: str, outcome: Predictions) -> list[ResultTable]:
    """One classifier's scores by class, and its confusion matrix."""
    confusion, classes = outcome.confusion, experiment.table.classes
    present = np.flatnonzero(confusion.actual + confusion.predicted)
    scores = [*per_class_scores(confusion).values(), outcome.roc_areas]
    by_class: list[list[Cell]] = [[classes[i], *(each[i] for each in scores)] for i in present]
    # As in Weka, numbers stand for the classes once their names would make the matrix too wide.
    numbered = sum(len(classes[i]) + 2 for i in present) > 70
    columns = [
        Column(f"as {classes[i]}", str(i + 1) if numbered else f"as {classes[i]}", ".6g")
        for i in present
    ]
    counts: list[list[Cell]] = [
        [f"{i + 1} {classes[i]}" if numbered else classes[i], *confusion.counts[i, present]]
        for i in present
    ]
    signed, repeats = experiment.signature, experiment.design.repeats
    matrix = f"{name}: confusion matrix" + (f", summed over {repeats} repeats" * (repeats > 1))
    class_columns = [Column("class"), *score_columns(*_PER_CLASS)]
    return [
        ResultTable(f"{name}: by class", class_columns, by_class, signature=signed),
        ResultTable(matrix, [Column("actual"), *columns], counts, signature=signed),
    ]
