"""The Python API."""

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from sentprune.compressors.method import DEFAULT_MODEL, shipped_models
from sentprune.compressors.passage import Settings, warn_about
from sentprune.compressors.pipeline import Pipeline
from sentprune.documents import Document, Piece, ReadOptions, compress_document, text_document
from sentprune.documents.files import FileCompressor
from sentprune.documents.targets import plan_targets
from sentprune.documents.views import OUTPUT_FORMATS
from sentprune.errors import SentpruneError, unknown_name


class Compressor:
    """A loaded model, to compress many texts and files with. Make one with `Compressor.load`.

    Bad input raises `SentpruneError`, and a missed budget gives a `SentpruneWarning`.

    Examples
    --------
    >>> compressor = Compressor.load("subtree")
    >>> compressor.compress("The old mill finally closed on Friday.", max_words=3)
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
        """Load a model and its parser.

        Parameters
        ----------
        model
            A shipped model's name, such as "subtree", "gentle" or "headline", or a model file.
        parser
            "spacy:MODEL" or "stanza:LANG"; by default the one that the model was trained with.
        plugins
            The Python files that define any features or classifiers of your own in the model.

        Examples
        --------
        >>> gentle = Compressor.load("gentle")
        """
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
        jobs: int | None = 1,
    ) -> str:
        """Delete words from the prose in `text`. Code, data and markup stay as they are.

        Parameters
        ----------
        text
            A sentence, a prompt or a whole document.
        runs
            Compress the result again, up to this many times in all.
        ratio
            The share of the prose's characters to keep. Give at most one budget.
        max_words, max_chars
            A ceiling for each sentence.
        length
            Measures text for the budget in your own units, such as a language model's tokens.
        keep
            Regular expressions whose matches always stay.
        guards
            Whether to refuse cuts that break grammar or mislead.
        input_format
            "text", "lines", "markdown", "html", "srt", "vtt", "json", "jsonl", "csv", "tsv" or
            "conllu".
        field
            The JSON key or the column to compress. A dotted name reaches into objects.
        max_cps
            A ceiling for each subtitle, in characters a second.
        jobs
            The number of processes; None for one a core.

        Examples
        --------
        >>> prompt = "The old mill finally closed on Friday.\\n\\nSELECT name FROM mills;"
        >>> print(Compressor.load().compress(prompt, max_words=3))
        The mill closed.
        <BLANKLINE>
        SELECT name FROM mills;
        """
        if not isinstance(text, str):
            raise SentpruneError(f"The text is a {type(text).__name__}. Give one string.")
        settings = Settings(runs, ratio, max_words, max_chars, _patterns(keep), guards, length)
        settings.check_reading_speed(max_cps)
        options = ReadOptions(input_format, field=field, max_cps=max_cps)
        document = text_document(text, "the text", options, self._pipeline.language)
        return "".join(piece.text for piece in self._pieces(document, settings, jobs))

    def compress_files(
        self,
        files: str | Path | Iterable[str | Path | bytes],
        output: str | Path | None = None,
        *,
        output_format: str = "text",
        input_format: str | None = None,
        encoding: str | None = None,
        field: str | None = None,
        max_cps: float | None = None,
        keep: str | Sequence[str] = (),
        jobs: int | None = 1,
        **options: Any,
    ) -> None:
        """Compress files or folders, as `sentprune compress` does.

        Parameters
        ----------
        files
            A path or several. "-" is standard input, and bytes stand for a file that holds them.
        output
            A file, a folder that gets each result under its own name, or None for standard output.
            A file keeps its encoding, byte order mark and line ends.
        output_format
            "text" for the result, "jsonl" for each removal with its offsets, or "diff" for the
            removals marked, which in a .docx are tracked changes.
        input_format
            As for `compress`, or "docx"; by default the suffix of each file tells.
        encoding
            The encoding of files that are not UTF-8 and have no byte order mark.
        field, max_cps, keep, jobs, **options
            As for `compress`.

        Examples
        --------
        >>> _ = Path("notes.md").write_text("# Mill\\n\\nThe old mill finally closed on Friday.")
        >>> Compressor.load().compress_files("notes.md", "short.md", max_words=3)
        >>> Path("short.md").read_text()
        '# Mill\\n\\nThe mill closed.'
        """
        if output_format not in OUTPUT_FORMATS:
            raise unknown_name("format", output_format, OUTPUT_FORMATS)
        settings = Settings(keep=_patterns(keep), **options)
        settings.check_reading_speed(max_cps)
        reading = ReadOptions(input_format, encoding, field, max_cps)
        listed = [files] if isinstance(files, str | bytes | os.PathLike) else files
        sources = [each if isinstance(each, bytes) else Path(each) for each in listed]
        if not sources:
            raise SentpruneError("There are no files to compress. Give at least one.")
        targets = plan_targets(sources, output, output_format, reading)
        pieces = functools.partial(self._pieces, settings=settings, jobs=jobs)
        FileCompressor(pieces, reading, self._pipeline.language, output_format).write_all(targets)

    def _pieces(self, document: Document, settings: Settings, jobs: int | None) -> Iterator[Piece]:
        compress = functools.partial(self._pipeline.compress_passages, settings=settings, jobs=jobs)
        for piece in compress_document(document, compress, self._pipeline.language):
            warn_about(piece.compressions)
            yield piece


def _patterns(keep: str | Sequence[str]) -> Sequence[str]:
    return [keep] if isinstance(keep, str) else keep


_load_shipped = functools.cache(Compressor.load)


def compress(text: str, *, model: str | Path = DEFAULT_MODEL, **options: Any) -> str:
    """Delete words from the prose in `text`.

    Parameters
    ----------
    text
        A sentence, a prompt or a whole document.
    model
        A shipped model's name, which is loaded only once, or a model file.
    **options
        As for `Compressor.compress`.

    Examples
    --------
    >>> compress("The old mill finally closed on Friday.", max_words=3)
    'The mill closed.'
    """
    load = _load_shipped if model in shipped_models() else Compressor.load
    return load(model).compress(text, **options)
