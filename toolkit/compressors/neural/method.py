"""The `neural` method as it runs: an ONNX graph and a tokeniser, with no torch."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sentprune.compressors.method import Choice, Method, Training
from sentprune.compressors.neural.pieces import Splitter, word_scores
from sentprune.compressors.neural.threshold import (
    Adjustment,
    choose_tokens,
    reference_ratio,
    threshold_for,
)
from sentprune.datasets.pairs import Pair
from sentprune.errors import import_extra
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.normalise import normalise
from sentprune.syntax.sentence import Sentence

_GRAPH, _TOKENIZER = "tagger.onnx", "tokenizer.json"
_ONLY_FATAL = 4


class Neural(Method):
    """Keeps each word that the encoder scores above a threshold."""

    reads_trees = False

    def __init__(self, graph: bytes, tokenizer: str) -> None:
        self.graph = graph
        self.threshold = 0.0
        self.adjustment = Adjustment()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores are used by processes
        options.log_severity_level = _ONLY_FATAL
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # it would keep a plan for every sentence length
        try:
            self.splitter = Splitter(tokenizer)
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            self.score("A trial.")
        except Exception as error:  # neither library has a narrower class for bad data
            raise ValueError("not a tagger's graph and tokeniser") from error

    def score(self, text: str) -> NDArray[np.float32]:
        """For each character of normalised text, the log-odds that its word stays."""
        windows = self.splitter.windows(text)
        outputs = [self._session.run(None, {"ids": w.ids[None]})[0].ravel() for w in windows]
        return word_scores(text, windows, outputs)

    def choose(self, sentences: Sequence[Sentence]) -> list[Choice]:
        return [choose_tokens(sentence, self._margins) for sentence in sentences]

    def _margins(self, text: str) -> NDArray[np.float32]:
        return self.adjustment.apply(text, self.score(text)) - np.float32(self.threshold)

    def calibrate(self, dev: Sequence[Pair], ratio: float | None = None) -> None:
        """Set the threshold at which `dev` keeps `ratio`, by default as much as its references."""
        texts = [normalise(pair.text).text for pair in dev]
        scores = [self._margins(text) for text in texts]
        self.threshold += threshold_for(texts, scores, ratio or reference_ratio(dev))

    @classmethod
    def train(cls, training: Training) -> Self:
        for module in ("torch", "transformers", "onnx"):
            import_extra(module, "train")
        from sentprune.compressors.neural.finetune import fine_tune

        method = cls(*fine_tune(training))
        method.parser, method.data = training.parser, training.data
        method.calibrate(training.dev or training.train, training.ratio)
        return method

    def to_file(self) -> ModelFile:
        members = {_GRAPH: self.graph, _TOKENIZER: self.splitter.definition.encode()}
        settings = {"threshold": self.threshold, "adjustment": astuple(self.adjustment)}
        return ModelFile("neural", self.parser, self.data, settings, members)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        method = cls(file.members[_GRAPH], file.members[_TOKENIZER].decode())
        method.threshold = float(file.settings["threshold"])
        method.adjustment = Adjustment(*map(float, file.settings.get("adjustment", ())))
        if not np.isfinite(method._margins("A trial.")).all():
            raise ValueError("scores that are not numbers")
        return method
