"""The Python API."""

import functools
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TextIO

from sentprune.compressors.method import DEFAULT_MODEL, shipped_models
from sentprune.compressors.passage import Settings, warn_about
from sentprune.compressors.pipeline import Pipeline
from sentprune.documents import Piece, compress_document
from sentprune.errors import SentpruneError


class Compressor:
    """A loaded model, to compress many texts with.

    >>> short = Compressor.load("subtree").compress("The old mill closed on Friday.", max_words=3)
    >>> short
    'The mill closed.'
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    @classmethod
    def load(
        cls,
        model: str | Path = DEFAULT_MODEL,
        *,
        parser: str | None = None,
        plugins: Iterable[str | Path] = (),
    ) -> Self:
        """A shipped model by name, or a model file."""
        return cls(Pipeline.load(model, parser, plugins))

    def compress(
        self,
        text: str,
        *,
        runs: int = 1,
        ratio: float | None = None,
        max_words: int | None = None,
        max_chars: int | None = None,
        length: Callable[[str], int] | None = None,
        keep: str | Sequence[str] = (),
        guards: bool = True,
        input_format: str = "text",
        field: str | None = None,
        max_cps: float | None = None,
        jobs: int = 1,
    ) -> str:
        """`text` with words deleted. The arguments are the options of `sentprune compress`.

        `length` measures text for the budget in your own units, such as a language model's
        tokens. Bad input raises `SentpruneError`; a missed budget gives a `SentpruneWarning`.
        """
        if not isinstance(text, str):
            raise SentpruneError(f"The text is a {type(text).__name__}. Give one string.")
        patterns = [keep] if isinstance(keep, str) else keep
        settings = Settings(runs, ratio, max_words, max_chars, patterns, guards, length)
        file = io.StringIO(text, newline=None)
        pieces = self.compress_stream(
            file, "the text", input_format, settings, field=field, max_cps=max_cps, jobs=jobs
        )
        return "".join(piece.text for piece in pieces)

    def compress_stream(
        self,
        file: TextIO,
        name: str,
        input_format: str,
        settings: Settings,
        *,
        field: str | None = None,
        max_cps: float | None = None,
        jobs: int = 1,
    ) -> Iterator[Piece]:
        """The pieces of an open document, as they are compressed. Messages call it `name`."""
        settings.check_reading_speed(max_cps)
        compress = functools.partial(self._pipeline.compress_passages, settings=settings, jobs=jobs)
        language = self._pipeline.language
        for piece in compress_document(
            file, name, input_format, compress, language=language, field=field, max_cps=max_cps
        ):
            warn_about(piece.compressions)
            yield piece


_load_shipped = functools.cache(Compressor.load)


def compress(text: str, *, model: str | Path = DEFAULT_MODEL, **options: Any) -> str:
    """Compress `text` with `model`, which takes the `options` of `Compressor.compress`."""
    load = _load_shipped if model in shipped_models() else Compressor.load
    return load(model).compress(text, **options)
