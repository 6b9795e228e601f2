"""Documents held in memory whole, for a compressor that must see its final text."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from sentprune.compressors.passage import Compression, Passage
from sentprune.documents.block import Block, Piece
from sentprune.documents.document import Document
from sentprune.documents.pieces import screened_blocks
from sentprune.errors import SentpruneError

MAX_TOTAL_CHARS = 1_000_000
"""Under one total or query, since every sentence's tree and costs are held together."""


@dataclass(frozen=True)
class WholeDocument:
    name: str
    input_format: str
    blocks: Sequence[Block]

    @classmethod
    def read(cls, document: Document, language: str, *, limited: bool = False) -> Self:
        blocks, size = [], 0
        for block in screened_blocks(document, language):
            blocks.append(block)
            size += len(block.source)
            if limited:
                check_size(document.name, size)
        return cls(document.name, document.input_format, blocks)

    @property
    def passages(self) -> list[Passage]:
        return [passage for block in self.blocks for passage in block.passages]

    def spell(self, compressions: Iterable[Compression]) -> str:
        """The text of `fill`, without its warnings. Both take only one for each passage."""
        spelled = ((block, block.spell(own)) for block, own in self._by_block(compressions))
        texts = [block.source if text is None else text for block, text in spelled]
        return "".join(self._with_own_ending(texts))

    def fill(self, compressions: Iterable[Compression]) -> list[Piece]:
        pieces = [block.fill(own) for block, own in self._by_block(compressions)]
        texts = self._with_own_ending([piece.text for piece in pieces])
        return [replace(piece, text=text) for piece, text in zip(pieces, texts, strict=True)]

    def _by_block(
        self, compressions: Iterable[Compression]
    ) -> Iterator[tuple[Block, list[Compression]]]:
        remaining = iter(compressions)
        for block in self.blocks:
            yield block, list(itertools.islice(remaining, len(block.passages)))

    def _with_own_ending(self, texts: list[str]) -> list[str]:
        """If the last paragraph went, so does the blank line before it."""
        filled = [index for index, block in enumerate(self.blocks) if block.source.strip()]
        if self.input_format not in ("text", "markdown") or not filled or texts[filled[-1]]:
            return texts
        tail = "".join(block.source for block in self.blocks[filled[-1] :])
        kept = list(itertools.dropwhile(lambda text: not text.strip(), reversed(texts)))[::-1]
        if kept:
            kept[-1] = kept[-1].rstrip("\r\n") + tail[len(tail.rstrip()) :]
        return kept + [""] * (len(texts) - len(kept))


def check_size(name: str, size: int) -> None:
    if size > MAX_TOTAL_CHARS:
        raise SentpruneError(
            f"There are more than {MAX_TOTAL_CHARS:,} characters in {name}, the limit for a total "
            "or a query. Split the text, and give each part its share."
        )
