"""Reading text as people save it, and writing files whole or not at all."""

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
from typing import IO, BinaryIO, TextIO, cast

from sentprune.errors import SentpruneError

STDIN = Path("-")
_GZIP_MAGIC = b"\x1f\x8b"
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252"), error.end


# Detectors want the whole file; deciding byte by byte lets input stream.
codecs.register_error("sentprune-cp1252", _as_cp1252)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Stream UTF-8, Windows-1252 or marked UTF-16 text, gzipped or not; `-` is standard input.

    Every kind of line end reads as a newline.
    """
    name = "Standard input" if path == STDIN else str(path)
    unreadable = SentpruneError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    with ExitStack() as stack:
        try:
            source = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise SentpruneError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        try:
            stream = io.BufferedReader(cast(io.RawIOBase, source))
            stack.callback(stream.detach)
            if stream.peek(2).startswith(_GZIP_MAGIC):
                stream = io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=stream)))
            head = stream.peek(4)
            wide = next((codec for mark, codec in _MARKS.items() if head.startswith(mark)), None)
            if not wide and b"\0" in head:
                raise unreadable
            text = io.TextIOWrapper(
                stream, wide or "utf-8-sig", "strict" if wide else "sentprune-cp1252"
            )
            stack.callback(text.detach)
            yield text
        except UnicodeDecodeError:
            raise unreadable from None
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise SentpruneError(f"{name} is a damaged gzip file. Copy it again.") from None


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "sentprune-cp1252")


def read_text(path: Path) -> str:
    with open_text(path) as file:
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
def open_output(path: Path | None) -> Iterator[IO[str]]:
    """Standard output, or a UTF-8 file that replaces `path` atomically."""
    if path is None or path == STDIN:
        yield sys.stdout
        return
    with replace_bytes(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


def write_text(path: Path, text: str) -> None:
    with open_output(path) as file:
        file.write(text)
