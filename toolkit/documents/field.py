"""One field of a record, read as a plain-text document of its own."""

import io
from collections.abc import Callable, Sequence

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Block, joined
from sentprune.documents.plain_text import read_plain_text
from sentprune.errors import SentpruneError

_NAMES_SHOWN = 20


def field_block(source: str, value: str, encode: Callable[[str], str], where: str) -> Block:
    """`source` spells `value`, and `encode` spells another value in the same way."""
    inner = joined(list(read_plain_text(io.StringIO(value), lambda _: where)))

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        text = inner.fill(compressions)
        return None if text is None else encode(text)

    return Block(source, inner.passages, rebuild)


def missing_field(name: str, field: str | None, names: Sequence[str]) -> SentpruneError:
    cause = f"{name} holds records" if field is None else f"{name} has no text field {field!r}"
    choices = ", ".join(known[:40] for known in names[:_NAMES_SHOWN]) or "none found"
    return SentpruneError(f"{cause}. Name the one field to compress with --field: {choices}.")
