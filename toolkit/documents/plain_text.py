"""Plain text: paragraphs, hard-wrapped or not, among headings, lists and tables."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Block
from sentprune.documents.layout import MAX_WRAP_WIDTH, ends_sentence, wrapping_of
from sentprune.documents.prose import Prose

# A run of lines without a blank one is cut at a sentence end once it is this long.
_STRETCH_CHARS = 10_000
_MIN_WRAP_WIDTH = 30
# The share of the width that a line and the next word must pass for the break to be a wrap.
_SURELY_FULL, _FULL_AMONG_WRAPPED = 0.95, 0.75
_MAX_HEADING_WORDS, _MAX_PLAIN_HEADING_WORDS = 12, 4

_LEAD = re.compile(
    r"(?P<margin>\s*(?:>\s*)*)"
    r"(?P<bullet>(?:[-*+•‣◦▪–]|\d{1,3}(?:\.\d+)*[.)]|\(?[a-z]\)|\(\d{1,3}\))\s+(?:\[[ xX]\]\s+)?)?"
)
_UNDERLINE = re.compile(r"([-=~^*_#])\1{2,}$")
_NOT_PROSE = re.compile(r"#{1,6} |\||\$ |```|~~~")
_HANGING = re.compile(r"(?:,| (?:the|an?|of|and|or|by|to|in|at|with|from|for|that))$")
_COLUMN_GAP = re.compile(r"\S(?:\t| {3})")


@dataclass(frozen=True)
class _Line:
    number: int
    margin: str
    bullet: str
    text: str
    end: str

    @property
    def source(self) -> str:
        return self.margin + self.bullet + self.text + self.end

    @property
    def width(self) -> int:
        return len(self.margin) + len(self.bullet) + len(self.text)

    @cached_property
    def is_prose(self) -> bool:
        is_table_row = len(_COLUMN_GAP.findall(self.text)) > 1 and not ends_sentence(self.text)
        has_words = any(map(str.isalnum, self.text))
        return has_words and not is_table_row and not _NOT_PROSE.match(self.text)


def read_plain_text(lines: Iterable[str], where: Callable[[int], str]) -> Iterator[Block]:
    """`where` names the place of a line, given its number."""
    groups = (group for stretch in _stretches(lines) for group in _paragraphs(stretch))
    # Only what follows tells a heading from a sentence without a full stop.
    for group, following in itertools.pairwise(itertools.chain(groups, [[]])):
        if group[0].is_prose and not _is_heading(group, following) and not _is_code(group):
            yield _paragraph(group, where(group[0].number))
        else:
            yield Block("".join(line.source for line in group))


def _stretches(lines: Iterable[str]) -> Iterator[list[_Line]]:
    """Runs of lines between blank ones, of a bounded length."""
    stretch: list[_Line] = []
    size = 0
    for number, source in enumerate(lines, 1):
        filled = source.rstrip()
        lead = _LEAD.match(filled)
        assert lead is not None
        text = filled[lead.end() :]
        line = _Line(number, lead["margin"], lead["bullet"] or "", text, source[len(filled) :])
        stretch.append(line)
        size += len(source)
        limit = _STRETCH_CHARS if ends_sentence(text) else 2 * _STRETCH_CHARS
        if not text or size > limit:
            yield stretch
            stretch, size = [], 0
    if stretch:
        yield stretch


def _paragraphs(stretch: Sequence[_Line]) -> Iterator[list[_Line]]:
    """The lines in groups that are each one run of prose, or one line of something else."""
    width = max((line.width for line in stretch if line.width <= MAX_WRAP_WIDTH), default=0)

    def is_full(line: _Line, following: _Line, share: float) -> bool:
        next_word = following.text.partition(" ")[0]
        return line.width <= width and line.width + 1 + len(next_word) > share * width

    def runs_on(line: _Line, following: _Line) -> bool:
        if ends_sentence(line.text) or not _may_continue(line, following):
            return False
        is_title = line is stretch[0] and _is_title(line.text) and not following.text.isupper()
        was_wrapped = width >= _MIN_WRAP_WIDTH and is_full(line, following, _SURELY_FULL)
        hangs = following.text[0].islower() or _HANGING.search(line.text[-10:]) is not None
        return hangs or (was_wrapped and not is_title)

    pairs = list(itertools.pairwise(stretch))
    is_wrapped = any(runs_on(*pair) for pair in pairs)
    group = [stretch[0]]
    for pair in pairs:
        is_wrap = is_wrapped and is_full(*pair, _FULL_AMONG_WRAPPED) and _may_continue(*pair)
        if is_wrap or runs_on(*pair):
            group.append(pair[1])
        else:
            yield group
            group = [pair[1]]
    yield group


def _may_continue(line: _Line, following: _Line) -> bool:
    same_quoting = line.margin.count(">") == following.margin.count(">")
    return line.is_prose and following.is_prose and not following.bullet and same_quoting


def _is_title(text: str) -> bool:
    words = text.split(maxsplit=_MAX_HEADING_WORDS)
    lower_case = any(word.islower() and len(word) > 3 for word in words)
    return len(words) <= _MAX_HEADING_WORDS and not lower_case and not text.endswith(",")


def _is_heading(group: Sequence[_Line], following: Sequence[_Line]) -> bool:
    text = group[0].text
    if len(group) > 1 or not following:
        return False
    is_short = len(text.split(maxsplit=_MAX_PLAIN_HEADING_WORDS)) <= _MAX_PLAIN_HEADING_WORDS
    is_underlined = bool(_UNDERLINE.match(following[0].text))
    return not ends_sentence(text) and (is_underlined or is_short or _is_title(text))


def _is_code(group: Sequence[_Line]) -> bool:
    indented = all(line.margin.startswith(("    ", "\t")) and not line.bullet for line in group)
    return indented and not ends_sentence(group[-1].text)


def _paragraph(lines: Sequence[_Line], where: str) -> Block:
    prose = Prose()
    prose.write(lines[0].text)
    for above, line in itertools.pairwise(lines):
        prose.line_break(above.end + line.margin)
        prose.write(line.text)
    lead = lines[0].margin + lines[0].bullet
    sources = [line.source for line in lines]

    def rebuild(compressions: Sequence[Compression]) -> str:
        wrapping = wrapping_of(sources, len(lead), lines[-1].margin)
        spelled = prose.spell(compressions[0].text, compressions[0].origins, wrapping)
        return lead + spelled + lines[-1].end

    return Block("".join(sources), [prose.passage(where)], rebuild)
