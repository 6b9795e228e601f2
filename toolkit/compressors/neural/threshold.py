"""From scores for characters to a choice of tokens, at a threshold that gives a wanted ratio."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.method import Choice
from sentprune.compressors.neural.pieces import WORD
from sentprune.datasets.pairs import Pair
from sentprune.metrics.words import size
from sentprune.syntax.normalise import normalise
from sentprune.syntax.sentence import Sentence

Scores = NDArray[np.float32]
_FEW_WORDS, _USUAL_WORDS, _MANY_WORDS = 5, 25, 60
_FEW_LETTERS, _USUAL_LETTERS, _MANY_LETTERS = 2, 4, 12


@dataclass(frozen=True)
class LengthCost:
    """How far the threshold rises, in log-odds, with the log of a sentence's and a word's length.

    Deleting a word harms a long sentence less than a short one, and deleting a long word saves
    more space for the same risk.
    """

    sentence: float = 0.0
    word: float = 0.0

    def of(self, text: str) -> Scores:
        """The rise for each character."""
        words = list(WORD.finditer(text))
        count = min(max(len(words), _FEW_WORDS), _MANY_WORDS)
        costs = np.full(len(text), self.sentence * log(count / _USUAL_WORDS), np.float32)
        for word in words:
            if word[0][0].isalnum():
                letters = min(max(len(word[0]), _FEW_LETTERS), _MANY_LETTERS)
                costs[word.start() : word.end()] += self.word * log(letters / _USUAL_LETTERS)
        return costs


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
