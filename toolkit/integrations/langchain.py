"""A LangChain document compressor."""

import copy
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sentprune.api import Compressor
from sentprune.compressors.method import DEFAULT_MODEL
from sentprune.errors import import_extra, warn

if not TYPE_CHECKING:
    import_extra("langchain_core", "langchain")

from langchain_core.callbacks import Callbacks
from langchain_core.documents import BaseDocumentCompressor, Document

_NOT_OPTIONS = {"model", "parser", "ranker", "use_query"}
# LangChain runs batches in threads, and a process has one parser and one ranker.
_ONE_AT_A_TIME = threading.Lock()


class SentpruneCompressor(BaseDocumentCompressor):
    """Shortens retrieved documents to what bears on the query, under one budget for them all.

    Documents keep their order, id and metadata. One of which nothing stays is left out.

    Parameters
    ----------
    model, parser, ranker
        As for `Compressor.load`.
    use_query
        Whether to rank by the query, which needs the `query` extra.
    ratio, total_words, total_tokens, tokenizer, length, max_words, max_chars
        The budget, as for `Compressor.compress`.
    runs, keep, guards, input_format
        As for `Compressor.compress`.

    Examples
    --------
    >>> compressor = SentpruneCompressor(total_words=3, use_query=False)
    >>> found = [Document("The old mill closed.", metadata={"page": 7})]
    >>> (short,) = compressor.compress_documents(found, "What closed?")
    >>> short.page_content, short.metadata
    ('The mill closed.', {'page': 7})
    """

    model_config = {"extra": "forbid"}  # noqa: RUF012 (pydantic copies it)

    model: str | Path = DEFAULT_MODEL
    parser: str | None = None
    ranker: str | Path | Callable[[str, Sequence[str]], Sequence[float]] | None = None
    use_query: bool = True
    ratio: float | None = None
    total_words: int | None = None
    total_tokens: int | None = None
    tokenizer: str | Path | None = None
    length: Callable[[str], int] | None = None
    max_words: int | None = None
    max_chars: int | None = None
    runs: int = 1
    keep: str | Sequence[str] = ()
    guards: bool = True
    input_format: str = "text"
    _compressor: Compressor

    def model_post_init(self, context: Any, /) -> None:
        self._compressor = Compressor.load(self.model, parser=self.parser, ranker=self.ranker)
        self._compressor.compress_together([], **self._options)  # refuses bad options now

    @property
    def _options(self) -> dict[str, Any]:
        return {name: value for name, value in self if name not in _NOT_OPTIONS}

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        with _ONE_AT_A_TIME:
            results = self._compressor.compress_together(
                [document.page_content for document in documents],
                query=query if self.use_query and query.strip() else None,
                **self._options,
            )
        for message in dict.fromkeys(message for short in results for message in short.warnings):
            warn(message)
        return [
            document.model_copy(
                update={"page_content": short.text, "metadata": copy.copy(document.metadata)}
            )
            for document, short in zip(documents, results, strict=True)
            if short.text.strip() or not short.removed
        ]
