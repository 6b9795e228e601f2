"""Compressing files: each is read, compressed and written back as it was saved."""

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from sentprune.documents.block import Piece
from sentprune.documents.document import Document, Source, open_document
from sentprune.documents.formats import RECORD_FORMATS, ReadOptions
from sentprune.documents.targets import Target
from sentprune.documents.views import show
from sentprune.documents.wrapping import LINE_END
from sentprune.errors import SentpruneError, warn
from sentprune.progress import track
from sentprune.storage.files import replace_packed


@dataclass(frozen=True)
class FileCompressor:
    compress: Callable[[Document], Iterator[Piece]]
    options: ReadOptions
    language: str
    output_format: str = "text"

    def write_all(self, targets: Sequence[Target]) -> None:
        """Write each target. Among several, one that fails is named and the others go on."""
        if len(targets) == 1:
            self._write(targets[0])
            return
        failed = 0
        for target in targets:
            try:
                self._for_one_of_many(target)._write(target)
            except SentpruneError as error:
                warn(str(error))
                failed += 1
        if failed:
            raise SentpruneError(
                f"{failed} of {len(targets)} files could not be compressed, for the reasons "
                "above. The others were written."
            )

    def _for_one_of_many(self, target: Target) -> "FileCompressor":
        """Among files of several formats, --field is for those that hold records."""
        (path,) = target.sources
        if isinstance(path, bytes) or self.options.format_of(path) in RECORD_FORMATS:
            return self
        return replace(self, options=replace(self.options, field=None))

    def _write(self, target: Target) -> None:
        if target.path is None:
            self._print(target.sources)
            return
        with replace_packed(target.path) as file:
            if target.is_word:
                self._save_word(target.sources[0], file)
            else:
                self._save_text(target.sources, file)

    def _print(self, sources: Sequence[Source]) -> None:
        is_terminal, last = sys.stdout.isatty(), "\n"
        for _, text in self._texts(sources, is_terminal=is_terminal):
            sys.stdout.write(last := LINE_END.sub("\n", text))
        if is_terminal and not last.endswith("\n"):
            sys.stdout.write("\n")

    def _save_word(self, source: Source, file: BinaryIO) -> None:
        with open_document(source, self.options, self.language) as document:
            assert document.word_file is not None
            pieces = track(self.compress(document), document.name, "passages")
            document.word_file.save(pieces, file, tracked=self.output_format == "diff")

    def _save_text(self, sources: Sequence[Source], file: BinaryIO) -> None:
        """A shorter text takes the encoding and byte order mark of the first source."""
        encoder = None
        for document, text in self._texts(sources, is_terminal=False):
            if encoder is None:
                is_copy = self.output_format == "text"
                file.write(document.byte_order_mark * is_copy)
                encoder = codecs.getincrementalencoder(document.encoding if is_copy else "utf-8")()
            try:
                file.write(encoder.encode(text))
            except UnicodeEncodeError as error:
                raise SentpruneError(
                    f"The result of {document.name} has {error.object[error.start]!r}, which the "
                    "output's encoding lacks. Save the input as UTF-8."
                ) from None
        if encoder is not None:
            file.write(encoder.encode("", final=True))

    def _texts(
        self, sources: Sequence[Source], *, is_terminal: bool
    ) -> Iterator[tuple[Document, str]]:
        """The output bit by bit, with the document that each bit is of."""
        headers: list[Sequence[str]] = []
        for source in sources:
            with open_document(source, self.options, self.language) as document:
                pieces: Iterable[Piece] = self.compress(document)
                if not is_terminal:
                    pieces = track(pieces, document.name, "passages")
                if self.output_format == "text":
                    pieces = _under_one_header(pieces, headers, document.name)
                line_end, last = None, "\n"
                if document.byte_order_mark and not is_terminal:
                    yield document, ""  # so that a file of nothing but its mark keeps it
                for piece in pieces:
                    if text := show(piece, self.output_format, is_terminal=is_terminal):
                        yield document, (last := text)
                        line_end = line_end or LINE_END.search(text)
                if len(sources) > 1 and not last.endswith(("\n", "\r")):
                    yield document, line_end[0] if line_end else "\n"


def _under_one_header(
    pieces: Iterable[Piece], headers: list[Sequence[str]], name: str
) -> Iterator[Piece]:
    """The pieces, less a table's header if one is in `headers` already."""
    for piece in pieces:
        if piece.block.header is not None:
            headers.append(piece.block.header)
            if headers[-1] != headers[0]:
                raise SentpruneError(
                    f"{name} has other columns or another separator than the table before it, so "
                    "they cannot share one output. Name a folder with -o."
                )
            if len(headers) > 1:
                continue
        yield piece
