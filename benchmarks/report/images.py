"""Plots as SVG and PNG files, for papers and slides."""

import itertools
import warnings
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sentprune.benchmarks.report.geometry import PlotArea
from sentprune.benchmarks.report.plots import Plot
from sentprune.benchmarks.report.tables import printable
from sentprune.storage.files import replace_bytes

_MARKERS = "os^Dv<>p"
# Okabe and Ito's colours, which readers with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def write_images(plot: Plot, stem: Path) -> None:
    """Write `stem` with the endings .svg and .png."""
    # Names stay text, and a fixed salt with no date makes equal plots equal files.
    with (
        matplotlib.rc_context(
            {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "sentprune"}
        ),
        warnings.catch_warnings(action="ignore", category=UserWarning),  # letters the font lacks
    ):
        figure = Figure((7.2, 4), layout="constrained")
        lines = _draw(plot, figure.subplots())
        if plot.style != "scatter":
            captions = list(map(plot.caption, plot.series))
            figure.legend(lines, captions, loc="outside right center", frameon=False)
        for kind in ("svg", "png"):
            with replace_bytes(Path(f"{stem}.{kind}")) as file:
                figure.savefig(file, format=kind, dpi=150, metadata={"Date": None})
            figure.set_layout_engine("none")


def _draw(plot: Plot, axes: Axes) -> list[Line2D]:
    area = PlotArea(plot)
    offsets = area.label_offsets() if plot.style == "scatter" else {}
    size = {"lines": 4, "curves": 0, "scatter": 7}[plot.style]
    if plot.chance:
        axes.plot(*zip(*plot.chance, strict=True), "--", color="grey", linewidth=1)
    lines = []
    styles = zip(plot.series, itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))
    for number, (series, colour, marker) in enumerate(styles):
        lines += axes.plot(series.x, series.y, f"{marker}-", color=colour, ms=size, clip_on=False)
        if point := series.chosen_point:
            axes.plot(*point, "o", color=colour, ms=12, fillstyle="none", clip_on=False)
        if offset := offsets.get(number):
            axes.annotate(
                printable(series.name),
                series.points[-1],
                (offset.dx * 0.75, -offset.dy * 0.75),
                textcoords="offset points",
                color=colour,
                ha=_ALIGNMENTS[offset.anchor],
                va="center",
            )
    axes.set(xlabel=printable(plot.x_label), xticks=area.x.ticks, xlim=(area.x.low, area.x.high))
    axes.set(ylabel=printable(plot.y_label), yticks=area.y.ticks, ylim=(area.y.low, area.y.high))
    axes.set_title(printable(plot.title), loc="left", pad=12)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    return lines
