"""What `label merge` and `rate report` show of people's answers."""

from collections.abc import Sequence
from dataclasses import astuple

from sentprune.annotation.label_merge import PageVotes
from sentprune.annotation.ratings import BEST, QUESTIONS, WORST, PairedTest, Ratings
from sentprune.benchmarks.report import (
    Cell,
    Estimate,
    Finding,
    Intervals,
    Report,
    ResultColumn,
    ResultTable,
    signature,
    verdict,
    winner_sentence,
)


def agreement_table(pages: Sequence[PageVotes]) -> ResultTable:
    keys = ("page", "annotators", "sentences", "candidates", "Y", "N", "ties")
    columns = [*map(ResultColumn, keys), ResultColumn("kappa", "Fleiss' kappa")]
    columns.append(ResultColumn("left_out", "answers left out"))
    rows: list[list[Cell]] = []
    for each in pages:
        labels = each.labels
        counts = [len(each.sentences), len(labels), labels.count(True), labels.count(False)]
        rows.append(
            [each.page.name, each.annotators, *counts, each.ties, each.kappa, each.left_out]
        )
    note = "A tie counts as N. Kappa is over the candidates that every annotator answered."
    return ResultTable("Labels by majority", columns, rows, [note])


def rating_report(ratings: Ratings) -> Report:
    study, tests = ratings.study, ratings.paired_tests()
    signed = signature(
        batch=study.batch, sentences=len(ratings.sentences), raters=ratings.raters, seed=study.seed
    )
    charts = {question: _chart(ratings, question, tests) for question in QUESTIONS}
    report = Report()
    report.title = f"Human ratings of {len(ratings.sentences):,} sentences"
    report.state(_finding(list(charts.values())))
    for question, chart in charts.items():
        report.add(question, chart)
    report.add("means", _means_table(ratings, charts[QUESTIONS[0]], signed))
    if tests:
        report.add("differences", _tests_table(tests, signed))
    return report


def _chart(ratings: Ratings, question: str, tests: Sequence[PairedTest]) -> Intervals:
    """The systems, best first. Those that are significantly worse than the best are faint."""
    intervals = {name: ratings.interval(name, question) for name in ratings.study.systems}
    ranked = sorted(intervals, key=lambda name: -intervals[name][0])
    apart = [{t.first, t.second} for t in tests if t.question == question and t.is_significant]
    estimates = [
        Estimate(name, *intervals[name], marked=name == ranked[0], faint={ranked[0], name} in apart)
        for name in ranked
    ]
    note = "Means with 95% intervals. Grey is significantly worse than the best."
    return Intervals(
        question.capitalize(),
        "mean rating",
        estimates,
        spec=".2f",
        limits=(WORST, BEST),
        notes=[note],
    )


def _finding(charts: Sequence[Intervals]) -> Finding:
    sentences, figures = [], {}
    for question, chart in zip(QUESTIONS, charts, strict=True):
        best, *others = chart.estimates
        means = {each.name: each.value for each in chart.estimates}
        tied = [each.name for each in others if not each.faint]
        sentences.append(winner_sentence(question, means, tied, chart.spec))
        figures[f"{question} of {best.name}"] = f"{best.value:.2f} of {BEST}"
    return Finding(sentences[0], sentences[1:], figures=figures)


def _means_table(ratings: Ratings, ranking: Intervals, signed: str) -> ResultTable:
    names = list(ratings.study.systems)
    columns = [ResultColumn("system")]
    for question in QUESTIONS:
        columns += [
            ResultColumn(question, spec=".2f"),
            ResultColumn(f"{question}_low", "95% from", ".2f", muted=True),
            ResultColumn(f"{question}_high", "to", ".2f", muted=True),
        ]
    columns.append(ResultColumn("ratio", spec=".2f"))
    rows: list[list[Cell]] = [
        [
            name,
            *(value for question in QUESTIONS for value in ratings.interval(name, question)),
            ratings.compression_ratio(name),
        ]
        for name in names
    ]
    order = [names.index(each.name) for each in ranking.estimates]
    notes = [
        f"Means of {WORST} (worst) to {BEST} (best), with t intervals over sentences. "
        "Ratio: characters kept."
    ]
    marked = order[:1] if len(order) > 1 else []
    return ResultTable(
        "Human ratings", columns, rows, notes, signed, order=order, marked=marked, mark="reads best"
    )


def _tests_table(tests: Sequence[PairedTest], signed: str) -> ResultTable:
    columns = [
        *map(ResultColumn, ("question", "first", "second")),
        ResultColumn("difference", spec="+.2f"),
        ResultColumn("p", spec=".2g"),
        ResultColumn("p_holm", "p (Holm)", ".2g"),
        ResultColumn("verdict"),
    ]
    rows: list[list[Cell]] = [
        [*astuple(t), verdict(t.difference, is_significant=t.is_significant)] for t in tests
    ]
    note = "Two-sided paired t-tests over sentences. Holm's p allows for the number of pairs."
    return ResultTable("Paired differences", columns, rows, [note], signed)
