"""Whether some features help: each classifier on the same folds, with them and without."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sentprune.benchmarks.classifiers.design import METRICS, Design
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.leaderboard import error_method
from sentprune.benchmarks.classifiers.predictions import Predictions
from sentprune.benchmarks.classifiers.wording import counted, listed, p_value, table_name
from sentprune.benchmarks.report import (
    Cell,
    Estimate,
    Finding,
    Intervals,
    Report,
    ResultColumn,
    ResultTable,
    verdict,
)
from sentprune.classifiers.registry import PAPER_CLASSIFIERS
from sentprune.metrics.significance import SIGNIFICANCE, corrected_margin, corrected_t_test, holm

DEFAULT_CLASSIFIERS = (*PAPER_CLASSIFIERS, "gradient-boosting")


@dataclass(frozen=True)
class Gain:
    """What the added features do to one classifier's score."""

    before: float
    after: float
    margin: float
    p: float

    @classmethod
    def between(cls, without: Predictions, added: Predictions) -> "Gain":
        design, metric = added.design, added.design.ranking_metric
        before, after = without.score(metric), added.score(metric)
        differences = added.samples(metric) - without.samples(metric)
        differences = differences[np.isfinite(differences)]
        if len(differences):
            # The folds give the spread, and the pooled scores the centre, so p fits the interval.
            differences += after - before - differences.mean()
        _, p = corrected_t_test(differences, design.test_to_train)
        return cls(before, after, corrected_margin(differences, design.test_to_train), p)

    @property
    def difference(self) -> float:
        return self.after - self.before

    @property
    def interval(self) -> tuple[float, float]:
        return max(self.difference - self.margin, -1.0), min(self.difference + self.margin, 1.0)


def report_added_features(
    experiment: Experiment, report: Report, names: Sequence[str], added: Sequence[str]
) -> None:
    design = experiment.design
    others = tuple(i for i, each in enumerate(design.table.attributes) if each.name not in added)
    subsets = (others, design.all_columns)
    plans = {(name, s): experiment.fits(name, s) for name in names for s in subsets}
    found = experiment.predict(plans, "Cross-validating")
    finished = [name for name in names if name not in experiment.failures]
    experiment.require(finished)
    gains = {name: Gain.between(*(found[name, subset] for subset in subsets)) for name in finished}
    adjusted = dict(zip(gains, holm([gain.p for gain in gains.values()]).tolist(), strict=True))
    verdicts = {
        name: verdict(gain.difference, is_significant=adjusted[name] < SIGNIFICANCE)
        for name, gain in gains.items()
    }
    ranked = sorted(gains, key=lambda name: -gains[name].difference)

    measure = design.metric_name(design.ranking_metric)
    estimates = [
        Estimate(n, gains[n].difference, *gains[n].interval, faint=verdicts[n] == "no difference")
        for n in ranked
    ]
    caption = ["95% intervals. Grey is no difference, allowing for the number of classifiers."]
    chart = Intervals(
        "What the added features change",
        f"change in {measure}",
        estimates,
        spec="+.3f",
        reference=0,
        notes=caption,
    )
    rows: list[list[Cell]] = [
        [name, g.before, g.after, g.difference, *g.interval, g.p, adjusted[name], verdicts[name]]
        if (g := gains.get(name))
        else [name, *[None] * 7, "failed"]
        for name in names
    ]
    order = [names.index(name) for name in ranked]
    notes = [
        f"Scores are {measure}, without and with {listed(added)}. "
        f"The 95% interval and p are from {error_method(design)}.",
        "Holm's p allows for trying several classifiers, and a difference needs it below 0.05.",
        *map(str, experiment.failures.values()),
    ]
    title = f"Added features on {design.description}"
    table = ResultTable(title, _COLUMNS, rows, notes, design.signature, order=order)
    report.state(_finding(design, added, {name: gains[name] for name in ranked}, verdicts))
    report.add("differences", chart)
    report.add("added-features", table)
    report.finish(table)


_COLUMNS = (
    *map(ResultColumn, ("classifier", "without", "with")),
    ResultColumn("difference", spec="+.3f"),
    ResultColumn("low", "from", "+.3f"),
    ResultColumn("high", "to", "+.3f"),
    ResultColumn("p", spec=".2g"),
    ResultColumn("p_holm", "Holm's p", ".2g"),
    ResultColumn("verdict"),
)


def _finding(
    design: Design, added: Sequence[str], gains: dict[str, Gain], verdicts: dict[str, str]
) -> Finding:
    """`gains` are ranked, largest first."""
    helped, harmed = ([n for n in gains if verdicts[n] == each] for each in ("better", "worse"))
    subject = f"Adding {added[0] if len(added) == 1 else counted(len(added), 'feature')}"
    measure, metric = design.metric_name(design.ranking_metric), METRICS[design.ranking_metric]
    changes = [
        f"{verb} the {measure} for {listed(names)}"
        for verb, names in (("raises", helped), ("lowers", harmed))
        if names
    ]
    effect = ", and ".join(changes) or f"changes the {measure} by no more than chance would"
    name = max(helped or harmed or gains, key=lambda name: abs(gains[name].difference))
    gain = gains[name]
    largest = "The change" if len(gains) == 1 else "The largest such change"
    details = [
        f"{largest} is {gain.difference:+.3f} for {name}, from {gain.before:.3f} to "
        f"{gain.after:.3f} ({p_value(gain.p)})."
    ]
    if unchanged := changes and [name for name in gains if name not in (*helped, *harmed)]:
        details.append(f"No difference shows for {listed(unchanged)}.")
    return Finding(
        f"{subject} to {table_name(design.table)} {effect}.",
        details,
        names=added if len(added) > 1 else (),
        figures={
            f"change in {metric}, {name}": f"{gain.difference:+.3f}",
            "95% interval": "{:+.2f} to {:+.2f}".format(*gain.interval),
        },
    )
