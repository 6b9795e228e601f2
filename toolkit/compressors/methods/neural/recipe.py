"""How `headline` and `gentle` are made."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from sentprune.compressors.methods.neural.labels import label_pairs
from sentprune.compressors.methods.neural.method import Neural
from sentprune.compressors.methods.neural.threshold import Adjustment, Scores
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.pairs import Pair
from sentprune.encoder.pieces import Labelled
from sentprune.encoder.training.fitting import Schedule
from sentprune.encoder.training.graph import to_graph
from sentprune.encoder.training.pruning import narrow
from sentprune.encoder.training.stages import Stages
from sentprune.encoder.training.tagger import Tagger
from sentprune.syntax.normalise import normalise

DEEP, SMALL = "sentence-transformers/all-MiniLM-L12-v2", "sentence-transformers/all-MiniLM-L6-v2"
CASED = "FacebookAI/roberta-base"
LAYERS, FROZEN_LAYERS = 9, 3
"""Of `DEEP` and `CASED`. The top layers of a sentence encoder know less about single words."""
LONGEST_NEWS = 260

HEADLINE_PAIRS, HEADLINE_SCHEDULE = 140_000, Schedule(epochs=1, batch_size=32, learning_rate=1.6e-4)
FINISH_SCHEDULE = Schedule(1, 32, 4e-5)
HEADLINE_RATIO = 0.415

SMALL_PAIRS, SMALL_SCHEDULE = 42_000, Schedule(1, 32, 2e-4)
TEACHERS = {
    "small": (Schedule(2, 16, 2e-4), 4),
    "deep": (Schedule(2, 16, 2e-4), 2),
    "cased": (Schedule(2, 16, 1e-4), 1),
}
"""Each one's schedule, and how many runs of it are averaged."""
SPEECH_DISCOUNT = 0.75
"""Scales the broadcast targets, so that one threshold shortens speech as much as writing."""
PROSE_WORDS = range(8, 60)
GENTLE_LAYERS, GENTLE_WIDTH, GENTLE_SCHEDULE = 4, 512, Schedule(2, 32, 2.5e-4)
GENTLE_ADJUSTMENT = Adjustment(sentence=0.9, word=0.5, levelling=0.5)
GENTLE_RATIO = 0.717
"""Of dev. Held-out training documents come out about 0.01 shorter."""


class Recipe:
    """Each stage is kept in `folder`, and not run again while it is there."""

    def __init__(self, news: Sequence[Pair], prose: Sequence[str], folder: Path) -> None:
        self._news, self._folder, self._stages = news, folder, Stages(folder)
        corpora = ("google", "written", "broadcast")
        texts = [pair.text for corpus in corpora for pair in load_pairs(corpus, "train")]
        texts += (text for text in prose if len(text.split()) in PROSE_WORDS)
        self._unlabelled = [normalise(text).text for text in dict.fromkeys(texts)]
        self._edited = label_pairs(load_pairs("written", "train")) + [
            Labelled(example.text, example.keep * SPEECH_DISCOUNT)
            for example in label_pairs(load_pairs("broadcast", "train"))
        ]

    def build(self) -> None:
        headline = _export(self.headline(), "google", HEADLINE_RATIO, Adjustment())
        headline.to_file().write(self._folder / "headline.model")
        gentle = _export(self.gentle(), "written+broadcast", GENTLE_RATIO, GENTLE_ADJUSTMENT)
        gentle.to_file().write(self._folder / "gentle.model")

    def headline(self) -> Tagger:
        """Real text comes last, since the other pairs have lost their numbers and rare words."""
        real = load_pairs("google", "train")
        return self._stages.weights("headline", self.deep(), _on_news(real, FINISH_SCHEDULE))

    def deep(self) -> Tagger:
        pairs = _short(self._news)[-HEADLINE_PAIRS:]
        return self._stages.weights("deep", _lower_layers(DEEP), _on_news(pairs, HEADLINE_SCHEDULE))

    def small(self) -> Tagger:
        tagger = Tagger.pretrained(SMALL)
        tagger.freeze_words()
        pairs = [*_short(self._news[:SMALL_PAIRS]), *load_pairs("google", "train")]
        self._stages.weights("small", tagger, _on_news(pairs, SMALL_SCHEDULE)).keep_layers(
            GENTLE_LAYERS
        )
        return tagger

    def teacher(self, name: str) -> Tagger:
        start = {"small": self.small, "deep": self.deep}.get(name, lambda: _lower_layers(CASED))()
        return self._stages.weights(
            f"{name}-teacher", start, lambda t: _mean_of_runs(t, self._edited, *TEACHERS[name])
        )

    def lessons(self, name: str) -> Scores:
        """A teacher's log-odds for each character of the unlabelled texts."""
        return self._stages.array(
            f"{name}-lessons", lambda: np.concatenate(self.teacher(name).score(self._unlabelled))
        )

    def gentle(self) -> Tagger:
        """A quick student of three unlike teachers, whose mean is better than any of them.

        It sees no reference again, since it would learn so few by heart.
        """
        odds = np.mean([self.lessons(name) for name in TEACHERS], axis=0)
        ends = np.cumsum([len(text) for text in self._unlabelled])
        targets = np.split(1 / (1 + np.exp(-odds)), ends[:-1])
        taught = list(map(Labelled, self._unlabelled, targets))
        student = self.teacher("small")
        narrow(student, GENTLE_WIDTH, [example.text for example in self._edited[::2]])
        student.set_dropout(0.0)
        return self._stages.weights("gentle", student, lambda t: t.fit(taught, GENTLE_SCHEDULE))


def _lower_layers(encoder: str) -> Tagger:
    tagger = Tagger.pretrained(encoder)
    tagger.keep_layers(LAYERS)
    tagger.freeze_layers(FROZEN_LAYERS)
    return tagger


def _short(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if len(pair.text) < LONGEST_NEWS]


def _on_news(pairs: Sequence[Pair], schedule: Schedule) -> Callable[[Tagger], None]:
    def train(tagger: Tagger) -> None:
        tagger.set_dropout(0.0)  # pairs that are seen once cannot be memorised
        tagger.fit(label_pairs(pairs), schedule)

    return train


def _mean_of_runs(
    tagger: Tagger, labelled: Sequence[Labelled], schedule: Schedule, count: int
) -> None:
    """Average several runs' weights, since one run on so little data is noisy."""
    runs = []
    for seed in range(1, count + 1):
        run = copy.deepcopy(tagger)
        run.set_dropout(0.1)
        run.fit(labelled, replace(schedule, seed=seed))
        runs.append(run.state_dict())
    tagger.load_state_dict(
        {name: torch.stack([run[name] for run in runs]).mean(0) for name in runs[0]}
    )


def _export(tagger: Tagger, data: str, ratio: float, adjustment: Adjustment) -> Neural:
    method = Neural(to_graph(tagger), tagger.splitter.definition)
    method.data, method.adjustment = data, adjustment
    method.calibrate(load_pairs(data, "dev"), ratio)
    return method
