"""Which stretches of a sentence may go, and at what penalty."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.decoding import requirements
from sentprune.compressors.decoding.requirements import Requirement
from sentprune.compressors.decoding.search import Gaps
from sentprune.encoder.costs import Costs
from sentprune.encoder.heads import log_odds, sigmoid
from sentprune.encoder.marks import Grade
from sentprune.syntax.sentence import NO_HEAD
from sentprune.text.words import Words

MIN_PHRASE = 0.53
"""The least probability, for a span to go, that grammar can do without it."""
MAX_ESSENTIAL = 0.25
"""The highest probability, for a span to go, that its loss misleads."""
_ON_TREE, _OFF_TREE, _IN_A_NAME = 0.7, -0.3, -1.5
"""What the tree and capitals add to the encoder's log-odds that a span is a phrase."""
_SURE_METHOD = 1.15
"""What a method that is sure of a cut adds to the log-odds that the cut is safe."""
_RISK_WEIGHT = 2.0
_LAST_RESORT = 1e3


def gap_penalties(
    words: Words,
    costs: Costs | None,
    wishes: Sequence[float],
    pinned: Collection[int] = (),
    *,
    guards: bool = True,
) -> Gaps:
    """`wishes` says for each word, from 0 to 1, how sure the method is that it should go.

    Without `guards` only pins are firm, and grammar gives way if nothing else fits.
    """
    off_tree = _breaking(words, requirements.grammar(words.sentence))
    if costs is None:
        gaps = _by_tree(words, off_tree)
        doubts = np.zeros_like(gaps)
    else:
        support = _SURE_METHOD * _means(wishes)
        phrase_odds, essential_odds = _span_odds(words, costs)
        phrase_odds += np.where(off_tree, _OFF_TREE, _ON_TREE)
        phrase_odds += _IN_A_NAME * _breaking(words, requirements.names(words.sentence))
        phrase = sigmoid(phrase_odds + support)
        essential = sigmoid(essential_odds - support) * guards
        doubts = -np.log((phrase * (1 - essential)).clip(1e-9))
        may_go = (phrase >= MIN_PHRASE) & (essential <= MAX_ESSENTIAL)
        gaps = _joined(np.where(may_go, _RISK_WEIGHT * doubts, np.inf))
    gaps[_breaking(words, requirements.lists(words.sentence))] = np.inf
    if guards:
        gaps[_breaking(words, requirements.logic(words.sentence))] = np.inf
    else:
        gaps = np.minimum(gaps, _LAST_RESORT + doubts)
    for word in pinned:
        gaps[: word + 1, word + 1 :] = np.inf
    return gaps


def _by_tree(words: Words, off_tree: NDArray[np.bool_]) -> Gaps:
    """Whole optional subtrees may go, and so may the source that opens or closes a report."""
    incomplete = _breaking(words, requirements.complements(words.sentence))
    spans = np.where(np.triu(~(off_tree | incomplete), 1), 0.0, np.inf)
    for clause in requirements.reported_clauses(words.sentence):
        inside = [word for token in clause if (word := words.of_token[token]) is not None]
        if inside and inside[0] == 0:
            spans[inside[-1] + 1, len(words)] = 0
        elif inside and inside[-1] == len(words) - 1:
            spans[0, inside[0]] = 0
    return _joined(spans)


def _span_odds(words: Words, costs: Costs) -> tuple[Gaps, Gaps]:
    """Laid out like gaps: the log-odds that the span is a phrase, and essential if so."""
    first = np.array([*(costs.first_word[word.tokens[0]] for word in words), len(costs)])[:, None]
    last = np.array([-1, *(costs.last_word[word.tokens[-1]] for word in words)])[None, :]
    at = first.clip(0, len(costs) - 1), last.clip(0)
    phrase = np.where(np.triu(first <= last, 1), costs.phrase_odds[at], -np.inf)
    return phrase, log_odds(costs.phrase_grades[..., Grade.ESSENTIAL])[at].astype(float)


def _means(by_word: Sequence[float]) -> Gaps:
    sums, places = np.cumsum([0.0, *by_word]), np.arange(len(by_word) + 1)
    return np.asarray((sums - sums[:, None]) / (places - places[:, None]).clip(1))


def _joined(spans: Gaps) -> Gaps:
    """Neighbouring spans may go together, for the sum of their penalties."""
    gaps = spans.copy()
    for start, stop in np.argwhere(np.isfinite(spans))[::-1].tolist():
        np.minimum(gaps[start], spans[start, stop] + gaps[stop], out=gaps[start])
    return gaps


def _breaking(words: Words, required: Iterable[Requirement]) -> NDArray[np.bool_]:
    """Laid out like gaps: whether a word outside the gap requires one inside it."""
    count = len(words)
    # For each word, the first and the last that require it.
    first, last = list(range(count)), list(range(count))
    for token, needed in required:
        word, other = words.of_token[token], words.of_token[needed]
        if token != NO_HEAD and word is not None and other is not None:
            first[other], last[other] = min(first[other], word), max(last[other], word)
    places = np.arange(count + 1)
    inside = places[:, None] < places[None, :]  # at [i, j]: word j - 1 lies at or after i
    earliest = np.minimum.accumulate(np.where(inside, [count, *first], count), axis=1)
    latest = np.maximum.accumulate(np.where(inside, [-1, *last], -1), axis=1)
    return np.asarray((earliest < places[:, None]) | (latest >= places[None, :]))
