"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A Python file of features or classifiers."),
]
ParserName = Annotated[
    str | None,
    typer.Option("--parser", metavar="spacy:MODEL|stanza:LANG", help="The dependency parser."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seed of every random choice.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Processes to use; by default one a core.")]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]


def split_names(names: str | None) -> list[str]:
    """The names in a comma-separated option, each once."""
    return list(dict.fromkeys(name.strip() for name in (names or "").split(",") if name.strip()))


def command_group(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
