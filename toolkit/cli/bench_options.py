"""Options that the benchmarks and the commands on tables share."""

from pathlib import Path
from typing import Annotated

import typer

Format = Annotated[
    str,
    typer.Option("--format", metavar="FORMAT", help="table, csv, json, markdown or latex."),
]
Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", help="Also write an HTML report, tables and plots here."),
]
Classifiers = Annotated[
    str | None,
    typer.Option(
        "--classifiers",
        metavar="a,b",
        help="Only these classifiers. Parameters follow a name, as in ibk:k=3.",
    ),
]
NoHeader = Annotated[
    bool,
    typer.Option(
        "--no-header", help='The first row is data. Columns are named "column 1", "column 2", ...'
    ),
]
Ignore = Annotated[
    str | None, typer.Option("--ignore", metavar="a,b", help="Leave these columns out.")
]
