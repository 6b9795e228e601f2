"""Cutting text into an encoder's word pieces, and long text into overlapping windows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from tokenizers import Tokenizer

WINDOW = 128
"""The most pieces that an encoder reads at once, without the two that frame them."""
_CONTEXT = 32
_SURROGATE = re.compile("[\ud800-\udfff]")
# What is scored as one: "six-year-old", "don't", "U.S", "1,500".
WORD = re.compile(r"\w+(?:(?:[-'.&]|(?<=\d)[,:/](?=\d))\w+)*|\S")


@dataclass(frozen=True)
class Labelled:
    text: str
    """Normalised."""
    keep: NDArray[np.float32]
    """For each character, the probability that it stays."""


@dataclass(frozen=True)
class Window:
    ids: NDArray[np.int32]
    """With the opening and closing piece."""
    starts: NDArray[np.int32]
    """Where in the text each piece between those two lies."""
    answers: slice
    """The pieces that this window sees with more context than its neighbours do."""


class Splitter:
    def __init__(self, definition: str) -> None:
        """`definition` is the content of a `tokenizer.json`."""
        self.definition = definition
        self._tokenizer = Tokenizer.from_str(definition)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self._opening, self._closing = self._tokenizer.encode("").ids

    def windows(self, text: str) -> list[Window]:
        encoding = self._tokenizer.encode(_SURROGATE.sub("?", text), add_special_tokens=False)
        ids = encoding.ids
        starts = np.array([min(start, end - 1) for start, end in encoding.offsets], np.int32)
        return [
            Window(
                np.array([self._opening, *ids[seen], self._closing], np.int32),
                starts[seen],
                answers,
            )
            for seen, answers in _overlapping(len(ids))
        ]


def _overlapping(length: int) -> Iterator[tuple[slice, slice]]:
    done = 0
    while done < length:
        start = max(0, min(done - _CONTEXT, length - WINDOW))
        stop = min(start + WINDOW, length)
        reach = stop if stop == length else stop - _CONTEXT
        yield slice(start, stop), slice(done - start, reach - start)
        done = reach


def stitch(
    windows: list[Window], outputs: list[NDArray[np.float32]]
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """Each piece's place in the text, and its output from the window that saw it best."""
    starts = np.concatenate([window.starts[window.answers] for window in windows])
    values = np.concatenate(
        [output[1:-1][window.answers] for window, output in zip(windows, outputs, strict=True)]
    )
    return starts, values


def piece_ranges(starts: NDArray[np.int32], spans: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each span of characters, its first piece and the one after its last."""
    first, last = np.searchsorted(starts, np.reshape(spans, (-1, 2))).T
    # A word in which no piece starts, such as a control character, follows the piece before it.
    first = np.maximum(0, np.minimum(first, last - 1))
    return first, np.maximum(last, first + 1)


def span_means(
    spans: ArrayLike, windows: list[Window], outputs: list[NDArray[np.float32]]
) -> NDArray[np.float32]:
    """For each span of characters, the mean of its pieces' outputs."""
    starts, values = stitch(windows, outputs)
    first, last = piece_ranges(starts, spans)
    sums = np.cumsum(np.insert(values, 0, 0, axis=0), axis=0, dtype=np.float64)
    return np.asarray((sums[last] - sums[first]) / (last - first)[:, None], np.float32)


def word_scores(
    text: str, windows: list[Window], outputs: list[NDArray[np.float32]]
) -> NDArray[np.float32]:
    """For each character, the mean first output for the pieces of its word; zero between words."""
    scores = np.zeros(len(text), np.float32)
    if windows:
        spans = [word.span() for word in WORD.finditer(text)]
        for (start, end), mean in zip(spans, span_means(spans, windows, outputs), strict=True):
            scores[start:end] = mean[0]
    return scores
