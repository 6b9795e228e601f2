"""CSV tables as spreadsheets save them: finding the header, and the columns of numbers."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sentprune.datasets.cells import parse_number, read_dates
from sentprune.datasets.columns import Column, Sheet, check_cells
from sentprune.datasets.table import Attribute
from sentprune.errors import SentpruneError, warn
from sentprune.storage.delimited import read_rows, sniff

Row = tuple[int, list[str]]

_MISSING = frozenset({"", "?"})
# These mean "missing" only among numbers: elsewhere "none" and "NA" are values like any other.
_NO_NUMBER = _MISSING | {"na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."}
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
        if parse_number(rest[-1][1][0], ".") is not None:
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
        parse_number(name, ".") is not None
        or parse_number(name, ",") is not None
        or read_dates([name])[0]
        or any(name == cells[column] for _, cells in body)
        for column, name in enumerate(names)
    ):
        raise SentpruneError(f"{path}, line {line} looks like data. Add a row of column names.")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise SentpruneError(
            f"{path}, line {line}: two columns are named {twice[0]!r}. Rename one."
        )
    return (line, names), body


def _decimal_mark(
    columns: Sequence[Sequence[str]], lines: list[int], delimiter: str, path: Path
) -> str:
    """A point or a comma: whichever more of the file's numbers can only be read with."""
    votes = Counter[str]()
    doubtful: tuple[int, str] | None = None
    for cells in columns:
        readings = {
            cell: (parse_number(cell, "."), parse_number(cell, ","))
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


def _nominal(name: str, cells: Sequence[str], names: Sequence[str]) -> Column:
    codes = {value: code for code, value in enumerate(names)}
    return Column(Attribute(name, tuple(names)), np.array([codes.get(c, np.nan) for c in cells]), 0)


def _read_column(
    name: str, cells: Sequence[str], point: str, lines: list[int], path: Path
) -> Column:
    distinct = [cell for cell in dict.fromkeys(cells) if cell.casefold() not in _NO_NUMBER]
    numbers = {cell: n for cell in distinct if (n := parse_number(cell, point)) is not None}
    dates, ambiguous = ({}, False) if numbers else read_dates(distinct)
    known = numbers or dates
    strays = [cell for cell in distinct if cell not in known]
    if known and not strays:
        unusable = "day and month could be swapped: write 2024-12-31" if ambiguous else ""
        values = np.array([known.get(cell, np.nan) for cell in cells])
        return Column(Attribute(name), values, 0, unusable, _numbered_classes(name, values))

    names = sorted(set(cells) - _MISSING)
    other_mark = all(parse_number(cell, "," if point == "." else ".") for cell in strays)
    if strays and (other_mark or len(known) > len(strays)):
        where = (
            f"{path}, line {lines[cells.index(strays[0])]}: {strays[0]!r} in the column {name!r}"
        )
        cause = f"{where} is not a {'date' if dates else 'number'} like the others"
        # A few levels such as 1, 2, 3 and "more" are a scale; a lone stray is a slip.
        if other_mark or len(names) > _FEW_VALUES or cells.count(strays[0]) == 1:
            raise SentpruneError(f"{cause}. Correct it, or leave the cell empty.")
        warn(f"{cause}, so the column is read as nominal.")
    column = _nominal(name, cells, names)
    if not names:
        return replace(column, unusable="empty")
    if len(names) > _FEW_VALUES and len(names) > 0.9 * sum(c not in _MISSING for c in cells):
        return replace(column, unusable="free text or an identifier")
    spellings: dict[str, str] = {}
    for value in names if len(names) <= _FEW_VALUES else ():
        if (other := spellings.setdefault(value.casefold(), value)) != value:
            warn(f"{path}: {other!r} and {value!r} in the column {name!r} count as two values.")
    return column


def _numbered_classes(name: str, values: np.ndarray) -> Column | None:
    levels = np.unique(values[~np.isnan(values)])
    if len(levels) > _MAX_NUMBERED_CLASSES or np.any(levels % 1) or 2 * len(levels) > len(values):
        return None
    return _nominal(name, [f"{n + 0:.0f}" for n in values], [f"{n + 0:.0f}" for n in levels])
