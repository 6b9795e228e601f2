"""Markdown: the prose of paragraphs and list items is compressed, and all else is copied."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TextIO

import pyromark
from pyromark import Options

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Block, framed, read_whole
from sentprune.documents.code_lines import LEAD
from sentprune.documents.markup import find_markup
from sentprune.documents.paragraphs import find_paragraphs
from sentprune.documents.prose import Prose
from sentprune.documents.wrapping import LINE, wrapping_of

_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_DEFINITION_LIST
    | Options.ENABLE_WIKILINKS
)
_COPIED = {"Heading", "CodeBlock", "HtmlBlock", "Table", "MetadataBlock", "DefinitionListTitle"}
_EMPHASIS = {"Emphasis": 1, "Strong": 2, "Strikethrough": None}
_REFERENCES = {"Link", "Image"}
_BREAKS = {"SoftBreak", "HardBreak"}
_ATOMS = {"Code", "InlineMath"}
_INLINE = {
    "DisplayMath",
    "Text",
    "InlineHtml",
    "FootnoteReference",
    *_EMPHASIS,
    *_REFERENCES,
    *_BREAKS,
    *_ATOMS,
}

_OPENS_A_BLOCK = re.compile(r"\d+(?=[.)](?:\s|$))|(?=(?:#{1,6}|[-+*:]|\[[ xX]\])(?:\s|$)|>)")
# "**Note:** ..." and "**Speed** - ..." head what follows them.
_LABEL = re.compile(r"(\*\*|__)([\w ,/'’-]+[:.]?)\1(?:(?<=[:.]..)|:| [-–—] )")
_MARGIN = re.compile(r"(?:\r\n?|\n)([ \t>]*)")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_DELIMITER = re.compile(r"[*_~`$<\[\]]")


@dataclass(frozen=True, slots=True)
class _Event:
    kind: str
    step: int
    """1 where an element opens, -1 where it closes, 0 for a leaf."""
    value: Any
    start: int
    end: int


class _Lines:
    """The source by line, with offsets in bytes, as the parser counts."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.sources: list[str] = LINE.findall(text)
        sizes = (len(line.encode()) for line in self.sources)
        self.starts = list(itertools.accumulate(sizes, initial=0))

    def index(self, offset: int) -> int:
        return bisect.bisect_right(self.starts, offset) - 1

    def covered(self, start: int, end: int) -> range:
        return range(self.index(start), self.index(end - 1) + 1)

    def between(self, start: int, end: int | None) -> str:
        return self.data[start:end].decode()


def read_markdown(file: TextIO, name: str) -> Iterator[Block]:
    text = read_whole(file, name)
    lines, events, position = _Lines(text), list(_events(text)), 0
    paragraphs = _prose_paragraphs(lines, events)
    for run in _runs(events, lambda event: paragraphs[lines.index(event.start)]):
        start, end = _start(run[0], lines.data), run[-1].end
        covered = lines.covered(start, end)
        if None in (paragraphs[index] for index in covered):
            continue
        lead = lines.between(lines.starts[covered[0]], start)
        block = _paragraph(run, lines.data, start, lead, f"{name}, line {covered[0] + 1}")
        first, last = _frame(lines, covered, lead) or (start, end)
        if first < position:
            first, last = start, end
        yield Block(lines.between(position, first))
        yield framed(lines.between(first, start), block, lines.between(end, last))
        position = last
    yield Block(lines.between(position, None))


def _prose_paragraphs(lines: _Lines, events: Sequence[_Event]) -> list[int | None]:
    """For each line, the number of its paragraph; None unless that is prose.

    To CommonMark, bare code and the directives of site generators are paragraphs too.
    """
    sources = list(lines.sources)
    for event in events:
        is_fenced = event.kind == "CodeBlock" and event.value != "Indented"
        if event.step > 0 and (is_fenced or event.kind in ("Table", "MetadataBlock")):
            for index in lines.covered(event.start, event.end):
                sources[index] = ""
    return [
        number if paragraph.is_prose else None
        for number, paragraph in enumerate(find_paragraphs(sources, soft_breaks=True))
        for _ in paragraph.lines
    ]


def _frame(lines: _Lines, covered: range, lead: str) -> tuple[int, int] | None:
    """The whole lines that go if a paragraph does; None if its bullet has more under it."""
    above = lines.sources[covered[0] - 1] if covered[0] else ""
    below = lines.sources[covered.stop : covered.stop + 2]
    following = LEAD.match(next(filter(str.strip, below), ""))
    own = LEAD.fullmatch(lead)
    if not own or (own["bullet"] and following and len(following["margin"]) > len(own["margin"])):
        return None
    has_gap = not above.strip() and bool(below) and not below[0].strip()
    return lines.starts[covered[0]], lines.starts[covered.stop + has_gap]


def _events(text: str) -> Iterator[_Event]:
    for event, place in _PARSER.events_with_range(_LONE_RETURN.sub("\n", text)):
        kind, value = _variant(event)
        step = {"Start": 1, "End": -1}.get(kind, 0)
        if step:
            kind, value = _variant(value)
        yield _Event(kind, step, value, place["start"], place["end"])


def _variant(item: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a dictionary of one name and its data."""
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


def _runs(
    events: Sequence[_Event], paragraph_of: Callable[[_Event], int | None]
) -> Iterator[list[_Event]]:
    """The inline events of each paragraph. A line break between two paragraphs ends one too."""
    run: list[_Event] = []
    copied = depth = 0
    for event in events:
        copied += event.step * (event.kind in _COPIED)
        is_inline = not copied and event.kind in _INLINE
        if run and not depth and (not is_inline or _parts(run[-1], event, paragraph_of)):
            while run and run[-1].kind in _BREAKS:
                run.pop()
            if run:
                yield run
            run = []
        if is_inline and (run or event.kind not in _BREAKS):
            run.append(event)
            depth += event.step


def _parts(last: _Event, event: _Event, paragraph_of: Callable[[_Event], int | None]) -> bool:
    """Whether `last` is a line break that parts `event` from what came before."""
    if last.kind not in _BREAKS:
        return False
    goes_on = event.kind == "Text" and event.value[:1].islower()
    return paragraph_of(last) != paragraph_of(event) or (last.kind == "HardBreak" and not goes_on)


def _start(event: _Event, data: bytes) -> int:
    """The parser leaves the backslash of an escape out of the text that follows it."""
    is_escaped = event.kind == "Text" and data[event.start - 1 : event.start] == b"\\"
    return event.start - is_escaped


def _paragraph(events: Sequence[_Event], data: bytes, start: int, lead: str, where: str) -> Block:
    prose = _prose(events, data, start)
    source = prose.source
    prose.pin_source(span for span in find_markup(source, emphasis=False) if source[span[0]] != "&")
    if label := _LABEL.match(source):
        prose.pin_source([label.span(2)])
    wrapping = None
    if (margin := _MARGIN.search(source)) and not any(e.kind == "HardBreak" for e in events):
        wrapping = wrapping_of(lead + source, len(lead), margin[1])

    def spell(compression: Compression) -> str | None:
        text = prose.spell(compression.text, compression.origins, wrapping)
        if opening := _OPENS_A_BLOCK.match(text):
            text = f"{opening[0]}\\{text[opening.end() :]}"
        return text if not compression.text or _adds_no_markup(source, text) else None

    return prose.block(where, spell)


def _prose(events: Sequence[_Event], data: bytes, position: int) -> Prose:
    prose = Prose()
    remaining = iter(enumerate(events))
    for index, event in remaining:
        end = event.end
        if event.kind in _BREAKS:
            following = events[index + 1]
            end = max(end, _start(following, data)) if following.step >= 0 else end
        elif event.kind in _EMPHASIS and event.step > 0:
            end = event.start + (_EMPHASIS[event.kind] or 1 + data.startswith(b"~~", event.start))
        source = data[position:end].decode()
        if event.kind in _BREAKS:
            prose.line_break(source)
        elif event.kind in _EMPHASIS:
            (prose.open if event.step > 0 else prose.close)(event.kind, source)
        elif event.kind in _REFERENCES:
            prose.write_pinned(_label(remaining) or event.kind.lower(), source)
        elif event.kind in _ATOMS:
            prose.write_pinned(f"`{event.value}`", source)
        elif event.kind == "Text":
            _write_text(prose, event.value, source)
        elif event.kind == "FootnoteReference":
            prose.mark(source, leads=False)
        elif event.kind == "InlineHtml":
            pairs = len(prose.enclosed)
            prose.tag(source)
            prose.pinned += (span for span in prose.enclosed[pairs:] if span[0] < span[1])
        else:
            prose.write_pinned("`formula`", source)
        position = end
    return prose


def _write_text(prose: Prose, text: str, source: str) -> None:
    if source == text:
        prose.write(text)
    elif source.endswith(text):
        prose.write(text[0], source[: len(source) - len(text) + 1])
        prose.write(text[1:])
    else:
        prose.write(text, source)


def _label(remaining: Iterator[tuple[int, _Event]]) -> str:
    """Consume a link or an image up to its end, and return the words that it shows."""
    parts, depth = [], 1
    for _, event in remaining:
        depth += event.step
        if not depth:
            break
        if event.kind in ("Text", *_ATOMS, *_BREAKS):
            parts.append(event.value or " ")
    return "".join(parts).strip()


def _adds_no_markup(before: str, after: str) -> bool:
    """Whether cutting made no new element, and left no delimiter as plain text."""

    def census(text: str) -> Counter[str]:
        counts = Counter[str]()
        for event in _events(_MARGIN.sub("\n", text)):
            if event.kind == "Text":
                counts.update(_DELIMITER.findall(event.value))
            elif event.kind != "SoftBreak":
                counts[event.kind] += 1
        return counts

    return census(after) <= census(before)
