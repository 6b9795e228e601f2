"""How often a question's answer is still in its passages after each system has shortened them."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sentprune.benchmarks.compressors.question_systems import Shorten, question_systems
from sentprune.benchmarks.compressors.ranker_cache import CachedRanker
from sentprune.benchmarks.compressors.systems import LLMLINGUA
from sentprune.benchmarks.llmlingua import COUNTER_NOTE, llmlingua_outputs
from sentprune.benchmarks.report import (
    Cell,
    Finding,
    Plot,
    Report,
    ResultColumn,
    ResultTable,
    Series,
    verdict,
)
from sentprune.compressors.pipeline import Pipeline
from sentprune.compressors.whole.ranker import CrossEncoderRanker
from sentprune.datasets.questions import Question
from sentprune.errors import unknown_name
from sentprune.metrics.bootstrap import CONFIDENCE, Tally, interval, paired_difference
from sentprune.metrics.words import size, words
from sentprune.progress import track

SYSTEMS = {
    "query": "sentprune --query",
    "cross-encoder": "whole sentences by the cross-encoder",
    "bm25": "whole sentences by BM25",
    "total": "sentprune, a total without the query",
    "first": "the first sentences",
    LLMLINGUA: "LLMLingua-2",
}
_COLUMNS = [
    ResultColumn("system"),
    ResultColumn("target", spec="g"),
    ResultColumn("questions", spec="d"),
    ResultColumn("answer_kept", "answer kept"),
    ResultColumn("low"),
    ResultColumn("high"),
    ResultColumn("ratio"),
    ResultColumn("highest_ratio", "highest ratio"),
    ResultColumn("seconds", "s a question"),
]
_NOTES = [
    f"Low and high bound a {CONFIDENCE:.0%} bootstrap interval over the questions.",
    "Seconds are CPU time, with the models loaded and with the cross-encoder's part included.",
]


@dataclass(frozen=True)
class Trial:
    """One system at one ratio, question by question."""

    system: str
    target: float
    kept: Sequence[bool]
    ratios: Sequence[float]
    seconds: Sequence[float]

    @property
    def tally(self) -> Tally:
        return Tally.of((kept, 1) for kept in self.kept)

    def first(self, count: int) -> "Trial":
        return replace(
            self, kept=self.kept[:count], ratios=self.ratios[:count], seconds=self.seconds[:count]
        )

    def row(self) -> list[Cell]:
        count = len(self.kept)
        return [
            *(SYSTEMS[self.system], self.target, count, self.tally.value, *interval(self.tally)),
            *(sum(self.ratios) / count, max(self.ratios), sum(self.seconds) / count),
        ]


def has_answer(text: str, answers: Sequence[str]) -> bool:
    """Whether an answer's words stand in `text` in a row, whatever their case and punctuation.

    >>> has_answer("It shut in May, 1990.", ["may 1990"]), has_answer("In 1990.", ["19"])
    (True, False)
    """
    spelled = f" {' '.join(words(text))} "
    return any(f" {' '.join(words(answer))} " in spelled for answer in answers)


def run_trials(
    questions: Sequence[Question],
    systems: Sequence[str],
    ratios: Sequence[float],
    pipeline: Pipeline,
    ranker: CrossEncoderRanker,
    *,
    llmlingua_limit: int | None = None,
) -> list[Trial]:
    for name in systems:
        if name not in SYSTEMS:
            raise unknown_name("system", name, SYSTEMS)
    # Whatever loads on first use is no part of the speed, and a missing extra is found early.
    if {"query", "cross-encoder"} & set(systems):
        ranker.load()
    if LLMLINGUA in systems:
        llmlingua_outputs([questions[0].question], ratios[0])
    cached = CachedRanker(ranker)
    by_name = question_systems(pipeline, cached)
    by_name["total"](questions[0], ratios[0])
    limits = {LLMLINGUA: llmlingua_limit}
    return [
        _trial(name, by_name[name], questions[: limits.get(name)], ratio, cached)
        for ratio in ratios
        for name in systems
    ]


def _trial(
    name: str, shorten: Shorten, questions: Sequence[Question], ratio: float, ranker: CachedRanker
) -> Trial:
    kept, ratios, seconds = [], [], []
    for question in track(questions, f"{name} at {ratio:g}", "questions", len(questions)):
        start = time.process_time() + ranker.seconds_saved
        short = shorten(question, ratio)
        seconds.append(time.process_time() + ranker.seconds_saved - start)
        kept.append(has_answer(short, question.answers))
        ratios.append(size(short) / size(question.text))
    return Trial(name, ratio, kept, ratios, seconds)


def report_trials(trials: Sequence[Trial], report: Report, signature: str) -> None:
    by_system: dict[str, list[Trial]] = {}
    for trial in trials:
        by_system.setdefault(trial.system, []).append(trial)
    report.state(_finding(by_system))
    notes = [*_NOTES, *[COUNTER_NOTE] * (LLMLINGUA in by_system)]
    table = ResultTable("Answers kept", _COLUMNS, [t.row() for t in trials], notes, signature)
    report.add("answers", table)
    fewest = min(len(trial.kept) for trial in trials)
    if any(len(trial.kept) > fewest for trial in trials):
        rows = [trial.first(fewest).row() for trial in trials]
        title = f"Answers kept, on the {fewest} questions that every system had"
        report.add("answers-in-common", ResultTable(title, _COLUMNS, rows, (), signature))
    series = [
        Series(SYSTEMS[name], [t.target for t in own], [t.tally.value for t in own])
        for name, own in by_system.items()
    ]
    plot = Plot("Answers kept at each ratio", "ratio", "answer kept", series)
    report.add("answers-against-ratio", plot, printed=False)
    report.finish(table)


def _finding(by_system: Mapping[str, Sequence[Trial]]) -> Finding:
    """The first system's result, and how it differs from each of the others at the first ratio."""
    (name, own), *others = by_system.items()
    rates = " and ".join(f"{t.tally.value:.3f} of cases at a ratio of {t.target:g}" for t in own)
    details = []
    for other, (theirs, *_) in others:
        count = min(len(own[0].kept), len(theirs.kept))
        gap = paired_difference(own[0].first(count).tally, theirs.first(count).tally)
        word = verdict(gap.value, is_significant=gap.p < 1 - CONFIDENCE)
        details.append(
            f"Against {SYSTEMS[other]} at {theirs.target:g}: {gap.value:+.3f} "
            f"({gap.low:+.3f} to {gap.high:+.3f}), {word}."
        )
    return Finding(f"With {SYSTEMS[name]}, the answer stays in {rates}.", details)
