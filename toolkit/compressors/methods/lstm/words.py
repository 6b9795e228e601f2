"""The words that the LSTM reads, and the order in which it reads them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

UNKNOWN, GO = 0, 1
RESERVED = 2
_MAX_WORDS = 50_000
_WORD = re.compile(r"\w+|\S")
_DIGITS = re.compile(r"\d+")


def split_words(text: str) -> tuple[list[str], list[int]]:
    """The words, in lower case and with all numbers alike, and where each starts."""
    found = list(_WORD.finditer(text))
    return [_DIGITS.sub("0", word[0].lower()) for word in found], [word.start() for word in found]


def common_words(sentences: Iterable[Sequence[str]]) -> list[str]:
    """Words seen once are left out, so that the network learns what to do with unknown ones."""
    counts = Counter(word for words in sentences for word in words)
    return [word for word, count in counts.most_common(_MAX_WORDS) if count > 1]


def number_words(vocabulary: Sequence[str]) -> dict[str, int]:
    return {word: index for index, word in enumerate(vocabulary, RESERVED)}


def reading_order(words: Sequence[str], numbers: Mapping[str, int]) -> NDArray[np.int32]:
    """The sentence backwards, GO, and the sentence again, to be labelled."""
    ids = [numbers.get(word, UNKNOWN) for word in words]
    return np.array([*reversed(ids), GO, *ids], np.int32)
