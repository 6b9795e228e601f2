"""A table of results, and the signature that says how to get it again."""

import math
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from importlib.metadata import version

Cell = str | int | float | None


@dataclass(frozen=True)
class ResultColumn:
    key: str
    """The name in CSV and JSON, which hold the values unrounded."""
    heading: str = ""
    """The name that people read; by default the key."""
    spec: str = ".3f"
    """How people see the column's floats."""
    _: KW_ONLY
    muted: bool = False
    """Grey on the page, for figures that are there only for comparison."""

    def show(self, cell: Cell) -> str:
        if plain(cell) is None:
            return "-"
        return format(cell, self.spec) if isinstance(cell, float) else printable(str(cell))


@dataclass(frozen=True)
class ResultTable:
    title: str
    columns: Sequence[ResultColumn]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    signature: str = ""
    _: KW_ONLY
    order: Sequence[int] | None = None
    """The positions of the ranked rows, best first. People see these, and then any others.

    CSV and JSON keep the order of `rows`.
    """
    marked: Collection[int] = ()
    """The positions in `rows` of those that carry `mark`."""
    mark: str = "best"
    best_cells: Collection[tuple[int, int]] = ()
    """The row and column of each cell to set in bold."""

    @property
    def headings(self) -> list[str]:
        return [printable(column.heading or column.key) for column in self.columns]

    @property
    def shown_rows(self) -> dict[int, list[str]]:
        """The cells as people read them, by the row's position, in the order shown."""
        order = dict.fromkeys([*([] if self.order is None else self.order), *range(len(self.rows))])
        return {
            row: [c.show(cell) for c, cell in zip(self.columns, self.rows[row], strict=True)]
            for row in order
        }

    @property
    def numeric(self) -> list[bool]:
        """Which columns hold no text, and so align to the right."""
        return [not any(isinstance(r[i], str) for r in self.rows) for i in range(len(self.columns))]

    def is_bold(self, row: int, column: int) -> bool:
        return (column == 0 and row in self.marked) or (row, column) in self.best_cells


def signature(**settings: object) -> str:
    """All that it takes to get a result again, as in `data:iris|folds:10|version:0.1.0`."""
    settings["version"] = version("sentprune")
    return "|".join(f"{key}:{value}" for key, value in settings.items() if value is not None)


def printable(text: str) -> str:
    """Blank out whatever could move the cursor or break a row.

    The joiners stay, since Persian and Indic words are spelt with them.
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def plain(cell: Cell) -> Cell:
    """Turn NumPy's numbers into Python's, and NaN into None."""
    if isinstance(cell, float):
        return float(cell) if math.isfinite(cell) else None
    return cell if cell is None or isinstance(cell, str) else int(cell)
