"""Systems scored beside their baselines, and the paired tests between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sentprune.benchmarks.compressors.baselines import first_words
from sentprune.benchmarks.compressors.scoring import ReferenceScorer, Scores
from sentprune.benchmarks.compressors.systems import System
from sentprune.metrics.bootstrap import Difference, paired_difference
from sentprune.metrics.significance import SIGNIFICANCE

DELETE_NOTHING, FIRST_WORDS, GOLD = "delete-nothing", "first-words", "gold"


@dataclass(frozen=True, eq=False)
class ScoredSystem:
    system: System
    scores: Scores

    @property
    def label(self) -> str:
        return str(self.system)

    def value(self, measure: str) -> float | None:
        return self.scores[measure].value if measure in self.scores else None


@dataclass(frozen=True)
class Scoreboard:
    measures: Sequence[str]
    gold: ScoredSystem
    delete_nothing: ScoredSystem
    baselines: dict[ScoredSystem, ScoredSystem]
    """For each system, the first words of each sentence at that system's ratio."""

    @property
    def rows(self) -> list[ScoredSystem]:
        paired = (row for pair in self.baselines.items() for row in pair)
        return [self.gold, self.delete_nothing, *paired]

    @property
    def best(self) -> ScoredSystem:
        """The system, baselines aside, with the highest word F1."""
        return max(self.baselines, key=lambda row: row.scores["f1"].value)

    def pairs_to_test(self) -> list[tuple[ScoredSystem, ScoredSystem]]:
        """Each system against its baseline, then the first and the best against each other one."""
        first, *others = self.baselines
        pairs = [*self.baselines.items(), *((first, other) for other in others)]
        if (best := self.best) is not first:
            pairs += [(best, other) for other in others if other is not best]
        return pairs


def score_systems(scorer: ReferenceScorer, systems: Sequence[System]) -> Scoreboard:
    def scored(system: System) -> ScoredSystem:
        return ScoredSystem(system, scorer.score(system))

    baselines = {}
    for row in map(scored, systems):
        outputs = first_words(scorer.texts, row.scores["ratio"].value)
        baselines[row] = scored(System(FIRST_WORDS, outputs, label=f"{FIRST_WORDS} ({row.label})"))
    gold = ScoredSystem(System(GOLD, []), scorer.score_references())
    delete_nothing = scored(System(DELETE_NOTHING, scorer.texts))
    return Scoreboard(scorer.measures, gold, delete_nothing, baselines)


@dataclass(frozen=True)
class BootstrapTest:
    first: ScoredSystem
    second: ScoredSystem
    measure: str
    difference: Difference

    @property
    def is_significant(self) -> bool:
        return self.difference.p < SIGNIFICANCE


def bootstrap_tests(
    pairs: Sequence[tuple[ScoredSystem, ScoredSystem]], measures: Sequence[str], seed: int
) -> list[BootstrapTest]:
    return [
        BootstrapTest(a, b, measure, paired_difference(a.scores[measure], b.scores[measure], seed))
        for a, b in pairs
        for measure in measures
    ]
