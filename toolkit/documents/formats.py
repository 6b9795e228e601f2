"""The input formats by name, and the reader of each."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from sentprune.errors import SentpruneError, unknown_name

if TYPE_CHECKING:
    from sentprune.documents.block import Block

INPUT_FORMATS = ("text", "lines", "markdown", "srt", "vtt", "jsonl", "csv", "tsv", "conllu")
_BY_SUFFIX = {
    "md": "markdown",
    "mdown": "markdown",
    "mkd": "markdown",
    "mdx": "markdown",
    "json": "jsonl",
    "ndjson": "jsonl",
    **{name: name for name in INPUT_FORMATS if name not in ("text", "lines")},
}


def guess_format(path: Path | str) -> str:
    """The format that the suffix names, under `.gz` too; by default plain text."""
    suffix = Path(Path(path).name.lower().removesuffix(".gz")).suffix
    return _BY_SUFFIX.get(suffix.removeprefix("."), "text")


def read_blocks(
    file: TextIO,
    name: str,
    input_format: str,
    *,
    language: str,
    field: str | None = None,
    max_cps: float | None = None,
) -> Iterator["Block"]:
    """The document as consecutive blocks. Each reader loads its parser only when it is needed."""
    if input_format not in INPUT_FORMATS:
        raise unknown_name("input format", input_format, INPUT_FORMATS)
    for option, value, formats in (
        ("--field", field, ("jsonl", "csv", "tsv")),
        ("--max-cps", max_cps, ("srt", "vtt")),
    ):
        if value is not None and input_format not in formats:
            raise SentpruneError(
                f"{option} does not apply to {name}, which is read as {input_format}. "
                f"Leave it out, or give --input-format {'|'.join(formats)}."
            )
    match input_format:
        case "markdown":
            from sentprune.documents.markdown import read_markdown

            return read_markdown(file, name)
        case "srt" | "vtt":
            from sentprune.documents.subtitles import read_subtitles

            return read_subtitles(file, name, input_format, max_cps)
        case "jsonl":
            from sentprune.documents.json_lines import read_json_lines

            return read_json_lines(file, name, field)
        case "csv" | "tsv":
            from sentprune.documents.spreadsheet import read_spreadsheet

            return read_spreadsheet(file, name, field, tabs=input_format == "tsv")
        case "conllu":
            from sentprune.documents.lines import read_trees

            return read_trees(file, name, language)
        case "lines":
            from sentprune.documents.lines import read_lines

            return read_lines(file, name)
        case _:
            from sentprune.documents.plain_text import read_plain_text

            return read_plain_text(file, lambda line: f"{name}, line {line}")
