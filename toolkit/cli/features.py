"""`sentprune features`."""

from typing import Annotated

import typer

from sentprune.cli.bench_options import Format
from sentprune.cli.options import Encoding, ParserName, Plugins, split_names


def register(app: typer.Typer) -> None:
    app.command()(features)


def features(
    sentence: Annotated[
        str | None, typer.Argument(help="A sentence, or a CoNLL-U file, to show the candidates of.")
    ] = None,
    *,
    text: Annotated[str | None, typer.Option(help="The same as SENTENCE.")] = None,
    names: Annotated[
        str | None,
        typer.Option(
            "--features", help="Names, or the sets paper (the default), six and extended."
        ),
    ] = None,
    parser: ParserName = None,
    plugins: Plugins = None,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """List the features, or show a sentence's candidates with their values and its roles.

    Example: sentprune features "The mill closed on Friday." --features six
    """
    from sentprune.benchmarks.report import check_format, render
    from sentprune.cli import feature_tables
    from sentprune.features.sets import expand
    from sentprune.storage.plugins import load_plugins

    check_format(output_format)
    load_plugins(plugins or ())
    given = text if sentence is None else sentence
    if given is None:
        tables = [feature_tables.catalogue()]
    else:
        chosen, trees = expand(split_names(names)), feature_tables.parse(given, parser, encoding)
        if output_format in ("csv", "json"):
            tables = [feature_tables.candidate_values(trees, chosen)]
        else:
            tables = [table for tree in trees for table in feature_tables.for_reading(tree, chosen)]
        if output_format == "json":
            tables += [feature_tables.roles(tree) for tree in trees]
    print(render(tables, output_format), end="")
