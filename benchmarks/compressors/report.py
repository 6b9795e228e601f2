"""Saving a comparison: its tables, its plot, and what each system wrote."""

import re
from collections.abc import Iterable
from pathlib import Path

from sentprune.benchmarks.compressors.comparison import Scored
from sentprune.benchmarks.compressors.experiment import Outcome
from sentprune.benchmarks.plots import Plot, Series
from sentprune.benchmarks.results import render
from sentprune.storage.files import write_text


def save(outcome: Outcome, folder: Path) -> None:
    write_text(folder / "scores.csv", render([outcome.scores], "csv"))
    write_text(folder / "differences.csv", render([outcome.differences], "csv"))
    write_text(folder / "report.md", render([outcome.scores, outcome.differences], "markdown"))
    write_text(folder / "sentences.txt", _lines(outcome.texts))
    for entry, _ in outcome.comparison.entries:
        name = re.sub(r"[^\w.]+", "-", str(entry.system)).strip("-.")
        write_text(folder / "outputs" / f"{name}.txt", _lines(entry.system.outputs))
    f1_against_ratio(outcome).write(folder / "f1-against-ratio")


def f1_against_ratio(outcome: Outcome) -> Plot:
    """A line for each system through its runs and ratios, and one for each baseline."""
    by_name: dict[str, list[Scored]] = {}
    comparison = outcome.comparison
    entries, baselines = zip(*comparison.entries, strict=True)
    for row in (*entries, *baselines, comparison.delete_nothing):
        by_name.setdefault(row.system.name, []).append(row)
    series = []
    for name, rows in by_name.items():
        points = sorted((row.scores["ratio"].value, row.scores["f1"].value) for row in rows)
        series.append(Series(name, [x for x, _ in points], [y for _, y in points]))
    return Plot(outcome.scores.title, "character ratio", "word F1", series)


def _lines(texts: Iterable[str]) -> str:
    return "".join(" ".join(text.splitlines()) + "\n" for text in texts)
