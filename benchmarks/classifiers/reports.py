"""What `bench classifiers` and `bench select` compute, in the order in which they report it."""

from collections.abc import Sequence

from sentprune.benchmarks.classifiers import comparison, selection_tables
from sentprune.benchmarks.classifiers.experiment import Experiment
from sentprune.benchmarks.classifiers.learning_curve import DEFAULT_CLASSIFIERS, learning_curve
from sentprune.benchmarks.classifiers.report import Report
from sentprune.benchmarks.classifiers.subsets import plan_selection, select
from sentprune.classifiers.registry import PAPER_CLASSIFIERS, classifier_names
from sentprune.selection.search import METHODS

_ELIMINATES = "smo-npk"


def run_classifiers(
    experiment: Experiment,
    report: Report,
    named: Sequence[str],
    *,
    baseline: str | None = None,
    selection: bool = False,
    details: bool = False,
) -> str:
    """Compare the `named` classifiers, or all, and return the best one's name."""
    names = list(dict.fromkeys([*(named or classifier_names()), *filter(None, [baseline])]))
    selecting = named or PAPER_CLASSIFIERS
    backward = [_ELIMINATES] if _ELIMINATES in selecting else []
    pairs = plan_selection(experiment, METHODS if selection else (), selecting, backward)

    outcomes = experiment.cross_validate(names)
    best = comparison.winner(experiment, outcomes)
    main = comparison.overview(experiment, names, outcomes, baseline or names[0])
    report.add("classifiers", main)
    if experiment.table.candidates:
        report.add("by-kind", comparison.by_kind(experiment, outcomes))
    for name, outcome in outcomes.items():
        for table in comparison.details(experiment, name, outcome):
            report.details.append(table)
            if details or name == best:
                report.show(table)

    compared = {name: outcomes[name] for name in selecting if name in outcomes}
    if pairs and compared:
        report.add("table-2", selection_tables.table_2(experiment, compared))
    if selections := select(experiment, pairs):
        for stem, table in selection_tables.tables_3_to_5(experiment, compared, selections).items():
            report.add(stem, table)
        report.add("subsets", selection_tables.chosen_subsets(experiment, selections))
        report.parts |= selection_tables.curves(experiment, selections)
        report.parts["ranking"] = selection_tables.ranking(experiment, selections)
        main = selection_tables.with_selection(main, selections)
    report.finish(main)
    return best


def run_selection(
    experiment: Experiment, report: Report, named: Sequence[str], methods: Sequence[str]
) -> None:
    pairs = plan_selection(experiment, methods, named or PAPER_CLASSIFIERS, named or [_ELIMINATES])
    selections = []
    for method in methods:
        found = select(experiment, [pair for pair in pairs if pair[0] == method])
        for stem, plot in selection_tables.curves(experiment, found).items():
            report.add(stem, plot)
        selections += found
    experiment.require(selections)
    main = selection_tables.chosen_subsets(experiment, selections)
    report.add("ranking", selection_tables.ranking(experiment, selections))
    report.add("subsets", main)
    report.finish(main)


def run_learning_curve(experiment: Experiment, report: Report, named: Sequence[str]) -> None:
    table, plot = learning_curve(experiment, named or DEFAULT_CLASSIFIERS)
    report.add("learning-curve-scores", table)
    report.add("learning-curve", plot)
    report.finish(table)
