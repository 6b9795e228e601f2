"""`sentprune.benchmark`: `bench classifiers` as a function."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sentprune.benchmarks.classifiers import exports, reports
from sentprune.benchmarks.classifiers.design import Design, is_bundled
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.explanation import importances
from sentprune.benchmarks.classifiers.leaderboard import Leaderboard
from sentprune.benchmarks.classifiers.own_estimators import OnOwnLabels, OwnEstimators, enter
from sentprune.benchmarks.classifiers.selection_tables import chosen_subsets, with_selection
from sentprune.benchmarks.classifiers.subsets import Selection, select
from sentprune.benchmarks.report import Report, render
from sentprune.classifiers.fitted import FittedClassifier
from sentprune.classifiers.registry import check_classifier_name, classifier_names
from sentprune.datasets import frames
from sentprune.datasets.cells import spell
from sentprune.datasets.columns import make_table, with_known_class
from sentprune.datasets.load import load_table, load_test_table
from sentprune.datasets.table import Attribute, Table
from sentprune.errors import SentpruneError
from sentprune.storage.plugins import load_plugins

Data: TypeAlias = pd.DataFrame | str | os.PathLike[str]


def benchmark(
    data: Data = "default",
    target: str | None = None,
    *,
    classifiers: str | Iterable[Any] | Mapping[str, Any] | None = None,
    test: Data | None = None,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    group: str | None = None,
    positive: object = None,
    metric: str | None = None,
    baseline: str | None = None,
    tune: bool = False,
    selection: bool = False,
    balance: str = "none",
    protocol: str | None = None,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 1,
    header: bool = True,
    encoding: str | None = None,
    jobs: int | None = 1,
) -> "BenchmarkResult":
    """Cross-validate classifiers on the same folds, and rank them.

    Parameters
    ----------
    data
        A DataFrame, the path of a table, or the name of a bundled table or a corpus. Identifiers
        and free text are left out with a warning, and copied rows share a fold.
    target
        The column of the class, by default the last.
    classifiers
        Names such as "j48" or "ibk:k=3", and scikit-learn estimators, in any mix; a dict gives them
        names of your own. By default every built-in and plugin classifier. An estimator is given
        the DataFrame's own columns and labels or, if it cannot take their text or gaps, numbers in
        [0, 1]. It is cloned, never changed.
    test
        Labelled rows to score on, after training on all of `data`, in the place of folds.
    features, ignore
        The only columns to use, and columns to leave out.
    group
        A column whose equal values keep their rows in one fold.
    positive
        The class that matters. Precision and recall are then its own, and its F1 ranks.
    metric
        What ranks, tests and tunes: "accuracy", "kappa", "precision", "recall", "f0.5", "f1",
        "mcc" or "roc_area".
    baseline
        The classifier that the others are tested against, by default the first.
    tune
        Whether each fold chooses a built-in classifier's parameters within its training rows.
    selection
        Whether to search for the best subset of the features too.
    balance
        How to even out the classes of training rows: "undersample", "oversample" or "smote".
    protocol
        "grouped", or "paper", which ignores groups and is the default only on a bundled table.
    folds, repeats, seed
        Of the stratified cross-validation.
    header, encoding
        For paths, as in `read_table`.
    jobs
        The number of processes; None for one a core.

    Examples
    --------
    >>> import pandas as pd, sentprune
    >>> fruit = pd.DataFrame({"colour": ["red", "green"] * 10, "ripe": ["yes", "no"] * 10})
    >>> result = sentprune.benchmark(fruit, target="ripe", classifiers=["zero-r", "j48"])
    >>> result.scores["accuracy"].to_dict()
    {'zero-r': 0.5, 'j48': 1.0}
    >>> result.best.predict(pd.DataFrame({"colour": ["green"]})).tolist()
    ['no']
    """
    load_plugins()
    entries = enter(classifier_names() if classifiers is None else classifiers)
    if baseline is not None:
        entries.setdefault(baseline, None)
    own = {name: estimator for name, estimator in entries.items() if estimator is not None}
    for name in entries.keys() - own.keys():
        check_classifier_name(name)

    columns: dict[str, Any] = {"features": _listed(features), "ignore": _listed(ignore)}
    reading: dict[str, Any] = {"header": header, "encoding": encoding}
    table = _table(data, reading, target=target, group=group, **columns)
    design = Design.of(
        table,
        bundled=isinstance(data, str) and is_bundled(data),
        protocol=protocol,
        folds=folds,
        repeats=repeats,
        seed=seed,
        balance=balance,
        positive=None if positive is None else _class_name(table, positive),
        metric=metric,
        tune=tune,
        test=None if test is None else _test_table(test, table, reading),
    )
    if own:
        # Rows from a file, or that SMOTE made up, have no types of the caller's to keep.
        given = [each for each in (data, test) if each is not None]
        own_frames = [each for each in given if isinstance(each, pd.DataFrame)]
        usable = own_frames if len(own_frames) == len(given) and balance != "smote" else []
        labels = pd.Index(_class_values(table)).to_numpy()
        design = replace(design, own=OwnEstimators(own, labels, *usable).tried_on(table))
    named = () if classifiers is None else list(entries)
    searches = reports.paper_searches(design, named) if selection else []
    with Experiment(design, jobs=jobs, cache=False) as experiment:
        predictions = experiment.cross_validate(list(entries))
        selections = select(experiment, searches)
    board = Leaderboard(design, list(entries), predictions, experiment.failures, baseline)
    scored = data if test is None else test
    index = scored.index if isinstance(scored, pd.DataFrame) else None
    return BenchmarkResult(board, selections, index, jobs)


class BenchmarkResult:
    """What `benchmark` found. Printed, it is the ranked table; in a notebook, the report.

    Examples
    --------
    >>> import sentprune
    >>> result = sentprune.benchmark("default", classifiers="zero-r,naive-bayes", folds=2)
    >>> result.winner, len(result.folds), len(result.predictions)
    ('naive-bayes', 4, 2988)
    """

    def __init__(
        self,
        board: Leaderboard,
        selections: Sequence[Selection],
        index: "pd.Index | None",
        jobs: int | None,
    ) -> None:
        self._board, self._selections, self._index, self._jobs = board, selections, index, jobs

    @property
    def winner(self) -> str:
        """The name of the best classifier."""
        return self._board.winner

    @property
    def ties(self) -> list[str]:
        """The classifiers that a t-test at 0.05 cannot tell from the winner."""
        return list(self._board.ties)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The columns of `bench classifiers`, indexed by classifier in the order given."""
        scores = with_selection(self._board.table(), self._selections)
        return exports.as_frame(scores).set_index("classifier")

    @cached_property
    def subsets(self) -> pd.DataFrame:
        """With `selection`, the features that each method chose for each classifier."""
        return exports.as_frame(chosen_subsets(self._board.design, self._selections))

    @cached_property
    def folds(self) -> pd.DataFrame:
        """A row for each classifier and fold, with its scores and what tuning chose."""
        return exports.as_frame(exports.fold_scores(self._board))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Each classifier's held-out prediction and probabilities for each row, under its index."""
        design = self._board.design
        classes = [
            *_class_values(design.table),
            *design.tested.classes[len(design.table.classes) :],
        ]
        parts = self._board.predictions.items()
        frame = pd.concat(exports.row_predictions(name, found, classes) for name, found in parts)
        positions = frame.pop("row").to_numpy() - 1
        return frame.set_axis(positions if self._index is None else self._index[positions])

    @cached_property
    def best(self) -> Any:
        """The winner, refitted on all rows. It finds a DataFrame's columns by name.

        It is a `FittedClassifier` or, if the winner took your DataFrame, a Pipeline that ends in
        a fitted clone of your estimator.
        """
        with self._experiment() as experiment:
            spec, estimator = experiment.refit(self.winner)
        if isinstance(estimator, OnOwnLabels):
            return estimator.as_pipeline()
        return FittedClassifier.of(estimator, self._board.design.table, name=spec)

    @cached_property
    def importances(self) -> pd.DataFrame:
        """How far the winner's held-out score drops when a feature is shuffled, largest first."""
        with self._experiment() as experiment:
            bars = importances(experiment, self._board)
            if bars is None:
                raise experiment.failures[self.winner]
        frame = exports.as_frame(bars.table())
        return frame.set_axis(["feature", "drop", "low", "high"], axis=1).set_index("feature")

    def save_report(self, folder: str | os.PathLike[str]) -> None:
        """Write report.html and the other files of `bench classifiers --out` into `folder`."""
        report = self._report(importances=True)
        reports.write_rows_and_folds(self._board, report, Path(folder))
        report.save(Path(folder))

    def __repr__(self) -> str:
        return render([self._board.finding(), self._board.table()]).rstrip()

    def _repr_html_(self) -> str:
        return self._report(importances=False).notebook_html()

    def _report(self, *, importances: bool) -> Report:
        report = Report()
        reports.add_scores(report, self._board)
        with self._experiment() as experiment:
            reports.add_pictures(report, experiment, self._board, importances=importances)
        reports.add_paper_tables(report, self._board, self._selections)
        return report

    def _experiment(self) -> Experiment:
        return Experiment(self._board.design, jobs=self._jobs, cache=False)


def _table(data: Data, reading: Mapping[str, Any], **roles: Any) -> Table:
    if isinstance(data, pd.DataFrame):
        return make_table(data, name="the DataFrame", **roles)
    if not isinstance(data, str | os.PathLike):
        raise SentpruneError(f"Give a DataFrame or the path of a table, not {type(data).__name__}.")
    return load_table(data, **reading, **roles)


def _test_table(test: Data, like: Table, reading: Mapping[str, Any]) -> Table:
    if not isinstance(test, pd.DataFrame):
        return load_test_table(test, like, **reading)
    name, frame = "the test set", frames.named(test)
    (target,) = frames.match_columns(list(frame.columns), [like.target], name)
    unseen = np.isnan(frames.codes(frame[target], Attribute(target, like.classes)))
    if unseen.all():
        raise SentpruneError(f"No row of {name} has a known class. Check its {target!r}.")
    classes = (*like.classes, *sorted(set(map(spell, frame[target][unseen].dropna()))))
    labels = frames.codes(frame[target], Attribute(target, classes))
    values, weights = frames.encode(frame, like.attributes), frames.weights_of(frame)
    codes = np.nan_to_num(labels).astype(np.intp)
    table = Table(name, like.attributes, values, classes, codes, weights, target=like.target)
    return with_known_class(table, ~np.isnan(labels))


def _listed(names: Sequence[str]) -> list[str]:
    return names.split(",") if isinstance(names, str) else list(map(str, names))


def _class_values(table: Table) -> Sequence[Any]:
    return table.class_values or table.classes


def _class_name(table: Table, value: object) -> str:
    names = dict(zip(_class_values(table), table.classes, strict=True))
    return names.get(value, str(value))
