"""The output formats of `compress`. Each shows one piece of a document."""

import json
import re
from dataclasses import asdict

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Piece

OUTPUT_FORMATS = ("text", "jsonl", "diff")
JSONL_VERSION = 1

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
# A removal and its grade: in colour on a terminal, and as git's word diff elsewhere.
_IN_COLOUR = "\x1b[31;9m{}\x1b[0m", "\x1b[2m{{{}}}\x1b[0m"
_IN_BRACKETS = "[-{}-]", "{{{}}}"


def show(piece: Piece, output_format: str, *, is_terminal: bool = False) -> str:
    if output_format == "jsonl":
        return "".join(_record(passage.where, result) for passage, result in piece.compressions)
    if output_format == "diff":
        styles = _IN_COLOUR if is_terminal else _IN_BRACKETS
        return "".join(_marked(result, *styles) for _, result in piece.compressions)
    return _CONTROL.sub("\ufffd", piece.text) if is_terminal else piece.text


def _record(where: str, result: Compression) -> str:
    record = {
        "version": JSONL_VERSION,
        "where": where,
        "source": result.source,
        "text": result.text,
        "removed": [
            {**asdict(span), "text": result.source[span.start : span.end]}
            for span in result.removed
        ],
        "warnings": result.warnings,
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def _marked(result: Compression, removal_style: str, grade_style: str) -> str:
    source, position = _CONTROL.sub("\ufffd", result.source), 0
    parts: list[str] = []
    for span in result.removed:
        parts += source[position : span.start], removal_style.format(source[span.start : span.end])
        if span.grade:
            parts.append(grade_style.format(span.grade))
        position = span.end
    return "".join(parts) + source[position:] + "\n"
