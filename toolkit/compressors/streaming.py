"""Cutting a stream of passages or texts into windows of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

WINDOW_CHARS = 20_000
"""Text is compressed, and a ratio is met, in windows of this much text or up to twice as much."""
WINDOWS_WORTH_A_POOL = 3
_MAX_ITEMS = 2000


def windows(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """A short last window joins the one before, since a few sentences meet a ratio badly."""
    full: list[T] = []
    filling: list[T] = []
    length = 0
    for item in items:
        filling.append(item)
        length += size(item)
        if length >= WINDOW_CHARS or len(filling) >= _MAX_ITEMS:
            if full:
                yield full
            full, filling, length = filling, [], 0
    if full or filling:
        yield full + filling
