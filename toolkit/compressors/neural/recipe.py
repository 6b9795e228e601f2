"""How the shipped models are made: large teachers label many sentences for small students."""

import copy
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sentprune.compressors.neural.augment import variants
from sentprune.compressors.neural.fitting import Schedule
from sentprune.compressors.neural.graph import to_graph
from sentprune.compressors.neural.labels import Labelled, label_pairs
from sentprune.compressors.neural.method import Neural
from sentprune.compressors.neural.tagger import Tagger, score_together
from sentprune.datasets.corpora import load_pairs
from sentprune.datasets.pairs import Pair
from sentprune.storage.files import read_text, replace_bytes, write_text
from sentprune.syntax.normalise import normalise

TEACHERS = ("FacebookAI/roberta-base", "sentence-transformers/all-mpnet-base-v2")
LANGUAGE_MODEL = "FacebookAI/roberta-base"
VARIANTS = 100
GENTLE_TEACHERS = 4
ON_NEWS = Schedule(epochs=3, batch_size=256, learning_rate=8e-5)
ON_GOOGLE = Schedule(epochs=1, batch_size=64, learning_rate=1e-5)
ON_HUMAN = Schedule(epochs=4, batch_size=32, learning_rate=4e-5)


@dataclass(frozen=True)
class Student:
    encoder: str
    layers: int
    width: int
    schedule: Schedule
    reads: tuple[str, ...]
    """The groups of texts that it learns from."""
    dev: str
    ratio: float
    shifts: dict[str, float] = field(default_factory=dict)
    """Added to the teachers' log-odds in a group."""


STUDENTS = {
    "headline": Student(
        "sentence-transformers/all-MiniLM-L12-v2",
        12,
        1536,
        Schedule(6, 256, 2e-4),
        ("news", "shortened", "other"),
        "google",
        0.395,
    ),
    "gentle": Student(
        "sentence-transformers/all-MiniLM-L6-v2",
        6,
        768,
        Schedule(10, 512, 4e-4),
        ("news", "shortened", "other", "written", "broadcast"),
        "written+broadcast",
        0.71,
    ),
}


@dataclass(frozen=True)
class Recipe:
    """Each finished stage leaves a file in `work`, and is not run again."""

    news: Sequence[Pair]
    """Google's training pairs."""
    other: Sequence[str]
    """Unlabelled sentences of other kinds."""
    work: Path

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        """The sentences that teachers label, by group. None comes from dev or test data."""
        path = self.work / "texts.json"
        if not path.exists():
            write_text(path, json.dumps(self._gather_texts()))
        return dict(json.loads(read_text(path)))

    def _gather_texts(self) -> dict[str, list[str]]:
        news = [*load_pairs("google", "train"), *self.news]
        human = {name: load_pairs(name, "train") for name in ("written", "broadcast")}
        # Later runs of `compress` read compressions.
        compressed = [*news[: len(news) // 10], *human["written"], *human["broadcast"]]
        groups = {
            "news": [pair.text for pair in news],
            "shortened": [text for pair in compressed for text in pair.references],
            "other": list(self.other),
        } | {name: [pair.text for pair in pairs] for name, pairs in human.items()}
        groups = {name: [normalise(text).text for text in texts] for name, texts in groups.items()}
        for name in human:
            groups[name] += variants(groups[name], VARIANTS, LANGUAGE_MODEL, seed=1)
        return groups

    def train_teachers(self, encoder: str) -> dict[str, list[Tagger]]:
        """One teacher of `headline`, and from it several of `gentle`, whose data is scarce."""
        tagger = Tagger.pretrained(encoder, lower_case=True)
        tagger.fit(label_pairs(self.news), ON_NEWS)
        tagger.fit(label_pairs(load_pairs("google", "train")), ON_GOOGLE)
        human = label_pairs(load_pairs("written+broadcast", "train"))
        gentle = [copy.deepcopy(tagger) for _ in range(GENTLE_TEACHERS)]
        for seed, member in enumerate(gentle, 1):
            member.fit(human, replace(ON_HUMAN, seed=seed))
        return {"headline": [tagger], "gentle": gentle}

    def lessons(self, encoder: str, name: str) -> dict[str, NDArray[np.float16]]:
        """By group, the log-odds of one encoder's teachers for all characters end to end."""
        path = self.work / f"{Path(encoder).name}.npz"
        if not path.exists():
            scores = {
                f"{style} {group}": np.concatenate(
                    [np.empty(0), *score_together(taggers, self.texts[group])], dtype=np.float16
                )
                for style, taggers in self.train_teachers(encoder).items()
                for group in STUDENTS[style].reads
            }
            with replace_bytes(path) as file:
                np.savez(file, allow_pickle=False, **scores)
        with np.load(path) as stored:
            return {group: stored[f"{name} {group}"] for group in STUDENTS[name].reads}

    def distil(self, name: str, student: Student) -> Tagger:
        lessons = [self.lessons(encoder, name) for encoder in TEACHERS]
        labelled: list[Labelled] = []
        for group in student.reads:
            scores = np.mean([lesson[group] for lesson in lessons], axis=0, dtype=np.float32)
            ends = np.cumsum([len(text) for text in self.texts[group]], dtype=int)
            keep = np.split(expit(scores + student.shifts.get(group, 0.0)), ends)
            labelled += map(Labelled, self.texts[group], keep)
        tagger = Tagger.pretrained(student.encoder)
        tagger.shrink(student.layers, student.width)
        tagger.fit(labelled, student.schedule)
        return tagger

    def build(self, name: str) -> Neural:
        student = STUDENTS[name]
        tagger = self.distil(name, student)
        method = Neural(to_graph(tagger), tagger.splitter.definition)
        method.data = "google+written+broadcast" if name == "gentle" else "google"
        method.calibrate(load_pairs(student.dev, "dev"), student.ratio)
        return method

    def build_all(self) -> None:
        for name in STUDENTS:
            path = self.work / f"{name}.model"
            if not path.exists():
                self.build(name).to_file().write(path)
