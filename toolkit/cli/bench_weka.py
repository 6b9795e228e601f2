"""`bench weka`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Classifiers, Format
from sentprune.cli.experiment_options import DEFAULT_DATA, Folds
from sentprune.cli.options import Encoding, Seed
from sentprune.errors import SentpruneError, warn


def register(bench: typer.Typer) -> None:
    bench.command("weka")(compare_with_weka)


def compare_with_weka(
    data: Annotated[
        list[str] | None,
        typer.Argument(
            help="Tables, or names of Weka's examples. By default six, and the bundled table.",
            show_default=False,
        ),
    ] = None,
    *,
    classifiers: Classifiers = None,
    test: Annotated[
        str | None, typer.Option(metavar="FILE", help="Score on this table, without folds.")
    ] = None,
    folds: Folds = 10,
    seed: Seed = 1,
    time_limit: Annotated[
        float, typer.Option(min=1, max=1e6, help="Seconds that Weka gets for one cross-validation.")
    ] = 3600,
    jar: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Weka's jar; by default Debian's.")
    ] = None,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """Compare accuracy and speed with Weka's, on the same tables and folds.

    Example: sentprune bench weka iris vote --classifiers j48:confidence=0.1,lr
    """
    from sentprune.benchmarks.classifiers import against_weka
    from sentprune.benchmarks.classifiers.design import Design
    from sentprune.benchmarks.classifiers.weka import Weka
    from sentprune.benchmarks.report import check_format, render
    from sentprune.classifiers.specs import split_specs, weka_options
    from sentprune.datasets.load import load_table, load_test_table

    check_format(output_format)
    specs = split_specs(classifiers) or against_weka.CLASSIFIERS
    for spec in specs:
        weka_options(spec)  # refuses what Weka lacks
    if test and len(data or ()) != 1:
        raise SentpruneError("--test goes with one table to train on. Name exactly one.")
    weka = Weka(jar)
    if not data:
        data = [DEFAULT_DATA, *filter(weka.example, against_weka.EXAMPLES)]
        if len(data) == 1:
            warn("Weka's example tables were not found. Name their files to compare on them.")
    tables = [load_table(weka.example(each) or each, encoding=encoding) for each in data]
    tested = None
    if test:
        tested = load_test_table(weka.example(test) or test, tables[0], encoding=encoding)
    designs = [Design(t, protocol="paper", folds=folds, seed=seed, test=tested) for t in tables]
    results = [against_weka.compare_classifiers(weka, designs, specs, time_limit)]
    if output_format != "csv":
        results.append(against_weka.compare_rankers(weka, tables))
    print(render(results, output_format), end="")
