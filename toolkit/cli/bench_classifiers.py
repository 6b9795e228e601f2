"""`bench classifiers` and `bench select`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sentprune.cli import bench_weka
from sentprune.cli.bench_options import Classifiers, Folds, Format, Out
from sentprune.cli.options import Jobs, ParserName, Plugins, Seed, split_names
from sentprune.errors import SentpruneError, unknown_name
from sentprune.storage.files import check_writable

if TYPE_CHECKING:
    from sentprune.datasets.table import Table

Data = Annotated[
    str | None,
    typer.Argument(
        help="A corpus, a file of pairs or labels, or an ARFF or CSV table. "
        "By default the bundled 1,494 candidates.",
        show_default=False,
    ),
]
Protocol = Annotated[
    str | None,
    typer.Option(
        metavar="paper|grouped",
        help="grouped keeps a sentence in one fold and nests selection. "
        "By default paper, or grouped with --group.",
    ),
]
Repeats = Annotated[
    int, typer.Option(min=1, max=1000, help="Cross-validations, on new folds each.")
]
Balance = Annotated[
    str,
    typer.Option(metavar="none|undersample|oversample|smote", help="Even out each training fold."),
]
Features = Annotated[str | None, typer.Option(metavar="a,b", help="Only these features.")]
Target = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="A table's class; by default its last column.")
]
Group = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Rows that agree here stay in one fold.")
]
Positive = Annotated[
    str | None,
    typer.Option(
        metavar="CLASS", help="The class to score. By default Y, or else a mean over the classes."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]
Cache = Annotated[bool, typer.Option(help="Reuse finished folds, and keep new ones.")]


def register(bench: typer.Typer) -> None:
    bench.command("classifiers")(compare_classifiers)
    bench.command("select")(select_features)
    bench.command("weka")(bench_weka.compare_with_weka)


def compare_classifiers(
    data: Data = None,
    classifiers: Classifiers = None,
    selection: Annotated[
        bool | None,
        typer.Option(help="Go on to Tables 2-5. By default only on the bundled table."),
    ] = None,
    learning_curve: Annotated[
        bool,
        typer.Option(
            "--learning-curve", help="Show quality against the number of sentences instead."
        ),
    ] = False,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What the t-test compares with; by default the first."),
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Show every confusion matrix, not only the winner's.")
    ] = False,
    save_best: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Refit the winner, and write a model for compress."),
    ] = None,
    protocol: Protocol = None,
    folds: Folds = 10,
    repeats: Repeats = 1,
    seed: Seed = 1,
    balance: Balance = "none",
    features: Features = None,
    target: Target = None,
    group: Group = None,
    positive: Positive = None,
    parser: ParserName = None,
    plugin: Plugins = None,
    output_format: Format = "table",
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    cache: Cache = True,
) -> None:
    """Cross-validate classifiers, and print the subtree paper's Tables 2-5."""
    from sentprune.benchmarks.classifiers.design import Design
    from sentprune.benchmarks.classifiers.experiment import Experiment
    from sentprune.benchmarks.classifiers.report import Report
    from sentprune.benchmarks.classifiers.reports import run_classifiers, run_learning_curve
    from sentprune.datasets import default_table

    if learning_curve and (selection or save_best or baseline or details):
        raise SentpruneError(
            "--learning-curve is a run of its own. "
            "Leave out --selection, --save-best, --baseline and --details."
        )
    names = split_names(classifiers)
    protocol = protocol or ("grouped" if group or learning_curve else "paper")
    report = Report(output_format, out)
    checked = [*names, baseline] if baseline else names
    table = _load(data, checked, plugin, features, parser, target, group)
    if save_best:
        _check_can_save(table, save_best)
    if selection is None:
        selection = data in (None, default_table.NAME)
    design = Design(table, protocol, folds, repeats, seed, balance, positive)
    with Experiment(design, jobs=jobs, scheduler=scheduler, cache=cache) as experiment:
        if learning_curve:
            run_learning_curve(experiment, report, names)
            return
        best = run_classifiers(
            experiment, report, names, baseline=baseline, selection=selection, details=details
        )
    if save_best:
        from sentprune.classifiers.balance import balance as even_out
        from sentprune.compressors.methods.subtree import Subtree

        Subtree.from_table(even_out(table, balance, seed), best, seed).to_file().write(save_best)
        typer.echo(f"Wrote {best}, refitted on all rows, to {save_best}", err=True)


def select_features(
    data: Data = None,
    method: Annotated[
        str | None,
        typer.Option(metavar="gain-ratio|info-gain|backward", help="By default all three."),
    ] = None,
    classifiers: Classifiers = None,
    protocol: Protocol = None,
    folds: Folds = 10,
    repeats: Repeats = 1,
    seed: Seed = 1,
    balance: Balance = "none",
    features: Features = None,
    target: Target = None,
    group: Group = None,
    positive: Positive = None,
    parser: ParserName = None,
    plugin: Plugins = None,
    output_format: Format = "table",
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    cache: Cache = True,
) -> None:
    """Rank features and search for the best subset: the subtree paper's Figures 3-5."""
    from sentprune.benchmarks.classifiers.design import Design
    from sentprune.benchmarks.classifiers.experiment import Experiment
    from sentprune.benchmarks.classifiers.report import Report
    from sentprune.benchmarks.classifiers.reports import run_selection
    from sentprune.selection.search import METHODS

    methods, names = split_names(method) or METHODS, split_names(classifiers)
    for each in methods:
        if each not in METHODS:
            raise unknown_name("method", each, METHODS)
    protocol = protocol or ("grouped" if group else "paper")
    report = Report(output_format, out)
    table = _load(data, names, plugin, features, parser, target, group)
    design = Design(table, protocol, folds, repeats, seed, balance, positive)
    with Experiment(design, jobs=jobs, scheduler=scheduler, cache=cache) as experiment:
        run_selection(experiment, report, names, methods)


def _load(
    data: str | None,
    classifiers: Sequence[str],
    plugins: list[Path] | None,
    features: str | None,
    parser: str | None,
    target: str | None,
    group: str | None,
) -> "Table":
    from sentprune.classifiers.registry import check_classifier_name
    from sentprune.datasets.load import load_table
    from sentprune.storage.plugins import load_plugins

    load_plugins(plugins or ())
    for name in classifiers:
        check_classifier_name(name)
    return load_table(
        data, features=split_names(features), parser=parser, target=target, group=group
    )


def _check_can_save(table: "Table", path: Path) -> None:
    if table.candidates is None:
        raise SentpruneError(
            f"--save-best writes a compressor, and {table.name} is not a table of candidates. "
            "Use a corpus, pairs or labels, or leave the option out."
        )
    check_writable(path)
