"""One field of a record, read as a plain-text document of its own."""

import functools
import itertools
import re
from collections import defaultdict, deque
from collections.abc import Callable, Sequence

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Block, Locator, joined
from sentprune.documents.plain_text import read_plain_text
from sentprune.documents.wrapping import LINE
from sentprune.errors import SentpruneError

_NAMES_SHOWN = 20


def field_block(
    source: str, value: str, where: str, character: re.Pattern[str], escape: Callable[[str], str]
) -> Block:
    """The block for `source`, which spells `value` with escapes.

    `character` matches the spelling of one character. What stays keeps its spelling, and `escape`
    spells what mending adds.
    """
    inner = joined(list(read_plain_text(LINE.findall(value), lambda _: where)))
    if source == value:
        return inner

    @functools.cache
    def offsets() -> list[int]:
        return list(itertools.accumulate(map(len, character.findall(source)), initial=0))

    def outward(locate: Locator) -> Locator:
        return lambda span: [(offsets()[start], offsets()[end]) for start, end in locate(span)]

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        text = inner.spell(compressions)
        if text is None:
            return None
        gone = {at for span in inner.removals(compressions) for at in range(span.start, span.end)}
        spellings: dict[str, deque[str]] = defaultdict(deque)
        for at, spelling in enumerate(character.findall(source)):
            if at not in gone:
                spellings[value[at]].append(spelling)
        return "".join(spellings[c].popleft() if spellings[c] else escape(c) for c in text)

    return Block(source, inner.passages, [outward(locate) for locate in inner.locators], rebuild)


def missing_field(name: str, field: str | None, names: Sequence[str]) -> SentpruneError:
    cause = f"{name} holds records" if field is None else f"{name} has no text field {field!r}"
    choices = ", ".join(known[:40] for known in names[:_NAMES_SHOWN]) or "none found"
    return SentpruneError(f"{cause}. Name the one field to compress with --field: {choices}.")
