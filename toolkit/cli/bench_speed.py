"""`bench speed`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import Format
from sentprune.cli.options import Encoding, Jobs, split_names


def bench_speed(
    data: Annotated[
        str, typer.Argument(metavar="CORPUS", help="A known corpus or a file of pairs.")
    ] = "google",
    *,
    models: Annotated[
        str, typer.Option(metavar="A,B", help="Shipped models or model files.")
    ] = "gentle,headline,subtree",
    sentences: Annotated[int, typer.Option(min=1, help="The most sentences to time.")] = 5000,
    python: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            exists=True,
            dir_okay=False,
            help="Time the models with this interpreter: one whose sentprune has no extras "
            "starts faster, since spaCy imports torch wherever it is installed.",
        ),
    ] = None,
    peer: Annotated[bool, typer.Option(help="Time LLMLingua-2 too, if it is installed.")] = True,
    jobs: Jobs = None,
    encoding: Encoding = None,
    output_format: Format = "table",
) -> None:
    """Measure sentences a second, memory and cold start, beside LLMLingua-2.

    Example: sentprune bench speed sample --models gentle --no-peer
    """
    from sentprune.benchmarks.report import check_format, render
    from sentprune.benchmarks.speed import measure_speed

    check_format(output_format)
    table = measure_speed(
        data,
        split_names(models),
        sentences=sentences,
        jobs=jobs,
        python=python,
        peer=peer,
        encoding=encoding,
    )
    print(render([table], output_format), end="")


def register(bench: typer.Typer) -> None:
    bench.command("speed")(bench_speed)
