"""Marked-up text as plain prose, and a compression of that prose spelled as marked-up text."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sentprune.compressors.passage import Passage
from sentprune.documents.layout import Wrapping, may_start_a_line, refill
from sentprune.syntax.sentence import Span

_TRAILING_MARKS = " ,;:.!?)—–"
_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9-]*)")


@dataclass(frozen=True)
class _Mark:
    """Markup that takes no room in the prose, before the character at `position`."""

    position: int
    source: str
    leads: bool
    """Whether it clings to the word after it, not the word before."""
    content: Span | None = None
    """For each of a pair, what lies between them. The pair goes if all those words go."""


class Prose:
    """Readers write the source into it in order, saying what each part is.

    >>> prose = Prose()
    >>> prose.open("em", "*"); prose.write("very old"); prose.close("em", "*")
    (0, 8)
    >>> prose.write(" news"); prose.spell("Old news", range(5, 13))
    '*Old* news'
    """

    def __init__(self) -> None:
        self.length = 0
        self.atoms: list[Span] = []
        self.pinned: list[Span] = []
        self._parts: list[str] = []
        self._spellings: dict[int, tuple[str, str]] = {}
        self._breaks: dict[int, str] = {}
        self._marks: list[_Mark] = []
        self._unclosed: dict[str, list[int]] = {}

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def passage(self, where: str) -> Passage:
        return Passage(self.text, where, atoms=self.atoms, pinned=self.pinned)

    def write(self, text: str, source: str | None = None) -> None:
        """Add prose; `source` is its spelling where that differs, as for `&amp;`."""
        if not text:
            if source:
                self.mark(source)
            return
        if source is not None:
            for offset, character in enumerate(text):
                self._spellings[self.length + offset] = (character, "" if offset else source)
        self._parts.append(text)
        self.length += len(text)

    def write_atom(self, text: str, source: str, pinned: bool = False) -> None:
        span = (self.length, self.length + len(text))
        self.write(text, source)
        self.atoms.append(span)
        if pinned:
            self.pinned.append(span)

    def line_break(self, source: str) -> None:
        """A space in the prose that the source spells as a line end and the margin after it."""
        self._breaks[self.length] = source
        self.write(" ")

    def mark(self, source: str, leads: bool | None = None) -> None:
        """Markup that always stays."""
        if leads is None:
            leads = not self._parts or self._parts[-1][-1].isspace()
        self._marks.append(_Mark(self.length, source, leads))

    def open(self, name: str, source: str) -> None:
        self._unclosed.setdefault(name, []).append(len(self._marks))
        self.mark(source, leads=True)

    def close(self, name: str, source: str, droppable: bool = True) -> Span | None:
        """End the pair that `open` began, and return what it encloses."""
        self.mark(source, leads=False)
        if not self._unclosed.get(name):
            return None
        opening = self._unclosed[name].pop()
        content = (self._marks[opening].position, self.length)
        if droppable:
            for index in (opening, -1):
                self._marks[index] = replace(self._marks[index], content=content)
        return content

    def tag(self, source: str, styles: Sequence[str] = ()) -> Span | None:
        """An HTML-like tag; only pairs of `styles` may go. Returns what a closing tag encloses."""
        found = _TAG.match(source)
        if found is None:
            self.mark(source)
        elif found[1]:
            return self.close(found[2].lower(), source, droppable=found[2].lower() in styles)
        else:
            self.open(found[2].lower(), source)
        return None

    def spell(self, text: str, origins: Sequence[int], wrapping: Wrapping | None = None) -> str:
        """The source form of `text`, whose characters come from the offsets `origins`."""
        marks = self._place_marks(text, origins)
        breaks = list(self._breaks)
        words, gaps = [""], []
        gap_start = None
        for index, (character, origin) in enumerate(zip(text, origins, strict=True)):
            shown, spelling = self._spellings.get(origin, ("", ""))
            spelled = shown.lower() == character.lower()
            if character == " " and not spelled and (index not in marks or gap_start is None):
                words[-1] += marks.get(index, "")
                gap_start = index if gap_start is None else gap_start
                continue
            if gap_start is not None:
                after = origins[gap_start - 1] if gap_start else -1
                last = bisect.bisect_left(breaks, origin) - 1
                crossed = last >= 0 and breaks[last] > after
                gaps.append(self._breaks[breaks[last]] if crossed else text[gap_start:index])
                words.append("")
                gap_start = None
            words[-1] += marks.get(index, "") + (spelling if spelled else character)
        words[-1] += ("" if gap_start is None else text[gap_start:]) + marks.get(len(text), "")
        if wrapping:
            return refill(words, wrapping)
        return words[0] + "".join(
            (gap if "\n" not in gap or may_start_a_line(word) else " ") + word
            for gap, word in zip(gaps, words[1:], strict=True)
        )

    def _place_marks(self, text: str, origins: Sequence[int]) -> dict[int, str]:
        """The markup that goes before each index of `text`."""
        placed: dict[int, str] = {}
        source, floor = self.text, 0
        for mark in self._marks:
            if mark.content:
                start, end = (bisect.bisect_left(origins, edge) for edge in mark.content)
                if _has_word(source[slice(*mark.content)]) and not _has_word(text[start:end]):
                    continue
            index = bisect.bisect_left(origins, mark.position)
            if mark.leads and (index == len(text) or origins[index] != mark.position):
                while index < len(text) and text[index] in _TRAILING_MARKS:
                    index += 1
            elif not mark.leads and index and origins[index - 1] != mark.position - 1:
                while index and text[index - 1].isspace():
                    index -= 1
            floor = max(floor, index)
            placed[floor] = placed.get(floor, "") + mark.source
        return placed


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))
