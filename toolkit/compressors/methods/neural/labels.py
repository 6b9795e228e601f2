"""Texts with a target for each character, which any tokeniser's pieces can be matched to."""

from collections.abc import Sequence

import numpy as np

from sentprune.datasets.alignment import kept_characters
from sentprune.datasets.pairs import Pair
from sentprune.encoder.pieces import Labelled
from sentprune.errors import SentpruneError, warn
from sentprune.progress import track
from sentprune.syntax.normalise import normalise


def label_pairs(pairs: Sequence[Pair]) -> list[Labelled]:
    """Each sentence with the share of its references that keep each character."""
    labelled = []
    for pair in track(pairs, "Aligning", "pairs"):
        aligned = (kept_characters(pair.text, reference) for reference in pair.references)
        rows = [kept for kept in aligned if kept is not None]
        source = normalise(pair.text)
        if rows and source.text:
            keep = np.array(rows, np.float32).mean(axis=0)
            labelled.append(Labelled(source.text, keep[source.starts]))
    if not labelled:
        raise SentpruneError(
            "No compression in the training data is its sentence with words deleted. "
            "Give pairs that only delete words."
        )
    if skipped := len(pairs) - len(labelled):
        warn(f"Skipped {skipped} of {len(pairs)} pairs that do more than delete words.")
    return labelled
