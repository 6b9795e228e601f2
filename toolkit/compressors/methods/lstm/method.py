"""Three LSTM layers read a sentence, then label each word, seeing the previous label."""

import io
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.method import Choice, Method, Training
from sentprune.compressors.methods.lstm import words
from sentprune.compressors.methods.neural.threshold import choose_tokens, reference_ratio
from sentprune.datasets.pairs import Pair
from sentprune.encoder.heads import sigmoid
from sentprune.errors import SentpruneError, import_extra
from sentprune.storage.model_file import ModelFile
from sentprune.syntax.normalise import normalise
from sentprune.syntax.sentence import Sentence

BEAM = 8
_NO_LABEL = -1
_MAX_SHIFT, _HALVINGS, _CALIBRATION_PAIRS = 4.0, 8, 300
Floats = NDArray[np.floating[Any]]


class Lstm(Method):
    reads_trees = False

    def __init__(
        self, vocabulary: Sequence[str], weights: Mapping[str, Floats], threshold: float = 0.0
    ) -> None:
        self.vocabulary = vocabulary
        self.weights = {name: value.astype(np.float32) for name, value in weights.items()}
        self.threshold = threshold
        self._numbers = words.number_words(vocabulary)
        self._layers = [
            (
                np.hstack([self.weights[f"lstm.weight_{side}_l{n}"] for side in ("ih", "hh")]).T,
                self.weights[f"lstm.bias_ih_l{n}"] + self.weights[f"lstm.bias_hh_l{n}"],
            )
            for n in range(sum(name.startswith("lstm.weight_ih") for name in weights))
        ]
        self.label([*vocabulary[-1:], "."])  # weights that do not fit fail here, not in use

    def _step(self, word: int, labels: NDArray[np.int_], state: Floats) -> Floats:
        """Advance `state` (beam, layer, output or cell, unit) in place, and give the log-odds."""
        embedded = np.tile(self.weights["embedding.weight"][word], (len(labels), 1))
        below = np.hstack([embedded, np.eye(3, dtype=np.float32)[labels + 1]])
        for layer, (weight, bias) in enumerate(self._layers):
            gates = np.hstack([below, state[:, layer, 0]]) @ weight + bias
            admit, forget, new, emit = np.split(gates, 4, axis=1)
            cell = sigmoid(forget) * state[:, layer, 1] + sigmoid(admit) * np.tanh(new)
            below = sigmoid(emit) * np.tanh(cell)
            state[:, layer, 0], state[:, layer, 1] = below, cell
        logits: Floats = below @ self.weights["head.weight"][0] + self.weights["head.bias"]
        return logits - self.threshold

    def label(self, found: Sequence[str], beam: int = BEAM) -> tuple[NDArray[np.bool_], Floats]:
        """The likeliest labels that a beam search finds, and each word's log-odds on that path."""
        ids = words.reading_order(found, self._numbers)
        state = np.zeros((1, len(self._layers), 2, self.weights["head.weight"].size), np.float32)
        labels = np.array([_NO_LABEL])
        for word in ids[: len(found) + 1]:
            self._step(word, labels, state)
        costs, paths, odds = np.zeros(1), np.zeros((1, 0), bool), np.zeros((1, 0))
        for word in ids[len(found) + 1 :]:
            logits = self._step(word, labels, state)
            extended = (costs[:, None] + np.logaddexp(0, np.outer(logits, [1, -1]))).ravel()
            best = np.argsort(extended, kind="stable")[:beam]
            parents, labels = np.divmod(best, 2)
            costs, state = extended[best], state[parents]
            paths = np.column_stack([paths[parents], labels == 1])
            odds = np.column_stack([odds[parents], logits[parents]])
        return paths[0], odds[0]

    def score(self, text: str) -> NDArray[np.float32]:
        """For each character, how sure the network is of its word's label: above zero if kept."""
        found, starts = words.split_words(text)
        keep, odds = self.label(found)
        # The search may take a word's less likely label for the sake of later words.
        signed = np.where(keep, np.maximum(odds, 1e-3), np.minimum(odds, -1e-3))
        lengths = np.diff([0, *starts, len(text)])
        return np.repeat(np.append(0, signed), lengths).astype(np.float32)

    def choose(self, sentences: Sequence[Sentence]) -> list[Choice]:
        return choose_tokens(sentences, lambda texts: map(self.score, texts))

    def _calibrate(self, dev: Sequence[Pair], ratio: float | None) -> None:
        """By bisection, since a label changes the scores of the words after it."""
        dev = dev[:_CALIBRATION_PAIRS]
        texts = [normalise(pair.text).text for pair in dev]
        visible = [not character.isspace() for text in texts for character in text]
        wanted = ratio or reference_ratio(dev)
        for halving in range(1, _HALVINGS + 1):
            kept = np.mean(np.concatenate([self.score(text) for text in texts])[visible] > 0)
            self.threshold += float(np.sign(kept - wanted)) * _MAX_SHIFT / 2**halving

    @classmethod
    def train(cls, training: Training) -> Self:
        if training.start_from:
            raise SentpruneError("The lstm method trains from nothing. Leave out --from.")
        for module in ("torch", "safetensors"):
            import_extra(module, "train")
        from sentprune.compressors.methods.lstm.network import train_network

        vocabulary, weights = train_network(training.train, training.epochs, training.seed)
        method = cls(vocabulary, {name: v.astype(np.float16) for name, v in weights.items()})
        method.parser, method.data = training.parser, training.data
        method._calibrate(training.dev or training.train, training.ratio)
        return method

    def to_file(self) -> ModelFile:
        members = {}
        for name, value in self.weights.items():
            buffer = io.BytesIO()
            np.save(buffer, value.astype(np.float16), allow_pickle=False)
            members[f"{name}.npy"] = buffer.getvalue()
        settings = {"vocabulary": list(self.vocabulary), "threshold": self.threshold}
        return ModelFile("lstm", self.parser, self.data, settings, members)

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        weights = {
            name.removesuffix(".npy"): np.load(io.BytesIO(body), allow_pickle=False)
            for name, body in file.members.items()
            if name.endswith(".npy")
        }
        return cls(file.settings["vocabulary"], weights, float(file.settings["threshold"]))
