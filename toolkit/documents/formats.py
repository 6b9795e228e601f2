"""The input formats by name, the reader of each, and the formats that are refused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from sentprune.documents.block import Block
from sentprune.documents.json_records import read_json
from sentprune.documents.lines import read_lines, read_trees
from sentprune.documents.plain_text import read_plain_text
from sentprune.documents.spreadsheet import read_spreadsheet
from sentprune.errors import SentpruneError, unknown_name

RECORD_FORMATS = ("json", "jsonl", "csv", "tsv")
SUBTITLE_FORMATS = ("srt", "vtt")
INPUT_FORMATS = (
    *("text", "lines", "markdown", "html", "docx"),
    *SUBTITLE_FORMATS,
    *RECORD_FORMATS,
    "conllu",
)
_BY_SUFFIX = {
    **dict.fromkeys(["md", "mdown", "mkd", "mdx", "qmd", "rmd"], "markdown"),
    **dict.fromkeys(["htm", "xhtml"], "html"),
    "ndjson": "jsonl",
    **{name: name for name in INPUT_FORMATS if name not in ("text", "lines")},
}

_AS_DOCUMENT, _AS_TABLE = "Save it as .docx, HTML or text.", "Save it as CSV."
_AS_SUBTITLES, _GIVE_TEXT = "Save it as .srt or .vtt.", "Give its text in a UTF-8 file."
# What it is, the way out, its suffixes, and how its bytes start.
_UNREAD = [
    ("a PDF", _AS_DOCUMENT, "pdf", rb"\s*%PDF-\d"),
    ("an RTF document", _AS_DOCUMENT, "rtf", rb"\s*\{\\rtf"),
    ("a PostScript file", _AS_DOCUMENT, "ps eps", rb"%!PS"),
    ("an OpenDocument file", _AS_DOCUMENT, "odt fodt odp", rb"PK.{28}mimetype.{0,40}opendocument"),
    ("an e-book", _AS_DOCUMENT, "epub mobi", rb"PK.{28}mimetype.{0,40}epub"),
    ("a PowerPoint presentation", _GIVE_TEXT, "pptx ppt", None),
    ("an Excel or Calc spreadsheet", _AS_TABLE, "xlsx xlsm xls ods", None),
    ("a Parquet table", _AS_TABLE, "parquet", rb"PAR1[\x00-\x1f]"),
    ("a Pages document", _AS_DOCUMENT, "pages", None),
    ("a Word template or macro file", _AS_DOCUMENT, "dotx docm dotm", None),
    ("an old or encrypted Word or Office file", _AS_DOCUMENT, "doc", rb"\xd0\xcf\x11\xe0"),
    ("an e-mail in MIME form", _GIVE_TEXT, "eml mbox mht mhtml msg", None),
    ("a Jupyter notebook", "Export it as Markdown.", "ipynb", None),
    ("a SubStation Alpha file", _AS_SUBTITLES, "ass ssa", rb"\[Script Info\]"),
    ("a kind of subtitle file", _AS_SUBTITLES, "ttml dfxp sbv sub scc smi", None),
    ("an image", _GIVE_TEXT, "png jpg jpeg gif webp svg ico", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    ("an Office file", "For Word, name it .docx.", "", rb"PK.{28}(?:\[Content_Types|_rels|word/)"),
    ("an archive", "Unpack it.", "zip tar tgz bz2 xz zst 7z", rb"PK\x03\x04|BZh\d1AY|\xfd7zXZ"),
]


@dataclass(frozen=True)
class ReadOptions:
    """How to read documents. Each is the option of `sentprune compress` that has its name."""

    input_format: str | None = None
    encoding: str | None = None
    field: str | None = None
    max_cps: float | None = None

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            raise unknown_name("input format", str(self.input_format), INPUT_FORMATS)

    def format_of(self, path: Path) -> str:
        return self.input_format or guess_format(path)

    def check(self, name: str, input_format: str) -> None:
        """Refuse an option that means nothing in this format."""
        for option, value, formats in (
            ("--field", self.field, RECORD_FORMATS),
            ("--max-cps", self.max_cps, SUBTITLE_FORMATS),
        ):
            if value is not None and input_format not in formats:
                raise SentpruneError(
                    f"{option} does not apply to {name}, which is read as {input_format}. "
                    f"Leave it out, or give --input-format {'|'.join(formats)}."
                )


def suffix_of(path: Path | str) -> str:
    """The suffix in lower case and without its dot, under `.gz` too."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix.removeprefix(".")


def guess_format(path: Path | str) -> str:
    """The format that the suffix names; by default plain text."""
    return _BY_SUFFIX.get(suffix_of(path), "text")


def unread_format(suffix: str, head: bytes = b"") -> tuple[str, str] | None:
    """If the suffix or the first bytes show a format with no reader: its name, and the way out."""
    by_suffix = (row for row in _UNREAD if suffix in row[2].split())
    by_content = (row for row in _UNREAD if row[3] and re.match(row[3], head, re.DOTALL))
    row = next(by_suffix, None) or next(by_content, None)
    return row and (row[0], row[1])


def refuse_unread(name: str, suffix: str, head: bytes) -> None:
    if found := unread_format(suffix, head):
        raise SentpruneError(f"{name} is {found[0]}, which sentprune does not read. {found[1]}")


def read_blocks(
    file: TextIO,
    name: str,
    input_format: str,
    *,
    language: str,
    field: str | None = None,
    max_cps: float | None = None,
) -> Iterator[Block]:
    """A text document as consecutive blocks. The larger readers load only when they are needed."""
    ReadOptions(input_format, field=field, max_cps=max_cps).check(name, input_format)
    match input_format:
        case "markdown":
            from sentprune.documents.markdown import read_markdown

            return read_markdown(file, name)
        case "html":
            from sentprune.documents.web_page import read_html

            return read_html(file, name)
        case "srt" | "vtt":
            from sentprune.documents.subtitles import read_subtitles

            return read_subtitles(file, name, max_cps, is_vtt=input_format == "vtt")
        case "json" | "jsonl":
            return read_json(file, name, field)
        case "csv" | "tsv":
            return read_spreadsheet(file, name, field, tabs=input_format == "tsv")
        case "conllu":
            return read_trees(file, name, language)
        case "lines":
            return read_lines(file, name)
        case _:
            return read_plain_text(file, lambda line: f"{name}, line {line}")
