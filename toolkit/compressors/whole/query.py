"""How much each sentence, and each word of the best ones, bears on a query."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.draft import Draft
from sentprune.compressors.method import Choice
from sentprune.compressors.pipeline import Pipeline
from sentprune.compressors.whole.ranker import Ranker
from sentprune.encoder.costs import costs_of
from sentprune.encoder.marks import Grade
from sentprune.syntax.sentence import NO_HEAD, Sentence
from sentprune.text.words import Words

_CONTEXT_CHARS = 1500
"""A longer passage is scored in parts, since a cross-encoder reads only some 500 tokens."""
# These weights follow where the answers of 100 development questions stand.
_CONTEXT_WEIGHT, _SENTENCE_WEIGHT, _LENGTH_WEIGHT = 0.36, 0.17, 0.5
_WEIGHT_OF_TAG = {"PROPN": 1.5, "NUM": 1.5, "NOUN": 0.6, "ADJ": 0.6}
_WEIGHT_OF_OTHER_TAGS = 0.2
_WEIGHT_OF_A_DROP, _MAX_DROP = 4.0, 1.0
_LIKELY = 0.15
_PARTS_OF_A_PHRASE = frozenset(
    {"det", "case", "mark", "cc", "aux", "cop", "punct"}
    | {"amod", "advmod", "nummod", "compound", "flat", "fixed"}
)


@dataclass(frozen=True)
class Scores:
    """The ranker's log-odds for each sentence alone, and for the passage around it."""

    drafts: Sequence[Draft]
    alone: NDArray[np.float64]
    context: NDArray[np.float64]

    def shares(self) -> dict[Draft, float]:
        """The probability that each sentence is the one with the answer."""
        logits = _CONTEXT_WEIGHT * self.context + _SENTENCE_WEIGHT * self.alone
        logits += _LENGTH_WEIGHT * np.log([len(draft.source) for draft in self.drafts])
        weights = np.exp(logits - logits.max())
        return dict(zip(self.drafts, (weights / weights.sum()).tolist(), strict=True))

    def likeliest(self) -> set[str]:
        """The best sentence, and the few others that may well have the answer."""
        shares = self.shares()
        least = min(_LIKELY, max(shares.values()))
        return {draft.source for draft, share in shares.items() if share >= least}

    def relevant(self) -> set[str]:
        """The likeliest sentences, and all that the ranker takes for answers."""
        scored = zip(self.drafts, self.alone, strict=True)
        return self.likeliest() | {draft.source for draft, score in scored if score > 0}


def score_sentences(by_passage: Sequence[Sequence[Draft]], query: str, ranker: Ranker) -> Scores:
    contexts = {draft: text for drafts in by_passage for draft, text in _contexts(drafts)}
    texts = list(dict.fromkeys([*contexts.values(), *(draft.source for draft in contexts)]))
    score = dict(zip(texts, ranker(query, texts), strict=True))
    alone = np.array([score[draft.source] for draft in contexts], float)
    return Scores(list(contexts), alone, np.array([score[t] for t in contexts.values()], float))


def _contexts(drafts: Sequence[Draft]) -> Iterator[tuple[Draft, str]]:
    if drafts:
        text = drafts[0].passage.text
        parts = -(-len(text) // _CONTEXT_CHARS)
        for _, group in itertools.groupby(drafts, lambda draft: draft.start * parts // len(text)):
            members = list(group)
            context = text[members[0].start : members[-1].end]
            yield from ((draft, context) for draft in members)


class QueryPipeline(Pipeline):
    """In the `relevant` sentences only padding goes freely, and a budget spares a likely answer.

    In the `likeliest`, the ranker is asked about each phrase.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        query: str,
        ranker: Ranker,
        *,
        relevant: Collection[str],
        likeliest: Collection[str],
    ) -> None:
        self.method, self.parser = pipeline.method, pipeline.parser
        self._query, self._ranker = query, ranker
        self._relevant, self._likeliest = relevant, likeliest

    def choose(self, parsed: dict[Draft, Words]) -> list[Choice]:
        return [
            self._for_query(draft, words.sentence, choice)
            if draft.source in self._relevant
            else choice
            for (draft, words), choice in zip(parsed.items(), super().choose(parsed), strict=True)
        ]

    def _for_query(self, draft: Draft, sentence: Sentence, choice: Choice) -> Choice:
        weights = np.array([_WEIGHT_OF_TAG.get(t.upos, _WEIGHT_OF_OTHER_TAGS) for t in sentence])
        padding = np.zeros(len(sentence))
        if costs := costs_of(sentence):
            padding = costs.cheapest[np.maximum(costs.last_word, 0), Grade.PADDING].astype(float)
        if draft.source in self._likeliest:
            weights *= 1 + _WEIGHT_OF_A_DROP * self._drops(sentence).clip(0, _MAX_DROP)
        keep = choice.keep | (padding < 0.5)
        return replace(choice, keep=keep, priorities=weights * (1 - padding))

    def _drops(self, sentence: Sentence) -> NDArray[np.float64]:
        """For each token, how far the ranker's score falls without the phrase that it is in."""
        phrase_of = list(range(len(sentence)))
        for token in (sentence[index] for index in sentence.top_down):
            if token.head != NO_HEAD and token.relation in _PARTS_OF_A_PHRASE:
                phrase_of[token.index] = phrase_of[token.head]
        phrases = sorted(set(phrase_of))
        starts = [0, *(token.end for token in sentence)]
        texts = [
            "".join(
                sentence.text[starts[t.index] : t.end]
                for t in sentence
                if t.is_punct or phrase_of[t.index] != phrase
            ).strip()
            for phrase in phrases
        ]
        whole, *without = self._ranker(self._query, [sentence.text, *texts])
        drop = {phrase: whole - score for phrase, score in zip(phrases, without, strict=True)}
        return np.array([drop[phrase] for phrase in phrase_of], float)
