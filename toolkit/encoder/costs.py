"""The cost encoder as it runs: what deleting each word and each span of a sentence would cost."""

import functools
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sentprune.encoder import heads
from sentprune.encoder.marks import Grade, digest
from sentprune.encoder.pieces import span_means
from sentprune.encoder.scorer import Scorer
from sentprune.storage.model_file import ModelFile, reporting_damage
from sentprune.syntax.normalise import normalise
from sentprune.syntax.sentence import Sentence

LANGUAGE = "en"
SHIPPED = Path(__file__).with_name("costs.model")
_LEARNT = "learnt.crc32"
_LIKELY_PHRASE_ODDS = -1.5

Array = NDArray[np.float32]


class Costs:
    """One sentence's probabilities, by the encoder's own words, among which is no punctuation."""

    def __init__(self, sentence: Sentence, starts: Sequence[int], outputs: Array) -> None:
        self.first_word = [bisect_left(starts, token.start) for token in sentence]
        """For each token, the first word that starts with it or after it."""
        self.last_word = [bisect_left(starts, token.end) - 1 for token in sentence]
        """For each token, the last word that starts before its end."""
        self.cheapest = _softmax(outputs[:, heads.CHEAPEST])
        """For each word and grade, that this is the cheapest at which the word can go."""
        self.innermost = _softmax(outputs[:, heads.INNERMOST])
        """For each word and grade, that the smallest phrase around the word has it."""
        self.edge_odds = outputs[:, heads.EDGES]
        """For each word, the log-odds that a phrase starts with it, and that one ends with it."""
        self.phrase_odds, grades = heads.span_logits(outputs, np)
        """At `[first, last]`, the log-odds that the span is a phrase, which grammar lets go."""
        self.phrase_grades = _softmax(grades)
        """At `[first, last, grade]`, that the span has this grade if it is a phrase."""

    def __len__(self) -> int:
        return len(self.cheapest)

    def span(self, first_token: int, last_token: int) -> tuple[int, int]:
        """The first and last word of these tokens. A symbol stands for the word beside it."""
        last = max(self.last_word[last_token], 0)
        return min(self.first_word[first_token], last), last

    def grade(self, first_token: int, last_token: int) -> Grade:
        """What deleting these tokens, and no others, most likely costs."""
        first, last = self.span(first_token, last_token)
        if self.phrase_odds[first, last] > 0:
            return Grade(int(_median(self.phrase_grades[first, last])))
        return self.dearest_word(first_token, last_token)

    def dearest_word(self, first_token: int, last_token: int) -> Grade:
        """The highest among these tokens' words of the cheapest grade at which each can go."""
        first, last = self.span(first_token, last_token)
        return Grade(max(self._word_grades[first : last + 1]))

    @functools.cached_property
    def _word_grades(self) -> list[int]:
        return list(_median(self.cheapest).tolist())

    def likely_phrases(self) -> list[range]:
        """The tokens of each span that may well be a phrase."""
        spans = np.argwhere(np.triu(self.phrase_odds > _LIKELY_PHRASE_ODDS)).tolist()
        return [
            range(bisect_left(self.last_word, first), bisect_left(self.last_word, last + 1))
            for first, last in spans
        ]


class CostEncoder(Scorer):
    learnt: frozenset[int] = frozenset()
    """The digests of the marked sentences that it was trained on."""

    def annotate(self, sentences: Iterable[Sentence]) -> None:
        """Note the costs on each sentence, where `costs_of` finds them."""
        sentences = [sentence for sentence in sentences if sentence.language == LANGUAGE]
        sources = [normalise(sentence.text) for sentence in sentences]
        results = self.run([source.text for source in sources])
        for sentence, source, result in zip(sentences, sources, results, strict=True):
            sentence.notes[Costs] = None
            if (spans := heads.word_spans(source.text)) and result[0]:
                starts = [source.starts[start] for start, _ in spans]
                sentence.notes[Costs] = Costs(sentence, starts, span_means(spans, *result))

    def has_learnt(self, text: str) -> bool:
        return digest(text) in self.learnt

    def to_members(self) -> dict[str, bytes]:
        return super().to_members() | {_LEARNT: np.array(sorted(self.learnt), "<u4").tobytes()}

    @classmethod
    def from_members(cls, members: Mapping[str, bytes]) -> Self:
        encoder = super().from_members(members)
        encoder.learnt = frozenset(np.frombuffer(members[_LEARNT], "<u4").tolist())
        if encoder.run(["Trial"])[0][1][0].shape[1] != heads.OUTPUTS:
            raise ValueError("not a cost encoder")
        return encoder

    def to_file(self) -> ModelFile:
        return ModelFile("costs", members=self.to_members())


@functools.cache
def shipped_encoder() -> CostEncoder:
    with reporting_damage(SHIPPED):
        return CostEncoder.from_members(ModelFile.read(SHIPPED).members)


def costs_of(sentence: Sentence) -> Costs | None:
    """As noted on the sentence, else by the shipped encoder. None if it has no English word."""
    if Costs not in sentence.notes and sentence.language == LANGUAGE:
        shipped_encoder().annotate([sentence])
    costs: Costs | None = sentence.notes.get(Costs)
    return costs


def _softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def _median(probabilities: Array) -> NDArray[np.intp]:
    return np.asarray((probabilities.cumsum(-1) < 0.5).sum(-1))
