"""The pictures that the page draws row by row. Their files hold the figures, as CSV or text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from sentprune.benchmarks.report.tables import Cell, ResultColumn, ResultTable, printable


@dataclass(frozen=True)
class Estimate:
    name: str
    value: float
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    marked: bool = False
    """Drawn strongest: the winner."""
    faint: bool = False
    """Drawn in grey: a baseline, or one that is known to be worse."""


@dataclass(frozen=True)
class Intervals:
    """A dot and its interval for each estimate."""

    title: str
    measure: str
    estimates: Sequence[Estimate]
    _: KW_ONLY
    spec: str = ".3f"
    limits: tuple[float, float] | None = None
    reference: float | None = None
    """Where to draw a line, such as 0 among differences."""
    notes: Sequence[str] = ()

    def table(self) -> ResultTable:
        columns = [ResultColumn(key) for key in ("name", self.measure, "low", "high")]
        rows: list[list[Cell]] = [[e.name, e.value, e.low, e.high] for e in self.estimates]
        return ResultTable(self.title, columns, rows)


@dataclass(frozen=True)
class Bars(Intervals):
    """A bar from 0 for each estimate."""


@dataclass(frozen=True)
class ConfusionGrid:
    title: str
    classes: Sequence[str]
    counts: Sequence[Sequence[float]]
    """A row for each actual class, and a column for each predicted one."""
    _: KW_ONLY
    notes: Sequence[str] = ()

    def table(self) -> ResultTable:
        columns = [ResultColumn("actual"), *(ResultColumn(f"as {name}") for name in self.classes)]
        rows: list[list[Cell]] = [
            [name, *row] for name, row in zip(self.classes, self.counts, strict=True)
        ]
        return ResultTable(self.title, columns, rows)


@dataclass(frozen=True)
class RankDiagram:
    """Demšar's critical-difference diagram."""

    title: str
    ranks: Mapping[str, float]
    critical_difference: float
    _: KW_ONLY
    notes: Sequence[str] = ()

    def groups(self) -> list[tuple[float, float]]:
        """The first and last rank of each largest group that lies within the difference."""
        ranks = sorted(self.ranks.values())
        first_by_last: dict[float, float] = {}
        for position, first in enumerate(ranks):
            near = [rank for rank in ranks[position:] if rank - first < self.critical_difference]
            if len(near) > 1:
                first_by_last.setdefault(near[-1], first)
        return [(first, last) for last, first in first_by_last.items()]

    def table(self) -> ResultTable:
        columns = [ResultColumn(key) for key in ("name", "mean_rank", "critical_difference")]
        rows: list[list[Cell]] = [[*each, self.critical_difference] for each in self.ranks.items()]
        return ResultTable(self.title, columns, rows)


@dataclass(frozen=True)
class Branch:
    test: str
    """As in `petalwidth <= 0.6`. A tree that is one leaf has none."""
    leaf: str = ""
    """As in `setosa (50.0)`."""
    children: Sequence["Branch"] = ()

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1


@dataclass(frozen=True)
class TreeDiagram:
    title: str
    branches: Sequence[Branch]
    _: KW_ONLY
    notes: Sequence[str] = ()

    @property
    def text(self) -> str:
        """The tree in Weka's layout."""

        def lines(branches: Sequence[Branch], indent: str) -> Iterator[str]:
            for branch in branches:
                yield printable(indent + branch.test + (f": {branch.leaf}" if branch.leaf else ""))
                yield from lines(branch.children, indent + "|   ")

        return "\n".join(lines(self.branches, ""))


@dataclass(frozen=True)
class Listing:
    """Text whose layout matters, such as a linear model."""

    title: str
    text: str
    _: KW_ONLY
    notes: Sequence[str] = ()
