"""One call's model and options, applied to a document or to many strings."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sentprune.compressors.passage import Compression, Settings, warn_about
from sentprune.compressors.pipeline import Pipeline
from sentprune.compressors.streaming import WINDOWS_WORTH_A_POOL, windows
from sentprune.compressors.whole.ranker import Ranker
from sentprune.compressors.whole.total import WholeText
from sentprune.documents.block import Piece
from sentprune.documents.compressed_text import CompressedText
from sentprune.documents.document import Document, text_document
from sentprune.documents.formats import ReadOptions
from sentprune.documents.pieces import compress_document
from sentprune.documents.whole import WholeDocument, check_size
from sentprune.errors import collecting_warnings
from sentprune.workers import Pool

NamedText = tuple[str, str]


@dataclass(frozen=True)
class Job:
    pipeline: Pipeline
    ranker: Ranker
    settings: Settings
    reading: ReadOptions
    jobs: int | None = 1

    def pieces(self, document: Document) -> Iterator[Piece]:
        """The document's result, which streams unless a total or a query needs all of it."""
        pieces: Iterable[Piece]
        if self.settings.needs_whole_text:
            whole = WholeDocument.read(document, self.pipeline.language, limited=True)
            pieces = whole.fill(self._under_one_budget([whole], whole.name))
        else:
            compress = functools.partial(
                self.pipeline.compress_passages, settings=self.settings, jobs=self.jobs
            )
            pieces = compress_document(document, compress, self.pipeline.language)
        for piece in pieces:
            warn_about(piece.compressions)
            yield piece

    def each_text(self, texts: Iterable[NamedText]) -> Iterator[CompressedText]:
        """A result for each text, lazily and in order."""
        # Texts under a total share no batch, so none need wait for the next.
        batches = (
            ([text] for text in texts)
            if self.settings.needs_whole_text
            else windows(texts, lambda named: len(named[1]))
        )
        with Pool(self._each_of_batch, self.jobs) as pool:
            for results in pool.map(batches, min_items=WINDOWS_WORTH_A_POOL):
                yield from results

    def _each_of_batch(self, texts: Sequence[NamedText]) -> list[CompressedText]:
        if self.settings.needs_whole_text:
            return [self.texts_together([text])[0] for text in texts]
        read = [self._read(*text) for text in texts]
        found = self.pipeline.compress_texts([whole.passages for whole, _ in read], self.settings)
        return [_result(*each, own) for each, own in zip(read, found, strict=True)]

    def texts_together(self, texts: Sequence[NamedText]) -> list[CompressedText]:
        """A result for each text. A warning about their budget is in all of them."""
        name = texts[0][0] if len(texts) == 1 else "the texts"
        if self.settings.needs_whole_text:
            check_size(name, sum(len(text) for _, text in texts))
        read = [self._read(*text) for text in texts]
        shared: list[str] = []
        with collecting_warnings(shared):
            found = iter(self._under_one_budget([whole for whole, _ in read], name))
        return [_result(whole, [*warnings, *shared], found) for whole, warnings in read]

    def _read(self, name: str, text: str) -> tuple[WholeDocument, list[str]]:
        warnings: list[str] = []
        with collecting_warnings(warnings):
            document = text_document(text, name, self.reading, self.pipeline.language)
            return WholeDocument.read(document, self.pipeline.language), warnings

    def _under_one_budget(self, documents: Sequence[WholeDocument], name: str) -> list[Compression]:
        passages = list(itertools.chain.from_iterable(whole.passages for whole in documents))
        if not self.settings.needs_whole_text:
            return list(self.pipeline.compress_passages(passages, self.settings, self.jobs))

        def render(compressions: Sequence[Compression]) -> list[str]:
            remaining = iter(compressions)
            return [whole.spell(remaining) for whole in documents]

        text = WholeText(self.pipeline, self.ranker, self.settings, name, passages, render)
        return text.compress()


def _result(
    whole: WholeDocument, warnings: list[str], compressions: Iterable[Compression]
) -> CompressedText:
    with collecting_warnings(warnings):
        pieces = whole.fill(compressions)
        warn_about(pair for piece in pieces for pair in piece.compressions)
    return CompressedText.from_pieces(pieces, warnings)
