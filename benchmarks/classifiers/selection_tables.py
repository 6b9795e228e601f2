"""What feature selection chose, and its scores as in the paper's Tables 2-5 and Figures 3-5."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sentprune.benchmarks.classifiers import paper
from sentprune.benchmarks.classifiers.design import METRICS, Design
from sentprune.benchmarks.classifiers.leaderboard import metric_columns
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.subsets import Selection
from sentprune.benchmarks.classifiers.wording import counted
from sentprune.benchmarks.report import Cell, Finding, Plot, ResultColumn, ResultTable, Series
from sentprune.features.sets import PAPER_SIX
from sentprune.selection.ranking import feature_scores, rank_features

_TITLES = {"gain-ratio": "Gain Ratio", "info-gain": "Info Gain", "backward": "Backward elimination"}
_SCORES = ("accuracy", "kappa", "precision", "recall", "f0.5")


def ranked(design: Design, selections: Sequence[Selection]) -> list[int]:
    """Positions in `selections`, best first; a tie goes to the smaller subset."""
    scores = [round(each.predictions.score(design.selection_metric), 12) for each in selections]
    return sorted(range(len(scores)), key=lambda i: (-scores[i], selections[i].size))


def finding(design: Design, selections: Sequence[Selection]) -> Finding:
    best, metric = selections[ranked(design, selections)[0]], design.selection_metric
    names = [design.table.attributes[column].name for column in best.columns]
    score, total = best.predictions.score(metric), len(design.all_columns)
    chose, compared = (
        f"{len(names)} of {total} features",
        f", against {best.curve[-1]:.3f} with all",
    )
    if len(names) == total:
        chose, compared = "every feature", ""
    elif not names:
        chose = "no feature reliably"
    text = (
        f"{_TITLES[best.method]} with {best.classifier} chose {chose}: the "
        f"{design.metric_name(metric)} is {score:.3f}{compared}."
    )
    details = [f"That is the best of {len(selections)} searches."] * (len(selections) > 1)
    if len(best.chosen) > 1:
        details.append(
            f"Each fold chose for itself, {counted(round(best.size, 1), 'feature')} on average, "
            f"and {'these were' if names else 'none was'} chosen by half of the folds or more."
        )
    elif not design.nested:
        details.append("It was picked on the folds that score it, which flatters.")
    if not best.predictions.beats_guessing:
        details.append("Its kappa is within chance of 0, so the choice itself may be chance.")
    return Finding(text, details, names=names)


def chosen_subsets(design: Design, selections: Sequence[Selection]) -> ResultTable:
    metric, order = design.selection_metric, ranked(design, selections)
    metrics = list(dict.fromkeys([*_SCORES, metric]))
    columns = [ResultColumn("method"), ResultColumn("classifier"), ResultColumn("size", spec=".4g")]
    columns += [*metric_columns(*metrics), ResultColumn("features")]
    rows: list[list[Cell]] = []
    for each in selections:
        names = ", ".join(design.table.attributes[column].name for column in each.columns)
        scores = map(each.predictions.score, metrics)
        rows.append([each.method, each.classifier, each.size, *scores, names])
    if design.nested:
        notes = [
            f"Each fold picked its subset by {METRICS[metric]} within its training rows. Sizes are "
            "means, and a listed feature was picked by half of the folds or more."
        ]
    else:
        notes = [
            f"Each subset was picked by {METRICS[metric]} on the folds that are reported, which "
            "flatters; --protocol grouped does not."
        ]
    if paper.applies(design):
        notes.append(f"The paper's backward elimination left six: {', '.join(PAPER_SIX)}.")
    marked = order[:1] if len(order) > 1 else []
    title = "Chosen subsets"
    return ResultTable(title, columns, rows, notes, design.signature, order=order, marked=marked)


def ranking(design: Design, selections: Sequence[Selection]) -> ResultTable:
    """The features by gain, with those of the best subset marked."""
    table, best = design.table, selections[ranked(design, selections)[0]]
    ranker = "info-gain" if best.method == "info-gain" else "gain-ratio"
    names, folds = [attribute.name for attribute in table.attributes], len(best.chosen)
    votes, chosen = best.votes, set(best.columns)
    cells: dict[ResultColumn, Sequence[Cell]] = {ResultColumn("feature"): names}
    if folds > 1:
        heading = f"votes of {folds} folds"
        cells[ResultColumn("folds", heading)] = [votes[i] for i in design.all_columns]
    for method in ("gain-ratio", "info-gain"):
        column = ResultColumn(method.replace("-", "_"), _TITLES[method], ".4f")
        cells[column] = feature_scores(table, method).tolist()
    cells[ResultColumn("chosen")] = ["yes" if i in chosen else "no" for i in design.all_columns]
    for each in selections:
        if each.method == "backward" and each is not best:
            column = ResultColumn(f"backward_{each.classifier}", f"backward, {each.classifier}")
            kept = set(each.columns)
            cells[column] = ["yes" if i in kept else "no" for i in design.all_columns]
    if paper.applies(design):
        column = ResultColumn("paper_six", "(the paper's six)", muted=True)
        cells[column] = ["paper" if name in PAPER_SIX else "" for name in names]
    order = rank_features(table, ranker)
    return ResultTable(
        f"Features by {_TITLES[ranker]}, on all training rows",
        list(cells),
        [[column[i] for column in cells.values()] for i in order],
        [f"The chosen features are those of {_TITLES[best.method]} with {best.classifier}."],
        design.signature,
        marked={position for position, column in enumerate(order) if column in chosen},
        mark="chosen",
    )


def curves(design: Design, selections: Sequence[Selection]) -> dict[str, Plot]:
    series: dict[str, list[Series]] = {}
    metric = design.selection_metric
    for each in selections:
        # A subset on which the class is never predicted leaves a gap, rather than flatten the rest.
        merits = [merit or math.nan for merit in each.curve]
        ring = statistics.median_low(map(len, each.chosen)) - 1
        line = Series(each.classifier, range(1, len(merits) + 1), merits, ring)
        series.setdefault(each.method, []).append(line)
    if design.nested:
        note = (
            "The ring is the median size that the folds chose within their training rows. They "
            "could not see this curve, so the ring need not be its peak."
        )
    else:
        note = f"The ring is the chosen subset: the smallest with the best {METRICS[metric]}."
    figures = {
        method: f"Figure {n}. {title}" for n, (method, title) in enumerate(_TITLES.items(), 3)
    }
    return {
        method: Plot(figures[method], "features", design.metric_name(metric), lines, notes=[note])
        for method, lines in series.items()
    }


def table_2(design: Design, on_all: Mapping[str, Predictions]) -> ResultTable:
    columns = [ResultColumn("classifier")]
    rows: list[list[Cell]] = [[name] for name in on_all]
    for metric, heading in paper.MEASURES.items():
        columns += _beside_paper(design, metric, heading)
        for row, (name, found) in zip(rows, on_all.items(), strict=True):
            row += _cells(design, found, paper.ALL_FEATURES, name, metric)
    title = f"Table 2. Classifiers on all {len(design.all_columns)} features"
    notes = [paper.DATA_DIFFER] if paper.applies(design) else []
    ours = [i for i, column in enumerate(columns) if i and not column.muted]
    best = [cell for column in ours for cell in _best_cells(rows, [column])]
    return ResultTable(title, columns, rows, notes, design.signature, best_cells=best)


def tables_3_to_5(
    design: Design, on_all: Mapping[str, Predictions], selections: Sequence[Selection]
) -> dict[str, ResultTable]:
    found = {(each.method, each.classifier): each.predictions for each in selections}
    found |= {(paper.ALL_FEATURES, name): each for name, each in on_all.items()}
    methods = {paper.ALL_FEATURES: f"All {len(design.all_columns)} features"}
    methods |= {each.method: _TITLES[each.method] for each in selections}
    columns = [ResultColumn("method"), *(c for n in on_all for c in _beside_paper(design, n, n))]
    ours = [i for i, column in enumerate(columns) if i and not column.muted]
    tables = {}
    for number, metric in enumerate(paper.MEASURES, 3):
        rows: list[list[Cell]] = [[title] for title in methods.values()]
        for row, method in zip(rows, methods, strict=True):
            for name in on_all:
                row += _cells(design, found.get((method, name)), method, name, metric)
        title = f"Table {number}. Feature selection: {design.metric_name(metric)}"
        tables[f"table-{number}"] = ResultTable(
            title, columns, rows, (), design.signature, best_cells=_best_cells(rows, ours)
        )
    return tables


def with_selection(scores: ResultTable, selections: Sequence[Selection]) -> ResultTable:
    """Tables 3-5 as more columns of the classifiers' scores, since CSV holds only one table."""
    columns, rows = list(scores.columns), [list(row) for row in scores.rows]
    keys = ("size", *paper.MEASURES)
    for method in dict.fromkeys(each.method for each in selections):
        columns += [ResultColumn(f"{method.replace('-', '_')}_{key}") for key in keys]
        found: dict[Cell, Sequence[Cell]] = {
            each.classifier: [each.size, *map(each.predictions.score, paper.MEASURES)]
            for each in selections
            if each.method == method
        }
        for row in rows:
            row += found.get(row[0], [None] * len(keys))
    return replace(scores, columns=columns, rows=rows)


def _beside_paper(design: Design, key: str, heading: str) -> list[ResultColumn]:
    theirs = ResultColumn(f"{key}_paper", "(paper)", muted=True)
    return [ResultColumn(key, heading), *[theirs] * paper.applies(design)]


def _cells(
    design: Design, found: Predictions | None, method: str, name: str, metric: str
) -> list[Cell]:
    theirs = [paper.figure(method, name, metric)] if paper.applies(design) else []
    return [None if found is None else found.score(metric), *theirs]


def _best_cells(rows: Sequence[Sequence[Cell]], columns: Sequence[int]) -> list[tuple[int, int]]:
    scores = {
        (row, column): score
        for row, cells in enumerate(rows)
        for column in columns
        if isinstance(score := cells[column], float)
    }
    return [cell for cell, score in scores.items() if score == max(scores.values())]
