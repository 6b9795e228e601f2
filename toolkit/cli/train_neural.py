"""`sentprune train-neural`."""

from pathlib import Path
from typing import Annotated

import typer


def train_neural(
    news: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Google's training pairs: its release, or tagged."),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="For the models and the stages.")
    ],
    text: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Unlabelled sentences of other kinds, one a line."),
    ] = None,
) -> None:
    """Rebuild the shipped headline and gentle models. Run it again to resume."""
    from sentprune.datasets.pair_files import read_pairs
    from sentprune.errors import import_extra
    from sentprune.storage.files import read_text

    pairs = [pair for path in news for pair in read_pairs(path)]
    other = [line for line in read_text(text).splitlines() if line.strip()] if text else []
    for module in ("torch", "transformers", "onnx"):
        import_extra(module, "train")
    from sentprune.compressors.neural.recipe import Recipe

    Recipe(pairs, other, output).build_all()


def register(app: typer.Typer) -> None:
    app.command("train-neural")(train_neural)
