"""`sentprune train-neural`."""

from pathlib import Path
from typing import Annotated

import typer


def train_neural(
    news: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Google's training pairs: its release, or tagged."),
    ],
    prose: Annotated[
        Path,
        typer.Option(metavar="FILE", help="PropBank records, whose sentences gentle is taught on."),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="For the models and the stages.")
    ],
) -> None:
    """Rebuild headline and gentle. Run it again to resume."""
    from sentprune.datasets.pair_files import read_pairs
    from sentprune.datasets.propbank import read_propbank
    from sentprune.encoder.training import require_training
    from sentprune.storage.files import check_writable

    check_writable(output / "headline.model")
    pairs = [pair for path in news for pair in read_pairs(path)]
    sentences = [record.sentence.text for record in read_propbank(prose)]
    require_training()
    from sentprune.compressors.methods.neural.recipe import Recipe

    Recipe(pairs, sentences, output).build()


def register(app: typer.Typer) -> None:
    app.command("train-neural")(train_neural)
