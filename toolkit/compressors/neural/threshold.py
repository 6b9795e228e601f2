"""From scores for characters to a choice of tokens, at a threshold that gives a wanted ratio."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.method import Choice
from sentprune.datasets.pairs import Pair
from sentprune.metrics.words import size
from sentprune.syntax.normalise import normalise
from sentprune.syntax.sentence import Sentence

Scores = NDArray[np.float32]


def choose_tokens(sentence: Sentence, score: Callable[[str], Scores]) -> Choice:
    """Keep the tokens whose first character scores above zero, or else the best word."""
    source = normalise(sentence.text)
    places = np.searchsorted(source.ends, [token.start for token in sentence], side="right")
    # One more, for a token that lies past all of the normalised text.
    scores = np.append(score(source.text), 0.0)[places]
    keep = scores > 0
    words = np.array([not token.is_punct for token in sentence], bool)
    if not (keep & words).any():
        keep |= scores >= scores.max(initial=-np.inf, where=words)
    return Choice(keep, scores)


def reference_ratio(pairs: Sequence[Pair]) -> float:
    kept = sum(fmean(map(size, pair.references)) for pair in pairs)
    return min(1.0, kept / sum(size(pair.text) for pair in pairs))


def threshold_for(texts: Sequence[str], scores: Sequence[Scores], ratio: float) -> float:
    """The score that `ratio` of the characters exceed, spaces aside."""
    visible = [not character.isspace() for text in texts for character in text]
    return float(np.quantile(np.concatenate(scores)[visible], 1 - ratio))
