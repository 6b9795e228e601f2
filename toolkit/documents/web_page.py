"""HTML: the text of paragraphs is compressed, and every tag stays as it was written."""

import html
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import TextIO

from sentprune.documents.block import Block, read_whole
from sentprune.documents.paragraphs import select_prose
from sentprune.documents.prose import Prose
from sentprune.documents.sentences import reads_as_sentences
from sentprune.documents.wrapping import LINE_END
from sentprune.errors import SentpruneError


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# These are copied with all that they hold. The first end a paragraph; the second read as words.
_COPIED = _names(
    "script style pre textarea title template select button nav xmp listing iframe noscript "
    "object address h1 h2 h3 h4 h5 h6"
)
_PINNED = _names("a code kbd samp var tt math svg ruby sub sup time data del s")
_HEADINGS = _names("th dt caption legend summary label option")
_PARAGRAPHS = _names("p li dd blockquote figcaption")
_BLOCKS = (
    _COPIED
    | _HEADINGS
    | _PARAGRAPHS
    | _names(
        "html head body div section article main aside header footer ul ol dl table thead tbody "
        "tfoot tr td figure form fieldset details dialog center hr br"
    )
)
_VOID = _names("img input wbr meta link source track embed area col base br hr")
_VERBATIM_STYLE = re.compile(r"\b(?:code|highlight|notranslate|math|katex)\b|monospace|: ?pre")
_SPELLED = re.compile(r"(?P<entity>&\#?\w+;?)|(?<! ) *+[\r\n\t\f][ \t\r\n\f]*")
_SPACES = " \t\r\n\f"


@dataclass(slots=True)
class _Token:
    start: int
    tag: str = ""
    """Empty for text, and "!" for a comment or a declaration."""
    step: int = 0
    """1 where an element opens, -1 where it closes."""
    is_verbatim: bool = False
    is_lettered: bool = False
    source: str = ""
    shown: str | None = None
    """For an element that was folded into one token, its text."""


class _Tokenizer(HTMLParser):
    """Notes where each token starts, so that the source can be sliced and not written anew."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = f"{text}\n"  # or the parser would hold back a last "R&D" as half an entity
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", self._text))]
        self.tokens: list[_Token] = []

    def read(self) -> None:
        self.feed(self._text)
        # What is left is a tag that never ends. `close` would rescan it for each "<" in it.
        self._add("!")

    def _add(self, tag: str = "", step: int = 0) -> _Token:
        line, column = self.getpos()
        self.tokens.append(_Token(self._line_starts[line - 1] + column, tag, step))
        return self.tokens[-1]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        token, values = self._add(tag, int(tag not in _VOID)), dict(attrs)
        style = f"{values.get('class')} {values.get('style')}"
        token.is_verbatim = tag not in ("html", "body") and (
            values.get("translate") == "no" or bool(_VERBATIM_STYLE.search(style))
        )
        token.is_lettered = values.get("type") in ("a", "A") or "-alpha" in style

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._add(tag)

    def handle_endtag(self, tag: str) -> None:
        self._add(tag, -1)

    def handle_data(self, data: str) -> None:
        self._add()

    def handle_comment(self, data: str) -> None:
        self._add("!")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


@dataclass(frozen=True)
class _Run:
    """The text and inline elements between two block tags."""

    start: int
    prose: Prose
    bullet: str
    is_whole: bool
    """Whether it is all of a paragraph or a list item, and so may lack a full stop."""


def read_html(file: TextIO, name: str) -> Iterator[Block]:
    text = read_whole(file, name)
    runs = list(_runs(list(_folded(_tokens(text, name)))))
    position, line = 0, 1
    verdicts = select_prose(run.bullet + run.prose.text for run in runs)
    for run, is_prose in zip(runs, verdicts, strict=True):
        if is_prose and (run.is_whole or reads_as_sentences(run.prose.text)):
            yield Block(text[position : run.start])
            line += len(LINE_END.findall(text, position, run.start))
            yield (block := run.prose.block(f"{name}, line {line}"))
            line += len(LINE_END.findall(block.source))
            position = run.start + len(block.source)
    yield Block(text[position:])


def _tokens(text: str, name: str) -> list[_Token]:
    tokenizer = _Tokenizer(text)
    try:
        tokenizer.read()
    except AssertionError as error:  # how the parser refuses a declaration such as <![x
        raise SentpruneError(
            f"{name}, line {tokenizer.getpos()[0]} is not HTML ({error}). Correct or remove it."
        ) from None
    for token, following in itertools.pairwise([*tokenizer.tokens, _Token(len(text))]):
        token.source = text[token.start : following.start]
    return tokenizer.tokens


def _folded(tokens: Sequence[_Token]) -> Iterator[_Token]:
    """The tokens, with each element that is kept whole as a single one."""
    remaining = iter(tokens)
    for token in remaining:
        if token.step > 0 and (token.is_verbatim or token.tag in _COPIED or token.tag in _PINNED):
            inside, depth = [], 1
            for inner in remaining:
                inside.append(inner)
                depth += inner.step * (inner.tag == token.tag)
                # An inline element that is left open ends with its paragraph.
                if not depth or (token.tag in _PINNED and inner.tag in _PARAGRAPHS):
                    break
            if depth and inside and inside[-1].tag in _PARAGRAPHS:
                yield from (_Token(token.start, "div"), inside[-1])
                continue
            token.source += "".join(inner.source for inner in inside)
            token.shown = html.unescape("".join(inner.source for inner in inside if not inner.tag))
            token.step = 0
        yield token


def _runs(tokens: Sequence[_Token]) -> Iterator[_Run]:
    opener, inline, is_lettered = _Token(0, "p", 1), list[_Token](), False
    for token in [*tokens, _Token(0, "p", -1)]:
        if token.tag not in _BLOCKS:
            inline.append(token)
            continue
        has_text = any(not each.tag and each.source.strip() for each in inline)
        if has_text and not (opener.tag in _HEADINGS and opener.step > 0):
            bullet = ("A. " if is_lettered else "- ") if opener.tag == "li" else ""
            is_whole = opener.tag in _PARAGRAPHS and opener.step > 0 and token.tag != "br"
            yield _Run(*_prose(inline), bullet, is_whole)
        if token.tag in ("ol", "ul"):
            is_lettered = token.is_lettered
        opener, inline = token, []


def _prose(tokens: Sequence[_Token]) -> tuple[int, Prose]:
    """Where the prose of these tokens starts, and that prose. The space around it is left out."""
    filled = [index for index, token in enumerate(tokens) if token.source.strip(_SPACES)]
    tokens = tokens[filled[0] : filled[-1] + 1]
    start = tokens[0].start + len(tokens[0].source) - len(tokens[0].source.lstrip(_SPACES))
    tokens[0].source = tokens[0].source.lstrip(_SPACES)
    tokens[-1].source = tokens[-1].source.rstrip(_SPACES)
    prose = Prose()
    for token in tokens:
        if token.shown and token.shown.strip():
            prose.write_pinned(" ".join(token.shown.split()), token.source)
        elif token.step:
            prose.tag(token.source)
        elif token.tag:
            prose.mark(token.source)
        else:
            _write_text(prose, token.source)
    return start, prose


def _write_text(prose: Prose, source: str) -> None:
    position = 0
    for found in _SPELLED.finditer(source):
        prose.write(source[position : found.start()])
        position = found.end()
        if not found["entity"]:
            prose.line_break(found[0])
        elif (text := html.unescape(found[0])) != found[0]:
            prose.write(text, found[0])
        else:
            prose.write(text)
    prose.write(source[position:])
