"""Word's .docx: the text of runs is cut where it stands, or marked as tracked changes."""

import copy
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Block, Piece, joined
from sentprune.documents.paragraphs import select_prose
from sentprune.documents.prose import Prose
from sentprune.documents.sentences import reads_as_sentences
from sentprune.errors import SentpruneError, import_extra

MAX_FILE_BYTES = 500_000_000
MAX_XML_BYTES = 50_000_000

Element = Any  # of lxml, which comes with the extra

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_AUTHOR = "sentprune"
_COPIED_STYLE = re.compile(
    r"(?i)heading|title|toc |index |bibliography|code|source|preformatted|verbatim|macro|html"
)
_MONOSPACE = re.compile(r"(?i)courier|consolas|menlo|monaco|\bmono\b|console|\bcode\b")
_BREAKS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n"}
_SHOWN_AS = {f"{_W}noBreakHyphen": "-", f"{_W}softHyphen": "\u00ad", f"{_W}sym": "?"}
_ANCHORS = {f"{_W}footnoteReference", f"{_W}endnoteReference"}


@dataclass
class _Segment:
    """A paragraph, or the part of one between its tabs and line breaks."""

    where: str
    bullet: str = ""
    is_body: bool = True
    """False for a heading, for code, and for other styles that hold no running prose."""
    is_whole: bool = True
    """Whether it may lack a full stop, which a table's cell or a part of a paragraph may not."""
    ending: str = "\n"
    prose: Prose = field(default_factory=Prose)
    texts: list[tuple[Element, int]] = field(default_factory=list)
    """The `w:t` elements that may be cut, each with its offset in the prose."""


class WordFile:
    """A document's paragraphs as blocks of plain text, and the document with their cuts."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        docx = import_extra("docx", "docx")
        self._data = stream.read(MAX_FILE_BYTES + 1)
        try:
            self._check_size(name)
            self._document = docx.Document(io.BytesIO(self._data))
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError, RuntimeError):
            raise SentpruneError(
                f"{name} is not a Word document, or is damaged. Save it again as .docx."
            ) from None
        styles = self._document.styles.element.iterchildren(f"{_W}style")
        self._styles = {style.get(f"{_W}styleId"): style for style in styles}
        self._field_depth = 0
        paragraphs = self._document.element.xpath(".//w:p[not(ancestor::w:txbxContent)]")
        self._segments = [
            segment
            for number, paragraph in enumerate(paragraphs, 1)
            for segment in self._read(paragraph, f"{name}, paragraph {number}")
        ]

    def _check_size(self, name: str) -> None:
        if len(self._data) <= MAX_FILE_BYTES:
            members = zipfile.ZipFile(io.BytesIO(self._data)).infolist()
            xml = sum(member.file_size for member in members if member.filename.endswith(".xml"))
            if xml <= MAX_XML_BYTES and sum(m.file_size for m in members) <= MAX_FILE_BYTES:
                return
        raise SentpruneError(
            f"{name} unpacks to over {MAX_FILE_BYTES // 10**6} MB, or to over "
            f"{MAX_XML_BYTES // 10**6} MB of XML. Split it into smaller files."
        )

    def blocks(self) -> Iterator[Block]:
        verdicts = select_prose(each.bullet + each.prose.text for each in self._segments)
        for segment, is_prose in zip(self._segments, verdicts, strict=True):
            text = segment.prose.text
            if is_prose and segment.is_body and (segment.is_whole or reads_as_sentences(text)):
                yield joined([segment.prose.block(segment.where), Block(segment.ending)])
            else:
                yield Block(text + segment.ending)

    def save(self, pieces: Iterable[Piece], file: BinaryIO, *, tracked: bool) -> None:
        """Write the document with the cuts of `pieces`, one for each of its blocks."""
        used = self._document.element.xpath(".//@w:id")
        ids = itertools.count(max((int(each) for each in used if each.isdigit()), default=0) + 1)
        is_changed = False
        for segment, piece in zip(self._segments, pieces, strict=True):
            if piece.text != piece.source:
                _cut(segment, piece.compressions[0][1], ids if tracked else None)
                is_changed = True
        if not is_changed:
            file.write(self._data)
            return
        # python-docx would write every part anew, so the others are copied from the archive.
        part, archive = self._document.part, io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(self._data)) as old, zipfile.ZipFile(archive, "w") as new:
            for member in old.infolist():
                is_main = member.filename == part.partname.membername
                new.writestr(copy.copy(member), part.blob if is_main else old.read(member))
        file.write(archive.getbuffer())

    def _read(self, paragraph: Element, where: str) -> list[_Segment]:
        style = _value(paragraph, "pPr/pStyle")
        bullet = "- " if _find(paragraph, "pPr/numPr") is not None else ""
        is_body = not self._is_copied_style(style) and _find(paragraph, "pPr/outlineLvl") is None
        is_whole = paragraph.getparent().tag != f"{_W}tc"
        segments = [_Segment(where, bullet, is_body, is_whole)]
        for element, may_cut in self._content(paragraph):
            segment, prose = segments[-1], segments[-1].prose
            if element.tag in _BREAKS:
                segment.ending, segment.is_whole = _BREAKS[element.tag], False
                segments.append(_Segment(where, "", is_body, is_whole=False))
            elif element.tag in _ANCHORS:  # a note stays with the word that it is on
                if word := re.search(r"\w+\W*$", prose.text[-100:]):
                    prose.pinned.append((prose.length - len(word[0]), prose.length))
            elif may_cut and element.tag == f"{_W}t":
                segment.texts.append((element, prose.length))
                prose.write(element.text or "")
            elif text := _SHOWN_AS.get(element.tag) or element.text:
                prose.write_pinned(text, text)
        return segments

    def _content(self, paragraph: Element) -> Iterator[tuple[Element, bool]]:
        """What a paragraph shows, in order, and whether each may be cut.

        Only its own plain runs may: not links, fields, formulas, code or others' tracked changes.
        """
        for child in paragraph.iterchildren("*"):
            if child.tag == f"{_W}r":
                is_plain = self._is_plain(child)
                for element in child.iterchildren(
                    f"{_W}t", f"{_W}fldChar", *_BREAKS, *_SHOWN_AS, *_ANCHORS
                ):
                    step = {"begin": 1, "end": -1}.get(element.get(f"{_W}fldCharType"), 0)
                    self._field_depth = max(self._field_depth + step, 0)
                    yield element, is_plain and not self._field_depth
            elif child.tag != f"{_W}moveFrom":
                yield from ((element, False) for element in child.iter(f"{_W}t", f"{_MATH}t"))

    def _is_plain(self, run: Element) -> bool:
        is_special = any(_find(run, f"rPr/{name}") is not None for name in ("vanish", "strike"))
        is_raised = _value(run, "rPr/vertAlign") in ("superscript", "subscript")
        is_code = _is_monospace(run) or self._is_copied_style(_value(run, "rPr/rStyle"))
        return not (is_special or is_raised or is_code)

    def _is_copied_style(self, style_id: str) -> bool:
        style = self._styles.get(style_id)
        name = style_id if style is None else _value(style, "name")
        return bool(_COPIED_STYLE.search(name)) or (style is not None and _is_monospace(style))


def _find(element: Element, path: str) -> Element | None:
    return element.find("/".join(_W + step for step in path.split("/")))


def _value(element: Element, path: str, attribute: str = "val") -> str:
    found = _find(element, path)
    return "" if found is None else str(found.get(_W + attribute, ""))


def _is_monospace(element: Element) -> bool:
    return bool(_MONOSPACE.search(_value(element, "rPr/rFonts", "ascii")))


def _cut(segment: _Segment, compression: Compression, ids: Iterator[int] | None) -> None:
    """Put the compression in the segment's runs; with `ids` to number them, as tracked changes."""
    becomes = [""] * len(compression.source)
    for character, origin in zip(compression.text, compression.origins, strict=True):
        becomes[origin] += character
    for element, start in segment.texts:
        old = element.text or ""
        new = becomes[start : start + len(old)]
        if "".join(new) == old:
            continue
        if ids is None:
            _set_text(element, "".join(new))
            continue
        run = _isolate(element)
        for kind, text, offset in _changes(old, new):
            changed = copy.deepcopy(run)
            _set_text(changed[-1], text)
            if kind:
                changed = _tracked(changed, kind, next(ids), _author(compression, start + offset))
            run.addprevious(changed)
        run.getparent().remove(run)


def _changes(old: str, new: Sequence[str]) -> Iterator[tuple[str, str, int]]:
    """Each stretch of `old` that stays (""), goes ("del") or is added ("ins"), and its offset."""
    for stays, group in itertools.groupby(range(len(old)), lambda at: old[at] == new[at]):
        offsets = list(group)
        start, end = offsets[0], offsets[-1] + 1
        yield "" if stays else "del", old[start:end], start
        if not stays and (added := "".join(new[start:end])):
            yield "ins", added, start


def _author(compression: Compression, offset: int) -> str:
    """Word can show and accept changes by author, so the grade is part of the name."""
    removal = next((each for each in compression.removed if each.end > offset), None)
    is_near = removal is not None and removal.start <= offset + 1
    return f"{_AUTHOR} ({removal.grade})" if removal and is_near and removal.grade else _AUTHOR


def _isolate(element: Element) -> Element:
    """Split the run that holds `element` so that it holds nothing else, and return it."""
    run = element.getparent()
    before = [each for each in element.itersiblings(preceding=True) if each.tag != f"{_W}rPr"]
    for content, add in (
        (before[::-1], run.addprevious),
        (list(element.itersiblings()), run.addnext),
    ):
        if content:
            part = run.makeelement(run.tag, run.attrib)
            part.extend([*map(copy.deepcopy, run.findall(f"{_W}rPr")), *content])
            add(part)
    return run


def _tracked(run: Element, kind: str, number: int, author: str) -> Element:
    if kind == "del":
        run[-1].tag = f"{_W}delText"
    change = run.makeelement(_W + kind, {f"{_W}id": str(number), f"{_W}author": author})
    change.append(run)
    return change


def _set_text(element: Element, text: str) -> None:
    element.text = text
    element.set(_XML_SPACE, "preserve")
