"""What line breaks mean in hard-wrapped text, and wrapping it again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

MAX_WRAP_WIDTH = 120
"""Nobody wraps at a wider column, so a longer line ended for another reason."""

_SENTENCE_END = re.compile(r"[.!?…。][\"'”’»)\]*_]*(?:\[\^?\w+\])?$")
_ABBREVIATION = re.compile(
    r"(?<!\w)(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|Mt|vs?|e\.g|i\.e)\.$"
)
# At the start of a line these would begin a list, a heading, a quotation or a code block.
_BLOCK_START = re.compile(r"(?:[-+*#=_~:•–]+|\d+[.)]|\(?[a-z]\))$|[>|]|<[^i]|```|~~~|\$\$|\[\^")


def ends_sentence(line: str) -> bool:
    tail = line.rstrip()[-20:]
    return bool(_SENTENCE_END.search(tail)) and not _ABBREVIATION.search(tail)


def may_start_a_line(word: str) -> bool:
    return not _BLOCK_START.match(word)


@dataclass(frozen=True)
class Wrapping:
    width: int
    first_column: int
    margin: str
    """What starts each line after the first."""


def wrapping_of(lines: Sequence[str], first_column: int, margin: str) -> Wrapping | None:
    """How a paragraph was wrapped; None if its lines end only where its sentences do."""
    widths = [width for line in lines if (width := len(line.rstrip())) <= MAX_WRAP_WIDTH]
    if not widths or all(ends_sentence(line) for line in lines[:-1]):
        return None
    return Wrapping(max(widths), first_column, margin)


def refill(words: Sequence[str], wrapping: Wrapping) -> str:
    """Like `textwrap.fill`, but words may hold spaces and no line starts like a new block."""
    runs: list[str] = []
    for word in words:
        if runs and not may_start_a_line(word):
            runs[-1] += f" {word}"
        else:
            runs.append(word)
    parts, column = [runs[0]], wrapping.first_column + len(runs[0])
    for run in runs[1:]:
        fits = column + 1 + len(run) <= wrapping.width
        parts += [" " if fits else f"\n{wrapping.margin}", run]
        column = (column + 1 if fits else len(wrapping.margin)) + len(run)
    return "".join(parts)
