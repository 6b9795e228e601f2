"""`sentprune train`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.options import Encoding, ParserName, Plugins, Seed, split_names


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    data: Annotated[
        str,
        typer.Argument(
            metavar="DATA",
            help="A corpus or a file of pairs (join several with +), of labels or of marks.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="PATH", help="The model file to write.")
    ],
    method: Annotated[
        str, typer.Option(help="subtree, mln, mln-no-srl, mcdonald, lstm or neural.")
    ] = "subtree",
    dev: Annotated[
        str | None,
        typer.Option(metavar="DATA", help="Pairs to tune on; by default the dev split of DATA."),
    ] = None,
    ratio: Annotated[
        float | None,
        typer.Option(help="The share of characters that one run should keep; else as in the data."),
    ] = None,
    classifier: Annotated[
        str | None, typer.Option(help="For subtree; by default gradient-boosting.")
    ] = None,
    features: Annotated[
        str | None,
        typer.Option(help="For subtree: names, or the sets paper, six, extended and cost."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the data.")] = None,
    start_from: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="MODEL", help="For neural: a model or encoder to fine-tune."
        ),
    ] = None,
    encoding: Encoding = None,
    parser: ParserName = None,
    plugins: Plugins = None,
    seed: Seed = 1,
) -> None:
    """Train a model for `compress --model`.

    Example: sentprune train pairs.tsv --ratio 0.7 -o own.model
    """
    import sys

    from sentprune.benchmarks.compressors.held_out import record_training_sentences
    from sentprune.compressors.training import train_method
    from sentprune.storage.files import check_writable
    from sentprune.storage.plugins import load_plugins

    check_writable(output)
    load_plugins(plugins or ())
    trained, summary = train_method(
        method,
        data,
        dev=dev,
        parser=parser,
        seed=seed,
        ratio=ratio,
        epochs=epochs,
        classifier=classifier,
        features=split_names(features),
        start_from=start_from,
        encoding=encoding,
    )
    record_training_sentences(trained.to_file(), data, encoding=encoding).write(output)
    print(f"{summary} Wrote {output}.", file=sys.stderr)
