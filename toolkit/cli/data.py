"""`sentprune data`: the corpora, and tables for other tools."""

from typing import Annotated

import typer

from sentprune.cli.bench_options import Format
from sentprune.cli.options import Output, ParserName, Plugins, command_group, split_names
from sentprune.errors import SentpruneError, unknown_name


def register(app: typer.Typer) -> None:
    group = command_group("List, fetch and export data.")
    group.command("list")(list_data)
    group.command()(fetch)
    group.command()(export)
    app.add_typer(group, name="data")


def list_data(output_format: Format = "table") -> None:
    """Show the known data, and whether each is at hand."""
    from sentprune.benchmarks.results import Column, ResultTable, render
    from sentprune.datasets.corpora import CORPORA

    default = "1,494 labelled candidates from broadcast, as feature values"
    rows = [("default", "bundled", default, CORPORA["broadcast"].credit)]
    for corpus in CORPORA.values():
        state = "bundled" if not corpus.url else "at hand" if corpus.local_file() else "to fetch"
        rows.append((corpus.name, state, corpus.description, corpus.credit))
    columns = [Column(key) for key in ("name", "state", "contents", "credit")]
    print(render([ResultTable("Data", columns, rows)], output_format), end="")


def fetch(names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Corpora.")]) -> None:
    """Download corpora to the cache, unless they are at hand, and print their paths."""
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
        bool, typer.Option("--rebuild", help="Draw the default table afresh from its corpus.")
    ] = False,
    parser: ParserName = None,
    plugins: Plugins = None,
    output: Output = None,
) -> None:
    """Write the candidates of DATA, with their features and labels, as ARFF for Weka."""
    from sentprune.datasets import default_table
    from sentprune.datasets.arff import write_arff
    from sentprune.datasets.load import kind_of, load_table
    from sentprune.features.sets import expand
    from sentprune.storage.files import open_output
    from sentprune.storage.plugins import load_plugins
    from sentprune.syntax.parser import DEFAULT_PARSER

    if rebuild and data != default_table.NAME:
        raise SentpruneError("Only the default table is stored and can be rebuilt. Drop --rebuild.")
    if split and kind_of(data) != "pairs":
        raise SentpruneError(f"{data} has no splits. Drop --split.")
    load_plugins(plugins or ())
    names = split_names(features)
    with open_output(output) as file:
        if rebuild:
            table = default_table.build_default_table(expand(names), parser or DEFAULT_PARSER)
        else:
            table = load_table(data, features=names, parser=parser, split=split)
        write_arff(table, file)
