"""Options that the benchmarks share."""

from typing import Annotated

import typer

Format = Annotated[
    str,
    typer.Option("--format", metavar="table|csv|json|markdown|latex", help="How to print results."),
]
