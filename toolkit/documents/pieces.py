"""Streaming the passages of documents through a compressor, and its output back into them."""

import itertools
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from sentprune.compressors.passage import Compression, Passage
from sentprune.documents.block import Block, Piece
from sentprune.documents.document import Document
from sentprune.documents.formats import SUBTITLE_FORMATS
from sentprune.documents.language import is_foreign
from sentprune.errors import warn

Compress = Callable[[Iterable[Passage]], Iterator[Compression]]
"""Gives one compression for each passage, in order. It may read ahead."""

_SAMPLE_CHARS, _SAMPLE_CHARS_EACH, _SAMPLE_BLOCKS = 5000, 1000, 500
_OPENING_CHARS = 100_000
_THREE_WORDS = re.compile(r"\w\s+\S+\s+\w")
_FILLER = Passage("")


def compress_document(document: Document, compress: Compress, language: str) -> Iterator[Piece]:
    """The document piece by piece, with its prose compressed and all else as it was."""
    return compress_blocks(screened_blocks(document, language), compress)


def screened_blocks(document: Document, language: str) -> Iterator[Block]:
    """The document's blocks, all to be copied if it is not in `language`.

    A document that is copied whole gets a warning that says why.
    """
    opening, sample = _opening(document.blocks)
    blocks = itertools.chain(opening, document.blocks)
    if is_foreign(sample, language):
        warn(
            f"{document.name} does not seem to be in the model's language ({language}), so it is "
            "left as it is. Use a model that was trained on its language."
        )
        yield from (Block(b.source, skipped=b.passages, header=b.header) for b in blocks)
        return
    has_prose = has_words = False
    for block in blocks:
        has_prose |= bool(block.passages)
        has_words = has_words or bool(_THREE_WORDS.search(block.source))
        yield block
    if has_words and not has_prose and document.input_format not in SUBTITLE_FORMATS:
        fix = " If each line is a sentence, give --lines." * (document.input_format == "text")
        warn(f"Nothing in {document.name} reads as sentences, so it is left as it is.{fix}")


def _opening(blocks: Iterator[Block]) -> tuple[list[Block], str]:
    """The first blocks, and a sample of their prose."""
    taken, sample, size = [], "", 0
    for block in itertools.islice(blocks, _SAMPLE_BLOCKS):
        taken.append(block)
        sample += "".join(f"{passage.text[:_SAMPLE_CHARS_EACH]}\n" for passage in block.passages)
        size += len(block.source)
        if len(sample) > _SAMPLE_CHARS or size > _OPENING_CHARS:
            break
    return taken, sample[:_SAMPLE_CHARS]


def compress_blocks(blocks: Iterable[Block], compress: Compress) -> Iterator[Piece]:
    """One piece for each block, lazily and in order. The blocks may come from many documents."""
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
        if block.passages:
            yield block.fill([first, *itertools.islice(results, len(block.passages) - 1)])
        else:
            yield block.fill()
