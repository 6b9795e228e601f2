"""`bench features`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from sentprune.cli.bench_options import Classifiers, Format, Out
from sentprune.cli.experiment_options import (
    DATA_HELP,
    DEFAULT_DATA,
    ExperimentOptions,
    pieces,
    with_experiment_options,
)
from sentprune.errors import SentpruneError

if TYPE_CHECKING:
    from sentprune.datasets.table import Table


def register(bench: typer.Typer) -> None:
    bench.command("features")(compare_features)


@with_experiment_options
def compare_features(
    options: ExperimentOptions,
    data: Annotated[str, typer.Argument(help=DATA_HELP, show_default=False)] = DEFAULT_DATA,
    *,
    added: Annotated[
        str | None,
        typer.Option(
            metavar="a,b",
            help="Columns, features or groups of features to try; by default those of --plugin.",
        ),
    ] = None,
    classifiers: Classifiers = None,
    output_format: Format = "table",
    out: Out = None,
) -> None:
    """Tell whether features help: the same folds with them and without.

    Example: sentprune bench features sample --plugin weekday.py
    """
    from sentprune.benchmarks.classifiers import added_features
    from sentprune.datasets.copies import group_copies

    report, named = options.report([data], output_format, out), options.classifiers(classifiers)
    table, usual = _load(options, data, pieces(added))
    # An added column may tell copies apart that the other columns still give away.
    table = replace(table, groups=group_copies(table.with_attributes(usual)).groups)
    tried = [attribute.name for attribute in table.attributes if attribute.name not in usual]
    with options.experiment(options.design(data, table)) as experiment:
        names = named or added_features.DEFAULT_CLASSIFIERS
        added_features.report_added_features(experiment, report, names, tried)


def _load(options: ExperimentOptions, data: str, added: list[str]) -> tuple["Table", list[str]]:
    """The table with the added features, and the names of its other ones."""
    from sentprune.datasets.load import kind_of
    from sentprune.features.sets import expand

    kind = (
        "table" if options.target or options.no_header else kind_of(data, encoding=options.encoding)
    )
    if kind != "table":
        added = _features_named(added)
    if not added:
        plugins = "" if kind == "table" else ", or a file that defines some with --plugin"
        what = "columns" if kind == "table" else "features"
        raise SentpruneError(f"There is nothing to try. Name {what} with --added{plugins}.")
    if kind in ("pairs", "labels"):  # named beforehand, so that the text is parsed once
        ignored = expand([*added, *pieces(options.ignore)])
        usual = [name for name in expand(pieces(options.features)) if name not in ignored]
    else:
        usual = [each.name for each in options.table(data, also_ignore=added).attributes]
    table = options.table(data, features=[*usual, *added])
    if not 0 < len(usual) < len(table.attributes):
        raise SentpruneError("One side has no feature. Change --added, --features or --ignore.")
    return table, usual


def _features_named(names: list[str]) -> list[str]:
    """A name is a feature's, a set's or a group's. No names stand for the plugins' features."""
    from sentprune.features.registry import all_features
    from sentprune.features.sets import expand

    features = all_features()
    if not names:
        return [each.name for each in features if each.is_plugin]
    groups = {each.group for each in features} - {each.name for each in features}
    members = [
        [each.name for each in features if each.group == name] if name in groups else [name]
        for name in names
    ]
    return list(expand([name for each in members for name in each]))
