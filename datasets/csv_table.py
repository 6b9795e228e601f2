"""Tables in CSV as spreadsheets save them: which row is the header, and which columns are numbers."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from sentprune.datasets.columns import Column, Sheet, check_cells
from sentprune.datasets.table import Attribute
from sentprune.errors import SentpruneError, warn
from sentprune.storage.delimited import read_rows, sniff

Row = tuple[int, list[str]]

_MISSING = frozenset({"", "?"})
# These mean "missing" only among numbers: elsewhere "none" and "NA" are values like any other.
_NO_NUMBER = _MISSING | {"na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."}
_DECORATION = re.compile(r"^[$€£¥] ?| ?[$€£¥%]$|(?<=^-)[$€£¥]")
_NUMBER = {
    point: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}})*[{group} '’]\d{{3}}|\d+)"
        rf"(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for point, group in (".,", ",.")
}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_OTHER_DATE = re.compile(r"\d{1,4}([./-])\d{1,2}\1\d{1,4}\b")
_MAX_NUMBERED_CLASSES = 30
_FEW_VALUES = 20


def parse_csv(text: str, path: Path) -> Sheet:
    rows = [(line, [_clean(cell) for cell in cells]) for line, cells in read_rows(text, path)]
    (header_line, names), body = _header_and_body(rows, path)
    check_cells(path, len(body), len(names))
    lines = [line for line, _ in body]
    texts = list(zip(*(cells for _, cells in body), strict=True))
    point = _decimal_mark(texts, lines, sniff(text)["delimiter"], path)
    columns = []
    for position, (name, cells) in enumerate(zip(names, texts, strict=True), 1):
        if name or any(cells):
            column = _read_column(name or f"column {position}", cells, point, lines, path)
            unusable = column.unusable if name else "no name"
            as_class = column.as_class and replace(column.as_class, line=header_line)
            columns.append(replace(column, line=header_line, unusable=unusable, as_class=as_class))
    return Sheet(columns)


def _clean(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\u200b", "")
    return " ".join(cell.split())


def _used(cells: list[str]) -> int:
    return max((position for position, cell in enumerate(cells, 1) if cell), default=0)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _header_and_body(rows: list[Row], path: Path) -> tuple[Row, list[Row]]:
    widths = Counter(_used(cells) for _, cells in rows if _filled(cells) > 1)
    if not widths:
        raise SentpruneError(
            f"{path} has no row of two or more columns. Give a table with features and a class."
        )
    usual = widths.most_common(1)[0][0]
    # Titles fill a cell or two, while a header names nearly every column.
    start = next((i for i, row in enumerate(rows) if _filled(row[1]) >= max(2, usual - 1)), 0)
    line, names = rows[start]
    width = _used(names)
    names = names[:width]
    rest = [row for row in rows[start + 1 :] if row[1][:width] != names]
    while rest and _filled(rest[-1][1]) == 1 and rest[-1][1][0] and width > 2:
        if _parse_number(rest[-1][1][0], ".") is not None:
            break
        warn(f"{path}: left out line {rest.pop()[0]}, a note below the table.")
    if not rest:
        raise SentpruneError(f"{path}, line {line}: no rows follow the header. Add some.")
    for number, cells in rest:
        if len(cells) < width or _used(cells) > width:
            raise SentpruneError(
                f"{path}, line {number}: the row has {max(_used(cells), min(len(cells), width))} "
                f"cells and the header on line {line} has {width}. "
                "Add or remove cells, and quote one that holds the separator."
            )
    body = [(number, cells[:width]) for number, cells in rest]
    if all(
        _parse_number(name, ".") is not None
        or _parse_number(name, ",") is not None
        or any(name == cells[column] for _, cells in body)
        for column, name in enumerate(names)
    ):
        raise SentpruneError(f"{path}, line {line} looks like data. Add a row of column names.")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise SentpruneError(
            f"{path}, line {line}: two columns are named {twice[0]!r}. Rename one."
        )
    return (line, names), body


def _parse_number(cell: str, point: str) -> float | None:
    text = cell.replace("−", "-").removeprefix("'")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    text = _DECORATION.sub("", text)
    if not _NUMBER[point].fullmatch(text):
        return None
    value = float(re.sub(rf"[^\d{point}eE+-]", "", text).replace(",", "."))
    return None if math.isinf(value) else value / 100 if cell.endswith("%") else value


def _decimal_mark(
    columns: Sequence[Sequence[str]], lines: list[int], delimiter: str, path: Path
) -> str:
    """A point or a comma: whichever more of the file's numbers can only be read with."""
    votes = Counter[str]()
    doubtful: tuple[int, str] | None = None
    for cells in columns:
        readings = {
            cell: (_parse_number(cell, "."), _parse_number(cell, ","))
            for cell in dict.fromkeys(cells)
            if cell.casefold() not in _NO_NUMBER
        }
        if 2 * sum(pair == (None, None) for pair in readings.values()) > len(readings):
            continue
        for cell, (with_point, with_comma) in readings.items():
            if (with_point is None) != (with_comma is None):
                votes["," if with_point is None else "."] += 1
            elif with_point != with_comma and not doubtful and ("," in cell or delimiter == ";"):
                doubtful = lines[cells.index(cell)], cell
    if doubtful and not votes:
        raise SentpruneError(
            f"{path}, line {doubtful[0]}: {doubtful[1]} could be a decimal or thousands. "
            "Save the numbers without thousands separators, or with four decimals."
        )
    return "," if votes[","] > votes["."] else "."


def _parse_date(cell: str) -> float | None:
    try:
        moment = datetime.fromisoformat(cell) if _ISO_DATE.match(cell) else None
    except ValueError:
        return None
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000


def _nominal(name: str, cells: Sequence[str], names: Sequence[str]) -> Column:
    codes = {value: code for code, value in enumerate(names)}
    return Column(Attribute(name, tuple(names)), np.array([codes.get(c, np.nan) for c in cells]), 0)


def _read_column(
    name: str, cells: Sequence[str], point: str, lines: list[int], path: Path
) -> Column:
    distinct = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in _NO_NUMBER]
    numbers = {cell: n for cell in distinct if (n := _parse_number(cell, point)) is not None}
    dates = {cell: n for cell in distinct if (n := _parse_date(cell)) is not None}
    known = max(numbers, dates, key=len)
    if distinct and len(known) == len(distinct):
        values = np.array([known.get(cell, np.nan) for cell in cells])
        column = Column(Attribute(name), values, 0)
        levels = sorted(set(known.values()))
        if len(levels) > _MAX_NUMBERED_CLASSES or any(level % 1 for level in levels):
            return column
        spelt = [f"{value:.0f}" for value in values]
        return replace(column, as_class=_nominal(name, spelt, [f"{n:.0f}" for n in levels]))
    strays = [cell for cell in distinct if cell not in known]
    other_point = "," if point == "." else "."
    other_mark = all(_parse_number(cell, other_point) is not None for cell in strays)
    if strays and (other_mark or len(known) >= 5 * len(strays)):
        raise SentpruneError(
            f"{path}, line {lines[cells.index(strays[0])]}: {strays[0]!r} in the column {name!r} "
            f"is not a {'date' if known is dates else 'number'} like the others. "
            "Correct it, or leave the cell empty."
        )
    names = sorted(set(cells) - _MISSING)
    column = _nominal(name, cells, names)
    if not names:
        return replace(column, unusable="empty")
    if distinct and all(_OTHER_DATE.match(cell) for cell in distinct):
        return replace(column, unusable="dates not written as 2024-12-31")
    if len(names) > _FEW_VALUES and len(names) > 0.9 * sum(c not in _MISSING for c in cells):
        return replace(column, unusable="free text or an identifier")
    return column
