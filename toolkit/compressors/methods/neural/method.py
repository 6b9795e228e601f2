"""The `neural` method."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.method import Choice, Method, Training
from sentprune.compressors.methods.neural.threshold import (
    Adjustment,
    choose_tokens,
    reference_ratio,
    threshold_for,
)
from sentprune.datasets.pairs import Pair
from sentprune.encoder.scorer import Scorer
from sentprune.encoder.training import require_training
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.normalise import normalise
from sentprune.syntax.sentence import Sentence


class Neural(Scorer, Method):
    """Keeps each word that the encoder scores above a threshold."""

    reads_trees = False
    threshold = 0.0
    adjustment = Adjustment()

    def choose(self, sentences: Sequence[Sentence]) -> list[Choice]:
        return choose_tokens(sentences, self._margins)

    def _margins(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        scored = zip(texts, self.score_all(texts), strict=True)
        return [self.adjustment.apply(*each) - np.float32(self.threshold) for each in scored]

    def calibrate(self, dev: Sequence[Pair], ratio: float | None = None) -> None:
        """Set the threshold at which `dev` keeps `ratio`, by default as much as its references."""
        texts = [normalise(pair.text).text for pair in dev]
        scores = self._margins(texts)
        self.threshold += threshold_for(texts, scores, ratio or reference_ratio(dev))

    @classmethod
    def train(cls, training: Training) -> Self:
        require_training()
        from sentprune.compressors.methods.neural.finetune import fine_tune

        method = cls(*fine_tune(training))
        method.parser, method.data = training.parser, training.data
        method.calibrate(training.dev or training.train, training.ratio)
        return method

    def to_file(self) -> ModelFile:
        settings = {"threshold": self.threshold, "adjustment": astuple(self.adjustment)}
        return ModelFile("neural", self.parser, self.data, settings, self.to_members())

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        method = cls.from_members(file.members)
        method.threshold = float(file.settings["threshold"])
        method.adjustment = Adjustment(*map(float, file.settings.get("adjustment", ())))
        if not np.isfinite(method._margins(["A trial."])).all():
            raise ValueError("scores that are not numbers")
        return method
