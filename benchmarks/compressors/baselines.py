"""The compressor that any other must beat at its own ratio."""

from bisect import bisect_left
from collections.abc import Sequence

from sentprune.metrics.words import size

_STEPS = 1000


def first_words(texts: Sequence[str], ratio: float) -> list[str]:
    """The same share of each text's first words: the share that keeps `ratio` of all characters."""
    split = [text.split() for text in texts]
    wanted = ratio * sum(map(size, texts))

    def cut(step: int) -> list[str]:
        return [" ".join(words[: max(1, round(len(words) * step / _STEPS))]) for words in split]

    def kept(step: int) -> int:
        return sum(map(size, cut(step)))

    above = bisect_left(range(_STEPS), wanted, key=kept)
    return cut(min(above, max(above - 1, 0), key=lambda step: abs(kept(step) - wanted)))
