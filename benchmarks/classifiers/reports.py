"""The parts of the reports of `bench classifiers` and `bench select`, in their order."""

import sys
from collections.abc import Sequence
from pathlib import Path

from sentprune.benchmarks.classifiers import explanation, exports, selection_tables
from sentprune.benchmarks.classifiers.design import Design
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.leaderboard import Leaderboard
from sentprune.benchmarks.classifiers.subsets import Search, Selection, plan_searches, select
from sentprune.benchmarks.report import Report, ResultTable
from sentprune.classifiers.model_text import READABLE
from sentprune.classifiers.registry import PAPER_CLASSIFIERS
from sentprune.classifiers.specs import parse_spec
from sentprune.errors import warn
from sentprune.selection.search import METHODS

FILE_STEMS = {
    *(
        "added-features",
        "by-kind",
        "classifiers",
        "confusion",
        "critical-difference",
        "differences",
    ),
    *("folds", "importances", "intervals", "learning-curve", "learning-curve-scores", "means"),
    *(
        "mistakes",
        "precision-recall",
        "predictions",
        "ranking",
        "ranks",
        "roc",
        "subsets",
        "tuning",
    ),
    *(f"table-{number}" for number in range(2, 6)),
    *METHODS,
}
"""Of the CSV files that a report on classifiers may write."""
_ELIMINATES = "smo-npk"
"""Backward elimination is dear, so by default only the paper's choice of classifier does it."""
_TREES = ("j48", "lmt")


def add_scores(report: Report, board: Leaderboard, *, details: bool = False) -> None:
    """Only the winner's scores by class are printed, unless `details` asks for everyone's."""
    report.state(board.finding())
    report.add("intervals", board.intervals())
    report.add("classifiers", board.table())
    if board.design.tune:
        report.add("tuning", board.tuning())
    if board.design.tested.candidates:
        report.add("by-kind", board.by_kind())
    for name in board.predictions:
        for table in (board.by_class(name), board.confusion_matrix(name)):
            report.add_detail(table, printed=details or name == board.winner)


def add_pictures(
    report: Report, experiment: Experiment, board: Leaderboard, *, importances: bool = True
) -> None:
    """What only the page and the files show of the winner, and the tree if one took part."""
    report.section("A closer look")
    for stem, plot in explanation.curves(board).items():
        report.add(stem, plot, printed=False)
    report.add("confusion", explanation.confusion_grid(board), printed=False)
    features = [attribute.name for attribute in board.design.table.attributes]
    if importances and (bars := explanation.importances(experiment, board)):
        report.add("importances", bars, printed=False)
        features = [estimate.name for estimate in bars.estimates]
    if mistakes := explanation.mistakes(board, features):
        report.add("mistakes", mistakes, printed=False)
    for name in _of_kinds(board, _TREES)[:1]:
        if tree := explanation.tree_diagram(*experiment.refit(name)):
            report.add("tree", tree, printed=False)


def add_models(report: Report, experiment: Experiment, board: Leaderboard, *, every: bool) -> None:
    """The text of the best model that has one, or of `every` one, best first."""
    names = _of_kinds(board, READABLE)[: None if every else 1]
    listings = [each for n in names if (each := explanation.model_listing(*experiment.refit(n)))]
    if not listings:
        warn("None of these classifiers has a model to read. Add j48, lmt or lr.")
    for number, listing in enumerate(listings, 1):
        report.add(f"model-{number}", listing)
        if report.output_format in ("csv", "json"):  # which have no place for it
            print(listing.title, listing.text, "", sep="\n", file=sys.stderr)


def _of_kinds(board: Leaderboard, kinds: Sequence[str]) -> list[str]:
    names = (name for name in board.scores if not board.design.is_own(name))
    return [name for name in names if parse_spec(name).name in kinds]


def write_rows_and_folds(board: Leaderboard, report: Report, folder: Path) -> None:
    report.attach("folds", exports.fold_scores(board))
    exports.write_predictions(board, folder / "predictions.csv")


def paper_searches(design: Design, named: Sequence[str]) -> list[Search]:
    """The searches of Tables 3-5, for the `named` classifiers or else the paper's."""
    names = named or PAPER_CLASSIFIERS
    backward = [name for name in names if name.partition(":")[0] == _ELIMINATES]
    return plan_searches(design, METHODS, names, backward)


def add_paper_tables(report: Report, board: Leaderboard, selections: Sequence[Selection]) -> None:
    """Tables 2-5, and the subsets behind them."""
    if not selections:
        return
    design = board.design
    on_all = {each.classifier: board.predictions[each.classifier] for each in selections}
    report.section("The paper's tables")
    report.add("table-2", selection_tables.table_2(design, on_all))
    for stem, table in selection_tables.tables_3_to_5(design, on_all, selections).items():
        report.add(stem, table)
    report.section("Feature selection")
    _add_selections(report, design, selections, print_all=False)


def report_selection(
    experiment: Experiment, report: Report, named: Sequence[str], methods: Sequence[str]
) -> None:
    design = experiment.design
    searches = plan_searches(design, methods, named or PAPER_CLASSIFIERS, named or [_ELIMINATES])
    selections = select(experiment, searches)
    experiment.require(selections)
    report.title = f"Feature selection on {design.description}"
    report.finish(_add_selections(report, design, selections, print_all=True))


def _add_selections(
    report: Report, design: Design, selections: Sequence[Selection], *, print_all: bool
) -> ResultTable:
    subsets = selection_tables.chosen_subsets(design, selections)
    report.state(selection_tables.finding(design, selections))
    for stem, plot in selection_tables.curves(design, selections).items():
        report.add(stem, plot, printed=print_all)
    report.add("ranking", selection_tables.ranking(design, selections), printed=print_all)
    report.add("subsets", subsets)
    return subsets
