"""Extra features: what the cost encoder expects the candidate's loss to cost, as log-odds.

A candidate with a gap in it is judged by its worst stretch. Other languages than English have
missing values.
"""

from typing import NamedTuple

import numpy as np

from sentprune.encoder.heads import MAX_ODDS, log_odds
from sentprune.encoder.marks import Grade
from sentprune.features.registry import feature
from sentprune.syntax.candidates import Candidate
from sentprune.syntax.sentence import Sentence


class _Odds(NamedTuple):
    phrase: float | None = None
    spare_phrase: float | None = None
    needless_phrase: float | None = None
    spare_word: float | None = None
    spare_on_average: float | None = None
    edges: float | None = None


class _SpanOdds:
    """The fields of `_Odds` for all of a sentence's spans at once, which is far quicker."""

    def __init__(self, sentence: Sentence) -> None:
        from sentprune.encoder.costs import costs_of

        self._costs = costs = costs_of(sentence)
        self._known: dict[tuple[int, ...], _Odds] = {}
        if costs is None:
            return
        words = log_odds(costs.cheapest[:, : Grade.CONTENT].sum(-1))
        places = np.arange(len(words))
        lengths = places[None, :] - places[:, None] + 1
        self._table = np.stack(
            [
                costs.phrase_odds.clip(-MAX_ODDS),
                log_odds(costs.phrase_grades[..., : Grade.CONTENT].sum(-1)),
                -log_odds(costs.phrase_grades[..., Grade.ESSENTIAL]),
                np.minimum.accumulate(np.where(lengths > 0, words, np.inf), axis=1),
                np.where(lengths > 0, words, 0).cumsum(axis=1) / lengths.clip(1),
                np.minimum(costs.edge_odds[:, None, 0], costs.edge_odds[None, :, 1]),
            ],
            axis=-1,
            dtype=np.float32,
        )

    def of(self, candidate: Candidate) -> _Odds:
        if self._costs is None:
            return _Odds()
        if (odds := self._known.get(candidate.indices)) is None:
            rows = [self._table[self._costs.span(*each)].tolist() for each in candidate.stretches]
            worst = rows[0] if len(rows) == 1 else map(min, *rows)
            odds = self._known[candidate.indices] = _Odds(*worst)
        return odds


def _odds(candidate: Candidate) -> _Odds:
    notes = candidate.sentence.notes
    if _SpanOdds not in notes:
        notes[_SpanOdds] = _SpanOdds(candidate.sentence)
    spans: _SpanOdds = notes[_SpanOdds]
    return spans.of(candidate)


@feature(group="cost", kind="numeric")
def is_phrase(candidate: Candidate) -> float | None:
    """That grammar can do without the candidate."""
    return _odds(candidate).phrase


@feature(group="cost", kind="numeric")
def is_spare(candidate: Candidate) -> float | None:
    """That it is padding or detail, if grammar can."""
    return _odds(candidate).spare_phrase


@feature(group="cost", kind="numeric")
def is_inessential(candidate: Candidate) -> float | None:
    """That its loss would not mislead, if grammar can."""
    return _odds(candidate).needless_phrase


@feature(group="cost", kind="numeric")
def least_spare_word(candidate: Candidate) -> float | None:
    """That its most needed word lies in padding or detail."""
    return _odds(candidate).spare_word


@feature(group="cost", kind="numeric")
def mean_spare_word(candidate: Candidate) -> float | None:
    """The same, as the mean over its words."""
    return _odds(candidate).spare_on_average


@feature(group="cost", kind="numeric")
def phrase_edges(candidate: Candidate) -> float | None:
    """That a phrase starts where it does, or that one ends where it does, whichever is lower."""
    return _odds(candidate).edges


@feature(group="cost", kind="boolean")
def off_tree(candidate: Candidate) -> bool:
    """Whether the encoder alone proposed the candidate, which the tree does not offer."""
    return candidate.kind == "span"
