"""What a cost encoder learns from: marks, a teacher's outputs, or the mean of both."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits, log_softmax

from sentprune.encoder import heads
from sentprune.encoder.marks import Grade, Marked
from sentprune.encoder.pieces import Splitter, piece_ranges
from sentprune.encoder.training.fitting import DEVICE, Row, pad
from sentprune.syntax.normalise import normalise

_NO_MARKS = np.full((1, 3), -1, np.int16)
_NO_TEACHER = np.zeros((0, heads.OUTPUTS), np.float16)
_PHRASE_WEIGHT, _GRADE_WEIGHT = 1.0, 2.0

Targets = tuple[Any, Any]
"""Probabilities for each word, laid out like its first outputs, and for each span and grade."""


def cost_row(
    splitter: Splitter, sentence: Marked | str, taught: NDArray[np.float16] = _NO_TEACHER
) -> Row | None:
    """The row for one sentence, or None if it has no word or outgrows the encoder's window."""
    source = normalise(sentence if isinstance(sentence, str) else sentence.text)
    windows, spans = splitter.windows(source.text), heads.word_spans(source.text)
    if len(windows) != 1 or not spans:
        return None
    pieces = np.stack(piece_ranges(windows[0].starts, spans), axis=1) + 1  # past the opening piece
    if isinstance(sentence, str):
        return windows[0].ids, pieces, _NO_MARKS, taught
    places = [source.starts[start] for start, _ in spans]
    phrases = [
        (first, stop - 1, phrase.grade)
        for phrase in sentence.phrases
        for first, stop in [np.searchsorted(places, (phrase.start, phrase.end))]
        if first < stop
    ]
    return windows[0].ids, pieces, np.array(phrases, np.int16).reshape(-1, 3), taught


def cost_loss(network: Any, batch: list[Row]) -> Any:
    """Cross-entropy of every word's and every span's outputs, summed over the batch."""
    ids = pad([row[0] for row in batch], -1).long()
    first, stop = pad([row[1] for row in batch], 0)[..., None].unbind(2)
    places = torch.arange(ids.shape[1], device=DEVICE)
    pooling = ((first <= places) & (places < stop)) / (stop - first).clamp(min=1)
    words = (pooling @ network(ids.clamp(min=0), ids >= 0)).float()
    is_word = stop[..., 0] > 0
    is_span = (is_word[:, :, None] & is_word[:, None, :]).triu()
    of_words, of_spans = _targets(batch, words.shape[1])

    phrase, grade = heads.span_logits(words, torch)
    losses = [
        -(of_words[..., part] * log_softmax(words[..., part], -1)).sum()
        for part in (heads.CHEAPEST, heads.INNERMOST)
    ]
    return (
        sum(losses)
        + _binary(words[..., heads.EDGES][is_word], of_words[..., heads.EDGES][is_word])
        + _PHRASE_WEIGHT * _binary(phrase[is_span], of_spans.sum(-1)[is_span])
        - _GRADE_WEIGHT * (of_spans * log_softmax(grade, -1))[is_span].sum()
    )


def _binary(logits: Any, targets: Any) -> Any:
    return binary_cross_entropy_with_logits(logits, targets, reduction="sum")


def _targets(batch: list[Row], width: int) -> Targets:
    of_words = torch.zeros(len(batch), width, heads.EDGES.stop)
    of_spans = torch.zeros(len(batch), width, width, Grade.CORE)
    for index, (_, pieces, phrases, taught) in enumerate(batch):
        count, sources = len(pieces), []
        if phrases is not _NO_MARKS:
            sources.append(_from_marks(phrases, count))
        if len(taught):
            sources.append(_from_teacher(torch.tensor(taught).float()))
        for word_targets, span_targets in sources:
            of_words[index, :count] += word_targets / len(sources)
            of_spans[index, :count, :count] += span_targets / len(sources)
    return of_words.to(DEVICE), of_spans.to(DEVICE)


def _from_marks(phrases: NDArray[np.int16], count: int) -> Targets:
    cheapest, innermost = np.full((2, count), Grade.CORE)
    edges, spans = np.zeros((count, 2)), np.zeros((count, count, Grade.CORE))
    for first, last, grade in phrases:
        cheapest[first : last + 1] = np.minimum(cheapest[first : last + 1], grade)
        innermost[first : last + 1] = grade
        edges[first, 0] = edges[last, 1] = 1
        spans[first, last] = np.arange(Grade.CORE) == grade
    one_hot = np.eye(len(Grade))
    of_words = np.hstack([one_hot[cheapest], one_hot[innermost], edges])
    return torch.tensor(of_words), torch.tensor(spans)


def _from_teacher(words: Any) -> Targets:
    phrase, grade = heads.span_logits(words, torch)
    parts = [words[:, heads.CHEAPEST].softmax(-1), words[:, heads.INNERMOST].softmax(-1)]
    of_words = torch.cat([*parts, words[:, heads.EDGES].sigmoid()], dim=1)
    return of_words, phrase.sigmoid()[..., None] * grade.softmax(-1)
