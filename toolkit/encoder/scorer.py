"""A trained tagger as it runs: an ONNX graph and a tokeniser, with no torch."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sentprune.encoder.pieces import Splitter, Window, word_scores

_GRAPH, _TOKENIZER = "tagger.onnx", "tokenizer.json"
_ONLY_FATAL = 4


class Scorer:
    def __init__(self, graph: bytes, tokenizer: str) -> None:
        self.graph = graph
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
        """For each character of normalised text, the log-odds that the tagger gives its word."""
        return self.score_all([text])[0]

    def score_all(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        return [word_scores(text, *each) for text, each in zip(texts, self.run(texts), strict=True)]

    def run(self, texts: Sequence[str]) -> list[tuple[list[Window], list[NDArray[np.float32]]]]:
        """Each text's windows, and for each of them the graph's outputs, a row a piece."""
        # The graph's runs follow each other, since each one empties the processor's cache.
        windows = [self.splitter.windows(text) for text in texts]
        outputs = [
            [self._session.run(None, {"ids": window.ids[None]})[0][0] for window in each]
            for each in windows
        ]
        return list(zip(windows, outputs, strict=True))

    def to_members(self) -> dict[str, bytes]:
        return {_GRAPH: self.graph, _TOKENIZER: self.splitter.definition.encode()}

    @classmethod
    def from_members(cls, members: Mapping[str, bytes]) -> Self:
        return cls(members[_GRAPH], members[_TOKENIZER].decode())
