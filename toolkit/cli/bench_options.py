"""Options that the benchmarks share."""

from pathlib import Path
from typing import Annotated

import typer

Format = Annotated[
    str,
    typer.Option("--format", metavar="table|csv|json|markdown|latex", help="How to print results."),
]
Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Also write an HTML report, tables and plots here."),
]
Classifiers = Annotated[
    str | None, typer.Option("--classifiers", metavar="a,b", help="Only these classifiers.")
]
Folds = Annotated[int, typer.Option("--folds", min=2, help="Folds of cross-validation.")]
