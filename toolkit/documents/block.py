"""What the reader of every format hands over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TextIO

from sentprune.compressors.passage import Compression, Passage
from sentprune.errors import SentpruneError

MAX_WHOLE_CHARS = 5_000_000
"""The size limit of the formats that cannot stream."""


@dataclass(frozen=True)
class Block:
    """A slice of the input, and the prose in it. Without passages it is copied as it is."""

    source: str
    passages: Sequence[Passage] = ()
    rebuild: Callable[[Sequence[Compression]], str | None] | None = None
    """Spells the slice from a compression of each passage; None if that would break its markup."""

    def fill(self, compressions: Sequence[Compression]) -> str | None:
        if self.rebuild is None or all(c.text == c.source for c in compressions):
            return self.source
        return self.rebuild(compressions)


def framed(before: str, passage: Passage, after: str) -> Block:
    """A block whose passage stands in the source letter for letter."""
    return Block(before + passage.text + after, [passage], lambda c: before + c[0].text + after)


def joined(blocks: Sequence[Block]) -> Block:
    """Consecutive blocks as one."""

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        remaining = iter(compressions)
        texts = [block.fill([next(remaining) for _ in block.passages]) for block in blocks]
        return None if None in texts else "".join(filter(None, texts))

    passages = [passage for block in blocks for passage in block.passages]
    return Block("".join(block.source for block in blocks), passages, rebuild)


def read_whole(file: TextIO, name: str) -> str:
    text = file.read(MAX_WHOLE_CHARS + 1)
    if len(text) > MAX_WHOLE_CHARS:
        raise SentpruneError(
            f"{name} has more than {MAX_WHOLE_CHARS:,} characters, the limit for Markdown and "
            "subtitles. Split it into smaller files."
        )
    return text
