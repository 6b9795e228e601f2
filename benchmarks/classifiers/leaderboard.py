"""Classifiers ranked on one table: who won, who cannot be told from the winner, and the scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sentprune.benchmarks.classifiers import paper
from sentprune.benchmarks.classifiers.design import METRICS, Design
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.tasks import ClassifierFailed
from sentprune.benchmarks.classifiers.wording import listed, table_name
from sentprune.benchmarks.report import (
    Cell,
    Estimate,
    Finding,
    Intervals,
    ResultColumn,
    ResultTable,
    verdict,
    winner_sentence,
)
from sentprune.classifiers.registry import PAPER_CLASSIFIERS
from sentprune.metrics.significance import SIGNIFICANCE

GUESS = "zero-r"
_PER_CLASS = tuple(METRICS)[2:]
_WIDEST_MATRIX = 70


def metric_columns(*metrics: str) -> list[ResultColumn]:
    return [ResultColumn(key, METRICS[key].removesuffix(" area")) for key in metrics]


def error_method(design: Design) -> str:
    """Where the intervals and p come from."""
    if design.test is None:
        return "the corrected resampled t-test"
    return "a t-test on the jackknife of the test rows"


@dataclass(frozen=True, eq=False)
class Leaderboard:
    design: Design
    names: Sequence[str]
    """All that were entered, in the order given."""
    predictions: Mapping[str, Predictions]
    failures: Mapping[str, ClassifierFailed]
    wanted_baseline: str | None = None

    @property
    def baseline(self) -> str:
        wanted = self.wanted_baseline
        return wanted if wanted and wanted in self.predictions else next(iter(self.predictions))

    @cached_property
    def scores(self) -> dict[str, float]:
        """The score that ranks each classifier, best first."""
        metric = self.design.ranking_metric
        scores = {name: round(each.score(metric), 12) for name, each in self.predictions.items()}
        order = sorted(scores, key=lambda name: (-np.nan_to_num(scores[name]), name == GUESS))
        return {name: scores[name] for name in order}

    @property
    def winner(self) -> str:
        return next(iter(self.scores))

    @cached_property
    def ties(self) -> list[str]:
        """The others that the t-test cannot tell from the winner, best first."""
        best, metric = self.predictions[self.winner], self.design.ranking_metric
        others = list(self.scores)[1:]
        return [n for n in others if best.t_test(self.predictions[n], metric)[1] >= SIGNIFICANCE]

    def against_baseline(self, name: str) -> tuple[float | None, str]:
        """p, and the verdict."""
        if name == self.baseline:
            return None, "baseline"
        baseline = self.predictions[self.baseline]
        t, p = self.predictions[name].t_test(baseline, self.design.baseline_metric)
        return p, verdict(t, is_significant=p < SIGNIFICANCE)

    def finding(self) -> Finding:
        design, winner = self.design, self.winner
        metric, best = design.ranking_metric, self.scores[winner]
        answer = winner_sentence(design.metric_name(metric), self.scores, self.ties)
        details = [
            f"Next is {n}, with {self.scores[n]:.3f}."
            for n in list(self.scores)[1:2]
            if n in self.ties
        ]
        low, high = self.predictions[winner].interval(metric)
        figures = {METRICS[metric]: f"{best:.3f}"}
        if np.isfinite(low):
            figures["95% interval"] = f"{low:.2f}–{high:.2f}"
        figures["rows tested"] = f"{len(design.tested):,}"
        return Finding(
            f"On {table_name(design.tested)}, {answer}", details + self._cautions(), figures=figures
        )

    def _cautions(self) -> list[str]:
        cautions = []
        if GUESS in (self.winner, *self.ties):
            cautions.append(
                f"{GUESS} always answers the commonest class, so this score shows no skill."
            )
            if self.design.metric is None:
                cautions.append("If a rare class is what matters, name it with --positive.")
        elif not self.predictions[self.winner].beats_guessing:
            cautions.append("Its kappa is within chance of 0, so this score shows no skill.")
        if self.failures:
            cautions.append(f"{listed(list(self.failures))} failed.")
        return cautions

    def intervals(self) -> Intervals:
        metric, close = self.design.ranking_metric, {self.winner, *self.ties}
        estimates = [
            Estimate(
                name,
                score,
                *self.predictions[name].interval(metric),
                marked=name == self.winner,
                faint=name not in close,
            )
            for name, score in self.scores.items()
            if name != GUESS or name in close  # far behind, it would squeeze the others together
        ]
        notes = [f"95% intervals from {error_method(self.design)}."]
        if len(close) < len(estimates):
            notes.append(f"Grey ones are worse than {self.winner} on the same rows (p < 0.05).")
        if GUESS in self.scores.keys() - close:
            notes.append(f"{GUESS}, which only guesses, scores {self.scores[GUESS]:.3f}.")
        measure = self.design.metric_name(metric)
        return Intervals("Scores, best first", measure, estimates, notes=notes)

    def table(self) -> ResultTable:
        """One row a classifier, including those that failed."""
        design = self.design
        differs = design.baseline_metric != design.ranking_metric
        against = f"{METRICS[design.baseline_metric]} " * differs + f"against {self.baseline}"
        columns = [ResultColumn("classifier"), *metric_columns(*METRICS)]
        columns += [ResultColumn("seconds", spec=".2f"), ResultColumn("p", spec=".2g")]
        columns += [ResultColumn("verdict", against)]
        columns += [ResultColumn("tuned", "most often tuned to")] * design.tune
        rows = [self._row(name)[: len(columns)] for name in self.names]
        order = [self.names.index(name) for name in self.scores]
        title = f"Classifiers on {design.description}"
        marked = order[:1] if len(order) > 1 else []
        best = [(row, 1 + list(METRICS).index(design.ranking_metric)) for row in marked]
        ranked = ResultTable(title, columns, rows, self._notes(), design.signature, order=order)
        return replace(ranked, marked=marked, best_cells=best)

    def _row(self, name: str) -> list[Cell]:
        if (found := self.predictions.get(name)) is None:
            return [name, *[None] * (len(METRICS) + 2), "failed", None]
        ((spec, _),) = self._tuned(name).most_common(1)
        return [name, *map(found.score, METRICS), found.seconds, *self.against_baseline(name), spec]

    def _tuned(self, name: str) -> Counter[str]:
        return Counter(str(fold["spec"]) for fold in self.predictions[name].folds)

    def _notes(self) -> list[str]:
        design, positive = self.design, self.design.positive
        scope = "means weighted by class" if positive is None else f"of class {positive}"
        notes = [
            f"Best {METRICS[design.ranking_metric]}: {self.winner}. "
            f"Precision to ROC area are {scope}. Seconds are CPU time for all folds.",
            f"p compares {METRICS[design.baseline_metric]} by {error_method(design)}, "
            "and a difference needs p < 0.05.",
            *map(str, self.failures.values()),
        ]
        known = [name for name in PAPER_CLASSIFIERS if name in self.predictions]
        if known and paper.applies(design):
            figures = ", ".join(f"{name} {paper.table_2_figures(name)}" for name in known)
            notes += [f"The paper's precision/recall/F0.5: {figures}.", paper.DATA_DIFFER]
        return notes

    def tuning(self) -> ResultTable:
        rows: list[list[Cell]] = [
            [name, spec, count]
            for name in self.predictions
            for spec, count in self._tuned(name).most_common()
        ]
        columns = [ResultColumn(key) for key in ("classifier", "chosen", "folds")]
        metric = METRICS[self.design.ranking_metric]
        notes = [
            f"Each fold chose by {metric} within its training rows. "
            "A name alone stands for the default parameters."
        ]
        return ResultTable("What tuning chose", columns, rows, notes, self.design.signature)

    def by_kind(self) -> ResultTable:
        table = self.design.tested
        kinds = np.array([candidate.kind for candidate in table.candidates or ()])
        masks = {str(kind): kinds == kind for kind in sorted(set(kinds), reverse=True)}
        shown = {"accuracy": "accuracy", "precision": "P", "recall": "R"}
        columns = [ResultColumn("classifier")] + [
            ResultColumn(f"{kind}_{key}", f"{kind} {heading}" if key == "accuracy" else heading)
            for kind in masks
            for key, heading in shown.items()
        ]
        rows: list[list[Cell]] = [
            [name, *(found.among(mask).score(key) for mask in masks.values() for key in shown)]
            for name, found in self.predictions.items()
        ]
        label, sizes = self.design.positive_label, []
        for kind, mask in masks.items():
            share = f" ({np.mean(table.labels[mask] == label):.0%} {self.design.positive})"
            sizes.append(f"{kind} {mask.sum():,}" + share * (label is not None))
        notes = [f"Rows: {', '.join(sizes)}. P and R are precision and recall."]
        order = [list(self.predictions).index(name) for name in self.scores]
        title = "By kind of candidate"
        return ResultTable(title, columns, rows, notes, self.design.signature, order=order)

    def by_class(self, name: str) -> ResultTable:
        found, classes = self.predictions[name], self.design.tested.classes
        scores = [found.per_class(metric) for metric in _PER_CLASS]
        rows: list[list[Cell]] = [
            [classes[label], *(each[label] for each in scores)] for label in found.confusion.present
        ]
        columns = [ResultColumn("class"), *metric_columns(*_PER_CLASS)]
        return ResultTable(f"{name}: by class", columns, rows, signature=self.design.signature)

    def confusion_matrix(self, name: str) -> ResultTable:
        confusion, classes = self.predictions[name].confusion, self.design.tested.classes
        present, repeats = confusion.present, self.design.repeats
        # As in Weka, numbers stand for the classes once their names would make the matrix too wide.
        numbered = sum(len(classes[i]) + 2 for i in present) > _WIDEST_MATRIX
        columns = [ResultColumn("actual")] + [
            ResultColumn(f"as {classes[i]}", str(i + 1) if numbered else "", ".7g") for i in present
        ]
        rows: list[list[Cell]] = [
            [f"{i + 1} {classes[i]}" if numbered else classes[i], *confusion.counts[i, present]]
            for i in present
        ]
        title = f"{name}: confusion matrix" + f", summed over {repeats} repeats" * (repeats > 1)
        return ResultTable(title, columns, rows, signature=self.design.signature)
