"""`sentprune predict`."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from sentprune.cli.bench_options import NoHeader
from sentprune.cli.options import Encoding, Output
from sentprune.errors import SentpruneError
from sentprune.storage.files import open_output


def register(app: typer.Typer) -> None:
    app.command()(predict)


def predict(
    model: Annotated[Path, typer.Argument(help="What bench classifiers --save-best wrote.")],
    file: Annotated[
        Path, typer.Argument(help="A CSV or ARFF table with the model's columns; - for input.")
    ],
    *,
    output: Output = None,
    no_header: NoHeader = False,
    encoding: Encoding = None,
) -> None:
    """Classify the rows of a table with a saved classifier.

    The rows come back as CSV, each with its prediction and each class's probability.

    Example: sentprune predict churn.model new.csv -o predicted.csv
    """
    from sentprune.benchmarks.report import printable
    from sentprune.classifiers.fitted import FittedClassifier
    from sentprune.datasets.read import read_batches
    from sentprune.storage.delimited import defuse

    if output and output.resolve() == model.resolve():
        raise SentpruneError(f"-o would overwrite the model {model}. Name another file.")
    classifier = FittedClassifier.load(model)
    classes = classifier.class_names
    added = ["prediction", *(f"probability_{name}" for name in classes)]
    batches = read_batches(file, classifier.attributes, header=not no_header, encoding=encoding)
    with open_output(output) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        as_text = (lambda cell: printable(defuse(cell))) if stream.isatty() else defuse
        for number, batch in enumerate(batches):
            chosen, probabilities = classifier.classify(batch.values)
            if not number:
                writer.writerow(map(as_text, [*batch.names, *_unused(added, batch.names)]))
            rows = zip(batch.rows, chosen.tolist(), probabilities.tolist(), strict=True)
            writer.writerows(
                [*map(as_text, cells), as_text(classes[label]), *shares]
                for cells, label, shares in rows
            )
            stream.flush()


def _unused(names: Sequence[str], taken: Sequence[str]) -> Sequence[str]:
    """The names, all numbered alike if the table has one of them, as an earlier output does."""
    number, numbered = 1, names
    while set(numbered) & set(taken):
        number += 1
        numbered = [f"{name}_{number}" for name in names]
    return numbered
