"""JSON and JSON Lines: one field is compressed, and the rest stays byte for byte."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from sentprune.documents.block import Block, read_whole
from sentprune.documents.field import field_block, missing_field
from sentprune.errors import SentpruneError, warn
from sentprune.syntax.sentence import Span

MAX_DOCUMENT_CHARS = 50_000_000

# Numbers are only skipped, so none may be too long or too large to read.
_DECODER = json.JSONDecoder(parse_int=len, parse_float=len)
_SPACE = re.compile(r"[ \t\r\n]*")
_BETWEEN = re.compile(r"[ \t\r\n,:]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CHARACTER = re.compile(r"(?is)\\ud[89ab]..\\u....|(?-i:\\u)....|\\.|.")


def read_json(file: TextIO, name: str, field: str | None) -> Iterator[Block]:
    """A JSON document, or several. If the first line is a whole one, the file streams by line."""
    opening = ""
    while not opening.strip() and (line := file.readline(MAX_DOCUMENT_CHARS)):
        opening += line
    try:
        _DECODER.decode(opening)
    except (ValueError, RecursionError):
        texts: Iterable[str] = [opening + read_whole(file, name, MAX_DOCUMENT_CHARS)]
    else:
        texts = itertools.chain([opening], file)
    return _read_values(texts, name, field)


def _read_values(texts: Iterable[str], name: str, field: str | None) -> Iterator[Block]:
    """Each of `texts` holds whole JSON values."""
    names: list[str] = []
    found = lacking = first_lacking = 0
    line = 1
    for text in texts:
        copied = counted = 0
        for start, record in _records(text, name, line):
            names = names or list(dict.fromkeys(_text_fields(record)))
            if field is None:
                raise missing_field(name, field, names)
            spans = list(_strings(text, start, field))
            for position, end in spans or [(start, start)]:
                line, counted = line + text.count("\n", counted, position), position
                if spans:
                    yield Block(text[copied : position + 1])
                    yield _string(text[position:end], f"{name}, line {line}")
                    copied = end - 1
            found += bool(spans)
            lacking += not spans
            first_lacking = first_lacking or (0 if spans else line)
        yield Block(text[copied:])
        line += text.count("\n", counted) or text.endswith("\r")
    if lacking and not found:
        raise missing_field(name, field, names)
    if lacking:
        warn(
            f"{name} has no text under {field!r} in {lacking} of its records, first on line "
            f"{first_lacking}. They are left as they are."
        )


def _records(text: str, name: str, line: int) -> Iterator[tuple[int, Any]]:
    """Where each record starts, and its value. A list at the top is a list of records."""
    position = _skip(_SPACE, text, 0)
    while position < len(text):
        try:
            value, end = _DECODER.raw_decode(text, position)
        except (json.JSONDecodeError, RecursionError) as error:
            line += text.rstrip().count("\n", 0, getattr(error, "pos", position))
            raise SentpruneError(
                f"{name}, line {line} is not JSON ({getattr(error, 'msg', 'nested too deeply')}). "
                "Correct it, or give its real format with --input-format."
            ) from None
        if isinstance(value, list):
            position += 1
        for record in value if isinstance(value, list) else [value]:
            position = _skip(_BETWEEN, text, position)
            yield position, record
            position = _DECODER.raw_decode(text, position)[1]
        position = _skip(_SPACE, text, end)


def _text_fields(value: Any, path: str = "", depth: int = 5) -> Iterator[str]:
    """The dotted names of the strings in `value`."""
    if isinstance(value, str) and path:
        yield path
    elif isinstance(value, list) and depth:
        for item in value:
            yield from _text_fields(item, path, depth - 1)
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            yield from _text_fields(item, f"{path}.{key}" if path else key, depth - 1)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    skipped = pattern.match(text, position)
    assert skipped is not None
    return skipped.end()


def _strings(text: str, start: int, path: str | None) -> Iterator[Span]:
    """Where the strings at a dotted `path` stand in the value at `start`, through any lists."""
    opening = text[start]
    if opening == '"' and path is None:
        yield start, _DECODER.raw_decode(text, start)[1]
    if opening not in "[{":
        return
    position = _skip(_BETWEEN, text, start + 1)
    while text[position] not in "]}":
        if opening == "[":
            yield from _strings(text, position, path)
        else:
            key, position = _DECODER.raw_decode(text, position)
            position = _skip(_BETWEEN, text, position)
            if path == key:
                yield from _strings(text, position, None)
            elif path is not None and path.startswith(f"{key}."):
                yield from _strings(text, position, path[len(key) + 1 :])
        position = _skip(_BETWEEN, text, _DECODER.raw_decode(text, position)[1])


def _string(quoted: str, where: str) -> Block:
    """The block for what stands between the quotation marks."""
    source, value = quoted[1:-1], json.loads(quoted)
    # Half a surrogate pair is legal JSON, but no text that a parser or an encoder takes.
    if _SURROGATE.search(value):
        return Block(source)

    def escape(character: str) -> str:
        return json.dumps(character, ensure_ascii=source.isascii())[1:-1]

    return field_block(source, value, where, _CHARACTER, escape)
