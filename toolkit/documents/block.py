"""Blocks, which the reader of every format hands over, and the pieces that they become."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TextIO

from sentprune.compressors.passage import Compression, Passage, Removal
from sentprune.errors import SentpruneError, warn
from sentprune.syntax.sentence import Span

MAX_WHOLE_CHARS = 5_000_000
"""The size limit of the formats that cannot stream."""

Locator = Callable[[Span], list[Span]]
"""Gives the stretches of a block's source that spell a span of one of its passages."""


@dataclass(frozen=True)
class Block:
    """A slice of the input, and the prose in it. Without passages it is copied as it is."""

    source: str
    passages: Sequence[Passage] = ()
    locators: Sequence[Locator] = ()
    """One for each passage."""
    rebuild: Callable[[Sequence[Compression]], str | None] | None = None
    """Spells the slice from a compression of each passage; None if that would break its markup."""
    skipped: Sequence[Passage] = ()
    """Prose that is reported, but not compressed."""
    header: Sequence[str] | None = None
    """If this is the top of a table: the names of its columns, and then its separator."""

    def spell(self, compressions: Sequence[Compression]) -> str | None:
        if self.rebuild is None or all(c.text == c.source for c in compressions):
            return self.source
        return self.rebuild(compressions)

    def fill(self, compressions: Sequence[Compression] = ()) -> "Piece":
        """The block with a compression in the place of each passage. One may be empty."""
        text = self.spell(compressions)
        if text is None:
            warn(f"{self.passages[0].where} is left as it is: cutting it would break its markup.")
            text, compressions = self.source, [unchanged(passage) for passage in self.passages]
        skipped = [(passage, unchanged(passage)) for passage in self.skipped]
        return Piece(self, text, [*zip(self.passages, compressions, strict=True), *skipped])

    def removals(self, compressions: Iterable[Compression]) -> list[Removal]:
        """What the compressions removed, as spans of `source`. Markup splits a removal."""
        found = [
            replace(removal, start=start, end=end)
            for locate, compression in zip(self.locators, compressions, strict=False)
            for removal in compression.removed
            for start, end in locate((removal.start, removal.end))
        ]
        return sorted(found, key=lambda removal: removal.start)

    @property
    def copied_text(self) -> str:
        """What is left of the block when all its prose goes."""
        text = self.spell([Compression(passage.text, "", ()) for passage in self.passages])
        return self.source if text is None else text


@dataclass(frozen=True)
class Piece:
    """A block after compression. Each piece starts where the one before it ended."""

    block: Block
    text: str
    """What takes the block's place in the output."""
    compressions: Sequence[tuple[Passage, Compression]] = ()

    @property
    def source(self) -> str:
        return self.block.source


def removed_spans(pieces: Iterable[Piece]) -> list[Removal]:
    """The removals of a whole document, with offsets into its source."""
    removals, offset = [], 0
    for piece in pieces:
        for removal in piece.block.removals(compression for _, compression in piece.compressions):
            removals.append(
                replace(removal, start=offset + removal.start, end=offset + removal.end)
            )
        offset += len(piece.source)
    return removals


def unchanged(passage: Passage) -> Compression:
    return Compression(passage.text, passage.text, range(len(passage.text)))


def verbatim(passage: Passage) -> Block:
    """A block whose source is its passage, letter for letter."""
    return Block(passage.text, [passage], [lambda span: [span]], lambda results: results[0].text)


def framed(before: str, block: Block, after: str) -> Block:
    """`block` with the bullet and the line ends around it, which go if all its text goes."""
    whole = joined([Block(before), block, Block(after)])

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        text = block.spell(compressions)
        return text and before + text + after

    return replace(whole, rebuild=rebuild)


def joined(blocks: Sequence[Block]) -> Block:
    """Consecutive blocks as one."""

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        remaining = iter(compressions)
        texts = [block.spell([next(remaining) for _ in block.passages]) for block in blocks]
        return None if None in texts else "".join(filter(None, texts))

    offsets = itertools.accumulate((len(block.source) for block in blocks), initial=0)
    return Block(
        "".join(block.source for block in blocks),
        [passage for block in blocks for passage in block.passages],
        [
            _shifted(locate, offset)
            for block, offset in zip(blocks, offsets, strict=False)
            for locate in block.locators
        ],
        rebuild,
    )


def _shifted(locate: Locator, offset: int) -> Locator:
    return lambda span: [(start + offset, end + offset) for start, end in locate(span)]


def read_whole(file: TextIO, name: str, limit: int = MAX_WHOLE_CHARS) -> str:
    text = file.read(limit + 1)
    if len(text) > limit:
        raise SentpruneError(
            f"{name} has more than {limit:,} characters, the limit for its format. "
            "Split it into smaller files."
        )
    return text
