"""Grouping lines into paragraphs, and deciding which of them are prose.

Every format that is not declared to be prose asks here, so that all of them draw the same line.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sentprune.documents.code_lines import LABEL, Kind, Line, classify_lines
from sentprune.documents.sentences import ends_sentence, has_grammar, reads_as_sentences
from sentprune.documents.wrapping import MAX_WRAP_WIDTH

_MIN_WRAP_WIDTH = 30
# The share of the width that a line and the next word must pass for the break to be a wrap.
_SURELY_FULL, _FULL_AMONG_WRAPPED = 0.95, 0.75
_MAX_HEADING_WORDS, _MAX_PLAIN_HEADING_WORDS = 12, 4

_UNDERLINE = re.compile(r"([-=~^*_#])\1{2,}$")
_HANGING = re.compile(r"(?:,| (?:the|an?|of|and|or|by|to|in|at|with|from|for|that))$")


@dataclass(frozen=True)
class Paragraph:
    lines: Sequence[Line]
    is_prose: bool


def find_paragraphs(sources: Iterable[str], *, soft_breaks: bool = False) -> Iterator[Paragraph]:
    """All the lines, in groups that are each one run of prose or something to copy.

    With `soft_breaks`, as in Markdown, a line that ends in mid-sentence always runs on.
    """
    groups = (
        (group, len(group) == size)
        for stretch in classify_lines(sources)
        for size in [sum(line.kind is Kind.TEXT or line.is_code for line in stretch)]
        for group in _groups(stretch, soft_breaks=soft_breaks)
    )
    # Only what follows tells a heading from a sentence without a full stop.
    for (group, is_alone), (following, _) in itertools.pairwise(
        itertools.chain(groups, [([], False)])
    ):
        is_text = group[0].kind is Kind.TEXT and not _is_heading(group, following)
        yield Paragraph(group, is_text and _is_prose(group, is_alone=is_alone))


def select_prose(paragraphs: Iterable[str]) -> Iterator[bool]:
    """Whether each paragraph is prose, for a format that marks where its paragraphs end.

    A list item should come with a bullet.
    """
    lines = (line for text in paragraphs for line in (" ".join(text.splitlines()), ""))
    for paragraph in find_paragraphs(lines):
        yield from (paragraph.is_prose for line in paragraph.lines if line.number % 2)


def _groups(stretch: Sequence[Line], *, soft_breaks: bool) -> Iterator[list[Line]]:
    text = [line for line in stretch if line.kind is Kind.TEXT]
    width = max((line.width for line in text if line.width <= MAX_WRAP_WIDTH), default=0)

    def is_full(line: Line, following: Line, share: float) -> bool:
        next_word = following.text.partition(" ")[0]
        return line.width <= width and line.width + 1 + len(next_word) > share * width

    def runs_on(line: Line, following: Line) -> bool:
        if not _may_continue(line, following) or ends_sentence(line.text):
            return False
        is_title = line is stretch[0] and _is_title(line.text) and not following.text.isupper()
        was_wrapped = width >= _MIN_WRAP_WIDTH and is_full(line, following, _SURELY_FULL)
        hangs = following.text[0].islower() or _HANGING.search(line.text[-10:]) is not None
        is_open = soft_breaks and not line.text.endswith((":", "**"))
        return hangs or is_open or (was_wrapped and not is_title)

    pairs = list(itertools.pairwise(stretch))
    is_wrapped = any(runs_on(*pair) for pair in pairs)
    group = [stretch[0]]
    for pair in pairs:
        is_wrap = is_wrapped and _may_continue(*pair) and is_full(*pair, _FULL_AMONG_WRAPPED)
        if is_wrap or runs_on(*pair):
            group.append(pair[1])
        else:
            yield group
            group = [pair[1]]
    yield group


def _may_continue(line: Line, following: Line) -> bool:
    if line.kind is not Kind.TEXT or following.kind is not Kind.TEXT:
        return False
    # Markdown lets a quotation run on without its margin.
    is_lazy = ">" not in following.margin and following.text[0].islower()
    if following.bullet or (line.margin.count(">") != following.margin.count(">") and not is_lazy):
        return False
    if line.text.endswith(":") or (ends_sentence(line.text) and following.text[0].islower()):
        # What a sentence announces may be a command, which has nothing to show that it is code.
        return has_grammar(following.text) or ends_sentence(following.text)
    return not LABEL.match(following.text) or _HANGING.search(line.text[-10:]) is not None


def _is_prose(lines: Sequence[Line], *, is_alone: bool) -> bool:
    """`is_alone` says that blank lines or tags set the paragraph apart."""
    first, last = lines[0], lines[-1]
    text = " ".join(line.text for line in lines)
    if len(lines) == 1:
        is_indented = first.margin.startswith(("    ", "\t"))
        is_item = bool(first.bullet or LABEL.match(text))
        return reads_as_sentences(text, stands_alone=is_item or (is_alone and not is_indented))
    if first.bullet and len(last.margin) > len(first.margin):
        return reads_as_sentences(text, stands_alone=True)
    # Lines that were taken for one paragraph prove it by ending as a sentence does.
    is_closed = ends_sentence(last.text) or last.text.endswith((".", ":"))
    return is_closed and reads_as_sentences(text)


def _is_title(text: str) -> bool:
    words = text.split(maxsplit=_MAX_HEADING_WORDS)
    lower_case = any(word.islower() and len(word) > 3 for word in words)
    return len(words) <= _MAX_HEADING_WORDS and not lower_case and not text.endswith(",")


def _is_heading(group: Sequence[Line], following: Sequence[Line]) -> bool:
    text = group[0].text
    if len(group) > 1 or not following or group[0].bullet:
        return False
    is_short = len(text.split(maxsplit=_MAX_PLAIN_HEADING_WORDS)) <= _MAX_PLAIN_HEADING_WORDS
    is_underlined = bool(_UNDERLINE.match(following[0].text))
    return not ends_sentence(text) and (is_underlined or is_short or _is_title(text))
