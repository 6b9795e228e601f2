"""CSV and TSV as spreadsheets save them, and cells that spreadsheets will not run as formulas."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sentprune.errors import SentpruneError

_DELIMITERS = "\t;,|"
_SNIFFED_ROWS = 200
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\r?\n')
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"\s*[+-](?:[$€£¥]?[\d.,]+(?:[eE][+-]?\d+)? ?[%$€£¥]?)?\s*")

csv.field_size_limit(1 << 30)


def sniff(text: str) -> dict[str, Any]:
    """Arguments for `csv.reader`: those under which the most rows agree on a width above one."""

    def agreement(dialect: dict[str, Any]) -> int:
        reader = csv.reader(io.StringIO(text[: 1 << 20]), **dialect)
        try:
            widths = Counter(map(len, itertools.islice(reader, _SNIFFED_ROWS)))
        except csv.Error:
            return 0
        return max((count for width, count in widths.items() if width > 1), default=0)

    hint = _SEPARATOR_LINE.match(text)
    dialects: list[dict[str, Any]] = [
        {"delimiter": delimiter, "strict": True} for delimiter in (hint[1] if hint else _DELIMITERS)
    ]
    # Tab-separated corpora rarely quote: there a quotation mark is part of the sentence.
    dialects.insert(1, {"delimiter": "\t", "quoting": csv.QUOTE_NONE})
    best = max(dialects, key=agreement)
    return best if agreement(best) else {"delimiter": hint[1] if hint else ",", "strict": True}


def read_rows(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not empty."""
    return stream_rows(io.StringIO(text), sniff(text), path)


def stream_rows(
    lines: Iterable[str], dialect: dict[str, Any], path: Path
) -> Iterator[tuple[int, list[str]]]:
    """As `read_rows`, from a file's lines and the arguments for `csv.reader`."""
    rest = iter(lines)
    first = next(rest, "")
    opening = "\n" if _SEPARATOR_LINE.match(first) else first
    reader = csv.reader(itertools.chain([opening], rest), **dialect)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise SentpruneError(
            f"{path}, line {line} has a stray quotation mark ({error}). "
            "Quote the whole field and double the marks inside it."
        ) from None


def defuse(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> defuse("=1+1"), defuse("-1+1"), defuse("-3.5"), defuse("+")
    ("'=1+1", "'-1+1", '-3.5', '+')
    """
    return f"'{cell}" if _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell) else cell
