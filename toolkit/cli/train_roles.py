"""`sentprune train-roles`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.options import ParserName, Seed


def train_roles(
    data: Annotated[Path, typer.Argument(metavar="FILE", help="PropBank frames, as JSON Lines.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="PATH", help="The new model.")],
    parser: ParserName = None,
    seed: Seed = 1,
) -> None:
    """Retrain the semantic role labeller."""
    from sentprune.datasets.role_examples import annotate, parse_propbank
    from sentprune.roles.labeller import Labeller
    from sentprune.storage.files import check_writable
    from sentprune.syntax.parser import DEFAULT_PARSER

    check_writable(output)
    parser = parser or DEFAULT_PARSER
    corpus = [annotate(record, parse) for record, parse in parse_propbank(data, parser)]
    name = "/".join(data.absolute().parts[-2:])
    Labeller.train(corpus, parser, name, seed).write(output)


def register(app: typer.Typer) -> None:
    app.command("train-roles")(train_roles)
