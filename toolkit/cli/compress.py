"""`sentprune compress`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sentprune.cli.options import Encoding, Jobs, ParserName, Plugins, in_panel
from sentprune.errors import SentpruneError

_MODEL_HELP = (
    "A model file, or: [b]subtree[/b], a general default whose every cut is a classified phrase; "
    "[b]gentle[/b], the best for prose, captions and prompts (keeps about 3/4); "
    "[b]headline[/b], the best for the gist of a news sentence (about 40%); "
    "paper, mln, mln-no-srl and mcdonald, the papers' systems."
)
_FORMATS = "text, lines, markdown, html, docx, srt, vtt, json, jsonl, csv, tsv or conllu"
_INPUT, _OUTPUT, _BUDGET, _MODEL = "Input", "Output", "Budget (give at most one)", "Model"
_QUERY = "Query"


def register(app: typer.Typer) -> None:
    app.command()(compress)


def _option(panel: str, summary: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=summary, metavar=metavar, rich_help_panel=panel)


def compress(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Files or folders; standard input if none."),
    ] = None,
    text: Annotated[str | None, _option(_INPUT, "Compress this text.")] = None,
    lines: Annotated[
        bool, _option(_INPUT, "One sentence a line; one line out for each.", "--lines")
    ] = False,
    input_format: Annotated[
        str | None, _option(_INPUT, f"{_FORMATS}; else by the suffix.", metavar="NAME")
    ] = None,
    field: Annotated[
        str | None, _option(_INPUT, "The JSON key or CSV column to compress.", metavar="NAME")
    ] = None,
    encoding: Annotated[str | None, in_panel(Encoding, _INPUT)] = None,
    output: Annotated[
        str | None,
        _option(
            _OUTPUT,
            "Write here, in the input's encoding. A folder gets each file under its own name.",
            "-o",
            "--output",
            metavar="FILE|FOLDER",
        ),
    ] = None,
    output_format: Annotated[
        str,
        _option(
            _OUTPUT,
            "The result; each removal with its offsets and grade; or the removals marked, "
            "which in a .docx are tracked changes.",
            "--format",
            metavar="text|jsonl|diff",
        ),
    ] = "text",
    ratio: Annotated[
        float | None, _option(_BUDGET, "The share of characters to keep, such as 0.6.")
    ] = None,
    max_words: Annotated[int | None, _option(_BUDGET, "Most words in a sentence.")] = None,
    max_chars: Annotated[
        int | None, _option(_BUDGET, "Most characters in a sentence, with spaces.")
    ] = None,
    max_cps: Annotated[
        float | None, _option(_BUDGET, "Most characters a second in a subtitle.")
    ] = None,
    total_words: Annotated[
        int | None, _option(_BUDGET, "Most words in the whole text. Sentences may go.")
    ] = None,
    total_tokens: Annotated[
        int | None, _option(_BUDGET, "Most tokens in the whole text, by --tokenizer.")
    ] = None,
    tokenizer: Annotated[
        str | None,
        _option(_BUDGET, "A Hugging Face model's name, or a tokenizer.json.", metavar="NAME|FILE"),
    ] = None,
    query: Annotated[
        str | None,
        _option(
            _QUERY,
            "Keep what bears on this question. With a ratio or a total, other sentences may go.",
        ),
    ] = None,
    ranker: Annotated[
        str | None,
        _option(_QUERY, "Another cross-encoder to rank sentences with.", metavar="NAME|FOLDER"),
    ] = None,
    model: Annotated[str, _option(_MODEL, _MODEL_HELP, metavar="NAME|PATH")] = "subtree",
    runs: Annotated[int, _option(_MODEL, "Compress the result again, up to N times in all.")] = 1,
    keep: Annotated[
        list[str] | None,
        _option(_MODEL, "Always keep what this matches. May be repeated.", metavar="REGEX"),
    ] = None,
    guards: Annotated[bool, _option(_MODEL, "Refuse cuts that break grammar or mislead.")] = True,
    parser: Annotated[str | None, in_panel(ParserName, _MODEL)] = None,
    plugins: Annotated[list[Path] | None, in_panel(Plugins, _MODEL)] = None,
    jobs: Jobs = None,
) -> None:
    """Shorten the prose in a text or a document by deleting words. All else is copied.

    \b
    Examples:
      compress --text "The old mill, built in 1850, closed on Friday."
      compress docs/ --ratio 0.7 -o short/
      compress report.docx --format diff -o review.docx
      compress passages.txt --total-words 200 --query "When did the mill close?"
    """
    from sentprune.api import Compressor

    if text is not None and files:
        raise SentpruneError("There are both files and --text. Give one or the other.")
    if lines and input_format not in (None, "lines"):
        raise SentpruneError("There are both --lines and --input-format. Give one or the other.")
    if ranker is not None and query is None:
        raise SentpruneError("--ranker only ranks for a question. Add --query.")
    Compressor.load(model, parser=parser, plugins=plugins or (), ranker=ranker).compress_files(
        (files or "-") if text is None else [_as_file(text)],
        output,
        output_format=output_format,
        input_format="lines" if lines else input_format,
        encoding=encoding,
        field=field,
        runs=runs,
        ratio=ratio,
        max_words=max_words,
        max_chars=max_chars,
        max_cps=max_cps,
        total_words=total_words,
        total_tokens=total_tokens,
        tokenizer=tokenizer,
        query=query,
        keep=keep or (),
        guards=guards,
        jobs=jobs,
    )


def _as_file(text: str) -> bytes:
    """`--text` as a file would hold it: ending its line, with any undecodable bytes as typed."""
    ending = "\n" if text and not text.endswith("\n") else ""
    return (text + ending).encode("utf-8", "surrogateescape")
