"""JSON Lines: one field is compressed, and the rest of each line stays byte for byte."""

import functools
import json
import re
from collections.abc import Iterable, Iterator, Sequence

from sentprune.documents.block import Block, joined
from sentprune.documents.field import field_block, missing_field
from sentprune.errors import SentpruneError, warn
from sentprune.syntax.sentence import Span

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)
_BETWEEN = re.compile(r"[ \t\r\n,:]*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_json_lines(lines: Iterable[str], name: str, field: str | None) -> Iterator[Block]:
    names: list[str] = []
    found = lacking = first_lacking = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            yield Block(line)
            continue
        where = f"{name}, line {number}"
        keys = _keys(line, where)
        names = names or keys
        if field is None:
            raise missing_field(name, field, names)
        strings = list(_strings(line, _skip(line, 0), field))
        found += bool(strings)
        lacking += not strings
        first_lacking = first_lacking or (0 if strings else number)
        yield _record(line, strings, where)
    if lacking and not found:
        raise missing_field(name, field, names)
    if lacking:
        warn(
            f"{name} has no text under {field!r} in {lacking} of its records, first on line "
            f"{first_lacking}. They are left as they are."
        )


def _keys(line: str, where: str) -> list[str]:
    """The names of the record's fields that may hold text."""
    try:
        record = json.loads(line, parse_int=len)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply")
        raise SentpruneError(
            f"{where} is not JSON ({cause}). Give one whole JSON object a line."
        ) from None
    if not isinstance(record, dict):
        raise SentpruneError(f"{where} is not a JSON object. Give one whole JSON object a line.")
    return [key for key, value in record.items() if isinstance(value, str | list | dict)]


def _skip(line: str, position: int) -> int:
    between = _BETWEEN.match(line, position)
    assert between is not None
    return between.end()


def _strings(line: str, start: int, path: str | None) -> Iterator[Span]:
    """Where the strings at a dotted `path` stand in the value at `start`, through any lists."""
    opening = line[start]
    if opening == '"' and path is None:
        yield start, _DECODER.raw_decode(line, start)[1]
    if opening not in "[{":
        return
    position = _skip(line, start + 1)
    while line[position] not in "]}":
        if opening == "[":
            yield from _strings(line, position, path)
        else:
            key, position = _DECODER.raw_decode(line, position)
            position = _skip(line, position)
            if path == key:
                yield from _strings(line, position, None)
            elif path is not None and path.startswith(f"{key}."):
                yield from _strings(line, position, path[len(key) + 1 :])
        position = _skip(line, _DECODER.raw_decode(line, position)[1])


def _record(line: str, strings: Sequence[Span], where: str) -> Block:
    blocks, position = [], 0
    for start, end in strings:
        source = line[start:end]
        value = json.loads(source)
        # Half a surrogate pair is legal JSON, but no text that a parser or an encoder takes.
        if not _SURROGATE.search(value):
            encode = functools.partial(json.dumps, ensure_ascii=source.isascii())
            blocks += [Block(line[position:start]), field_block(source, value, encode, where)]
            position = end
    return joined([*blocks, Block(line[position:])])
