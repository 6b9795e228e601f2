"""CSV and TSV: one column is compressed, and every other cell stays as it was written."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TextIO

from sentprune.compressors.passage import Compression
from sentprune.documents.block import Block, joined
from sentprune.documents.field import field_block, missing_field
from sentprune.documents.wrapping import LINE_END
from sentprune.errors import SentpruneError
from sentprune.storage.delimited import defuse, sniff

_SNIFFED_CHARS = 1 << 18
_MAX_TITLE_ROWS = 20
# An unclosed quotation mark would otherwise pull the rest of the file into memory.
_MAX_ROW_CHARS = 5_000_000
_QUOTED_CHARACTER = re.compile(r'""|.', re.DOTALL)


@dataclass(frozen=True)
class _Row:
    where: str
    source: str
    cells: Sequence[str]


def read_spreadsheet(file: TextIO, name: str, field: str | None, *, tabs: bool) -> Iterator[Block]:
    head = _head(file)
    if not head.strip():
        yield Block(head + file.read())
        return
    dialect = _dialect(LINE_END.sub("\n", head), field, "\t,;|" if tabs else ",;\t|")
    rows = _rows(itertools.chain(io.StringIO(head, newline=""), file), name, dialect)
    above: list[_Row] = []
    for header in itertools.islice(rows, _MAX_TITLE_ROWS):
        above.append(header)
        if columns := _columns(header.cells, field):
            break
    else:
        widest = max(above, key=lambda row: sum(map(bool, row.cells)))
        raise missing_field(name, field, [cell.strip() for cell in widest.cells if cell.strip()])
    column, *others = columns
    if others:
        raise SentpruneError(f"{name} has {len(columns)} columns named {field!r}. Rename one.")
    yield Block("".join(row.source for row in above), header=[*header.cells, dialect["delimiter"]])
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(header.cells) :]):
            raise SentpruneError(
                f"{row.where} has {len(row.cells)} fields, and the header {len(header.cells)}. "
                "Put quotation marks around text that holds the separator."
            )
        is_prose = column < len(row.cells) and not row.cells[column].startswith("=")
        is_header = row.cells == header.cells
        yield _record(row, column, dialect) if is_prose and not is_header else Block(row.source)


def _head(file: TextIO) -> str:
    """The start of the file, if possible ending outside quotation marks."""
    parts = [file.read(_SNIFFED_CHARS) + file.readline()]
    marks, size = parts[0].count('"'), 0
    while marks % 2 and size < _SNIFFED_CHARS and (line := file.readline()):
        parts.append(line)
        marks, size = marks + line.count('"'), size + len(line)
    return "".join(parts)


def _dialect(head: str, field: str | None, separators: str) -> dict[str, Any]:
    """The header tells the separator better than the rows do: prose is full of commas."""
    for line in head.split("\n", _MAX_TITLE_ROWS)[:_MAX_TITLE_ROWS]:
        for separator in separators:
            if _columns([cell.strip('" ') for cell in line.split(separator)], field):
                if separator == "\t":
                    return sniff(f"sep=\t\n{head}")
                return {"delimiter": separator, "strict": True}
    return sniff(head)


def _rows(lines: Iterator[str], name: str, dialect: dict[str, Any]) -> Iterator[_Row]:
    taken: list[str] = []
    size = 0

    def recorded() -> Iterator[str]:
        nonlocal size
        for line in lines:
            taken.append(line)
            size += len(line)
            if size > _MAX_ROW_CHARS:
                raise csv.Error(f"the row runs past {_MAX_ROW_CHARS:,} characters")
            yield line

    reader = csv.reader(recorded(), **dialect)
    line = 1
    try:
        for cells in reader:
            yield _Row(f"{name}, line {line}", "".join(taken), cells)
            taken.clear()
            line, size = reader.line_num + 1, 0
    except csv.Error as error:
        raise SentpruneError(
            f"{name}, line {line} has a stray quotation mark ({error}). "
            "Quote the whole field and double the marks inside it."
        ) from None


def _columns(header: Sequence[str], field: str | None) -> list[int]:
    """Where `field` stands; spacing and case matter only to tell two columns apart."""
    if not field:
        return []
    return [i for i, cell in enumerate(header) if cell == field] or [
        i for i, cell in enumerate(header) if cell.lower().split() == field.lower().split()
    ]


def _record(row: _Row, column: int, dialect: dict[str, Any]) -> Block:
    may_quote = dialect.get("quoting") != csv.QUOTE_NONE
    end = -1
    for cell in row.cells[: column + 1]:
        start = end + 1
        was_quoted = may_quote and row.source.startswith('"', start)
        end = start + len(cell) + was_quoted * (2 + cell.count('"'))

    start, end = start + was_quoted, end - was_quoted
    value = field_block(row.source[start:end], cell, row.where, _QUOTED_CHARACTER, _double_quotes)

    def rebuild(compressions: Sequence[Compression]) -> str | None:
        text = value.spell(compressions)
        if text is None:
            return None
        if defuse(cell) == cell:
            text = defuse(text)
        if may_quote and not was_quoted and (text.startswith('"') or not (text or row.cells[1:])):
            return f'"{_double_quotes(text)}"'
        return text

    cell_block = replace(value, rebuild=rebuild)
    return joined([Block(row.source[:start]), cell_block, Block(row.source[end:])])


def _double_quotes(text: str) -> str:
    return text.replace('"', '""')
