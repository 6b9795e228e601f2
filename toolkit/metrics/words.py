"""Comparing compressions word by word, so that neither punctuation nor a tokeniser earns points."""

import re
from collections import Counter

_WORD = re.compile(r"\w+")


def words(text: str) -> list[str]:
    """The lower-cased runs of letters and digits."""
    return _WORD.findall(text.lower())


def word_f1(output: str, reference: str) -> float:
    """The F1 of two bags of words; a word counts as often as both texts have it.

    >>> word_f1("The cat sat.", "the cat")
    0.8
    """
    found, wanted = words(output), words(reference)
    if not found and not wanted:
        return 1.0
    shared = Counter(found) & Counter(wanted)
    return 2 * shared.total() / (len(found) + len(wanted))


def size(text: str) -> int:
    """The number of characters other than spaces, in which compression ratios are measured."""
    return sum(map(len, text.split()))
