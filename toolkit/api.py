"""The Python API."""

import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from sentprune.compressors.method import DEFAULT_MODEL, shipped_models
from sentprune.compressors.passage import Settings
from sentprune.compressors.pipeline import Pipeline
from sentprune.compressors.whole.ranker import DEFAULT_RANKER, CrossEncoderRanker, Ranker
from sentprune.compressors.whole.tokens import TokenCounter
from sentprune.documents import ReadOptions, text_document
from sentprune.documents.compressed_text import CompressedText
from sentprune.documents.files import FileCompressor
from sentprune.documents.job import Job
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

    def __init__(self, pipeline: Pipeline, ranker: Ranker) -> None:
        self._pipeline, self._ranker = pipeline, ranker

    @classmethod
    def load(
        cls,
        model: str | Path = DEFAULT_MODEL,
        *,
        parser: str | None = None,
        plugins: Iterable[str | Path] = (),
        ranker: str | Path | Ranker | None = None,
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
        ranker
            What scores texts for a `query`: a cross-encoder's name or folder, which is loaded
            when first needed, or a function from a query and texts to each text's log-odds.

        Examples
        --------
        >>> gentle = Compressor.load("gentle")
        """
        if not callable(ranker):
            ranker = CrossEncoderRanker(ranker or DEFAULT_RANKER)
        return cls(Pipeline.load(model, parser, plugins), ranker)

    def compress(
        self,
        text: str,
        *,
        runs: int = 1,
        ratio: float | None = None,
        max_words: int | None = None,
        max_chars: int | None = None,
        total_words: int | None = None,
        total_tokens: int | None = None,
        tokenizer: str | Path | None = None,
        length: Callable[[str], int] | None = None,
        query: str | None = None,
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
        total_words, total_tokens
            A ceiling for the whole text. Padding and detail go first, and then whole sentences.
        tokenizer
            What counts `total_tokens`: a model's name on huggingface.co, or a tokenizer.json.
        length
            Measures text for the budget in your own units, such as a language model's tokens.
        query
            Keep what bears on this question. With a ratio or a total, other sentences may go.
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
            raise SentpruneError(
                f"The text is a {type(text).__name__}. Give one string, or use compress_many."
            )
        job = self._job(
            runs=runs,
            ratio=ratio,
            max_words=max_words,
            max_chars=max_chars,
            total_words=total_words,
            total_tokens=total_tokens,
            tokenizer=tokenizer,
            length=length,
            query=query,
            keep=keep,
            guards=guards,
            input_format=input_format,
            field=field,
            max_cps=max_cps,
            jobs=jobs,
        )
        document = text_document(text, "the text", job.reading, self._pipeline.language)
        return "".join(piece.text for piece in job.pieces(document))

    def compress_many(self, texts: Iterable[str], **options: Any) -> Iterator[CompressedText]:
        """Compress each text as `compress` would, but faster, and say what went.

        Results come lazily and in order, and hold their warnings instead of giving them.

        Parameters
        ----------
        texts
            Any iterable of strings, even an endless one.
        **options
            As for `compress`. A budget holds for each text by itself.

        Examples
        --------
        >>> texts = ["The old mill closed.", "A new school opened."]
        >>> for short in Compressor.load().compress_many(texts, max_words=3):
        ...     print(short.text, [span.text for span in short.removed])
        The mill closed. ['old']
        A school opened. ['new']
        """
        return self._job(**options).each_text(_named(texts))

    def compress_together(self, texts: Iterable[str], **options: Any) -> list[CompressedText]:
        """Compress texts that share one budget, such as the passages retrieved for a question.

        Parameters
        ----------
        texts
            Strings. Each gets a result, which is empty if all of the text had to go.
        **options
            As for `compress`. A ratio or a total holds for the sum of the texts.

        Examples
        --------
        >>> texts = ["Name the mill's last owner.", "The weather was fine."]
        >>> [short.text for short in Compressor.load().compress_together(texts, total_words=5)]
        ["Name the mill's last owner.", '']
        """
        return self._job(**options).texts_together(list(_named(texts)))

    def compress_files(
        self,
        files: str | Path | Iterable[str | Path | bytes],
        output: str | Path | None = None,
        *,
        output_format: str = "text",
        input_format: str | None = None,
        encoding: str | None = None,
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
        **options
            As for `compress`. A budget holds for each file by itself.

        Examples
        --------
        >>> _ = Path("notes.md").write_text("# Mill\\n\\nThe old mill finally closed on Friday.")
        >>> Compressor.load().compress_files("notes.md", "short.md", max_words=3)
        >>> Path("short.md").read_text()
        '# Mill\\n\\nThe mill closed.'
        """
        if output_format not in OUTPUT_FORMATS:
            raise unknown_name("format", output_format, OUTPUT_FORMATS)
        job = self._job(input_format=input_format, encoding=encoding, **options)
        listed = [files] if isinstance(files, str | bytes | os.PathLike) else files
        sources = [each if isinstance(each, bytes) else Path(each) for each in listed]
        if not sources:
            raise SentpruneError("There are no files to compress. Give at least one.")
        targets = plan_targets(sources, output, output_format, job.reading)
        language = self._pipeline.language
        FileCompressor(job.pieces, job.reading, language, output_format).write_all(targets)

    def _job(
        self,
        *,
        input_format: str | None = "text",
        encoding: str | None = None,
        field: str | None = None,
        max_cps: float | None = None,
        keep: str | Sequence[str] = (),
        tokenizer: str | Path | None = None,
        jobs: int | None = 1,
        **options: Any,
    ) -> Job:
        """Checks the options, before any text is read."""
        if tokenizer is not None:
            if options.get("total_tokens") is None or options.get("length"):
                raise SentpruneError(
                    "A tokenizer only counts --total-tokens. Give that too, and no length function."
                )
            options["length"] = TokenCounter(tokenizer)
        settings = Settings(keep=[keep] if isinstance(keep, str) else keep, **options)
        settings.check_reading_speed(max_cps)
        reading = ReadOptions(input_format, encoding, field, max_cps)
        if settings.query and isinstance(self._ranker, CrossEncoderRanker):
            self._ranker.load()
        return Job(self._pipeline, self._ranker, settings, reading, jobs)


def _named(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each text with its name for messages, which is its index as Python counts."""
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise SentpruneError(
            f"The texts are one {type(texts).__name__}. Give a list of strings, or use compress."
        )

    def checked(index: int, text: object) -> tuple[str, str]:
        if not isinstance(text, str):
            raise SentpruneError(f"texts[{index}] is a {type(text).__name__}. Give only strings.")
        return f"texts[{index}]", text

    return itertools.starmap(checked, enumerate(texts))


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
