"""The command line's entry points, and how errors and warnings reach the user."""

import gc
import os
import sys
import warnings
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
from sentprune.errors import SentpruneError, SentpruneWarning

BAD_INPUT = 2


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


def _tell(kind: str, message: object) -> None:
    line = " ".join(str(message).split())
    print(f"{kind}: {''.join(c if c.isprintable() else '?' for c in line)}", file=sys.stderr)


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", SentpruneWarning)
        warnings.showwarning = lambda message, *_, **__: _tell("warning", message)
        try:
            app(arguments, prog_name="sentprune")
        except SystemExit as stop:
            return int(stop.code or 0)
        except (SentpruneError, OSError) as error:
            _tell("error", error)
            return BAD_INPUT
    return 0


def main(*command: str) -> None:
    # Work is spread over processes; BLAS threads on top of them only compete.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # At the default of 700, collecting takes a tenth of the time, on imports and tokens alike.
    gc.set_threshold(50_000)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    status = run([*command, *sys.argv[1:]])
    gc.freeze()  # else Python searches the models for garbage on its way out
    sys.exit(status)


def bench_main() -> None:
    main("bench")


def compress_main() -> None:
    main("compress")
