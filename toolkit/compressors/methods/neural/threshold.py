"""From scores for characters to a choice of tokens, at a threshold that gives a wanted ratio."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import log
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sentprune.compressors.method import Choice
from sentprune.datasets.pairs import Pair
from sentprune.encoder.pieces import WORD
from sentprune.metrics.words import size
from sentprune.syntax.normalise import Normalised, normalise
from sentprune.syntax.sentence import Sentence
from sentprune.text.lexicon import load_lexicon

Scores = NDArray[np.float32]
_LEVEL = 0.7
_CHANGED_ARTICLE = 3.0
_FEW_WORDS, _USUAL_WORDS, _MANY_WORDS = 5, 25, 60
_FEW_LETTERS, _USUAL_LETTERS, _MANY_LETTERS = 2, 4, 12


@dataclass(frozen=True)
class Adjustment:
    """How the threshold moves from one word to another, in log-odds."""

    sentence: float = 0.0
    """Its rise with the log of the sentence's length: a deletion harms a long sentence less."""
    word: float = 0.0
    """Its rise with the log of the word's length: a long word saves more for the same risk."""
    levelling: float = 0.0
    """How far it follows the sentence's own scores. At 1, every sentence keeps the same share."""

    def apply(self, text: str, scores: Scores) -> Scores:
        adjusted = scores - self._length_costs(text)
        if not self.levelling or not text.strip():
            return adjusted
        return adjusted - np.float32(self.levelling * threshold_for([text], [adjusted], _LEVEL))

    def _length_costs(self, text: str) -> Scores:
        words = list(WORD.finditer(text))
        count = min(max(len(words), _FEW_WORDS), _MANY_WORDS)
        costs = np.full(len(text), self.sentence * log(count / _USUAL_WORDS), np.float32)
        for word in words:
            if word[0][0].isalnum():
                letters = min(max(len(word[0]), _FEW_LETTERS), _MANY_LETTERS)
                costs[word.start() : word.end()] += self.word * log(letters / _USUAL_LETTERS)
        return costs


def choose_tokens(
    sentences: Sequence[Sentence], score: Callable[[Sequence[str]], Iterable[Scores]]
) -> list[Choice]:
    """Keep the tokens whose first character scores above zero, or else the best word."""
    sources = [normalise(sentence.text) for sentence in sentences]
    scores = score([source.text for source in sources])
    return [_choice(*each) for each in zip(sentences, sources, scores, strict=True)]


def _choice(sentence: Sentence, source: Normalised, by_character: Scores) -> Choice:
    places = np.searchsorted(source.ends, [token.start for token in sentence], side="right")
    # One more, for a token that lies past all of the normalised text.
    scores = np.append(by_character, 0.0)[places]
    keep = scores > 0
    words = np.array([not token.is_punct for token in sentence], bool)
    if not (keep & words).any():
        keep |= scores >= scores.max(initial=-np.inf, where=words)
    _spare_articles(sentence, keep, scores)
    return Choice(keep, scores)


def _spare_articles(sentence: Sentence, keep: NDArray[np.bool_], scores: Scores) -> None:
    """A cut that turns "a" into "an" loses a second word, so it has to be surer."""
    article = load_lexicon(sentence.language).article
    if article is None:
        return
    kept = [token for token in sentence if keep[token.index] and not token.is_punct]
    for token, following in itertools.pairwise(kept):
        form, cut = token.text.lower(), slice(token.index + 1, following.index)
        changes = form in article.forms and form != article.form_before(following.text)
        if changes and (spare := _CHANGED_ARTICLE + scores[cut].sum()) > 0:
            keep[cut], scores[cut] = True, spare


def reference_ratio(pairs: Sequence[Pair]) -> float:
    kept = sum(fmean(map(size, pair.references)) for pair in pairs)
    return min(1.0, kept / sum(size(pair.text) for pair in pairs))


def threshold_for(texts: Sequence[str], scores: Sequence[Scores], ratio: float) -> float:
    """The score that `ratio` of the characters exceed, spaces aside."""
    visible = [not character.isspace() for text in texts for character in text]
    return float(np.quantile(np.concatenate(scores)[visible], 1 - ratio))
