"""What the cost encoder's outputs mean. The arithmetic serves NumPy arrays and torch tensors alike.

Each word has one vector, the mean of its pieces' outputs. Its first parts describe the word, and
the others combine into scores for every span of words.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sentprune.encoder.pieces import WORD

_POINTER = 32

CHEAPEST = slice(0, 5)
"""Logits of the cheapest grade at which the word can go."""
INNERMOST = slice(5, 10)
"""Logits of the grade of the smallest phrase that holds it."""
EDGES = slice(10, 12)
"""Log-odds that a phrase starts with it, and that one ends with it."""
_AS_FIRST, _AS_LAST, _AS_ANY = slice(12, 17), slice(17, 22), slice(22, 26)
_BARRIER = 26
_QUERY, _KEY = slice(27, 27 + _POINTER), slice(27 + _POINTER, 27 + 2 * _POINTER)
OUTPUTS = _KEY.stop
_PRIOR = -2.0
MAX_ODDS = 9.0


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where the words that have a cost lie in normalised text. Punctuation has none."""
    return [
        word.span() for word in WORD.finditer(text) if word[0][0].isalnum() or word[0][0] == "_"
    ]


def span_logits(words: Any, arrays: Any) -> tuple[Any, Any]:
    """At `[first, last]`: the log-odds that the span is a phrase, and logits of its grade if so.

    `arrays` is the module `numpy` or `torch`. Entries with `first > last` mean nothing.
    """
    ends = words[..., :, None, _AS_FIRST] + words[..., None, :, _AS_LAST]
    pairing = words[..., _QUERY] @ words[..., _KEY].swapaxes(-1, -2) / _POINTER**0.5
    barrier = words[..., _BARRIER, None] + _PRIOR
    barriers = _span_sums(arrays.logaddexp(barrier, arrays.zeros_like(barrier)))[..., 0]
    lengths = _span_sums(arrays.ones_like(barrier)).clip(1, None)
    phrase = ends[..., -1] + pairing - barriers + _PRIOR
    return phrase, ends[..., :-1] + _span_sums(words[..., _AS_ANY]) / lengths


def log_odds(probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
    with np.errstate(divide="ignore"):
        odds = np.log(probabilities / (1 - probabilities).clip(0))
    return np.asarray(odds.clip(-MAX_ODDS, MAX_ODDS))


def sigmoid(odds: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


def _span_sums(values: Any) -> Any:
    running = values.cumsum(-2)
    return running[..., None, :, :] - (running - values)[..., :, None, :]
