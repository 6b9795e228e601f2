"""The one renderer: tables and pictures for the terminal, programs, papers and an HTML page."""

from sentprune.benchmarks.report.charts import (
    Bars,
    Branch,
    ConfusionGrid,
    Estimate,
    Intervals,
    Listing,
    RankDiagram,
    TreeDiagram,
)
from sentprune.benchmarks.report.findings import Finding, verdict, winner_sentence
from sentprune.benchmarks.report.formats import FORMATS, check_format, render
from sentprune.benchmarks.report.plots import Plot, Series, precision_recall_plot, roc_plot
from sentprune.benchmarks.report.report import Report
from sentprune.benchmarks.report.tables import (
    Cell,
    ResultColumn,
    ResultTable,
    printable,
    signature,
)

__all__ = [
    "FORMATS",
    "Bars",
    "Branch",
    "Cell",
    "ConfusionGrid",
    "Estimate",
    "Finding",
    "Intervals",
    "Listing",
    "Plot",
    "RankDiagram",
    "Report",
    "ResultColumn",
    "ResultTable",
    "Series",
    "TreeDiagram",
    "check_format",
    "precision_recall_plot",
    "printable",
    "render",
    "roc_plot",
    "signature",
    "verdict",
    "winner_sentence",
]
