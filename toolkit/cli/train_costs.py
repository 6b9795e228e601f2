"""`sentprune train-costs` and `sentprune rebuild-costs`."""

from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.options import Encoding, Plugins, Seed
from sentprune.encoder.training import require_training

Marks = Annotated[
    list[Path], typer.Argument(metavar="MARKS...", help="Marked sentences, one a line.")
]


def register(app: typer.Typer) -> None:
    app.command("train-costs")(train_costs)
    app.command("rebuild-costs")(rebuild_costs)


def train_costs(
    marks: Marks,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="PATH", help="The model file to write.")
    ],
    model: Annotated[
        str, typer.Option(metavar="NAME|PATH", help="The model whose guard should learn them.")
    ] = "subtree",
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the marks.")] = None,
    encoding: Encoding = None,
    plugins: Plugins = None,
    seed: Seed = 1,
) -> None:
    """Teach a model, from your own marks, what may go and what must stay.

    Example: sentprune train-costs marks.txt -o own.model
    """
    from sentprune.compressors.method import load_method, store_method
    from sentprune.encoder.costs import shipped_encoder
    from sentprune.encoder.marks import read_marks
    from sentprune.storage.files import check_writable
    from sentprune.storage.plugins import load_plugins

    check_writable(output)
    sentences = [marked for path in marks for marked in read_marks(path, encoding)]
    load_plugins(plugins or ())
    method = load_method(model)
    require_training()
    from sentprune.encoder.training.cost_recipe import fine_tune

    start = method.cost_encoder or shipped_encoder()
    method.cost_encoder = fine_tune(start, sentences, epochs, seed)
    store_method(method).write(output)
    typer.echo(f"Learnt from {len(sentences):,} marked sentences. Wrote {output}.", err=True)


def rebuild_costs(
    marks: Marks,
    prose: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Sentences for the teacher to label, one a line."),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="For the encoder and the stages.")
    ],
    encoding: Encoding = None,
) -> None:
    """Rebuild the cost encoder. Run it again to resume."""
    from sentprune.compressors.method import model_path
    from sentprune.datasets.corpora import load_pairs
    from sentprune.encoder.marks import read_marks, read_prose
    from sentprune.encoder.scorer import Scorer
    from sentprune.storage.files import check_writable
    from sentprune.storage.model_file import ModelFile

    check_writable(output / "costs.model")
    sentences = [marked for path in marks for marked in read_marks(path, encoding)]
    texts = read_prose(prose, encoding) + [pair.text for pair in load_pairs("google", "train")]
    require_training()
    from sentprune.encoder.training.cost_recipe import CostRecipe

    start = Scorer.from_members(ModelFile.read(model_path("headline")).members)
    CostRecipe(sentences, texts, output).build(start).to_file().write(output / "costs.model")
