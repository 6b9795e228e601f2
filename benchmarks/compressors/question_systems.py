"""The ways of shortening a question's passages that `bench questions` compares."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from sentprune.benchmarks.llmlingua import llmlingua_outputs
from sentprune.compressors.draft import Draft
from sentprune.compressors.passage import Passage, Settings
from sentprune.compressors.pipeline import Pipeline
from sentprune.compressors.whole.query import score_sentences
from sentprune.compressors.whole.ranker import Ranker
from sentprune.datasets.questions import Question
from sentprune.documents.formats import ReadOptions
from sentprune.documents.job import Job
from sentprune.metrics.words import size, words

Shorten = Callable[[Question, float], str]
"""Gives a question's passages at a ratio."""

_K1, _B = 1.5, 0.75


def question_systems(pipeline: Pipeline, ranker: Ranker) -> dict[str, Shorten]:
    def ours(question: Question, settings: Settings) -> str:
        job = Job(pipeline, ranker, settings, ReadOptions("text"))
        return job.texts_together([("the passages", question.text)])[0].text

    def split(question: Question) -> list[list[Draft]]:
        return [pipeline.split(Passage(text), Settings()) for text in question.passages]

    def ranked_by(scorer: Ranker) -> Shorten:
        def shorten(question: Question, ratio: float) -> str:
            scores = score_sentences(split(question), question.question, scorer)
            order = np.argsort(-(scores.alone + scores.context), kind="stable").tolist()
            return _whole_sentences(scores.drafts, order, _limit(question, ratio))

        return shorten

    def first(question: Question, ratio: float) -> str:
        drafts = [draft for drafts in split(question) for draft in drafts]
        return _whole_sentences(drafts, range(len(drafts)), _limit(question, ratio))

    return {
        "query": lambda q, ratio: ours(q, Settings(ratio=ratio, query=q.question)),
        "cross-encoder": ranked_by(ranker),
        "bm25": ranked_by(bm25),
        "total": lambda q, ratio: ours(q, Settings(total_tokens=_limit(q, ratio), length=size)),
        "first": first,
        "llmlingua": lambda question, ratio: llmlingua_outputs([question.text], ratio)[0],
    }


def _limit(question: Question, ratio: float) -> int:
    return max(1, int(ratio * size(question.text)))


def _whole_sentences(drafts: Sequence[Draft], order: Sequence[int], room: int) -> str:
    """Each sentence in `order` that still fits, back in the order of the text."""
    kept = []
    for index in order:
        if (length := size(drafts[index].source)) <= room:
            kept.append(index)
            room -= length
    return " ".join(drafts[index].source for index in sorted(kept))


def bm25(query: str, texts: Sequence[str]) -> list[float]:
    """Okapi BM25 with Lucene's inverse document frequency, counted over `texts`.

    >>> [round(score, 3) for score in bm25("mill", ["a mill", "a school"])]
    [0.693, 0.0]
    """
    counts = [Counter(words(text)) for text in texts]
    mean_length = sum(count.total() for count in counts) / len(counts) or 1
    scores = [0.0] * len(texts)
    for term in dict.fromkeys(words(query)):
        holding = sum(term in count for count in counts)
        rarity = math.log1p((len(counts) - holding + 0.5) / (holding + 0.5))
        for index, count in enumerate(counts):
            damping = _K1 * (1 - _B + _B * count.total() / mean_length)
            scores[index] += rarity * count[term] * (_K1 + 1) / (count[term] + damping)
    return scores
