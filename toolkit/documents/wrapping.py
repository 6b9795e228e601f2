"""Wrapping a shortened paragraph again, as its source was wrapped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sentprune.documents.sentences import ends_sentence

MAX_WRAP_WIDTH = 120
"""Nobody wraps at a wider column, so a longer line ended for another reason."""

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
"""A line with its line end, of whichever kind."""
LINE_END = re.compile(r"\r\n?|\n")
# At the start of a line these would begin a list, a heading, a quotation or a code block.
_BLOCK_START = re.compile(r"(?:[-+*#=_~:•–]+|\d+[.)]|\(?[a-z]\))$|[>|]|<[^i]|```|~~~|\$\$|\[\^")


def may_start_a_line(word: str) -> bool:
    return not _BLOCK_START.match(word)


@dataclass(frozen=True)
class Wrapping:
    width: int
    first_column: int
    line_end: str
    margin: str
    """What starts each line after the first."""

    def fill(self, words: Sequence[str]) -> str:
        """Like `textwrap.fill`, but words may hold spaces and no line starts like a new block."""
        runs: list[str] = []
        for word in words:
            if runs and not may_start_a_line(word):
                runs[-1] += f" {word}"
            else:
                runs.append(word)
        parts, column = [runs[0]], self.first_column + len(runs[0])
        for run in runs[1:]:
            fits = column + 1 + len(run) <= self.width
            parts += [" " if fits else self.line_end + self.margin, run]
            column = (column + 1 if fits else len(self.margin)) + len(run)
        return "".join(parts)


def wrapping_of(source: str, first_column: int, margin: str) -> Wrapping | None:
    """How a paragraph was wrapped; None if its lines end only where its sentences do."""
    lines = LINE.findall(source)
    widths = [width for line in lines if (width := len(line.rstrip())) <= MAX_WRAP_WIDTH]
    if not widths or all(ends_sentence(line) for line in lines[:-1]):
        return None
    return Wrapping(max(widths), first_column, LINE_END.findall(lines[0])[0], margin)
