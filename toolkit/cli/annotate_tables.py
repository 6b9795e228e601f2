"""The tables that `label merge` and `rate report` print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sentprune.annotation.label_merge import Tally
from sentprune.benchmarks.results import Cell, Column, ResultTable, signature

if TYPE_CHECKING:
    from sentprune.annotation.ratings import Ratings


def agreement_table(tallies: Sequence[Tally]) -> ResultTable:
    keys = ("page", "annotators", "sentences", "candidates", "Y", "N", "ties")
    rows: list[list[Cell]] = []
    for tally in tallies:
        labels = tally.labels
        counts = [len(tally.sentences), len(labels), labels.count(True), labels.count(False)]
        rows.append([tally.page.name, tally.annotators, *counts, tally.ties, tally.kappa])
    note = "A tie counts as N. Kappa is over the candidates that every annotator answered."
    columns = [*map(Column, keys), Column("kappa", "Fleiss' kappa")]
    return ResultTable("Labels by majority", columns, rows, [note])


def rating_tables(ratings: "Ratings") -> list[ResultTable]:
    study = ratings.study
    signed = signature(
        batch=study.batch, sentences=len(ratings.sentences), raters=ratings.raters, seed=study.seed
    )
    columns = [Column("system")]
    for question in ratings.questions:
        columns += [
            Column(question, spec=".2f"),
            Column(f"{question}_low", "95% from", ".2f"),
            Column(f"{question}_high", "to", ".2f"),
        ]
    rows: list[list[Cell]] = [
        [
            name,
            *(
                value
                for question in ratings.questions
                for value in ratings.interval(name, question)
            ),
            ratings.compression_ratio(name),
        ]
        for name in study.systems
    ]
    note = (
        "Means of 1 (worst) to 5 (best), with t intervals over sentences. Ratio: characters kept."
    )
    means = ResultTable(
        "Human ratings", [*columns, Column("ratio", spec=".2f")], rows, [note], signed
    )
    tests = ResultTable(
        "Paired differences",
        [
            *map(Column, ("question", "first", "second")),
            Column("difference", spec="+.2f"),
            Column("p", spec=".2g"),
            Column("p_holm", "p (Holm)", ".2g"),
        ],
        [
            [c.question, c.first, c.second, c.difference, c.p, c.p_holm]
            for c in ratings.comparisons()
        ],
        ["Two-sided paired t-tests over sentences. Holm's p allows for the number of pairs."],
        signed,
    )
    return [means, tests] if tests.rows else [means]
