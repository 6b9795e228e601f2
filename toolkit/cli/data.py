"""`sentprune data`: a look at a table, the corpora, and tables for other tools."""

from dataclasses import astuple
from typing import Annotated

import typer

from sentprune.cli.bench_options import Format, Ignore, NoHeader
from sentprune.cli.options import Encoding, Output, ParserName, Plugins, command_group, split_names
from sentprune.errors import SentpruneError, unknown_name


def register(app: typer.Typer) -> None:
    group = command_group("Describe a table, and list, fetch and export data.")
    group.command()(describe)
    group.command("list")(list_data)
    group.command()(fetch)
    group.command()(export)
    app.add_typer(group, name="data")


def describe(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="A CSV or ARFF table, or a known name.")
    ],
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The class; by default the last column.")
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Rows that agree in it share a fold.")
    ] = None,
    features: Annotated[
        str | None, typer.Option(metavar="a,b", help="Only these columns are features.")
    ] = None,
    ignore: Ignore = None,
    no_header: NoHeader = False,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """Show each column's type, gaps and values, the class balance, and what would be left out.

    Example: sentprune data describe customers.csv --target churned
    """
    from sentprune.benchmarks.report import ResultColumn, ResultTable, check_format, render
    from sentprune.datasets import describe as summaries

    check_format(output_format)
    found = summaries.describe(
        data,
        target=target,
        group=group,
        features=features.split(",") if features else (),
        ignore=ignore.split(",") if ignore else (),
        header=not no_header,
        encoding=encoding,
    )
    headings = ("column", "type", "use", "missing", "distinct", "values")
    tables = [
        ResultTable(
            f"{found.name}: {found.rows:,} rows, {len(found.columns):,} columns",
            [ResultColumn(heading) for heading in headings],
            [astuple(column) for column in found.columns],
            found.notes,
        )
    ]
    if found.class_sizes and output_format != "csv":  # which holds one table
        total = sum(found.class_sizes.values())
        tables.append(
            ResultTable(
                f"Classes of {found.target}",
                [ResultColumn("class"), ResultColumn("rows"), ResultColumn("share", spec=".1%")],
                [(name, size, size / total) for name, size in found.class_sizes.items()],
            )
        )
    print(render(tables, output_format), end="")


def list_data(output_format: Format = "table") -> None:
    """Show the known data, and whether each is at hand."""
    from sentprune.benchmarks.report import ResultColumn, ResultTable, render
    from sentprune.datasets.bundled_tables import BUNDLED_TABLES
    from sentprune.datasets.corpora import CORPORA

    rows = [(t.name, "bundled", t.description, t.credit) for t in BUNDLED_TABLES.values()]
    for corpus in CORPORA.values():
        state = "bundled" if not corpus.url else "at hand" if corpus.local_file() else "to fetch"
        rows.append((corpus.name, state, corpus.description, corpus.credit))
    columns = [ResultColumn(key) for key in ("name", "state", "contents", "credit")]
    print(render([ResultTable("Data", columns, rows)], output_format), end="")


def fetch(names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Corpora.")]) -> None:
    """Download corpora to the cache, unless they are at hand, and print their paths.

    Example: sentprune data fetch written broadcast
    """
    from sentprune.datasets.corpora import CORPORA

    for name in names:
        if name not in CORPORA:
            raise unknown_name("corpus", name, CORPORA)
    for name in names:
        print(CORPORA[name].fetch())


def export(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="A known name, or a file of pairs or labels.")
    ] = "default",
    split: Annotated[
        str | None,
        typer.Option(help="train, dev, test or all; by default train, or all of a file."),
    ] = None,
    features: Annotated[
        str | None, typer.Option(help="Names, or the sets paper (the default), six and extended.")
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Draw a bundled table afresh from its corpus.")
    ] = False,
    parser: ParserName = None,
    plugins: Plugins = None,
    encoding: Encoding = None,
    output: Output = None,
) -> None:
    """Write the candidates of DATA, with their features and labels, as ARFF for Weka.

    Example: sentprune data export sample -o sample.arff
    """
    from sentprune.datasets.arff import write_arff
    from sentprune.datasets.bundled_tables import BUNDLED_TABLES
    from sentprune.datasets.load import kind_of, load_table
    from sentprune.features.sets import expand
    from sentprune.storage.files import open_output
    from sentprune.storage.plugins import load_plugins
    from sentprune.syntax.parser import DEFAULT_PARSER

    if rebuild and data not in BUNDLED_TABLES:
        raise SentpruneError("Only a bundled table is stored and can be rebuilt. Drop --rebuild.")
    if split and kind_of(data, encoding=encoding) != "pairs":
        raise SentpruneError(f"{data} has no splits. Drop --split.")
    load_plugins(plugins or ())
    names = split_names(features)
    with open_output(output) as file:
        if rebuild:
            table = BUNDLED_TABLES[data].build(names and expand(names), parser or DEFAULT_PARSER)
        else:
            table = load_table(data, features=names, parser=parser, split=split, encoding=encoding)
        write_arff(
            table, file, credit=BUNDLED_TABLES[data].credit if data in BUNDLED_TABLES else ""
        )
