"""Streaming a document's passages through a compressor, and its output back into the document."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

from sentprune.compressors.passage import Compression, Passage
from sentprune.documents.block import Block
from sentprune.documents.formats import read_blocks
from sentprune.documents.language import is_foreign
from sentprune.errors import warn

Compress = Callable[[Iterable[Passage]], Iterator[Compression]]

_SAMPLE_CHARS, _SAMPLE_CHARS_EACH, _SAMPLE_BLOCKS = 5000, 1000, 500
_FILLER = Passage("")


@dataclass(frozen=True)
class Piece:
    source: str
    """A slice of the input; each piece starts where the one before it ended."""
    text: str
    """What takes its place in the output."""
    compressions: Sequence[tuple[Passage, Compression]] = ()


def compress_document(
    file: TextIO,
    name: str,
    input_format: str,
    compress: Compress,
    *,
    language: str,
    field: str | None = None,
    max_cps: float | None = None,
) -> Iterator[Piece]:
    """The document piece by piece, with its prose compressed and all else as it was."""
    blocks = read_blocks(file, name, input_format, language=language, field=field, max_cps=max_cps)
    opening, sample = _opening(blocks)
    if is_foreign(sample, language):
        warn(
            f"{name} does not seem to be in the model's language ({language}), so it is left as "
            "it is. Use a model that was trained on its language."
        )
        compress = _keep_everything
    yield from _pieces(itertools.chain(opening, blocks), compress)


def _opening(blocks: Iterator[Block]) -> tuple[list[Block], str]:
    """The first blocks, and a sample of their prose."""
    taken, sample = [], ""
    for block in itertools.islice(blocks, _SAMPLE_BLOCKS):
        taken.append(block)
        sample += "".join(f"{passage.text[:_SAMPLE_CHARS_EACH]}\n" for passage in block.passages)
        if len(sample) > _SAMPLE_CHARS:
            break
    return taken, sample[:_SAMPLE_CHARS]


def _keep_everything(passages: Iterable[Passage]) -> Iterator[Compression]:
    return (Compression(p.text, p.text, range(len(p.text))) for p in passages)


def _pieces(blocks: Iterable[Block], compress: Compress) -> Iterator[Piece]:
    waiting: deque[Block] = deque()

    def passages() -> Iterator[Passage]:
        for block in blocks:
            waiting.append(block)
            # The compressor reads a bounded number of passages ahead. An empty one for each
            # block without prose makes that bound hold for blocks too.
            yield from block.passages or [_FILLER]

    results = iter(compress(passages()))
    for first in results:
        block = waiting.popleft()
        if not block.passages:
            yield Piece(block.source, block.source)
            continue
        compressions = [first, *itertools.islice(results, len(block.passages) - 1)]
        text = block.fill(compressions)
        if text is None:
            warn(f"{block.passages[0].where} is left as it is: cutting it would break its markup.")
            text, compressions = block.source, list(_keep_everything(block.passages))
        yield Piece(block.source, text, list(zip(block.passages, compressions, strict=True)))
