"""A method that scores whole compressions linearly: its training, tuning and decoding."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from statistics import fmean
from typing import ClassVar, Self

import numpy as np

from sentprune.compressors.method import Choice, Method, Training
from sentprune.compressors.methods.margin.mira import mira
from sentprune.compressors.methods.margin.problem import (
    Inference,
    Keep,
    Problem,
    Vector,
    best_nonempty,
)
from sentprune.datasets.examples import make_examples
from sentprune.datasets.pairs import Example
from sentprune.errors import SentpruneError
from sentprune.metrics.words import size, word_f1
from sentprune.progress import track
from sentprune.syntax.sentence import Sentence

MAX_PASSES = 12
_HALVINGS = 14
_MAX_OFFSET = 8.0
_CLOSE_ENOUGH = 0.001
_SCALES = np.geomspace(0.05, 20, 60)


@dataclass(frozen=True)
class Tuning:
    """What is chosen on dev data."""

    passes: int = 0
    offset: float = 0.0
    """Added for each kept token, so that the model keeps as much as it should."""
    scale: float = 1.0
    """Turns margins into log-odds."""

    def __post_init__(self) -> None:
        if not np.isfinite([self.offset, self.scale]).all():
            raise ValueError("not a number")


class MarginMethod(Method):
    max_step: ClassVar[float]
    weights: Vector
    tuning = Tuning()

    @abstractmethod
    def problem(self, sentence: Sentence) -> Problem: ...

    @abstractmethod
    def prepare(self, sentences: Sequence[Sentence]) -> list[Problem]:
        """The training problems; `weights` then has a place for each of their features."""

    def decoder(self, sentence: Sentence) -> Inference:
        return self.problem(sentence).decoder(self.weights)

    def choose(self, sentences: Sequence[Sentence]) -> list[Choice]:
        choices = []
        for sentence in sentences:
            decoder, bonus = self.decoder(sentence), np.full(len(sentence), self.tuning.offset)
            scores = self.tuning.scale * decoder.margins(bonus)
            choices.append(Choice(best_nonempty(decoder, bonus), scores))
        return choices

    @classmethod
    def train(cls, training: Training) -> Self:
        train, dev = (
            make_examples(part, training.parser) for part in (training.train, training.dev)
        )
        method = cls().fit(train, dev, training.ratio, training.epochs or MAX_PASSES, training.seed)
        method.parser, method.data = training.parser, training.data
        return method

    def fit(
        self,
        train: Sequence[Example],
        dev: Sequence[Example],
        ratio: float | None = None,
        max_passes: int = MAX_PASSES,
        seed: int = 1,
    ) -> Self:
        """Learn from `train`, and keep the pass with the best word F1 on `dev` at `ratio`."""
        if not train:
            raise SentpruneError("There is no pair to learn from. Give more data.")
        dev = dev or train
        problems = self.prepare([example.sentence for example in train])
        examples = [(p, row) for p, e in zip(problems, train, strict=True) for row in e.keep]
        sentences = [example.sentence for example in dev]
        held_out = [self.problem(sentence) for sentence in sentences]
        ratio = ratio or _reference_ratio(dev)
        learner = islice(mira(examples, len(self.weights), self.max_step, seed), max_passes)
        best = -1.0
        for passes, weights in enumerate(track(learner, "Learning", "passes", max_passes), 1):
            decoders = [problem.decoder(weights) for problem in held_out]
            offset = offset_for_ratio(sentences, decoders, ratio)
            f1 = fmean(map(_f1, dev, _decode(sentences, decoders, offset)))
            if f1 > best:
                best, self.weights = f1, weights
                self.tuning = Tuning(passes, offset, _log_odds_scale(dev, decoders, offset))
        return self

    def tuning_settings(self) -> dict[str, float]:
        return asdict(self.tuning)


def offset_for_ratio(
    sentences: Sequence[Sentence], decoders: Sequence[Inference], ratio: float
) -> float:
    """The reward a token at which the compressions keep `ratio` of the characters."""
    sizes = [np.array([size(s.text[t.start : t.end]) for t in s]) for s in sentences]
    total = sum(each.sum() for each in sizes)
    misses = {}
    low, high = -_MAX_OFFSET, _MAX_OFFSET
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        chosen = _decode(sentences, decoders, middle)
        kept = sum(each[keep].sum() for each, keep in zip(sizes, chosen, strict=True))
        misses[middle] = abs(kept / total - ratio)
        # On little data a whole range of offsets is right, and going on would find its very edge.
        if misses[middle] < _CLOSE_ENOUGH:
            break
        low, high = (middle, high) if kept / total < ratio else (low, middle)
    return min(misses, key=misses.__getitem__)


def _decode(
    sentences: Sequence[Sentence], decoders: Sequence[Inference], offset: float
) -> list[Keep]:
    return [
        best_nonempty(decoder, np.full(len(sentence), offset))
        for sentence, decoder in zip(sentences, decoders, strict=True)
    ]


def _reference_ratio(examples: Sequence[Example]) -> float:
    kept = sum(fmean(map(size, example.pair.references)) for example in examples)
    return kept / sum(size(example.pair.text) for example in examples)


def _f1(example: Example, keep: Keep) -> float:
    sentence = example.sentence
    text = " ".join(sentence.text[t.start : t.end] for t in sentence if keep[t.index])
    return fmean(word_f1(text, reference) for reference in example.pair.references)


def _log_odds_scale(dev: Sequence[Example], decoders: Sequence[Inference], offset: float) -> float:
    """The factor under which margins, read as log-odds, make the references most likely."""
    signed = np.concatenate(
        [
            (np.where(e.keep, 1, -1) * decoder.margins(np.full(len(e.sentence), offset))).ravel()
            for e, decoder in zip(dev, decoders, strict=True)
        ]
    )
    return float(min(_SCALES, key=lambda scale: np.logaddexp(0, -scale * signed).sum()))
