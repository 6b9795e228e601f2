"""Systems beside their baselines, and the tables of `bench compressors`."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

from sentprune.benchmarks.compressors.baselines import first_words
from sentprune.benchmarks.compressors.scoring import HEADINGS, Scorer, Scores, System
from sentprune.benchmarks.results import Cell, Column, ResultTable
from sentprune.metrics.bootstrap import CONFIDENCE, RESAMPLES, Tally, interval, paired_difference

DELETE_NOTHING, FIRST_WORDS, GOLD = "delete-nothing", "first-words", "gold"
TABLE_6_SENTENCES = 200
_TABLE_6_RATIOS = {1: 0.63, 2: 0.55, 4: 0.52}
_INTERVALS = f"{CONFIDENCE:.0%} intervals from {RESAMPLES} resamples of the sentences."


@dataclass(frozen=True)
class Scored:
    system: System
    scores: Scores

    def value(self, measure: str) -> float | None:
        return self.scores[measure].value if measure in self.scores else None


@dataclass(frozen=True)
class Comparison:
    measures: Sequence[str]
    gold: Scored
    delete_nothing: Scored
    entries: Sequence[tuple[Scored, Scored]]
    """Each system, and the first words of each sentence at that system's ratio."""

    @property
    def rows(self) -> list[Scored]:
        return [self.gold, self.delete_nothing, *(each for pair in self.entries for each in pair)]


def compare(scorer: Scorer, systems: Sequence[System]) -> Comparison:
    def scored(system: System) -> Scored:
        return Scored(system, scorer.score(system))

    entries = []
    for entry in map(scored, systems):
        outputs = first_words(scorer.texts, entry.scores["ratio"].value)
        label = f"{FIRST_WORDS} ({entry.system})"
        entries.append((entry, scored(System(FIRST_WORDS, outputs, label=label))))
    gold = Scored(System(GOLD, []), scorer.score_references())
    return Comparison(scorer.measures, gold, scored(System(DELETE_NOTHING, scorer.texts)), entries)


def scores_table(
    comparison: Comparison, title: str, signature: str, seed: int, table_6: bool = False
) -> ResultTable:
    """`table_6` adds the ratio on the first sentences, beside the subtree paper's."""
    structural = comparison.measures[1:]
    columns = [
        *(Column("system"), Column("runs"), Column("ratio"), Column("token_rate", "token rate")),
        *(Column("f1", HEADINGS["f1"]), Column("f1_low", "from"), Column("f1_high", "to")),
        *(Column(measure, HEADINGS[measure]) for measure in structural),
        Column("sentences_per_second", "sent/s", ".0f"),
    ]
    notes = [
        "ratio: characters kept, without spaces. token rate: the mean share of tokens kept.",
        f"{FIRST_WORDS} keeps the start of each sentence, at the ratio of the system above it.",
        _INTERVALS,
    ]
    if table_6:
        columns += [
            Column("table_6_ratio", f"ratio, first {TABLE_6_SENTENCES}"),
            Column("paper_ratio", "paper", ".2f"),
        ]
        notes.append("paper: Table 6 of the subtree paper, whose compressor is the model `paper`.")

    def cells(row: Scored) -> Iterator[Cell]:
        system = row.system
        yield from (str(system), system.runs, *map(row.value, ("ratio", "token_rate", "f1")))
        yield from interval(row.scores["f1"], seed) if "f1" in row.scores else (None, None)
        yield from (*map(row.value, structural), system.speed)
        if table_6:
            yield Tally(row.scores["ratio"].counts[:TABLE_6_SENTENCES]).value
            yield None if system.target else _TABLE_6_RATIOS.get(system.runs or 0)

    return ResultTable(title, columns, [list(cells(r)) for r in comparison.rows], notes, signature)


def differences_table(
    pairs: Sequence[tuple[Scored, Scored]], measures: Sequence[str], signature: str, seed: int
) -> ResultTable:
    columns = [
        *(Column("system"), Column("versus"), Column("measure")),
        Column("difference", spec="+.3f"),
        *(Column("low", "from", "+.3f"), Column("high", "to", "+.3f"), Column("p", spec=".4f")),
    ]
    rows = [
        [
            *(str(first.system), str(second.system), HEADINGS[measure]),
            *astuple(paired_difference(first.scores[measure], second.scores[measure], seed)),
        ]
        for first, second in pairs
        for measure in measures
    ]
    notes = [f"{_INTERVALS} p is two-sided, and not corrected for the number of tests."]
    return ResultTable("Paired bootstrap", columns, rows, notes, signature)


def default_pairs(comparison: Comparison) -> list[tuple[Scored, Scored]]:
    """Each system against its baseline, then the first against each other one."""
    first, *others = (entry for entry, _ in comparison.entries)
    return [*comparison.entries, *((first, other) for other in others)]
