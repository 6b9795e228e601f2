"""How the cost encoder is made: a large teacher learns the marks, and a small student copies it."""

import math
import random
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from sentprune.encoder import heads
from sentprune.encoder.costs import CostEncoder
from sentprune.encoder.marks import Marked, digest, read_marks
from sentprune.encoder.pieces import span_means
from sentprune.encoder.scorer import Scorer
from sentprune.encoder.training.cost_loss import cost_loss, cost_row
from sentprune.encoder.training.fitting import Row, Schedule, fit
from sentprune.encoder.training.graph import from_graph, to_graph
from sentprune.encoder.training.pruning import narrow
from sentprune.encoder.training.stages import Stages
from sentprune.encoder.training.tagger import Tagger
from sentprune.errors import SentpruneError
from sentprune.progress import track
from sentprune.syntax.normalise import normalise

TEACHER, TEACHER_FROZEN_LAYERS = "FacebookAI/roberta-base", 3
TEACHER_SCHEDULES = (
    Schedule(epochs=1, batch_size=16, learning_rate=8e-5, head_speed=10, decays=False),
    Schedule(epochs=1, batch_size=16, learning_rate=7e-5, head_speed=10, seed=2),
)
"""The second pass also reads the project's own sentences."""
UNMARKED_SENTENCES = 24_000
STUDENT_LAYERS, STUDENT_WIDTH = 7, 896
STUDENT_SCHEDULES = (
    Schedule(epochs=1, batch_size=32, learning_rate=3e-4, head_speed=5, decays=False),
    Schedule(epochs=2, batch_size=32, learning_rate=3e-4, head_speed=5, seed=2),
)
CORRECTING = Schedule(epochs=1, batch_size=32, learning_rate=5e-5, seed=3)
_CORRECTION_REPEATS, _REHEARSED_SENTENCES = 4, 5000
FINE_TUNING = Schedule(epochs=4, batch_size=8, learning_rate=2e-4)
_FEWEST_STEPS, _MOST_EPOCHS = 120, 20
_NARROWING_SENTENCES = 800
_LESSON_SENTENCES = 2000

Taught = list[NDArray[np.float16]]
"""For each sentence, a teacher's outputs for its words."""


def own_marks() -> list[Marked]:
    """Model-written sentences of kinds that the graded corpus lacks: law, rules, prompts."""
    paths = sorted(Path(__file__).with_name("sentences").glob("*.txt"))
    return [marked for path in paths for marked in read_marks(path)]


def corrections() -> list[Marked]:
    """Model-written sentences on grammar that the student gets wrong. It reads them last."""
    return read_marks(Path(__file__).with_name("corrections.txt"))


class CostRecipe:
    """Each stage is kept in `folder`, and not run again while it is there."""

    def __init__(self, marks: Sequence[Marked], prose: Iterable[str], folder: Path) -> None:
        self._given = [marked for marked in marks if not marked.is_held_out]
        self._marks = self._given + [marked for marked in own_marks() if not marked.is_held_out]
        marked_texts = {marked.text for marked in marks}
        unmarked = [text for text in dict.fromkeys(prose) if text not in marked_texts]
        random.Random(1).shuffle(unmarked)
        self._sentences: list[Marked | str] = [*self._marks, *unmarked[:UNMARKED_SENTENCES]]
        self._stages = Stages(folder)

    def build(self, start: Scorer) -> CostEncoder:
        """The student, made from the lower layers of `start`."""
        texts = (marked.text for marked in [*self._marks, *corrections()])
        return _export(self.student(start), map(digest, texts))

    def teacher(self) -> Tagger:
        tagger = Tagger.pretrained(TEACHER, heads.OUTPUTS)
        tagger.freeze_layers(TEACHER_FROZEN_LAYERS)
        tagger.set_dropout(0.0)
        passes = zip(TEACHER_SCHEDULES, (self._given, self._marks), strict=True)
        for number, (schedule, marks) in enumerate(passes, 1):
            rows = _rows(tagger, marks)
            self._stages.weights(f"teacher-{number}", tagger, _trainer(rows, schedule))
        return tagger

    def lessons(self) -> Taught:
        """The teacher's outputs, from its int8 graph, which is twice as quick."""

        @cache
        def teacher() -> Scorer:
            tagger = self.teacher()
            return Scorer(to_graph(tagger, to_ship=False), tagger.splitter.definition)

        def teach(texts: Sequence[str]) -> NDArray[np.float16]:
            return np.concatenate(_outputs(teacher(), texts))

        texts = [
            normalise(each if isinstance(each, str) else each.text).text for each in self._sentences
        ]
        parts = [
            self._stages.array(f"lessons-{n}", partial(teach, texts[n : n + _LESSON_SENTENCES]))
            for n in track(range(0, len(texts), _LESSON_SENTENCES), "Teaching", "lessons")
        ]
        ends = np.cumsum([len(heads.word_spans(text)) for text in texts])
        return np.split(np.concatenate(parts), ends[:-1])

    def student(self, start: Scorer) -> Tagger:
        """Where a sentence has marks, its target is their mean with the teacher's view."""
        taught = self.lessons()
        body = from_graph(start.graph, start.splitter)
        tagger = Tagger(body.encoder, body.splitter, heads.OUTPUTS)
        tagger.keep_layers(STUDENT_LAYERS)
        sample = self._marks[:: 1 + len(self._marks) // _NARROWING_SENTENCES]
        narrow(tagger, STUDENT_WIDTH, [marked.text for marked in sample])
        tagger.set_dropout(0.0)
        tagger.freeze_words()
        rows = _rows(tagger, self._sentences, taught)
        for number, schedule in enumerate(STUDENT_SCHEDULES, 1):
            self._stages.weights(f"student-{number}", tagger, _trainer(rows, schedule))
        rehearsed = random.Random(2).sample(rows, min(len(rows), _REHEARSED_SENTENCES))
        rows = _rows(tagger, corrections()) * _CORRECTION_REPEATS + rehearsed
        return self._stages.weights("corrected", tagger, _trainer(rows, CORRECTING))


def fine_tune(
    encoder: CostEncoder, marks: Sequence[Marked], epochs: int | None = None, seed: int = 1
) -> CostEncoder:
    """`encoder` after learning `marks`. It rehearses as many others, so as not to forget."""
    tagger = from_graph(encoder.graph, encoder.splitter)
    tagger.freeze_words()
    tagger.set_dropout(0.0)
    if not (rows := _rows(tagger, marks)):
        raise SentpruneError("Every marked sentence is too long to learn from. Split them.")
    others = [normalise(marked.text).text for marked in own_marks()]
    others = random.Random(seed).sample(others, min(len(others), len(marks)))
    rows += _rows(tagger, others, _outputs(encoder, others))
    enough = math.ceil(_FEWEST_STEPS * FINE_TUNING.batch_size / len(rows))
    epochs = epochs or min(max(enough, FINE_TUNING.epochs), _MOST_EPOCHS)
    fit(tagger, rows, replace(FINE_TUNING, epochs=epochs, seed=seed), cost_loss)
    return _export(tagger, [*encoder.learnt, *(digest(marked.text) for marked in marks)])


def _outputs(scorer: Scorer, texts: Sequence[str]) -> Taught:
    def of_words(text: str) -> NDArray[np.float16]:
        if not (spans := heads.word_spans(text)):
            return np.zeros((0, heads.OUTPUTS), np.float16)
        return span_means(spans, *scorer.run([text])[0]).astype(np.float16)

    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        return list(threads.map(of_words, texts))


def _rows(
    tagger: Tagger, sentences: Sequence[Marked | str], taught: Taught | None = None
) -> list[Row]:
    rows = map(partial(cost_row, tagger.splitter), sentences, *[taught] if taught else [])
    return [row for row in rows if row]


def _trainer(rows: Sequence[Row], schedule: Schedule) -> partial[None]:
    return partial(fit, rows=rows, schedule=schedule, loss=cost_loss)


def _export(tagger: Tagger, learnt: Iterable[int]) -> CostEncoder:
    encoder = CostEncoder(to_graph(tagger), tagger.splitter.definition)
    encoder.learnt = frozenset(learnt)
    return encoder
