"""`bench weka`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Classifiers, Folds, Format
from sentprune.cli.options import Seed, split_names
from sentprune.errors import unknown_name, warn


def compare_with_weka(
    data: Annotated[
        list[str] | None,
        typer.Argument(
            help="Tables, or names of Weka's examples. By default six, and the bundled table.",
            show_default=False,
        ),
    ] = None,
    classifiers: Classifiers = None,
    folds: Folds = 10,
    seed: Seed = 1,
    time_limit: Annotated[
        float, typer.Option(min=1, max=1e6, help="Seconds that Weka gets for one cross-validation.")
    ] = 3600,
    jar: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Weka's jar; by default Debian's.")
    ] = None,
    output_format: Format = "table",
) -> None:
    """Compare accuracy and speed with Weka's, on the same tables and folds."""
    from sentprune.benchmarks.classifiers import against_weka
    from sentprune.benchmarks.classifiers.design import Design
    from sentprune.benchmarks.classifiers.weka import SCHEMES, Weka
    from sentprune.benchmarks.results import check_format, render
    from sentprune.datasets import default_table
    from sentprune.datasets.load import load_table

    check_format(output_format)
    names = split_names(classifiers) or against_weka.CLASSIFIERS
    for name in names:
        if name not in SCHEMES:
            raise unknown_name("Weka classifier", name, SCHEMES)
    weka = Weka(jar)
    if not data:
        data = [default_table.NAME, *filter(weka.example, against_weka.EXAMPLES)]
        if len(data) == 1:
            warn("Weka's example tables were not found. Name their files to compare on them.")
    tables = [load_table(str(weka.example(each) or each)) for each in data]
    designs = [Design(table, folds=folds, seed=seed) for table in tables]
    results = [against_weka.compare_classifiers(weka, designs, names, time_limit)]
    if output_format != "csv":
        results.append(against_weka.compare_rankers(weka, tables))
    print(render(results, output_format), end="")
