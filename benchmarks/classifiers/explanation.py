"""Why the winner scores as it does: its curves, confusions, features, model and mistakes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.exports import row_numbers
from sentprune.benchmarks.classifiers.leaderboard import GUESS, Leaderboard
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.tasks import Permute
from sentprune.benchmarks.report import (
    Bars,
    Branch,
    Cell,
    ConfusionGrid,
    Estimate,
    Listing,
    Plot,
    ResultColumn,
    ResultTable,
    Series,
    TreeDiagram,
    precision_recall_plot,
    roc_plot,
)
from sentprune.classifiers.model_text import model_text, tree_branches
from sentprune.datasets.table import Table
from sentprune.metrics.significance import corrected_margin

_MOST_CURVES = 5
_MOST_MISTAKES = 10
_FEATURES_OF_A_MISTAKE = 4
_MOST_SHUFFLED_ROWS = 1000
_SHUFFLES = 20
"""Of each column, over all the folds."""


def curves(board: Leaderboard) -> dict[str, Plot]:
    """The best classifiers' curves for one class or, among many classes, the winner's for each."""
    best, classes = board.predictions[board.winner], board.design.tested.classes
    sizes, label = best.confusion.actual, board.design.positive_label
    by_size = [int(each) for each in np.argsort(-sizes, kind="stable") if sizes[each]]
    if label is None and len(by_size) == 2:
        label = by_size[1]
    if len(by_size) < 2 or (label is not None and label not in by_size):
        return {}
    if label is None:
        lines = {classes[each]: (best, each) for each in by_size}
        subject, shown = f"{board.winner}, each class against the rest", "largest classes"
    else:
        names = [name for name in board.scores if name != GUESS or name == board.winner]
        lines = {name: (board.predictions[name], label) for name in names}
        subject, shown = f"class {classes[label]}", "best classifiers"
    notes = [f"The {_MOST_CURVES} {shown}."] * (len(lines) > _MOST_CURVES)
    roc, recall = [], []
    for name, (found, each) in list(lines.items())[:_MOST_CURVES]:
        pair = found.actual == each, found.class_scores[:, each]
        false_positives, true_positives, _ = roc_curve(*pair, sample_weight=found.weights)
        area = found.per_class("roc_area")[each]
        roc.append(Series(f"{name} (area {area:.3f})", false_positives, true_positives))
        precisions, recalls, _ = precision_recall_curve(
            *pair, sample_weight=found.weights, drop_intermediate=True
        )
        # The last point is made up, and would draw a line up to a precision that nothing reached.
        recall.append(Series(name, recalls, [*precisions[:-1], precisions[-2]]))
    prevalence = sizes[by_size[0] if label is None else label] / sizes.sum()
    guess = [f"Guessing is drawn for {classes[by_size[0]]}."] * (label is None)
    title = f"Precision and recall: {subject}"
    return {
        "roc": roc_plot(roc, f"ROC curves: {subject}", notes),
        "precision-recall": precision_recall_plot(recall, prevalence, title, notes + guess),
    }


def confusion_grid(board: Leaderboard) -> ConfusionGrid:
    confusion = board.predictions[board.winner].confusion
    present = confusion.present
    classes = [board.design.tested.classes[label] for label in present]
    counts = confusion.counts[np.ix_(present, present)].tolist()
    return ConfusionGrid(board.confusion_matrix(board.winner).title, classes, counts)


def importances(experiment: Experiment, board: Leaderboard) -> Bars | None:
    """The winner's permutation importances, on rows that it was not trained on."""
    design, metric = board.design, board.design.ranking_metric
    random = np.random.default_rng(design.seed)
    splits = design.splits[: design.folds]
    folds = board.predictions[board.winner].folds
    shuffles = max(1, _SHUFFLES // len(splits))
    tasks = []
    for (train, test), fold in zip(splits, folds, strict=False):
        shuffled = np.sort(random.permutation(test)[:_MOST_SHUFFLED_ROWS])
        tasks.append(Permute(str(fold["spec"]), metric, shuffles, train, shuffled))
    results = experiment.run({board.winner: tasks}, "Importances").get(board.winner)
    if results is None:
        return None
    estimates = []
    by_column = np.transpose([result["drops"] for result in results])
    for attribute, drops in zip(design.table.attributes, by_column, strict=True):
        known = drops[np.isfinite(drops)]
        mean = float(known.mean()) if len(known) else 0.0
        margin = corrected_margin(known, design.test_to_train)
        estimates.append(Estimate(attribute.name, mean, mean - margin, mean + margin))
    notes = [
        "How far the score on held-out rows drops when one feature is shuffled. "
        "Features that can stand in for each other all look unimportant."
    ]
    return Bars(
        f"{board.winner}: permutation importances",
        f"drop in {design.metric_name(metric)}",
        sorted(estimates, key=lambda estimate: -estimate.value),
        notes=notes,
    )


def model_listing(spec: str, estimator: Any) -> Listing | None:
    text = model_text(estimator)
    return Listing(f"{spec}, fitted on all training rows", text) if text else None


def tree_diagram(spec: str, estimator: Any) -> TreeDiagram | None:
    def branch(test: str, leaf: str, children: Sequence[Any]) -> Branch:
        return Branch(test, leaf, [branch(*child) for child in children])

    if not (branches := tree_branches(estimator)):
        return None
    title = f"The tree of {spec}, fitted on all training rows"
    return TreeDiagram(title, [branch(*each) for each in branches])


def mistakes(board: Leaderboard, features: Sequence[str]) -> ResultTable | None:
    """The rows that the winner got most wrong, each with the first few of `features`."""
    design, found = board.design, board.predictions[board.winner]
    table, confidence = design.tested, _confidence(found)
    wrong = np.flatnonzero(found.predicted != found.actual)
    wrong = wrong[np.argsort(-confidence[wrong], kind="stable")]
    _, first_time = np.unique(found.rows[wrong], return_index=True)
    worst = wrong[np.sort(first_time)[:_MOST_MISTAKES]]
    if not len(worst):
        return None
    shown = table.with_rows(found.rows[worst]).with_attributes(features[:_FEATURES_OF_A_MISTAKE])
    rows: list[list[Cell]] = [
        [
            int(row_numbers(shown)[position]),
            table.classes[found.actual[mistake]],
            table.classes[found.predicted[mistake]],
            confidence[mistake],
            *_cells(shown, position),
        ]
        for position, mistake in enumerate(worst)
    ]
    columns = [ResultColumn(key) for key in ("row", "actual", "prediction")]
    columns.append(ResultColumn("probability" if found.has_probabilities else "margin"))
    columns += [ResultColumn("candidate")] * bool(table.candidates)
    columns += [ResultColumn(f"feature {a.name}", a.name, ".6g") for a in shown.attributes]
    notes = [f"Rows of {table.name} count from 1. A confident mistake is often a wrong label."]
    title = f"{board.winner}: the most confident mistakes"
    return ResultTable(title, columns, rows, notes, design.signature)


def _confidence(found: Predictions) -> np.ndarray:
    scores, rows = found.class_scores, np.arange(len(found.rows))
    lost = 0 if found.has_probabilities else scores[rows, found.actual]
    return np.asarray(scores[rows, found.predicted] - lost)


def _cells(table: Table, row: int) -> list[Cell]:
    cells: list[Cell] = []
    if table.candidates:
        sentence, tokens = table.candidates[row].sentence, table.candidates[row].tokens
        cells.append(f"{table.candidates[row].kind} at {tokens[0]}–{tokens[-1]} in {sentence}")
    for attribute, value in zip(table.attributes, table.values[row], strict=True):
        names = None if np.isnan(value) else attribute.values
        cells.append(names[int(value)] if names else float(value))
    return cells
