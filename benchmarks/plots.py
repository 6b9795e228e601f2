"""Line and scatter plots, as SVG, PNG, CSV and text for the terminal."""

import io
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sentprune.benchmarks.results import Column, ResultTable, printable, render
from sentprune.storage.files import replace_bytes, write_text

_GLYPHS = "o+x*#@%&"
_MARKERS = "os^Dv<>p"
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_ROWS, _COLUMNS = 13, 73


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    chosen: int | None = None
    """The position of a point to ring."""


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    lines: bool = True
    log_x: bool = False

    def write(self, stem: Path) -> None:
        """Write `stem` with each of the endings .svg, .png and .csv."""
        for kind in ("svg", "png"):
            with replace_bytes(Path(f"{stem}.{kind}")) as file:
                file.write(self.image(kind))
        columns = [Column("series"), Column(self.x_label), Column(self.y_label)]
        rows = [(s.name, x, y) for s in self.series for x, y in zip(s.x, s.y, strict=True)]
        write_text(Path(f"{stem}.csv"), render([ResultTable(self.title, columns, rows)], "csv"))

    def image(self, kind: str) -> bytes:
        import matplotlib
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator, StrMethodFormatter

        # A fixed salt and no date make equal plots equal files.
        with matplotlib.rc_context({"text.parse_math": False, "svg.hashsalt": "sentprune"}):
            figure = Figure((7.2, 4), layout="constrained")
            axes = figure.subplots()
            drawn = []
            styles = zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))
            for series, (colour, marker) in zip(self.series, styles, strict=False):
                style = marker + ("-" if self.lines else "")
                drawn += axes.plot(
                    series.x, series.y, style, color=colour, ms=4 if self.lines else 7
                )
                if series.chosen is not None:
                    point = series.x[series.chosen], series.y[series.chosen]
                    axes.plot(*point, "o", color=colour, ms=12, fillstyle="none")
            axes.set(title=printable(self.title), xlabel=self.x_label, ylabel=self.y_label)
            if self.log_x:
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
                axes.tick_params(which="minor", labelbottom=False)
            elif all(x % 1 == 0 for series in self.series for x in series.x):
                axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.grid(alpha=0.25)
            axes.spines[["top", "right"]].set_visible(False)
            names = [printable(series.name) for series in self.series]
            figure.legend(drawn, names, loc="outside right center", frameon=False)
            image = io.BytesIO()
            figure.savefig(image, format=kind, dpi=150, metadata={"Date": None})
        return image.getvalue()

    def text(self) -> str:
        """The points on a grid of characters, one glyph a series."""
        glyphs = list(zip(itertools.cycle(_GLYPHS), self.series))
        points = [
            (x, y, glyph)
            for glyph, series in reversed(glyphs)
            for x, y in zip(series.x, series.y, strict=True)
            if math.isfinite(x + y) and (x > 0 or not self.log_x)
        ]
        if not points:
            return ""
        xs, ys, marks = (np.array(column) for column in zip(*points, strict=True))
        grid = np.full((_ROWS, _COLUMNS), " ")
        grid[_cells(-ys, _ROWS), _cells(np.log(xs) if self.log_x else xs, _COLUMNS)] = marks
        ticks = np.linspace(ys.max(), ys.min(), _ROWS)
        lines = [
            (f"{tick:7.3f} ┤" if number % 3 == 0 else f"{'│':>9}") + "".join(row).rstrip()
            for number, (tick, row) in enumerate(zip(ticks, grid, strict=True))
        ]
        label = printable(self.x_label) + (" (log scale)" if self.log_x else "")
        return "\n".join(
            [
                printable(f"{self.title}: {self.y_label}"),
                *lines,
                f"{'└':>9}{'─' * _COLUMNS}",
                f"{'':9}{xs.min():<10.5g}{label:^{_COLUMNS - 20}}{xs.max():>10.5g}",
                f"{'':9}{'   '.join(f'{glyph} {printable(s.name)}' for glyph, s in glyphs)}\n",
            ]
        )


def _cells(values: np.ndarray, count: int) -> np.ndarray:
    return np.asarray(np.rint((values - values.min()) / (np.ptp(values) or 1) * (count - 1)), int)
