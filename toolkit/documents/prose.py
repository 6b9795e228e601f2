"""Marked-up text as plain prose, and a compression of that prose spelled as marked-up text."""

import bisect
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sentprune.compressors.passage import Compression, Passage, Region
from sentprune.documents.block import Block
from sentprune.documents.code_lines import LABEL
from sentprune.documents.markup import find_markup, merge_spans
from sentprune.documents.wrapping import LINE_END, Wrapping, may_start_a_line
from sentprune.syntax.sentence import Span

_TRAILING_MARKS = " ,;:.!?)—–"
_TAG_NAME = re.compile(r"<(/?)([A-Za-z][\w:-]*)")


@dataclass(frozen=True, slots=True)
class _Part:
    """A stretch of the prose, and the stretch of the source that spells it."""

    start: int
    end: int
    source_start: int
    source_end: int
    is_literal: bool


@dataclass(frozen=True, slots=True)
class _Mark:
    """Markup that takes no room in the prose, before the character at `position`."""

    position: int
    source: str
    leads: bool
    """Whether it clings to the word after it, not the word before."""
    content: Span | None = None
    """For each of a pair that cannot stand empty, what lies between them."""


class Prose:
    """Readers write the source into it in order, saying what each part is.

    >>> prose = Prose()
    >>> prose.open("em", "*"); prose.write("very old"); prose.close("em", "*")
    >>> prose.write(" news"); prose.spell("Old news", range(5, 13))
    '*Old* news'
    """

    def __init__(self) -> None:
        self.length = 0
        self.pinned: list[Span] = []
        """Kept whole, and spelled as in the source."""
        self.enclosed: list[Span] = []
        """What stands between each pair of marks. It keeps a word, so that the pair stays."""
        self._texts: list[str] = []
        self._sources: list[str] = []
        self._source_length = 0
        self._parts: list[_Part] = []
        self._spellings: dict[int, tuple[str, str]] = {}
        self._breaks: dict[int, str] = {}
        self._marks: list[_Mark] = []
        self._unclosed: dict[str, list[int]] = {}

    @property
    def text(self) -> str:
        return "".join(self._texts)

    @property
    def source(self) -> str:
        return "".join(self._sources)

    def write(self, text: str, source: str | None = None) -> None:
        """Add prose; `source` is its spelling where that differs, as for `&amp;`."""
        if not text:
            if source:
                self.mark(source)
            return
        if source is not None:
            for offset, character in enumerate(text):
                self._spellings[self.length + offset] = (character, "" if offset else source)
        self._append(text, text if source is None else source)

    def write_pinned(self, text: str, source: str) -> None:
        """Add something that reads as `text` and always stays, such as a link."""
        self.pinned.append((self.length, self.length + len(text)))
        self.write(text, source)

    def line_break(self, source: str) -> None:
        """A space in the prose that the source spells as a line end and the margin after it."""
        self._breaks[self.length] = source
        self._append(" ", source)

    def mark(self, source: str, *, leads: bool | None = None) -> None:
        """Markup that always stays."""
        if leads is None:
            leads = not self._texts or self._texts[-1][-1].isspace()
        self._marks.append(_Mark(self.length, source, leads))
        self._sources.append(source)
        self._source_length += len(source)

    def open(self, name: str, source: str) -> None:
        self._unclosed.setdefault(name, []).append(len(self._marks))
        self.mark(source, leads=True)

    def close(
        self, name: str, source: str, *, keeps_a_word: bool = True, goes_when_empty: bool = True
    ) -> None:
        """End the pair that `open` began."""
        self.mark(source, leads=False)
        if not self._unclosed.get(name):
            return
        opening = self._unclosed[name].pop()
        content = (self._marks[opening].position, self.length)
        if keeps_a_word:
            self.enclosed.append(content)
        if goes_when_empty:
            for index in (opening, -1):
                self._marks[index] = replace(self._marks[index], content=content)

    def tag(self, source: str) -> None:
        """A tag or a comment, which stays even if the words around it go."""
        found = _TAG_NAME.match(source)
        if found is None:
            self.mark(source)
        elif found[1]:
            self.close(found[2].lower(), source, goes_when_empty=False)
        else:
            self.open(found[2].lower(), source)

    def _append(self, text: str, source: str) -> None:
        start, source_start = self.length, self._source_length
        self.length += len(text)
        self._source_length += len(source)
        self._texts.append(text)
        self._sources.append(source)
        self._parts.append(
            _Part(start, self.length, source_start, self._source_length, text == source)
        )

    def pin_source(self, spans: Iterable[Span]) -> None:
        """Pin the prose that these spans of the source spell."""
        for start, end in spans:
            first = bisect.bisect_right(self._parts, start, key=lambda part: part.source_end)
            last = bisect.bisect_left(self._parts, end, key=lambda part: part.source_start) - 1
            if first <= last:
                left, right = self._parts[first], self._parts[last]
                self.pinned.append(
                    (
                        left.start + left.is_literal * max(start - left.source_start, 0),
                        right.end - right.is_literal * max(right.source_end - end, 0),
                    )
                )

    def passage(self, where: str) -> Passage:
        """The prose once it is all written, with any markup that is left in it pinned."""
        text = self.text
        label = [found.span()] if (found := LABEL.match(text)) else []
        self.pinned = merge_spans([*self.pinned, *label, *find_markup(text)])
        for start, end in self.pinned:
            for at in range(start, end):
                if text[at] == " ":  # no line may be broken here, or joined
                    self._spellings.setdefault(at, (" ", self._breaks.get(at, " ")))
        filled = [span for span in self.enclosed if _has_word(text[slice(*span)])]
        regions = [Region(*span) for span in [(0, len(text)), *filled]] if filled else []
        return Passage(text, where, atoms=self.pinned, pinned=self.pinned, regions=regions)

    def block(self, where: str, spell: Callable[[Compression], str | None] | None = None) -> Block:
        """The prose as a block. `spell` stands in for the method of that name."""

        def rebuild(compressions: Sequence[Compression]) -> str | None:
            (result,) = compressions
            return spell(result) if spell else self.spell(result.text, result.origins)

        return Block(self.source, [self.passage(where)], [self.locate], rebuild)

    def locate(self, span: Span) -> list[Span]:
        """The stretches of the source that spell `span` of the prose, without the marks."""
        start, end = span
        spans: list[Span] = []
        first = bisect.bisect_right(self._parts, start, key=lambda part: part.end)
        last = bisect.bisect_left(self._parts, end, key=lambda part: part.start)
        for part in self._parts[first:last]:
            left = part.source_start + part.is_literal * max(start - part.start, 0)
            right = part.source_end - part.is_literal * max(part.end - end, 0)
            spans.append((spans.pop()[0] if spans and spans[-1][1] == left else left, right))
        return spans

    def spell(self, text: str, origins: Sequence[int], wrapping: Wrapping | None = None) -> str:
        """The source form of `text`, whose characters come from the offsets `origins`."""
        words, gaps = self._words_and_gaps(text, origins)
        if wrapping:
            return wrapping.fill(words)
        return words[0] + "".join(
            (" " if LINE_END.search(gap) and not may_start_a_line(word) else gap) + word
            for gap, word in zip(gaps, words[1:], strict=True)
        )

    def _words_and_gaps(self, text: str, origins: Sequence[int]) -> tuple[list[str], list[str]]:
        """Each word with its marks, and the spaces or the line break between each two."""
        marks: dict[int, str] = {}
        for index, source in self._placed_marks(text, origins):
            marks[index] = marks.get(index, "") + source
        breaks = list(self._breaks)
        words, gaps = [""], []
        gap_start = None
        for index, (character, origin) in enumerate(zip(text, origins, strict=True)):
            shown, spelling = self._spellings.get(origin, ("", ""))
            is_spelled = shown.lower() == character.lower()
            if character == " " and not is_spelled and (index not in marks or gap_start is None):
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
            words[-1] += marks.get(index, "") + (spelling if is_spelled else character)
        words[-1] += ("" if gap_start is None else text[gap_start:]) + marks.get(len(text), "")
        return words, gaps

    def _placed_marks(self, text: str, origins: Sequence[int]) -> Iterator[tuple[int, str]]:
        """Each mark that stays, with the index of `text` that it goes before."""
        prose, floor = self.text, 0
        for mark in self._marks:
            if mark.content:
                start, end = (bisect.bisect_left(origins, edge) for edge in mark.content)
                had_word = _has_word(prose[slice(*mark.content)])
                if not text or (had_word and not _has_word(text[start:end])):
                    continue
            index = bisect.bisect_left(origins, mark.position)
            if mark.leads and (index == len(text) or origins[index] != mark.position):
                while index < len(text) and text[index] in _TRAILING_MARKS:
                    index += 1
            elif not mark.leads and index and origins[index - 1] != mark.position - 1:
                while index and text[index - 1].isspace():
                    index -= 1
            floor = max(floor, index)
            yield floor, mark.source


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))
