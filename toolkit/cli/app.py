"""The tree of commands."""

from typing import Annotated

import typer

from sentprune.cli import (
    annotate,
    bench_classifiers,
    bench_compressors,
    bench_parser,
    bench_roles,
    bench_speed,
    compress,
    data,
    features,
    train,
    train_neural,
    train_roles,
)
from sentprune.cli.options import command_group

app = command_group(
    "Shorten sentences by deleting words, and compare the classifiers that decide which."
)
bench = command_group("Measure classifiers, feature subsets and compressors.")
app.add_typer(bench, name="bench")
for _module in (compress, train, features, data, annotate, train_roles, train_neural):
    _module.register(app)
for _module in (bench_classifiers, bench_compressors, bench_roles, bench_speed, bench_parser):
    _module.register(bench)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"sentprune {version('sentprune')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass
