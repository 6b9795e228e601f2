"""The output formats of `compress`. Each shows one piece of a document."""

import json
import re
from collections.abc import Callable

from sentprune.compressors.passage import Compression
from sentprune.documents import Piece

JSONL_VERSION = 1
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STRUCK_RED, _PLAIN = "\x1b[31;9m", "\x1b[0m"


def _text(piece: Piece, is_terminal: bool) -> str:
    return _CONTROL.sub("\ufffd", piece.text) if is_terminal else piece.text


def _jsonl(piece: Piece, is_terminal: bool) -> str:
    records = (
        {
            "version": JSONL_VERSION,
            "where": passage.where,
            "source": result.source,
            "text": result.text,
            "removed": [
                {**vars(span), "text": result.source[span.start : span.end]}
                for span in result.removed
            ],
            "warnings": result.warnings,
        }
        for passage, result in piece.compressions
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _diff(piece: Piece, is_terminal: bool) -> str:
    """In colour on a terminal, and as git's word diff elsewhere."""
    marks = (_STRUCK_RED, _PLAIN) if is_terminal else ("[-", "-]")
    return "".join(_marked(result, *marks) + "\n" for _, result in piece.compressions)


def _marked(result: Compression, before: str, after: str) -> str:
    source, position = _CONTROL.sub("\ufffd", result.source), 0
    parts: list[str] = []
    for span in result.removed:
        parts += source[position : span.start], before, source[span.start : span.end], after
        position = span.end
    return "".join(parts) + source[position:]


VIEWS: dict[str, Callable[[Piece, bool], str]] = {"text": _text, "jsonl": _jsonl, "diff": _diff}
