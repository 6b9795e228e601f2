"""Options that several commands share."""

import copy
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import typer

from sentprune.errors import SentpruneError

N = TypeVar("N", int, float)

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
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of input that is not UTF-8 and has no byte order mark, such as cp1252.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]


def in_panel(shared: Any, panel: str) -> Any:
    """One of the options above, listed by `--help` under the heading `panel`."""
    option = copy.copy(get_args(shared)[1])
    option.rich_help_panel = panel
    return option


def split_names(names: str | None) -> list[str]:
    """The names in a comma-separated option, each once."""
    return list(dict.fromkeys(name.strip() for name in (names or "").split(",") if name.strip()))


def split_numbers(
    listed: str | None, convert: Callable[[str], N], most: float, rule: str
) -> list[N]:
    try:
        numbers = list(dict.fromkeys(map(convert, split_names(listed))))
    except ValueError:
        numbers = None
    if numbers is None or not all(0 < number <= most for number in numbers):
        raise SentpruneError(f"{rule}, not {listed!r}.")
    return numbers


def split_runs(runs: str | None) -> list[int]:
    rule = "--runs takes whole numbers from 1, as in 1,2,4"
    return split_numbers(runs, int, float("inf"), rule) or [1]


def split_ratios(ratios: str | None) -> list[float]:
    rule = "--ratio takes numbers above 0 and up to 1, as in 0.5,0.7"
    return split_numbers(ratios, float, 1, rule)


def command_group(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
