"""Plain text: paragraphs, hard-wrapped or not, among headings, lists, tags and code."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from sentprune.documents.block import Block, framed
from sentprune.documents.code_lines import Kind, Line
from sentprune.documents.markup import TAG, find_markup
from sentprune.documents.paragraphs import find_paragraphs
from sentprune.documents.prose import Prose
from sentprune.documents.wrapping import wrapping_of

_TAGS = re.compile(rf"(?:{TAG.pattern})+", TAG.flags)


def read_plain_text(lines: Iterable[str], where: Callable[[int], str]) -> Iterator[Block]:
    """`where` names the place of a line, given its number."""
    after_blank, gap = True, ""
    paragraphs = itertools.chain(find_paragraphs(lines), [None])
    for paragraph, following in itertools.pairwise(paragraphs):
        assert paragraph is not None
        first = paragraph.lines[0]
        if gap:
            gap = ""
        elif paragraph.is_prose:
            # Were a paragraph between two blank lines to go, one of them would go with it.
            if after_blank and following and following.lines[0].kind is Kind.BLANK:
                gap = following.lines[0].source
            yield _paragraph(paragraph.lines, gap, where(first.number))
        else:
            yield Block("".join(line.source for line in paragraph.lines))
        after_blank = first.kind is Kind.BLANK


def _paragraph(lines: Sequence[Line], gap: str, where: str) -> Block:
    prose = Prose()
    _write_line(prose, lines[0].text)
    for above, line in itertools.pairwise(lines):
        prose.line_break(above.end + line.margin)
        _write_line(prose, line.text)
    lead = lines[0].margin + lines[0].bullet
    wrapping = wrapping_of(lead + prose.source, len(lead), lines[-1].margin)
    block = prose.block(where, lambda result: prose.spell(result.text, result.origins, wrapping))
    return framed(lead, block, lines[-1].end + gap)


def _write_line(prose: Prose, text: str) -> None:
    """Tags that touch a word are no part of the sentence. Others read as words: "in <b> tags"."""
    position, markup = 0, set(find_markup(text) if TAG.search(text) else ())
    for tags in _TAGS.finditer(text):
        start, end = tags.span()
        before, after = text[start - 1 : start], text[end : end + 1]
        if before in " (\"'“" and after in " ,.;:!?)\"'”":
            continue
        for tag in TAG.finditer(text, start, end):
            if tag.span() in markup:  # not so inside inline code
                prose.write(text[position : tag.start()])
                prose.tag(tag[0])
                position = tag.end()
    prose.write(text[position:])
