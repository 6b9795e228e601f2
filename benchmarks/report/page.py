"""The HTML page: one file, with no script and nothing to fetch."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import jinja2

from sentprune.benchmarks.report.charts import Branch, ConfusionGrid
from sentprune.benchmarks.report.findings import Finding
from sentprune.benchmarks.report.geometry import PlotArea, Scale
from sentprune.benchmarks.report.tables import ResultTable, printable

_MOST_BRANCHES, _MOST_LEVELS, _MOST_CLASSES = 60, 12, 30


def render_page(
    title: str,
    findings: Sequence[Finding],
    sections: Mapping[str, Mapping[str, object]],
    details: Sequence[object],
) -> str:
    """Each part is drawn by the macro in parts.html that is named after its class."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals |= {"Scale": Scale, "PlotArea": PlotArea}
    environment.tests["finite"] = lambda value: value is not None and math.isfinite(value)
    environment.filters |= {
        "class_name": lambda part: type(part).__name__,
        "formatted": format,
        "largest_classes": _largest_classes,
        "top_levels": _top_levels,
    }
    parts = [part for section in sections.values() for part in section.values()]
    signatures = (part.signature for part in parts if isinstance(part, ResultTable))
    return environment.get_template("page.html").render(
        title=title,
        findings=findings,
        sections=sections,
        details=details,
        signatures=dict.fromkeys(filter(None, signatures)),
    )


def _top_levels(branches: Sequence[Branch]) -> Sequence[Branch]:
    """As many whole levels of a tree as can be taken in at a look."""
    levels, level, count = 0, list(branches), len(branches)
    while level and count <= _MOST_BRANCHES and levels < _MOST_LEVELS:
        level = [child for branch in level for child in branch.children]
        levels, count = levels + 1, count + len(level)

    def cut(branch: Branch, below: int) -> Branch:
        if branch.children and below <= 0:
            return Branch(branch.test, f"… {branch.leaves:,} leaves")
        return replace(branch, children=[cut(child, below - 1) for child in branch.children])

    return [cut(branch, levels - 1) for branch in branches]


def _largest_classes(grid: ConfusionGrid) -> ConfusionGrid:
    if len(grid.classes) <= _MOST_CLASSES:
        return grid
    by_size = sorted(range(len(grid.classes)), key=lambda row: -sum(grid.counts[row]))
    kept = sorted(by_size[:_MOST_CLASSES])
    return replace(
        grid,
        classes=[grid.classes[row] for row in kept],
        counts=[[grid.counts[row][column] for column in kept] for row in kept],
        notes=[*grid.notes, f"Only the {len(kept)} largest of {len(by_size)} classes are shown."],
    )
