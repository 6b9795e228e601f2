"""What Churkin, Last, Litvak and Vanetik report, on their own 1,494 labelled candidates."""

from sentprune.benchmarks.classifiers.design import Design
from sentprune.benchmarks.report import Cell
from sentprune.datasets.table import REMOVE

ALL_FEATURES = "all"
MEASURES = {"precision": "precision", "recall": "recall", "f0.5": "F0.5"}
DATA_DIFFER = (
    "The data differ: the paper's annotators judged what could be removed from DUC 2002 sentences, "
    "and their labels are not public."
)
# Precision, recall and F0.5 of class Y, from Tables 2-5.
_FIGURES = {
    (ALL_FEATURES, "lr"): (0.750, 0.754, 0.751),
    (ALL_FEATURES, "smo-npk"): (0.766, 0.741, 0.761),
    (ALL_FEATURES, "cvr"): (0.739, 0.761, 0.743),
    (ALL_FEATURES, "lmt"): (0.737, 0.771, 0.744),
    ("gain-ratio", "lr"): (0.760, 0.761, 0.760),
    ("gain-ratio", "smo-npk"): (0.780, 0.728, 0.769),
    ("gain-ratio", "cvr"): (0.752, 0.759, 0.753),
    ("gain-ratio", "lmt"): (0.744, 0.768, 0.749),
    ("info-gain", "lr"): (0.761, 0.767, 0.762),
    ("info-gain", "smo-npk"): (0.780, 0.735, 0.771),
    ("info-gain", "cvr"): (0.763, 0.759, 0.762),
    ("info-gain", "lmt"): (0.745, 0.771, 0.750),
    ("backward", "smo-npk"): (0.802, 0.720, 0.784),
}


def applies(design: Design) -> bool:
    """Whether the run scores what the paper did: the removal of candidates."""
    return design.table.candidates is not None and design.positive == REMOVE


def table_2_figures(classifier: str) -> str:
    return "/".join(f"{figure:.3f}" for figure in _FIGURES[ALL_FEATURES, classifier])


def figure(method: str, classifier: str, measure: str) -> Cell:
    figures = dict(zip(MEASURES, _FIGURES.get((method, classifier), ()), strict=False))
    return figures.get(measure)
