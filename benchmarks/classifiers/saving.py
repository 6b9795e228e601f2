"""Saving the winner: as a compressor if it classifies candidates, and otherwise for `predict`."""

from pathlib import Path

from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.classifiers.balance import balance
from sentprune.classifiers.fitted import FittedClassifier
from sentprune.datasets.table import CANDIDATE_CLASSES


def save_winner(experiment: Experiment, winner: str, path: Path) -> str:
    """Refit it on all rows, and return a line that says what was written."""
    design, table = experiment.design, experiment.design.table
    spec, estimator = experiment.refit(winner)
    if table.candidates and table.classes == CANDIDATE_CLASSES:
        from sentprune.compressors.methods.subtree import Subtree

        balanced = balance(table, design.balance, design.seed)
        Subtree.from_table(balanced, spec, design.seed).to_file().write(path)
        use = f"sentprune compress --model {path}"
    else:
        FittedClassifier.of(estimator, table, name=spec).save(path)
        use = f"sentprune predict {path} FILE"
    return f"Wrote {spec}, refitted on all training rows. Use it with: {use}"
