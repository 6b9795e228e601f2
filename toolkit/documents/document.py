"""Opening a file or a string as a document: its blocks, and what it takes to write it back."""

import io
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sentprune.documents.block import Block
from sentprune.documents.formats import ReadOptions, read_blocks, refuse_unread, suffix_of
from sentprune.documents.word import WordFile
from sentprune.errors import SentpruneError
from sentprune.storage.files import byte_order_mark, decoded, display_name, open_bytes

Source = Path | bytes
"""A file, `-` for standard input, or the bytes of `--text`."""

_ZIP_MAGIC = b"PK\x03\x04"
_HEAD_BYTES = 200


@dataclass(frozen=True)
class Document:
    name: str
    input_format: str
    blocks: Iterator[Block]
    """Read lazily, and only once. Their sources add up to the document's text."""
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""
    word_file: WordFile | None = None


@contextmanager
def open_document(source: Source, options: ReadOptions, language: str) -> Iterator[Document]:
    path = source if isinstance(source, Path) else Path("--text")
    name, input_format = display_name(path), options.format_of(path)
    with (
        open_bytes(source)
        if isinstance(source, Path)
        else io.BufferedReader(io.BytesIO(source)) as stream
    ):
        mark = byte_order_mark(stream)
        head = stream.peek(_HEAD_BYTES)[len(mark) : _HEAD_BYTES]
        if input_format != "docx" or not head.startswith(_ZIP_MAGIC):
            refuse_unread(name, "" if options.input_format else suffix_of(path), head)
        if input_format == "docx":
            options.check(name, input_format)
            word_file = WordFile(stream, name)
            yield Document(name, input_format, word_file.blocks(), word_file=word_file)
            return
        with decoded(stream, name, options.encoding, newline="") as file:
            blocks = read_blocks(
                file,
                name,
                input_format,
                language=language,
                field=options.field,
                max_cps=options.max_cps,
            )
            yield Document(name, input_format, blocks, file.encoding, mark)


def text_document(text: str, name: str, options: ReadOptions, language: str) -> Document:
    """A document whose blocks add up to `text`, line ends included."""
    input_format = options.input_format or "text"
    if input_format == "docx":
        raise SentpruneError("A .docx is no string. Give its path to Compressor.compress_files.")
    try:
        refuse_unread(name, "", text.encode()[:_HEAD_BYTES])
    except UnicodeEncodeError as error:
        raise SentpruneError(
            f"Character {error.start} of {name} is half a surrogate pair. Decode the text with "
            "its real encoding."
        ) from None
    file = io.StringIO(text, newline="")
    # Python's "utf-8" leaves a byte order mark in the string.
    mark = [Block(file.read(1))] if text.startswith("\ufeff") else []
    blocks = read_blocks(
        file, name, input_format, language=language, field=options.field, max_cps=options.max_cps
    )
    return Document(name, input_format, itertools.chain(mark, blocks))
