"""Marking the lines of a text that are code, data or logs, by their look and their context.

A docstring or a comment reads as sentences, so it is known only by where it stands: between
delimiters, indented under code, or among lines of code.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from sentprune.documents.markup import TAG
from sentprune.documents.sentences import ends_sentence, has_grammar, is_log_entry, looks_like_code

# A run of lines without a blank one is cut at a sentence end once it is this long.
_STRETCH_CHARS = 10_000
# A text that opens with this many lines of code is probably a source file.
_SOURCE_FILE_LINES = 10
_WRAPPED_LINE_CHARS = 40

_OPTION = (
    r"\(?(?:[A-Ha-z]|[ivx]+)\)|(?:[A-Ia-h]|II+|IV)\.|[A-H]:|\[[A-H]\]|(?:Option|Choice) \w[.:)]"
)
LEAD = re.compile(
    r"(?P<margin>\s*(?:>\s*)*)"
    rf"(?P<bullet>(?:[-*+•‣◦▪–:]|\d{{1,3}}(?:\.\d+)*[.)]|\(\d{{1,3}}\)|\[\^\w+\]:|{_OPTION})\s+"
    r"(?:\[[ xX]\]\s+)?)?"
)
"""What comes before the text of a line: its indent or `>` margin, and a list's bullet."""
LABEL = re.compile(r"[A-Z][\w-]*(?: \d+)?:(?=\s|$)")
"""A word that heads a line, as in "Note:", "User:" and "Step 2:"."""
_OPTION_START = re.compile(rf"(?:{_OPTION})\s")
_FRAME = re.compile(r"#{1,6}\s.*|([-=~^*_#])(?: ?\1){2,}|\{\{?[^{}\"]*\}\}?|\[/?[A-Z_!]+\]|")
_FENCE = re.compile(r"(?P<fence>`{3,}(?=[^`]*$)|^~{3,}(?=\s*[\w{]|$))")

# What opens a block that is copied, and what closes it. These count at the start of any line.
_BLOCKS = {
    r"<(script|style|pre|code|textarea|svg|math)\b": r"</{0}\s*>",
    r"\\begin\{(?!document|abstract|itemize|enumerate|quote)([\w*]+)\}": r"\\end\{{{0}\}}",
    r"\{%-? *(raw|comment|highlight|verbatim)\b": r"end{0}",
    r"=(?:pod|head\d|begin|item|over)\b": r"^=(?:cut|end)\b",
    r"\#if 0\b": r"^\#endif",
    r"<\?xml\b": r"^</",
    r"<\?php\b": r"\?>",
    r"-----BEGIN\b": r"-----END",
    r"\\\[(?=\s|$)": r"\\\]",
    r"\(\*": r"\*\)",
    r"\{-": r"-\}}",
    r"<\#": r"\#>",
    r"--\[\[": r"\]\]",
    r"%%": r"%%",
}
# These count anywhere in a line of code too, and at the end of a line of prose.
_STRINGS_AND_COMMENTS = {
    r"(\"\"\"|''')": "{0}",
    r"(?<![\w\"'/*.])/\*(?![).,])": r"\*/",
    r"<!--": r"-->",
    r"<!\[CDATA\[": r"\]\]>",
    r"\{\#(?=\s|$)": r"\#\}}",
    r"(\$\w*\$)": "{0}",
    r"<<[-~<]?[\"']?([A-Z_]{2,})\b(?!>)": r"^\s*{0}\b",
    r"(?:[=(,]|\breturn|\becho|\bIS)\s*\w{0,4}([`\"'])(?!\1\1)": r"(?<!\\){0}",
}
_DELIMITERS = [
    *((re.compile(rf"^\s*{opener}"), closer) for opener, closer in _BLOCKS.items()),
    *((re.compile(opener), closer) for opener, closer in _STRINGS_AND_COMMENTS.items()),
]
_OPENER_SIGN = re.compile(r"""[<\\{=#*%$`"]|--|'''|[\s(,]\w{0,4}'(?!s\b)""")
_LANGUAGE = re.compile(r"[\w+#-]*")
_LINE_COMMENT = re.compile(r"(?:#(?!if)|//|--(?!\[)|;)")
_MAX_SCANNED_CHARS = 2000


class Kind(Enum):
    BLANK = auto()
    TEXT = auto()
    """It may be prose; its paragraph decides."""
    CODE = auto()
    LOG = auto()
    """A program's output, in which a message may follow on a line of its own."""
    FENCED = auto()
    OPTION = auto()
    """One of the answers to a question, which differ in just the details that would go."""
    FRAME = auto()
    """A heading, a rule or a tag. It is copied, but says nothing about the lines around it."""


@dataclass(slots=True)
class Line:
    number: int
    margin: str
    bullet: str
    text: str
    end: str
    kind: Kind

    @property
    def source(self) -> str:
        return self.margin + self.bullet + self.text + self.end

    @property
    def width(self) -> int:
        return len(self.margin) + len(self.bullet) + len(self.text)

    @property
    def is_code(self) -> bool:
        return self.kind in (Kind.CODE, Kind.LOG)


def classify_lines(sources: Iterable[str]) -> Iterator[list[Line]]:
    """The lines with their kinds, in stretches that end at a blank line or a fence."""
    context = _Context()
    stretches = itertools.chain(_stretches(_lines(sources)), [[]])
    for stretch, following in itertools.pairwise(stretches):
        context.apply(stretch, following)
        yield stretch


def _lines(sources: Iterable[str]) -> Iterator[Line]:
    """Each line by its own look, or as part of a fenced block, a long string or a comment."""
    closer: re.Pattern[str] | None = None
    inside, above = Kind.CODE, Line(0, "", "", "", "", Kind.BLANK)
    for number, source in enumerate(sources, 1):
        filled = source.rstrip()
        lead = LEAD.match(filled)
        assert lead is not None
        text = filled[lead.end() :]
        line = Line(
            number, lead["margin"], lead["bullet"] or "", text, source[len(filled) :], inside
        )
        if closer is not None:
            if closed := closer.search(filled):
                closer = _unclosed(filled, closed.end(), is_code=inside is Kind.CODE)
                inside = Kind.CODE
        elif (fence := _FENCE.search(text)) and _opens_fence(fence, above):
            mark = fence["fence"]
            closer = re.compile(rf"(?:^[\s>]*|(?<![`~\s])){mark}+$")
            line.kind = inside = Kind.FENCED
        else:
            line.kind = _kind_by_look(line, above)
            if not _LINE_COMMENT.match(text) and (
                closer := _unclosed(text, 0, is_code=line.kind is Kind.CODE)
            ):
                line.kind = Kind.CODE
        yield (above := line)


def _opens_fence(fence: re.Match[str], above: Line) -> bool:
    mark, text = fence["fence"], fence.string
    if text == mark and mark.startswith("~"):  # under a line, a long one underlines it
        return above.kind is Kind.BLANK or len(mark) <= 4
    return not fence.start() or bool(_LANGUAGE.fullmatch(text.partition("```")[2]))


def _kind_by_look(line: Line, above: Line) -> Kind:
    if not line.text and not line.bullet:
        return Kind.BLANK
    if ">>>" in line.margin:
        return Kind.LOG
    if _OPTION_START.match(line.bullet) or _OPTION_START.match(line.text):
        return Kind.OPTION
    if is_log_entry(line.text):
        return Kind.LOG
    if _FRAME.fullmatch(TAG.sub("", line.text).strip()):
        return Kind.FRAME
    continues = (
        above.kind is Kind.TEXT
        and len(above.text) >= _WRAPPED_LINE_CHARS
        and not (ends_sentence(above.text) or above.text.endswith(":") or line.bullet)
        and (len(line.text) >= _WRAPPED_LINE_CHARS or ends_sentence(line.text))
    )
    return Kind.CODE if looks_like_code(line.text, continues=continues) else Kind.TEXT


def _unclosed(text: str, position: int, *, is_code: bool) -> re.Pattern[str] | None:
    """The pattern that closes what `text` opens from `position` on and leaves open."""
    while len(text) - position <= _MAX_SCANNED_CHARS and _OPENER_SIGN.search(text, position):
        found = [(at, end) for opener, end in _DELIMITERS if (at := opener.search(text, position))]
        if not found:
            break
        opening, end = min(found, key=lambda pair: pair[0].start())
        closer = re.compile(end.format(*map(re.escape, opening.groups())))
        if closed := closer.search(text, opening.end()):
            position = closed.end()
        elif (
            is_code or not opening.start() or (opening.end() == len(text) and " " not in opening[0])
        ):
            return closer
        else:
            position = opening.end()
    return None


def _stretches(lines: Iterable[Line]) -> Iterator[list[Line]]:
    stretch: list[Line] = []
    size = 0
    for line in lines:
        if stretch:
            last = stretch[-1]
            is_long = size > _STRETCH_CHARS and (
                size > 2 * _STRETCH_CHARS or ends_sentence(last.text)
            )
            if is_long or (last.kind in (Kind.BLANK, Kind.FENCED) and line.kind is not last.kind):
                yield stretch
                stretch, size = [], 0
        stretch.append(line)
        size += len(line.source)
    if stretch:
        yield stretch


class _Context:
    """What the stretches so far say about the next one."""

    def __init__(self) -> None:
        self._parents: list[tuple[int, Line]] = []
        self._code_lines = 0
        self._has_prose = self._in_log = self._after_question = False

    @property
    def _in_source_file(self) -> bool:
        return self._in_log or (not self._has_prose and self._code_lines >= _SOURCE_FILE_LINES)

    def apply(self, stretch: Sequence[Line], following: Sequence[Line]) -> None:
        """Change the kind of each line of text that belongs to the code or options around it."""
        only_code_yet = self._code_lines > 0 and not self._has_prose
        has_keys = only_code_yet or _has_code(stretch) or _is_record(stretch)
        for above, line in zip([None, *stretch], stretch, strict=False):
            if line.kind is not Kind.BLANK:
                parent = self._parent(line)
                if line.kind is Kind.TEXT:
                    line.kind = self._inherited(line, above, parent, has_keys=has_keys)
                if not line.bullet and parent is None:
                    self._after_question = line.kind is Kind.TEXT and line.text.endswith("?")
        is_surrounded = self._in_source_file and (_has_code(stretch) or _has_code(following))
        self._code_lines += sum(line.is_code for line in stretch)
        has_log = any(line.kind is Kind.LOG for line in stretch)
        self._in_log |= has_log
        if is_surrounded:
            _mark_as_code(stretch)
        elif has_log or ((only_code_yet or _has_code(stretch)) and not _is_mostly_prose(stretch)):
            _mark_as_code(_without_prose_edges(stretch, keeps_end=not self._in_source_file))
        if any(line.kind is Kind.TEXT and has_grammar(line.text) for line in stretch):
            self._has_prose, self._in_log = True, has_log

    def _parent(self, line: Line) -> Line | None:
        """The nearest line above with less indent. A bullet counts as half a step."""
        indent = line.margin.rpartition("> ")[2].strip(">")
        depth = 2 * len(indent.expandtabs(4)) + bool(line.bullet)
        while self._parents and self._parents[-1][0] >= depth:
            self._parents.pop()
        parent = self._parents[-1][1] if self._parents else None
        self._parents.append((depth, line))
        if parent and self._parents[-2][0] == depth - 1 and not parent.text.endswith(":"):
            return None
        return parent

    def _inherited(
        self, line: Line, above: Line | None, parent: Line | None, *, has_keys: bool
    ) -> Kind:
        is_labelled = bool(LABEL.match(line.text))
        if parent and (parent.is_code or parent.text.endswith("::")):
            return Kind.CODE
        if is_labelled and has_keys:
            return Kind.CODE
        if (parent and parent.kind is Kind.OPTION) or (line.bullet and self._after_question):
            return Kind.OPTION
        if above and not line.bullet and not is_labelled:
            if above.is_code and not TAG.sub("", line.text).lstrip("* ")[:1].isupper():
                return Kind.CODE
            if above.kind is Kind.OPTION and not ends_sentence(above.text):
                return Kind.OPTION
        return Kind.TEXT


def _has_code(lines: Iterable[Line]) -> bool:
    return any(line.is_code for line in lines)


def _is_record(stretch: Sequence[Line]) -> bool:
    """Whether its labels are keys, as in YAML: two have bare values, or one is under another."""
    labelled = [line for line in stretch if LABEL.match(line.text) and not line.text.endswith(":")]
    bare = sum(not has_grammar(line.text) and not ends_sentence(line.text) for line in labelled)
    return bare > 1 or any(
        not line.bullet and len(line.margin) > len(above.margin)
        for above, line in itertools.pairwise(labelled)
    )


def _is_mostly_prose(stretch: Sequence[Line]) -> bool:
    text = [line for line in stretch if line.kind is Kind.TEXT or line.is_code]
    prose = sum(len(line.text) for line in text if not line.is_code and has_grammar(line.text))
    return 2 * prose > sum(len(line.text) for line in text)


def _without_prose_edges(stretch: Sequence[Line], *, keeps_end: bool) -> Sequence[Line]:
    """The stretch less the sentences that lead up to its code, and those that follow it."""
    start = _sentence_count(stretch)
    return stretch[start : len(stretch) - keeps_end * _sentence_count(stretch[start:][::-1])]


def _sentence_count(lines: Iterable[Line]) -> int:
    """How many lines from the first on may be prose; none unless one has function words."""

    def may_be_prose(line: Line) -> bool:
        is_closed = ends_sentence(line.text) and not line.text.endswith("...")
        is_wordy = line.kind is not Kind.TEXT or is_closed or has_grammar(line.text)
        return is_wordy and not line.is_code

    edge = list(itertools.takewhile(may_be_prose, lines))
    return len(edge) if any(has_grammar(line.text) for line in edge) else 0


def _mark_as_code(lines: Iterable[Line]) -> None:
    for line in lines:
        if line.kind is Kind.TEXT:
            line.kind = Kind.CODE
