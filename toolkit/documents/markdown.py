"""Markdown: the prose of paragraphs and list items is compressed, and all else is copied."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TextIO

import pyromark
from pyromark import Options

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Block, read_whole
from sentprune.documents.layout import wrapping_of
from sentprune.documents.prose import Prose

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

# Directives of site generators, which CommonMark reads as paragraphs.
_DIRECTIVE = re.compile(r"(?m)^[ >]*(?::::|!!! |\?\?\?|\{%|\{\{[<%]|(?:import|export) .*[\"'{])")
_OPENS_A_BLOCK = re.compile(r"\d+(?=[.)](?:\s|$))|(?=(?:#{1,6}|[-+*:]|\[[ xX]\])(?:\s|$)|>)")
# "**Note:** ..." and "**Speed** - ..." head what follows them.
_LABEL = re.compile(r"(\*\*|__)([\w ,/'’-]+[:.]?)\1(?:(?<=[:.]..)|:| [-–—] )")
_MARGIN = re.compile(r"\n[ \t>]*")
_DELIMITER = re.compile(r"[*_~`]")


@dataclass(frozen=True, slots=True)
class _Event:
    kind: str
    step: int
    """1 where an element opens, -1 where it closes, 0 for a leaf."""
    value: Any
    start: int
    end: int


def read_markdown(file: TextIO, name: str) -> Iterator[Block]:
    text = read_whole(file, name)
    # The parser counts in bytes.
    data, position, line = text.encode(), 0, 1
    for events in _runs(_events(text)):
        start, end = _start(events[0], data), events[-1].end
        if start > position:
            yield Block(data[position:start].decode())
        line += data.count(b"\n", position, start)
        yield _paragraph(events, data, start, f"{name}, line {line}")
        line += data.count(b"\n", start, end)
        position = end
    yield Block(data[position:].decode())


def _events(text: str) -> Iterator[_Event]:
    for event, place in _PARSER.events_with_range(text):
        kind, value = _variant(event)
        step = {"Start": 1, "End": -1}.get(kind, 0)
        if step:
            kind, value = _variant(value)
        yield _Event(kind, step, value, place["start"], place["end"])


def _variant(item: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a dictionary of one name and its data."""
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


def _runs(events: Iterator[_Event]) -> Iterator[list[_Event]]:
    """The inline events of each paragraph. A forced break before a new sentence ends one too."""
    run: list[_Event] = []
    copied = depth = 0
    for event in events:
        copied += event.step * (event.kind in _COPIED)
        is_inline = not copied and event.kind in _INLINE
        goes_on = event.kind == "Text" and event.value[:1].islower()
        if run and not depth and (not is_inline or (run[-1].kind == "HardBreak" and not goes_on)):
            while run and run[-1].kind in _BREAKS:
                run.pop()
            if run:
                yield run
            run = []
        if is_inline and (run or event.kind not in _BREAKS):
            run.append(event)
            depth += event.step


def _start(event: _Event, data: bytes) -> int:
    """The parser leaves the backslash of an escape out of the text that follows it."""
    is_escaped = event.kind == "Text" and data[event.start - 1 : event.start] == b"\\"
    return event.start - is_escaped


def _paragraph(events: Sequence[_Event], data: bytes, start: int, where: str) -> Block:
    source = data[start : events[-1].end].decode()
    if _DIRECTIVE.search(source):
        return Block(source)
    prose = _prose(events, data, start)
    if label := _LABEL.match(source):
        prose.pinned.append((0, min(len(label[2].rstrip(":.")), prose.length)))
    lead = data[data.rfind(b"\n", 0, start) + 1 : start].decode()
    margin = _MARGIN.search(source)
    wrapping = None
    if margin and not any(event.kind == "HardBreak" for event in events):
        wrapping = wrapping_of((lead + source).split("\n"), len(lead), margin[0][1:])

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        text = prose.spell(compressions[0].text, compressions[0].origins, wrapping)
        if opening := _OPENS_A_BLOCK.match(text):
            text = f"{opening[0]}\\{text[opening.end() :]}"
        return text if _same_markup(source, text) else None

    return Block(source, [prose.passage(where)], rebuild)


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
            prose.write_atom(_label(remaining) or event.kind.lower(), source, pinned=True)
        elif event.kind in _ATOMS:
            prose.write_atom(f"`{event.value}`", source, pinned=True)
        elif event.kind == "Text":
            _write_text(prose, event.value, source)
        elif event.kind == "FootnoteReference":
            prose.mark(source, leads=False)
        elif event.kind == "InlineHtml":
            if (content := prose.tag(source)) and content[0] < content[1]:
                prose.pinned.append(content)
        else:
            prose.write_atom("`formula`", source, pinned=True)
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


def _same_markup(before: str, after: str) -> bool:
    """Whether cutting made no new element, broke none, and left no delimiter as plain text."""

    def census(text: str) -> tuple[list[tuple[str, int]], Counter[str]]:
        fixed, optional = [], Counter[str]()
        for event in _events(_MARGIN.sub("\n", text)):
            if event.kind == "Text":
                optional.update(_DELIMITER.findall(event.value))
            elif event.kind in (*_EMPHASIS, "HardBreak"):
                optional[event.kind] += 1
            elif event.kind != "SoftBreak":
                fixed.append((event.kind, event.step))
        return fixed, optional

    (old_fixed, old_optional), (new_fixed, new_optional) = census(before), census(after)
    return new_fixed == old_fixed and new_optional <= old_optional
