"""Reading text files, and writing files whole or not at all."""

import codecs
import gzip
import io
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, TextIO, cast

from sentprune.errors import SentpruneError

STDIN = Path("-")
_GZIP_MAGIC = b"\x1f\x8b"
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def display_name(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


@contextmanager
def open_bytes(path: Path) -> Iterator["io.BufferedReader[Any]"]:
    """Stream a file's bytes, unpacked if it is gzipped; `-` is standard input."""
    with ExitStack() as stack:
        try:
            source = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise SentpruneError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        stream = io.BufferedReader(cast(io.RawIOBase, source))
        stack.callback(stream.detach)
        try:
            if stream.peek(2).startswith(_GZIP_MAGIC):
                yield io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=stream)))
            else:
                yield stream
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise SentpruneError(
                f"Cannot read {display_name(path)}: it is a damaged gzip file. Copy it again."
            ) from None


def byte_order_mark(stream: "io.BufferedReader[Any]") -> bytes:
    """The mark at the start of `stream`, if it has one. Nothing is consumed."""
    return next(filter(stream.peek(4).startswith, _BYTE_ORDER_MARKS), b"")


@contextmanager
def decoded(
    stream: "io.BufferedReader[Any]",
    name: str,
    encoding: str | None = None,
    *,
    newline: str | None = None,
    errors: str = "strict",
) -> Iterator[TextIO]:
    """The text of `stream` after any byte order mark, which outranks `encoding`."""
    mark = stream.read(len(byte_order_mark(stream)))
    codec = _BYTE_ORDER_MARKS.get(mark) or _codec_name(encoding or "utf-8")
    unreadable = SentpruneError(
        f"Cannot read {name}: it is not {codec.upper()} text. "
        + (
            "Save it again as UTF-8."
            if mark
            else "Name its encoding, which for a file from Windows is likely --encoding cp1252, "
            "or save it as UTF-8."
        )
    )
    if not codec.startswith(("utf-16", "utf-32")) and b"\0" in stream.peek(1):
        raise unreadable
    text = io.TextIOWrapper(stream, codec, errors, newline)
    try:
        yield text
    except UnicodeError as error:
        if isinstance(error, UnicodeEncodeError):
            raise
        raise unreadable from None
    finally:
        text.detach()


def _codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # unlike a look-up, this refuses codecs such as base64
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise SentpruneError(
            f"Unknown encoding {encoding!r}. Give a name such as utf-8, cp1252 or shift_jis."
        ) from None


@contextmanager
def open_text(
    path: Path, encoding: str | None = None, *, errors: str = "strict"
) -> Iterator[TextIO]:
    """Stream a text file, gzipped or not; `-` is standard input.

    It is decoded as its byte order mark declares, or else as `encoding`, or else as UTF-8.
    Every kind of line end reads as a newline. `errors` is as for `open`.
    """
    with (
        open_bytes(path) as stream,
        decoded(stream, display_name(path), encoding, errors=errors) as text,
    ):
        yield text


def read_text(path: Path, encoding: str | None = None, *, errors: str = "strict") -> str:
    with open_text(path, encoding, errors=errors) as file:
        return file.read()


def check_writable(path: Path) -> None:
    """Fail now, before long work, if `path` could not be written after it."""
    if path.is_dir():
        raise SentpruneError(f"Cannot write {path}: it is a folder. Name a file.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(path if path.exists() else folder, os.W_OK):
        raise SentpruneError(f"Cannot write {path}: no file may be made there. Name another path.")


@contextmanager
def replace_bytes(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended without an error."""
    check_writable(path)
    if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("xb")
    except OSError as error:
        raise SentpruneError(f"Cannot write {path}: {error.strerror}. Name another path.") from None
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replace_packed(path: Path) -> Iterator[BinaryIO]:
    """As `replace_bytes`, but what is written under a `.gz` name is gzipped."""
    with replace_bytes(path) as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        # Without a name and a time in the header, the same content gives the same bytes.
        with gzip.GzipFile("", "wb", fileobj=file, mtime=0) as packed:
            yield cast(BinaryIO, packed)


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[str]]:
    """Standard output, or a UTF-8 file that replaces `path` atomically."""
    if path is None or path == STDIN:
        yield sys.stdout
        return
    with replace_packed(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


def write_text(path: Path, text: str) -> None:
    with open_output(path) as file:
        file.write(text)
