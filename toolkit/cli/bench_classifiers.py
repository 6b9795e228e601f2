"""`bench classifiers` and `bench select`."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentprune.cli.bench_options import Classifiers, Format, Out
from sentprune.cli.experiment_options import (
    DATA_HELP,
    DEFAULT_DATA,
    ExperimentOptions,
    with_experiment_options,
)
from sentprune.cli.options import split_names
from sentprune.errors import SentpruneError, unknown_name
from sentprune.storage.files import check_writable

if TYPE_CHECKING:
    from sentprune.benchmarks.report import Report


def register(bench: typer.Typer) -> None:
    bench.command("classifiers")(compare_classifiers)
    bench.command("select")(select_features)


@with_experiment_options
def compare_classifiers(
    options: ExperimentOptions,
    data: Annotated[
        list[str] | None,
        typer.Argument(help=f"{DATA_HELP} Several are ranked together.", show_default=False),
    ] = None,
    *,
    classifiers: Classifiers = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What the t-test compares with; by default the first."),
    ] = None,
    show_model: Annotated[
        bool, typer.Option("--show-model", help="Print the tree or the coefficients.")
    ] = False,
    save_best: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Refit the winner and save it: for predict or, from sentences, for compress.",
        ),
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Show every confusion matrix, not only the winner's.")
    ] = False,
    selection: Annotated[
        bool | None,
        typer.Option(help="Go on to the paper's Tables 2-5. By default only on a bundled table."),
    ] = None,
    learning_curve: Annotated[
        bool, typer.Option("--learning-curve", help="Show quality against the amount of data.")
    ] = False,
    output_format: Format = "table",
    out: Out = None,
) -> None:
    """Compare classifiers on the same folds, and name the winner.

    Example: sentprune bench classifiers customers.csv --target churned --out report
    """
    from sentprune.benchmarks.classifiers import reports
    from sentprune.benchmarks.classifiers.design import is_bundled
    from sentprune.benchmarks.classifiers.leaderboard import Leaderboard
    from sentprune.benchmarks.classifiers.learning_curve import report_learning_curve
    from sentprune.benchmarks.classifiers.saving import save_winner
    from sentprune.benchmarks.classifiers.selection_tables import with_selection
    from sentprune.benchmarks.classifiers.subsets import select
    from sentprune.classifiers.registry import classifier_names

    source, *others = dict.fromkeys(data or [DEFAULT_DATA])
    report = options.report([source, *others], output_format, out)
    named, baselines = options.classifiers(classifiers), options.classifiers(baseline)[:1]
    names = list(dict.fromkeys([*(named or classifier_names()), *baselines]))
    baseline = next(iter(baselines), None)
    of_one_table = {
        "--selection": selection,
        "--save-best": save_best,
        "--show-model": show_model,
        "--details": details,
    }
    if others:
        given = of_one_table | {"--learning-curve": learning_curve, "--test": options.test}
        _refuse("Several tables are ranked together", given)
        _compare_over_tables(options, [source, *others], names, baseline, report)
        return
    if learning_curve:
        _refuse("--learning-curve is a run of its own", of_one_table | {"--baseline": baseline})
        options = replace(options, protocol=options.protocol or "grouped")
        with options.experiment(options.design(source)) as experiment:
            report_learning_curve(experiment, report, named)
        return
    if save_best:
        check_writable(save_best)
        options.check_not_read([source], "--save-best", [save_best])

    design = options.design(source)
    if selection is None:
        selection = is_bundled(source) and design.test is None
    searches = reports.paper_searches(design, named) if selection else []
    with options.experiment(design) as experiment:
        predictions = experiment.cross_validate(names)
        board = Leaderboard(design, names, predictions, experiment.failures, baseline)
        reports.add_scores(report, board, details=details)
        if out:
            reports.add_pictures(report, experiment, board)
            reports.write_rows_and_folds(board, report, out)
        if show_model:
            reports.add_models(report, experiment, board, every=bool(named))
        selections = select(experiment, searches)
        reports.add_paper_tables(report, board, selections)
        report.finish(with_selection(board.table(), selections))
        if save_best:
            print(save_winner(experiment, board.winner, save_best), file=sys.stderr)


@with_experiment_options
def select_features(
    options: ExperimentOptions,
    data: Annotated[str, typer.Argument(help=DATA_HELP, show_default=False)] = DEFAULT_DATA,
    *,
    method: Annotated[
        str | None,
        typer.Option(metavar="a,b", help="gain-ratio, info-gain or backward; by default all."),
    ] = None,
    classifiers: Classifiers = None,
    output_format: Format = "table",
    out: Out = None,
) -> None:
    """Rank features and search for the best subset: the subtree paper's Figures 3-5.

    Example: sentprune bench select customers.csv --method info-gain --classifiers j48
    """
    from sentprune.benchmarks.classifiers.reports import report_selection
    from sentprune.selection.search import METHODS

    methods = split_names(method) or METHODS
    for each in methods:
        if each not in METHODS:
            raise unknown_name("method", each, METHODS)
    report, named = options.report([data], output_format, out), options.classifiers(classifiers)
    with options.experiment(options.design(data)) as experiment:
        report_selection(experiment, report, named, methods)


def _compare_over_tables(
    options: ExperimentOptions,
    sources: Sequence[str],
    names: Sequence[str],
    baseline: str | None,
    report: "Report",
) -> None:
    from sentprune.benchmarks.classifiers.experimenter import Experimenter
    from sentprune.benchmarks.classifiers.leaderboard import Leaderboard

    # All are read first, so that a fault in the last does not follow hours of work.
    tables = [options.table(source) for source in sources]
    if len({table.name for table in tables}) < len(tables):
        tables = [replace(t, name=source) for t, source in zip(tables, sources, strict=True)]
    options = replace(options, metric=options.metric or ("f1" if options.positive else "accuracy"))
    boards = []
    for design in list(map(options.design, sources, tables)):
        with options.experiment(design) as experiment:
            predictions = experiment.cross_validate(names)
        boards.append(Leaderboard(design, names, predictions, experiment.failures, baseline))
    Experimenter(boards).report(report)


def _refuse(reason: str, options: Mapping[str, object]) -> None:
    if given := [option for option, value in options.items() if value]:
        raise SentpruneError(f"{reason}. Leave out {', '.join(given)}.")
