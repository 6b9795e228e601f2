"""`bench classifiers` and `bench select`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentprune.cli.bench_options import Classifiers, Format, Out
from sentprune.cli.experiment_options import ExperimentOptions, with_experiment_options
from sentprune.cli.options import split_names
from sentprune.errors import SentpruneError, unknown_name, warn
from sentprune.storage.files import check_writable

if TYPE_CHECKING:
    from sentprune.benchmarks.classifiers.experiment import Experiment
    from sentprune.benchmarks.classifiers.leaderboard import Leaderboard
    from sentprune.benchmarks.report import Report

DATA_HELP = (
    "A CSV or ARFF table, a corpus, or a file of pairs or labels. By default a bundled table."
)
DEFAULT_DATA = "default"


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
    from sentprune.benchmarks.report import Report
    from sentprune.classifiers.registry import classifier_names

    report = Report(output_format, out)
    named, baselines = options.classifiers(classifiers), options.classifiers(baseline)[:1]
    names = list(dict.fromkeys([*(named or classifier_names()), *baselines]))
    baseline = next(iter(baselines), None)
    source, *others = dict.fromkeys(data or [DEFAULT_DATA])
    of_one_table = {
        "--selection": selection,
        "--save-best": save_best,
        "--show-model": show_model,
        "--details": details,
    }
    if others:
        given = of_one_table | {"--learning-curve": learning_curve, "--test": options.test}
        _refuse("Several tables are ranked together", given)
        return _compare_over_tables(options, [source, *others], names, baseline, report)
    if learning_curve:
        _refuse("--learning-curve is a run of its own", of_one_table | {"--baseline": baseline})
        return _draw_learning_curve(options, source, named, report)
    if save_best:
        _check_model_path(save_best, [source, options.test])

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
            _show_models(experiment, board, report, every=bool(named))
        report.finish(reports.add_paper_tables(report, experiment, board, searches))
        if save_best:
            _save(experiment, board.winner, save_best)
    return None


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
    from sentprune.benchmarks.report import Report
    from sentprune.selection.search import METHODS

    methods = split_names(method) or METHODS
    for each in methods:
        if each not in METHODS:
            raise unknown_name("method", each, METHODS)
    report, named = Report(output_format, out), options.classifiers(classifiers)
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
    designs = list(map(options.design, sources, tables))
    boards = []
    for design in [design for design in designs if design.splits]:
        with options.experiment(design) as experiment:
            predictions = experiment.cross_validate(names)
        boards.append(Leaderboard(design, names, predictions, experiment.failures, baseline))
    Experimenter(boards).report(report)


def _draw_learning_curve(
    options: ExperimentOptions, source: str, named: Sequence[str], report: "Report"
) -> None:
    from sentprune.benchmarks.classifiers import learning_curve

    design = replace(options, protocol=options.protocol or "grouped").design(source)
    with options.experiment(design) as experiment:
        names = named or learning_curve.DEFAULT_CLASSIFIERS
        learning_curve.report_learning_curve(experiment, report, names)


def _show_models(
    experiment: "Experiment", board: "Leaderboard", report: "Report", *, every: bool
) -> None:
    from sentprune.benchmarks.classifiers.reports import models

    listings = models(experiment, board, every=every)
    if not listings:
        warn("None of these classifiers has a model to read. Add j48, lmt or lr.")
    for number, listing in enumerate(listings, 1):
        report.add(f"model-{number}", listing)
        if report.output_format in ("csv", "json"):  # which have no place for it
            print(listing.title, listing.text, "", sep="\n", file=sys.stderr)


def _save(experiment: "Experiment", winner: str, path: Path) -> None:
    from sentprune.classifiers.balance import balance
    from sentprune.classifiers.fitted import FittedClassifier
    from sentprune.datasets.table import CANDIDATE_CLASSES

    design, table = experiment.design, experiment.design.table
    spec, estimator = experiment.refit(winner)
    if table.candidates and table.classes == CANDIDATE_CLASSES:
        from sentprune.compressors.methods.subtree import Subtree

        balanced = balance(table, design.balance, design.seed)
        Subtree.from_table(balanced, spec, design.seed).to_file().write(path)
        use = f"sentprune compress --model {path}"
    else:
        FittedClassifier.of(estimator, table, name=spec).save(path)
        use = f"sentprune predict {path} FILE"
    print(f"Wrote {spec}, refitted on all of {table.name}. Use it with: {use}", file=sys.stderr)


def _check_model_path(path: Path, inputs: Sequence[str | None]) -> None:
    check_writable(path)
    if path.resolve() in [Path(each).resolve() for each in inputs if each]:
        raise SentpruneError(f"--save-best would overwrite the table {path}. Name another file.")


def _refuse(reason: str, options: dict[str, object]) -> None:
    if given := [option for option, value in options.items() if value]:
        raise SentpruneError(f"{reason}. Leave out {', '.join(given)}.")
