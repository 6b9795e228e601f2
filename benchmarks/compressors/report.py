"""What `bench compressors` shows of a scoreboard, and the files that it saves."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple

from sentprune.benchmarks.compressors.benchmark import TABLE_6_SENTENCES, CompressorResults
from sentprune.benchmarks.compressors.scoreboard import (
    FIRST_WORDS,
    BootstrapTest,
    Scoreboard,
    ScoredSystem,
    bootstrap_tests,
)
from sentprune.benchmarks.compressors.scoring import HEADINGS
from sentprune.benchmarks.compressors.systems import System
from sentprune.benchmarks.report import (
    Cell,
    Estimate,
    Finding,
    Intervals,
    Plot,
    Report,
    ResultColumn,
    ResultTable,
    Series,
    render,
    verdict,
    winner_sentence,
)
from sentprune.metrics.bootstrap import CONFIDENCE, RESAMPLES, interval
from sentprune.storage.files import write_text

_TABLE_6_RATIOS = {1: 0.63, 2: 0.55, 4: 0.52}
_INTERVALS = f"{CONFIDENCE:.0%} intervals from {RESAMPLES} resamples of the sentences."
_LIKE_RATIOS = 0.05
_F1 = HEADINGS["f1"]


def report_results(results: CompressorResults, report: Report) -> None:
    board = results.scoreboard
    tests = bootstrap_tests(board.pairs_to_test(), board.measures, results.seed)
    estimates = _ranked_estimates(board, results.seed)
    scores = _scores_table(results, estimates)
    plot = _f1_against_ratio(board)
    notes = [f"{_INTERVALS} Baselines are grey."]
    report.state(_finding(board, tests))
    report.add("word-f1", Intervals("Word F1", _F1, list(estimates.values()), notes=notes))
    report.add("f1-against-ratio", plot, printed=False)
    report.add("scores", scores)
    report.add("differences", differences_table(tests, results.signature))
    if len(board.baselines) > 1:
        report.show(plot)
    save_texts(results.texts, (row.system for row in board.baselines), report)
    report.finish(scores)


def _finding(board: Scoreboard, tests: Sequence[BootstrapTest]) -> Finding:
    best, baseline = board.best, board.baselines[board.best]
    tied = [
        (test.second if test.first is best else test.first).label
        for test in tests
        if test.measure == "f1" and best in (test.first, test.second) and not test.is_significant
    ]
    f1 = {row.label: row.scores["f1"].value for row in board.baselines}
    lead = f1[best.label] - baseline.scores["f1"].value
    margin = "not measurably different from" if baseline.label in tied else _margin(lead)
    against_baseline = f"{margin} keeping each sentence's first words at the same ratio."
    if len(f1) == 1:
        sentences = [f"{best.label} scores {f1[best.label]:.3f} on {_F1}, {against_baseline}"]
    else:
        rivals = [label for label in tied if label in f1]
        sentences = [winner_sentence(_F1, f1, rivals), f"{best.label} is {against_baseline}"]
    if (whole := board.delete_nothing.scores["f1"].value) > f1[best.label]:
        sentences.append(f"Deleting nothing scores higher, {whole:.3f}.")
    ratios = [row.scores["ratio"].value for row in board.baselines]
    if max(ratios) - min(ratios) > _LIKE_RATIOS:
        sentences.append(
            f"The systems keep from {min(ratios):.0%} to {max(ratios):.0%} of the characters, "
            "and F1 depends on length: compare them at like ratios."
        )
    figures = {
        f"{_F1} of {best.label}": f"{f1[best.label]:.3f}",
        "characters kept": f"{best.scores['ratio'].value:.0%}",
        "kept by the references": f"{board.gold.scores['ratio'].value:.0%}",
    }
    return Finding(sentences[0], sentences[1:], figures=figures)


def _margin(lead: float) -> str:
    return f"{abs(lead):.3f} {'above' if lead > 0 else 'below'}"


def _ranked_estimates(board: Scoreboard, seed: int) -> dict[ScoredSystem, Estimate]:
    rows = [*board.baselines, *board.baselines.values(), board.delete_nothing]
    return {
        row: Estimate(
            row.label,
            row.scores["f1"].value,
            *interval(row.scores["f1"], seed),
            marked=row is board.best,
            faint=row not in board.baselines,
        )
        for row in sorted(rows, key=lambda row: -row.scores["f1"].value)
    }


def _scores_table(
    results: CompressorResults, estimates: Mapping[ScoredSystem, Estimate]
) -> ResultTable:
    board = results.scoreboard
    structural = board.measures[1:]
    columns = [
        *map(ResultColumn, ("system", "runs", "ratio")),
        ResultColumn("token_rate", "token rate"),
        ResultColumn("f1", _F1),
        ResultColumn("f1_low", "from", muted=True),
        ResultColumn("f1_high", "to", muted=True),
        *(ResultColumn(measure, HEADINGS[measure]) for measure in structural),
        ResultColumn("sentences_per_second", "sent/s", ".0f"),
    ]
    notes = [
        "ratio: characters kept, without spaces. token rate: the mean share of tokens kept.",
        f"{FIRST_WORDS} keeps the start of each sentence, at the ratio of the system in brackets.",
        _INTERVALS,
    ]
    if results.table_6_ratios:
        columns += [
            ResultColumn("table_6_ratio", f"no guards, first {TABLE_6_SENTENCES}"),
            ResultColumn("paper_ratio", "paper", ".2f", muted=True),
        ]
        notes.append(
            "The last two columns are ratios of the method alone, as in Table 6 of the subtree "
            "paper, whose compressor is the model `paper`."
        )

    def cells(row: ScoredSystem) -> Iterator[Cell]:
        system, estimate = row.system, estimates.get(row)
        yield from (row.label, system.runs, *map(row.value, ("ratio", "token_rate", "f1")))
        yield from (estimate.low, estimate.high) if estimate else (None, None)
        yield from (*map(row.value, structural), system.speed)
        if results.table_6_ratios:
            ratio = results.table_6_ratios.get(row.label)
            yield from (ratio, None if ratio is None else _TABLE_6_RATIOS.get(system.runs or 0))

    rows = board.rows
    return ResultTable(
        results.title,
        columns,
        [list(cells(row)) for row in rows],
        [*notes, *results.notes],
        results.signature,
        order=[rows.index(row) for row in estimates],
        marked=[rows.index(board.best)] if len(board.baselines) > 1 else [],
        mark="best system",
    )


def differences_table(tests: Sequence[BootstrapTest], signature: str) -> ResultTable:
    columns = [
        *map(ResultColumn, ("system", "versus", "measure")),
        ResultColumn("difference", spec="+.3f"),
        ResultColumn("low", "from", "+.3f", muted=True),
        ResultColumn("high", "to", "+.3f", muted=True),
        ResultColumn("p", spec=".4f"),
        ResultColumn("verdict"),
    ]
    rows = [
        [
            *(test.first.label, test.second.label, HEADINGS[test.measure]),
            *astuple(test.difference),
            verdict(test.difference.value, is_significant=test.is_significant),
        ]
        for test in tests
    ]
    notes = [f"{_INTERVALS} p is two-sided, and not corrected for the number of tests."]
    return ResultTable("Paired bootstrap", columns, rows, notes, signature)


def _f1_against_ratio(board: Scoreboard) -> Plot:
    """A line for each system through its runs and ratios, and one for each baseline."""
    points: dict[str, list[tuple[float, float]]] = {}
    for row in (*board.baselines, *board.baselines.values(), board.delete_nothing):
        point = row.scores["ratio"].value, row.scores["f1"].value
        points.setdefault(row.system.name, []).append(point)
    note = f"The references' ratio is {board.gold.scores['ratio'].value:.2f}."
    title = "Word F1 against length"
    return Plot(title, "character ratio", _F1, lines_through(points), style="scatter", notes=[note])


def lines_through(points: Mapping[str, Sequence[tuple[float, float]]]) -> list[Series]:
    return [
        Series(name, [x for x, _ in sorted(line)], [y for _, y in sorted(line)])
        for name, line in points.items()
    ]


def save_texts(texts: Sequence[str], systems: Iterable[System], report: Report) -> None:
    """Under the report's folder, if it has one: the tables, the sentences and all outputs."""
    if not (folder := report.folder):
        return
    write_text(folder / "report.md", render([*report.findings, *report.tables], "markdown"))
    write_text(folder / "sentences.txt", _lines(texts))
    for system in systems:
        name = re.sub(r"[^\w.]+", "-", str(system)).strip("-.")
        write_text(folder / "outputs" / f"{name}.txt", _lines(system.outputs))


def _lines(texts: Iterable[str]) -> str:
    return "".join(" ".join(text.splitlines()) + "\n" for text in texts)
