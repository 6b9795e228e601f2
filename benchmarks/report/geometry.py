"""Where things go in a picture. Positions are percentages, so text keeps its size on a phone."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from matplotlib.ticker import MaxNLocator

from sentprune.benchmarks.report.plots import Plot, Series

# A plot's size in pixels on a phone and on a desktop, and that of a letter in it.
_WIDTHS, _HEIGHT, _LETTER_WIDTH, _LINE_HEIGHT = (270, 480), 280, 7, 14
_Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Scale:
    ticks: Sequence[float]
    low: float
    high: float

    @classmethod
    def over(cls, values: Iterable[float | None], *, whole: bool = False) -> Self:
        """A scale that holds the values and ends on round numbers, or on the values if `whole`."""
        known = [value for value in values if value is not None and math.isfinite(value)]
        low, high = min(known, default=0), max(known, default=1)
        if math.isclose(low, high, abs_tol=1e-9):
            low, high = (low - 1, high + 1) if whole else (low - 0.05 * (low != 0), high + 0.05)
        locator = MaxNLocator(7 if whole else 5, steps=[1, 2, 5, 10], integer=whole)
        ticks = [round(float(tick), 12) + 0.0 for tick in locator.tick_values(low, high)]
        if whole:
            return cls([tick for tick in ticks if low <= tick <= high], low, high)
        return cls(ticks, ticks[0], ticks[-1])

    def across(self, value: float) -> float:
        """Percent from the left."""
        return round(min(max(100 * (value - self.low) / (self.high - self.low), 0), 100), 1)

    def down(self, value: float) -> float:
        """Percent from the top."""
        return round(100 - self.across(value), 1)

    def label(self, tick: float) -> str:
        """All ticks get as many decimals as the one that needs most."""
        decimals = max(len(f"{each:.12f}".rstrip("0").partition(".")[2]) for each in self.ticks)
        return f"{tick:,.{decimals}f}"


@dataclass(frozen=True)
class LabelOffset:
    """Pixels right of and below a point, and whether the text starts, is centred or ends there."""

    dx: int
    dy: int
    anchor: str

    def box(self, x: float, y: float, text: str) -> _Box:
        width = _LETTER_WIDTH * len(text)
        left = x + self.dx - width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]
        top = y + self.dy - _LINE_HEIGHT / 2
        return left, top, left + width, top + _LINE_HEIGHT


_OFFSETS = [
    LabelOffset(dx, dy, anchor)
    for dy in (0, -15, 15, -29, 29)
    for dx, anchor in ((10, "start"), (-10, "end"), (0, "middle"))
]


class PlotArea:
    def __init__(self, plot: Plot) -> None:
        self.plot = plot
        points = [point for series in plot.series for point in series.points]
        xs, ys = plot.limits or [x for x, _ in points], plot.limits or [y for _, y in points]
        counted = plot.style == "lines" and all(x % 1 == 0 for x in xs)
        self.x, self.y = Scale.over(xs, whole=counted), Scale.over(ys)

    def path(self, series: Series) -> str:
        """SVG path data in a square of 100, broken at gaps, without points too close to see."""
        pairs = zip(series.x, series.y, strict=True)
        stretches = (
            itertools.groupby(f"{self.x.across(x):g} {self.y.down(y):g}" for x, y in stretch)
            for known, stretch in itertools.groupby(pairs, lambda point: math.isfinite(sum(point)))
            if known
        )
        return "".join("M" + "L".join(point for point, _ in stretch) for stretch in stretches)

    def label_offsets(self) -> dict[int, LabelOffset]:
        """By series, the place beside its last point where its name hides least."""
        offsets: dict[int, LabelOffset] = {}
        for number, series in enumerate(self.plot.series):
            if series.points:
                hidden = {offset: self._hidden({**offsets, number: offset}) for offset in _OFFSETS}
                offsets[number] = min(hidden, key=hidden.__getitem__)
        return offsets

    def _hidden(self, offsets: dict[int, LabelOffset]) -> float:
        """The area of the last label that covers a point or a label, or lies outside the plot."""
        total = 0.0
        for width in _WIDTHS:
            pixels = [
                [(self.x.across(x) * width / 100, self.y.down(y) * _HEIGHT / 100) for x, y in each]
                for each in (series.points for series in self.plot.series)
            ]
            *others, last = (
                offset.box(*pixels[number][-1], self.plot.series[number].name)
                for number, offset in offsets.items()
            )
            others += [(x - 6, y - 6, x + 6, y + 6) for each in pixels for x, y in each]
            outside = _overlap(last, last) - _overlap(last, (0, -8, width + 12, _HEIGHT))
            total += round(outside + sum(_overlap(last, other) for other in others))
        return total


def _overlap(a: _Box, b: _Box) -> float:
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
