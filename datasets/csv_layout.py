"""Where the table is in a CSV file: its separator, its header, and the rows that are not data."""

import functools
import itertools
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from sentprune.datasets.cells import clean, decimal_votes, is_date, is_gap, is_number
from sentprune.errors import SentpruneError
from sentprune.storage.delimited import sniff, stream_rows

Row = tuple[int, list[str]]

_HEAD_LINES = (20, 1000)
_HEAD_CHARS = 1 << 17
_SAMPLED_CELLS = 10_000
_MAX_FOOTER_ROWS = 10
_SPACES: dict[str, Any] = {"delimiter": " ", "strict": True}
_PLAIN_NUMBER = {
    point: re.compile(rf"[+-]?(?:\d+[{point}]?\d*|[{point}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)
    for point in ".,"
}
_SUBTOTAL = re.compile(r"sub[- ]?total|grand total")
_TOTAL = re.compile(
    r"totals?|total général|totale|totaal|sum|summe|gesamt|suma|soma|all|overall|average|mean|count"
)


@dataclass(frozen=True)
class Layout:
    """What the first lines of a file say about all of it."""

    path: Path
    dialect: dict[str, Any]
    """The arguments for `csv.reader`."""
    header: list[str]
    """A cell for each column, empty where it has no name."""
    header_line: int
    """0 if the file has no header."""
    first_line: int
    """Where the data starts."""
    point: str | None
    """The decimal mark, if the numbers show one."""
    sample: list[tuple[str, ...]]
    """The first cells of each column."""
    warnings: dict[str, None] = field(default_factory=dict)
    """Each warning once, to which `body` adds."""

    @functools.cached_property
    def names(self) -> list[str]:
        """A name of its own for each column."""
        names: dict[str, None] = {}
        taken = set(self.header)
        for position, cell in enumerate(self.header, 1):
            name = cell or f"column {position}"
            if name in names if cell else name in taken:
                name = next(f"{name}.{n}" for n in itertools.count(1) if f"{name}.{n}" not in taken)
            names[name] = None
            taken.add(name)
        return list(names)

    @property
    def semicolons(self) -> bool:
        return bool(self.dialect["delimiter"] == ";")

    def is_plain(self, column: int, point: str) -> bool:
        """Whether the column starts with nothing but gaps and numbers that any parser reads."""
        cells = self.sample[column]
        if self.point is None and any("," in cell for cell in cells):
            return False
        return all(_PLAIN_NUMBER[point].fullmatch(cell) or is_gap(cell) for cell in cells)

    def body(self, lines: Iterable[str]) -> Iterator[Row]:
        """The rows of data among all the file's lines, each as wide as the header.

        Repeated headers are passed over, and totals and notes are left out with a warning.
        """
        width, header = len(self.header), self.header
        held: deque[Row] = deque()
        labels = Counter[str]()
        for line, cells in _rows(lines, self.dialect, self.path):
            label = cells[0].strip()
            if line < self.first_line or (
                self.header_line and clean(label) == header[0] and self._is_header(cells)
            ):
                continue
            if _SUBTOTAL.match(label.casefold()) and _is_summary(cells):
                self.warnings[f"{self.path}: left out line {line}, a row of totals."] = None
                continue
            if len(labels) < _SAMPLED_CELLS or label in labels:
                labels[label] += 1
            held.append((line, cells))
            if len(held) > _MAX_FOOTER_ROWS:
                yield self._fitted(*held.popleft(), width)
        while held and (what := _footer(held[-1][1], labels, width)):
            self.warnings[f"{self.path}: left out line {held.pop()[0]}, {what}."] = None
        yield from (self._fitted(line, cells, width) for line, cells in held)

    def _is_header(self, cells: list[str]) -> bool:
        return [clean(cell) for cell in cells[: len(self.header)]] == self.header

    def _fitted(self, line: int, cells: list[str], width: int) -> Row:
        if len(cells) == width:
            return line, cells
        if len(cells) < width or any(map(str.strip, cells[width:])):
            count = len(cells) if len(cells) < width else _used(list(map(clean, cells)))
            other = f"the header on line {self.header_line}" if self.header_line else "the first"
            raise SentpruneError(
                f"{self.path}, line {line}: the row has {count} cells and {other} has {width}. "
                "Add or remove cells, and quote one that holds the separator."
            )
        return line, cells[:width]


def may_be_totals(cells: Sequence[Any]) -> bool:
    """Whether a row, or the cells of a first column, has a label that `Layout.body` looks into."""
    labels = (_label(cell) for cell in cells if isinstance(cell, str))
    return any(_TOTAL.fullmatch(label) or _SUBTOTAL.match(label) for label in labels)


def _label(cell: str) -> str:
    return cell.strip(" :").casefold()


def _is_summary(cells: list[str]) -> bool:
    """Whether the row holds one label, and numbers."""
    filled = [cell for cell in map(clean, cells) if not is_gap(cell)]
    return len(filled) > 1 and len({cell for cell in filled if not is_number(cell)}) == 1


def _footer(cells: list[str], labels: Counter[str], width: int) -> str:
    """What one of the last rows is, if it is no data. `labels` counts the first column's cells."""
    first = cells[0].strip()
    if first and labels[first] > 1:
        return ""
    if may_be_totals([next(filter(str.strip, cells))]) and _is_summary(cells):
        return "a row of totals"
    alone = not any(map(str.strip, cells[1:])) and (width > 2 or len(cells) < width)
    is_prose = len(cells) < width and " " in first and not any(map(is_number, map(clean, cells)))
    return "a note below the table" if (alone or is_prose) and not is_number(first) else ""


def read_head(file: TextIO) -> list[str]:
    """The first lines, which are enough to tell the layout, ending outside any quoted cell."""
    head: list[str] = []
    size = quotes = 0
    for line in file:
        head.append(line)
        size, quotes = size + len(line), quotes + line.count('"')
        enough = len(head) >= _HEAD_LINES[1] or (size > _HEAD_CHARS and len(head) >= _HEAD_LINES[0])
        if (enough and quotes % 2 == 0) or len(head) >= 10 * _HEAD_LINES[1] or size > 1 << 24:
            break
    return head


def find_layout(head: list[str], path: Path, *, header: bool) -> Layout:
    """The layout of a file that starts with the lines `head`."""
    dialect = _dialect(head, path) | {"skipinitialspace": True}
    rows: list[Row] = []
    for line, cells in _rows(head, dialect, path):
        rows.append((line, list(map(clean, cells))))
        if len(rows) > 15 + _SAMPLED_CELLS // len(cells):
            break
    if not rows:
        raise SentpruneError(f"{path} is empty. Give a table with features and a class.")
    usual = _usual_width(rows)
    start = _first_row(rows, usual, header=header)
    line, cells = rows[start]
    below = [row for row in rows[start + 1 :] if row[1] != cells] if header else rows[start:]
    if not below:
        raise SentpruneError(f"{path}, line {line}: no rows follow the header. Add some.")

    if not header:
        names = [""] * max(_used(row) for _, row in below if len(row) == len(cells))
    elif len(cells) == usual - 1 and _has_row_names(below, usual):
        names = ["", *cells]
    else:
        names = cells[: max(_used(cells), usual)]
    sample = _columns(below, len(names))
    layout = Layout(
        path, dialect, names, line if header else 0, below[0][0], _decimal_mark(sample), sample
    )
    if header:
        _check_header(layout)
    return layout


def _rows(lines: Iterable[str], dialect: dict[str, Any], path: Path) -> Iterator[Row]:
    if dialect["delimiter"] == " ":
        lines = (line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines)
    return stream_rows(lines, dialect, path)


def _dialect(head: list[str], path: Path) -> dict[str, Any]:
    """A spreadsheet's separator, unless runs of spaces divide the lines more evenly."""
    text = "".join(head)
    dialect = sniff(text)
    separator = dialect["delimiter"]
    if " " not in text and "\t\t" not in text:
        return dialect
    try:
        spaced = [
            cells for _, cells in _rows(head[:200], _SPACES | {"skipinitialspace": True}, path)
        ]
    except SentpruneError:
        return dialect
    width, agreeing = Counter(map(len, spaced)).most_common(1)[0] if spaced else (0, 0)
    has_titles = (
        width > 2 and agreeing >= max(2, len(spaced) / 2) and any(map(is_number, spaced[-1]))
    )
    if width < 2 or not (agreeing == len(spaced) or has_titles):
        return dialect
    if separator != "\t":
        divided = sum(any(separator in c and not is_number(c) for c in row) for row in spaced)
        by_numbers = len({line.count(separator) for line in head if line.strip()}) == 1
        is_divided = 2 * divided >= len(spaced) or (by_numbers and separator in head[0])
        return dialect if is_divided else _SPACES
    uneven = len({line.count("\t") for line in head[:200] if line.strip()}) > 1
    aligned = all(re.search(r"\d  +[\d?]", line) for line in head[1:200] if line.strip())
    over_row_names = len(spaced[0]) == width - 1
    is_even = agreeing + over_row_names == len(spaced)
    return _SPACES if is_even and (uneven or aligned) else dialect


def _used(cells: Sequence[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(_used(cells) for _, cells in rows if _filled(cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _columns(rows: list[Row], width: int) -> list[tuple[str, ...]]:
    padded = ((cells + [""] * width)[:width] for _, cells in rows)
    return list(zip(*padded, strict=True))


def _is_value(cell: str) -> bool:
    """Whether the cell is a number or a date, as names seldom are."""
    return bool(_PLAIN_NUMBER["."].fullmatch(cell)) or is_number(cell) or is_date(cell)


def _holds_values(column: Sequence[str]) -> bool:
    cells = list(itertools.islice(itertools.filterfalse(is_gap, column), 5))
    return 2 * sum(map(_is_value, cells)) > len(cells)


def _first_row(rows: list[Row], usual: int, *, header: bool) -> int:
    """The position of the first row that is no title.

    A title fills a cell or two. A header spans the table, though some of its cells may be empty.
    """
    wide = [
        position
        for position, (_, cells) in enumerate(rows)
        if _used(cells) >= usual - 1 and _filled(cells) >= min(2, usual)
    ]
    for position, following in itertools.pairwise(wide):
        (line, cells), (next_line, next_cells) = rows[position], rows[following]
        if len(cells) < usual:
            below = rows[following:]
            is_title = not (header and _has_row_names(below, usual)) and (
                not header or not any(map(_is_value, next_cells))
            )
        elif header and (_filled(next_cells) > _filled(cells) or next_line > line + 1):
            is_title = _names_numbers(next_cells, rows[following + 1 : following + 9], usual) and (
                _filled(next_cells) >= _filled(cells)
            )
        else:
            is_title = False
        if not is_title:
            return position
    return wide[-1] if wide else 0


def _names_numbers(cells: list[str], below: list[Row], width: int) -> bool:
    """Whether words in `cells` stand above the columns of numbers."""
    above = [c for c, col in zip(cells, _columns(below, width), strict=False) if _holds_values(col)]
    return 2 * sum(not is_gap(cell) and not _is_value(cell) for cell in above) > len(above)


def _has_row_names(rows: list[Row], width: int) -> bool:
    """R writes a name before each row, and no cell for them in the header."""
    firsts = [cells[0] for _, cells in rows if len(cells) == width]
    is_name = firsts[:1] == ["1"] or not any(map(_is_value, firsts[:5]))
    starts_with_data = any(map(_is_value, rows[0][1]))
    return len(set(firsts)) == len(rows) > 1 and is_name and starts_with_data


def _decimal_mark(sample: list[tuple[str, ...]]) -> str | None:
    """A point or a comma: whichever more of the numbers can only be read with."""
    votes = Counter[str]()
    for column in sample[:: 1 + len(sample) // 50]:
        if _holds_values(column):
            votes += decimal_votes(list(dict.fromkeys(column))[:50])
    return votes.most_common(1)[0][0] if votes else None


def _check_header(layout: Layout) -> None:
    """Refuse a first row that reads as data: taken for names, it would be lost in silence."""
    where, numbers, recurring, words = f"{layout.path}, line {layout.header_line}", [], 0, 0
    for name, column in zip(layout.header, layout.sample, strict=True):
        if is_gap(name):
            continue
        if not _holds_values(column):
            recurring, words = recurring + (name in column), words + 1
        elif _is_value(name):
            numbers.append(name)
        else:
            break
    else:
        if (numbers and (recurring or not _is_series(numbers))) or 2 * recurring > words:
            raise SentpruneError(
                f"{where} looks like data. Add a row of column names, or pass --no-header."
            )
        if recurring:
            message = f"{where} is taken for the column names. If it is data, pass --no-header."
            layout.warnings[message] = None
    for cell, name in zip(layout.header, layout.names, strict=True):
        if cell and cell != name:
            message = f"{where}: another column named {cell!r} is read as {name!r}."
            layout.warnings[message] = None


def _is_series(names: list[str]) -> bool:
    """Whether numbers are the names of columns: years, a count, or many wavelengths in order."""
    if not all(_PLAIN_NUMBER["."].fullmatch(name) for name in names):
        return len(set(names)) == len(names) > 2 and all(map(is_date, names))
    numbers = list(map(float, names))
    steps = [after - before for before, after in itertools.pairwise(numbers)]
    if all(name.isdigit() and 1900 <= int(name) <= 2100 for name in names):
        return bool(steps) and min(steps) > 0
    counts = len(numbers) > 2 and names[0] in ("0", "1") and set(steps) == {1}
    return counts or (len(numbers) >= 10 and (min(steps) > 0 or max(steps) < 0))
