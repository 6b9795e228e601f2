"""Line and scatter plots, and how the terminal shows them."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from sentprune.benchmarks.report.tables import Cell, ResultColumn, ResultTable, printable

Point = tuple[float, float]
_GLYPHS = "o+x*#@%&"
_ROWS, _COLUMNS = 13, 73


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    """NaN leaves a gap."""
    chosen: int | None = None
    """The position of a point to ring."""

    @property
    def points(self) -> list[Point]:
        return [(x, y) for x, y in zip(self.x, self.y, strict=True) if math.isfinite(x + y)]

    @property
    def chosen_point(self) -> Point | None:
        if self.chosen is None or not math.isfinite(self.y[self.chosen]):
            return None
        return self.x[self.chosen], self.y[self.chosen]


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    """The first is drawn on top."""
    _: KW_ONLY
    style: Literal["lines", "curves", "scatter"] = "lines"
    """Lines mark each point and curves do not. A scatter plot names each series beside it."""
    limits: tuple[float, float] | None = None
    """Of both axes."""
    chance: tuple[Point, Point] | None = None
    """The ends of a dashed line that shows what guessing scores."""
    notes: Sequence[str] = ()

    def caption(self, series: Series) -> str:
        """The series' name, and what the ring on it means."""
        name = printable(series.name)
        if point := series.chosen_point:
            return f"{name} (chosen: {point[0]:g} {printable(self.x_label)}, {point[1]:.3f})"
        return name

    def table(self) -> ResultTable:
        columns = [ResultColumn(key) for key in ("series", self.x_label, self.y_label)]
        rows: list[list[Cell]] = [
            [s.name, x, y] for s in self.series for x, y in zip(s.x, s.y, strict=True)
        ]
        return ResultTable(self.title, columns, rows)

    @property
    def text(self) -> str:
        """The points on a grid of characters, one glyph a series."""
        glyphs = list(zip(itertools.cycle(_GLYPHS), self.series))
        points = [(x, y, glyph) for glyph, series in reversed(glyphs) for x, y in series.points]
        if not points:
            return ""
        xs, ys, marks = (np.array(column) for column in zip(*points, strict=True))
        grid = np.full((_ROWS, _COLUMNS), " ")
        grid[_cells(-ys, _ROWS), _cells(xs, _COLUMNS)] = marks
        ticks = np.linspace(ys.max(), ys.min(), _ROWS)
        lines = [
            (f"{tick:7.3f} ┤" if number % 3 == 0 else f"{'│':>9}") + "".join(row).rstrip()
            for number, (tick, row) in enumerate(zip(ticks, grid, strict=True))
        ]
        label = printable(self.x_label)
        return "\n".join(
            [
                printable(self.y_label),
                *lines,
                f"{'└':>9}{'─' * _COLUMNS}",
                f"{'':9}{xs.min():<10.5g}{label:^{_COLUMNS - 20}}{xs.max():>10.5g}",
                f"{'':9}{'   '.join(f'{glyph} {self.caption(s)}' for glyph, s in glyphs)}",
            ]
        )


def _cells(values: np.ndarray, count: int) -> np.ndarray:
    return np.asarray(np.rint((values - values.min()) / (np.ptp(values) or 1) * (count - 1)), int)


def roc_plot(
    series: Sequence[Series], title: str = "ROC curves", notes: Sequence[str] = ()
) -> Plot:
    labels, chance = ("false positive rate", "true positive rate"), ((0, 0), (1, 1))
    return Plot(title, *labels, series, style="curves", limits=(0, 1), chance=chance, notes=notes)


def precision_recall_plot(
    series: Sequence[Series],
    prevalence: float,
    title: str = "Precision and recall",
    notes: Sequence[str] = (),
) -> Plot:
    """`prevalence` is the positive class's share of the rows, and so the precision of a guess."""
    labels, chance = ("recall", "precision"), ((0, prevalence), (1, prevalence))
    return Plot(title, *labels, series, style="curves", limits=(0, 1), chance=chance, notes=notes)
