"""How likely each cut in a sentence is to show."""

import functools
import itertools
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sentprune.encoder.scorer import Scorer
from sentprune.storage.model_file import ModelFile, reporting_damage
from sentprune.syntax.normalise import normalise
from sentprune.text.mending import Cut
from sentprune.text.words import Words

FOLDER = Path(__file__).parent


class Proofreader(Scorer):
    def flaws(self, words: Words, cut: Cut) -> list[float]:
        """For each stretch of `words` that `cut` lacks, the log-odds that a reader could tell."""
        plain = normalise(cut.text)
        # As in its lessons: no quotation marks, and a full stop.
        text = plain.text.replace('"', " ").rstrip(" .!?") + "."
        scores = np.where([each == " " for each in text], -np.inf, self.score(text))

        def place(offset: int) -> int:
            return min(bisect_left(plain.starts, bisect_left(cut.origins, offset)), len(text) - 1)

        flaws = []
        for gap in _gaps(words, cut.origins):
            start = place(words[gap.start].start)
            end = place(words[gap.stop].start) if gap.stop < len(words) else len(text)
            flaws.append(float(scores[start : end + 1].max()))
        return flaws

    def to_file(self) -> ModelFile:
        return ModelFile("proofreader", members=self.to_members())


def _gaps(words: Words, origins: Sequence[int]) -> list[range]:
    present = set(origins)
    kept = [index for index, word in enumerate(words) if word.start in present]
    edges = itertools.pairwise([-1, *kept, len(words)])
    return [range(left + 1, right) for left, right in edges if right > left + 1]


@functools.cache
def load_proofreader(language: str) -> Proofreader | None:
    """None for a language that has none."""
    for path in FOLDER.glob("*.model"):
        if path.stem == language:
            with reporting_damage(path):
                return Proofreader.from_members(ModelFile.read(path).members)
    return None
