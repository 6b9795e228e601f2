"""Classifiers compared over several tables, as in Weka's Experimenter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sentprune.benchmarks.classifiers.design import METRICS
from sentprune.benchmarks.classifiers.leaderboard import Leaderboard
from sentprune.benchmarks.classifiers.wording import counted, listed, p_value
from sentprune.benchmarks.report import (
    Cell,
    Finding,
    RankDiagram,
    Report,
    ResultColumn,
    ResultTable,
    signature,
)
from sentprune.errors import SentpruneError
from sentprune.metrics.significance import SIGNIFICANCE, rank_test

_TALLIES = {"better": "wins", "no difference": "ties", "worse": "losses"}
_SIGNS = {"better": " ▲", "worse": " ▼"}


class Experimenter:
    """Only the classifiers that finished on every table are ranked."""

    def __init__(self, boards: Sequence[Leaderboard]) -> None:
        first = boards[0]
        self.names, self.metric = first.names, first.design.baseline_metric
        self.ranked = [name for name in self.names if all(name in b.predictions for b in boards)]
        if not self.ranked:
            raise SentpruneError("No classifier finished on every table. Leave a table out.")
        wanted = first.wanted_baseline
        self.baseline = wanted if wanted in self.ranked else self.ranked[0]
        self.boards = [replace(board, wanted_baseline=self.baseline) for board in boards]
        self.means = np.array([[self._mean_sd(b, n)[0] for n in self.ranked] for b in boards])
        self.test = rank_test(np.nan_to_num(self.means))
        self.order = np.argsort(self.test.mean_ranks, kind="stable").tolist()

    def report(self, report: Report) -> None:
        report.title = f"Classifiers on {listed([b.design.table.name for b in self.boards])}"
        report.state(self._finding())
        if len(self.ranked) > 1:
            report.add("critical-difference", self._diagram())
        report.add("ranks", self._ranks())
        report.add("means", self._means())
        every_score = self._every_score()
        report.attach("classifiers", every_score)
        report.add_detail(every_score)
        report.finish(every_score)

    def _mean_sd(self, board: Leaderboard, name: str) -> tuple[float, float]:
        scores = board.predictions[name].samples(self.metric)
        known = scores[np.isfinite(scores)]
        return (known.mean(), known.std(ddof=1)) if len(known) > 1 else (np.nan, np.nan)

    def _finding(self) -> Finding:
        best, *others = self.order
        ranks, test, winner = self.test.mean_ranks, self.test, self.ranked[best]
        measure = f"{METRICS[self.metric]} over {counted(len(self.boards), 'table')}"
        figures = {f"mean {METRICS[self.metric]}": f"{self.means[:, best].mean():.3f}"}
        failed = [name for name in self.names if name not in self.ranked]
        details = [f"Not ranked, for failing on a table: {listed(failed)}."] * bool(failed)
        if not others:
            mean = self.means[:, best].mean()
            return Finding(
                f"{winner} has a mean {measure} of {mean:.3f}.", details, figures=figures
            )
        ties = [self.ranked[i] for i in others if test.pairwise_p[best, i] >= SIGNIFICANCE]
        level = [self.ranked[i] for i in self.order if ranks[i] == ranks[best]]
        if len(level) > 1:
            text = f"{listed(level)} share the best mean rank by {measure}, {ranks[best]:.2f}"
            ties = [name for name in ties if name not in level]
        else:
            text = (
                f"{winner} ranks best by {measure}, with a mean rank of {ranks[best]:.2f} against "
                f"{ranks[others[0]]:.2f} for {self.ranked[others[0]]}"
            )
        if test.p >= SIGNIFICANCE:
            text += ", but the ranks differ no more than chance would make them."
        else:
            text += f", but {listed(ties)} cannot be told from the best." if ties else "."
        found = "do not clearly differ" if test.p >= SIGNIFICANCE else "differ"
        details.insert(0, f"By {test.name}, the classifiers {found} ({p_value(test.p)}).")
        return Finding(text, details, figures={"mean rank": f"{ranks[best]:.2f}"} | figures)

    def _diagram(self) -> RankDiagram:
        ranks = {self.ranked[i]: float(self.test.mean_ranks[i]) for i in self.order}
        difference = self.test.critical_difference
        notes = ["The critical difference is Nemenyi's, at 0.05. More tables would narrow it."]
        return RankDiagram(f"Mean ranks by {METRICS[self.metric]}", ranks, difference, notes=notes)

    def _summary(self) -> Mapping[str, list[Cell]]:
        """Each ranked classifier's cells under `_SUMMARY`."""
        baseline, summary = self.ranked.index(self.baseline), {}
        for i, name in enumerate(self.ranked):
            verdicts = Counter(board.against_baseline(name)[1] for board in self.boards)
            against: list[Cell] = [verdicts[verdict] for verdict in _TALLIES]
            against.append(self.test.pairwise_p[baseline, i])
            summary[name] = [self.test.mean_ranks[i], *([None] * 4 if i == baseline else against)]
        return summary

    def _ranks(self) -> ResultTable:
        columns = [ResultColumn("classifier"), ResultColumn("mean", f"mean {METRICS[self.metric]}")]
        rows: list[list[Cell]] = [
            [name, mean, *cells]
            for (name, cells), mean in zip(self._summary().items(), self.means.mean(0), strict=True)
        ]
        notes = [
            f"Wins, ties and losses count tables, against {self.baseline}, by the corrected "
            "resampled t-test at 0.05.",
            f"By {self.test.name}, {p_value(self.test.p)}. Nemenyi's p compares a mean rank with "
            f"that of {self.baseline}.",
        ]
        design = self.boards[0].design
        signed = signature(
            folds=design.folds,
            repeats=design.repeats,
            seed=design.seed,
            balance=design.balance,
            metric=self.metric,
        )
        return ResultTable(
            f"Over {counted(len(self.boards), 'table')}",
            [*columns, *_SUMMARY],
            rows,
            notes,
            signed,
            order=self.order,
            marked=self.order[:1],
        )

    def _means(self) -> ResultTable:
        def cell(board: Leaderboard, name: str) -> str:
            if name not in board.predictions:
                return "failed"
            sign = _SIGNS.get(board.against_baseline(name)[1], "")
            return "{:.3f} ± {:.3f}".format(*self._mean_sd(board, name)) + sign

        columns = [ResultColumn(board.design.table.name) for board in self.boards]
        rows = [[name, *(cell(board, name) for board in self.boards)] for name in self.names]
        best = [
            (self.names.index(self.ranked[i]), column)
            for column, means in enumerate(self.means.round(12), 1)
            for i in np.flatnonzero(means == means.max())
        ]
        notes = [
            f"Means over the folds, with standard deviations. ▲ is better than {self.baseline} and "
            "▼ worse; no sign is no difference.",
            *(f"{b.design.table.name}: {f}" for b in self.boards for f in b.failures.values()),
        ]
        return ResultTable(
            f"Each table's {METRICS[self.metric]}",
            [ResultColumn("classifier"), *columns],
            rows,
            notes,
            order=[self.names.index(self.ranked[i]) for i in self.order],
            best_cells=best,
        )

    def _every_score(self) -> ResultTable:
        """A row for each table and classifier, which is all that CSV output can hold."""
        summary, rows = self._summary(), []
        for board in self.boards:
            for name, row in zip(self.names, board.table().rows, strict=True):
                spread = self._mean_sd(board, name) if name in board.predictions else (None, None)
                overall = summary.get(name, [None] * len(_SUMMARY))
                data, signed = board.design.table.name, board.design.signature
                rows.append([data, name, *spread, *row[1:], *overall, self.test.p, signed])
        columns = [ResultColumn(key) for key in ("data", "classifier", "mean", "sd")]
        columns += self.boards[0].table().columns[1:]
        columns += [*_SUMMARY, ResultColumn("p_friedman", "Friedman's p", ".2g")]
        return ResultTable("Every score", [*columns, ResultColumn("signature")], rows)


_SUMMARY = (
    ResultColumn("mean_rank", "mean rank", ".2f"),
    *map(ResultColumn, _TALLIES.values()),
    ResultColumn("p_nemenyi", "Nemenyi's p", ".2g"),
)
