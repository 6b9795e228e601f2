"""Feature selection in the shape of the paper's Tables 2-5 and Figures 3-5."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sentprune.benchmarks.classifiers import paper
from sentprune.benchmarks.classifiers.comparison import score_columns
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.subsets import Selection
from sentprune.benchmarks.plots import Plot, Series
from sentprune.benchmarks.results import Cell, Column, ResultTable
from sentprune.features.sets import PAPER_SIX
from sentprune.selection.ranking import feature_scores, rank_features

_TITLES = {"gain-ratio": "Gain Ratio", "info-gain": "Info Gain", "backward": "Backward elimination"}
_SCORES = ("accuracy", "kappa", "precision", "recall", "f0.5")
_PROTOCOL_NOTES = {
    "paper": "Each subset was picked by precision on the folds that are reported, which flatters; "
    "--protocol grouped does not.",
    "grouped": "Each fold picked its subset by precision within its training rows. Sizes are "
    "means, and a listed feature was picked by half of the folds or more.",
}


def _beside_paper(experiment: Experiment, key: str, heading: str) -> list[Column]:
    theirs = [Column(f"{key}_paper", "(paper)")] if experiment.table.candidates else []
    return [Column(key, heading), *theirs]


def _cells(
    experiment: Experiment, outcome: Predictions | None, method: str, name: str, measure: str
) -> list[Cell]:
    theirs = [paper.figure(method, name, measure)] if experiment.table.candidates else []
    return [None if outcome is None else outcome.scores()[measure], *theirs]


def table_2(experiment: Experiment, outcomes: Mapping[str, Predictions]) -> ResultTable:
    columns = [Column("classifier")]
    rows: list[list[Cell]] = [[name] for name in outcomes]
    for measure, heading in paper.MEASURES.items():
        columns += _beside_paper(experiment, measure, heading)
        for row, (name, outcome) in zip(rows, outcomes.items(), strict=True):
            row += _cells(experiment, outcome, paper.ALL_FEATURES, name, measure)
    title = f"Table 2. Classifiers on all {len(experiment.design.all_columns)} features"
    notes = [paper.DATA_DIFFER] if experiment.table.candidates else []
    return ResultTable(title, columns, rows, notes, experiment.signature)


def tables_3_to_5(
    experiment: Experiment, outcomes: Mapping[str, Predictions], selections: Sequence[Selection]
) -> dict[str, ResultTable]:
    results = {(each.method, each.classifier): each.outcome for each in selections}
    results |= {(paper.ALL_FEATURES, name): outcome for name, outcome in outcomes.items()}
    methods = {paper.ALL_FEATURES: f"All {len(experiment.design.all_columns)} features"}
    methods |= {each.method: _TITLES[each.method] for each in selections}
    columns = [Column("method"), *(c for n in outcomes for c in _beside_paper(experiment, n, n))]
    tables = {}
    for number, (measure, heading) in enumerate(paper.MEASURES.items(), 3):
        rows: list[list[Cell]] = [[title] for title in methods.values()]
        for row, method in zip(rows, methods, strict=True):
            for name in outcomes:
                row += _cells(experiment, results.get((method, name)), method, name, measure)
        title = f"Table {number}. Feature selection: {experiment.design.positive_name} {heading}"
        tables[f"table-{number}"] = ResultTable(title, columns, rows, (), experiment.signature)
    return tables


def chosen_subsets(experiment: Experiment, selections: Sequence[Selection]) -> ResultTable:
    table = experiment.table
    columns = [Column("method"), Column("classifier"), Column("size", spec=".3g")]
    columns += [*score_columns(*_SCORES), Column("features")]
    rows: list[list[Cell]] = []
    for each in selections:
        scores, names = each.outcome.scores(), [table.attributes[i].name for i in each.columns]
        found = [each.size, *(scores[key] for key in _SCORES)]
        rows.append([each.method, each.classifier, *found, ", ".join(names)])
    notes = [_PROTOCOL_NOTES[experiment.design.protocol]]
    if table.candidates:
        notes.append(f"The paper's backward elimination left six: {', '.join(PAPER_SIX)}.")
    return ResultTable("Chosen subsets", columns, rows, notes, experiment.signature)


def ranking(experiment: Experiment, selections: Sequence[Selection]) -> ResultTable:
    """The features by gain, with what elimination kept of them here and in the paper."""
    table = experiment.table
    first = "info-gain" if selections[0].method == "info-gain" else "gain-ratio"
    ratios, gains = feature_scores(table, "gain-ratio"), feature_scores(table, "info-gain")
    names = [attribute.name for attribute in table.attributes]
    marked = {
        Column(f"backward_{each.classifier}", f"backward, {each.classifier}"): each.columns
        for each in selections
        if each.method == "backward"
    }
    if table.candidates:
        six = [column for column, name in enumerate(names) if name in PAPER_SIX]
        marked[Column("paper_six", "the paper's six")] = six
    columns = [Column("feature"), Column("gain_ratio", "Gain Ratio", ".4f")]
    columns += [Column("info_gain", "Info Gain", ".4f"), *marked]
    rows: list[list[Cell]] = [
        [names[i], ratios[i], gains[i], *("kept" if i in kept else "" for kept in marked.values())]
        for i in rank_features(table, first)
    ]
    title = f"Features by {_TITLES[first]}, on all rows"
    return ResultTable(title, columns, rows, (), experiment.signature)


def curves(experiment: Experiment, selections: Sequence[Selection]) -> dict[str, Plot]:
    series: dict[str, list[Series]] = {}
    for each in selections:
        # A subset on which the class is never predicted leaves a gap, rather than flatten the rest.
        merits = [outcome.scores()["precision"] or math.nan for outcome in each.curve]
        chosen = len(each.chosen[0]) - 1 if len(each.chosen) == 1 else None
        line = Series(each.classifier, range(1, len(merits) + 1), merits, chosen)
        series.setdefault(each.method, []).append(line)
    measure = f"{experiment.design.positive_name} precision"
    return {
        method: Plot(
            f"Figure {3 + list(_TITLES).index(method)}. {_TITLES[method]}",
            "features",
            measure,
            lines,
        )
        for method, lines in series.items()
    }


def with_selection(overview: ResultTable, selections: Sequence[Selection]) -> ResultTable:
    """Tables 3-5 as more columns of the overview, since CSV holds only one table."""
    columns, rows = list(overview.columns), [list(row) for row in overview.rows]
    keys = ("size", *paper.MEASURES)
    for method in dict.fromkeys(each.method for each in selections):
        columns += [Column(f"{method.replace('-', '_')}_{key}") for key in keys]
        found = {
            each.classifier: each.outcome.scores() | {"size": each.size}
            for each in selections
            if each.method == method
        }
        for row in rows:
            row += [found.get(str(row[0]), {}).get(key) for key in keys]
    return replace(overview, columns=columns, rows=rows)
