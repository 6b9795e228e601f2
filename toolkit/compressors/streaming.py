"""Cutting a stream of passages into windows of a bounded size."""

from collections.abc import Iterable, Iterator

from sentprune.compressors.passage import Passage

WINDOW_CHARS = 20_000
"""Text is compressed, and a ratio is met, in windows of this much text or up to twice as much."""
_MAX_PASSAGES = 2000


def windows(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """A short last window joins the one before, since a few sentences meet a ratio badly."""
    full: list[Passage] = []
    filling: list[Passage] = []
    length = 0
    for passage in passages:
        filling.append(passage)
        length += len(passage.text)
        if length >= WINDOW_CHARS or len(filling) >= _MAX_PASSAGES:
            if full:
                yield full
            full, filling, length = filling, [], 0
    if full or filling:
        yield full + filling
