"""One run of `bench compressors`: from the names of data, models and files to their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path

from sentprune.benchmarks.compressors.data import is_pair_file, pairs_to_score, short_names
from sentprune.benchmarks.compressors.held_out import learnt_from
from sentprune.benchmarks.compressors.output_files import read_outputs
from sentprune.benchmarks.compressors.scoreboard import Scoreboard, score_systems
from sentprune.benchmarks.compressors.scoring import ReferenceScorer
from sentprune.benchmarks.compressors.systems import (
    LLMLINGUA,
    Grid,
    System,
    load_pipelines,
    run_grid,
    run_llmlingua,
)
from sentprune.benchmarks.llmlingua import COUNTER_NOTE
from sentprune.benchmarks.report import signature
from sentprune.compressors.pipeline import Pipeline
from sentprune.datasets.corpora import CORPORA, load_pairs, parser_for
from sentprune.datasets.pairs import Pair
from sentprune.errors import SentpruneError, warn
from sentprune.metrics.words import size
from sentprune.syntax.parser import DEFAULT_PARSER, load_parser

TABLE_6_SENTENCES = 200


@dataclass(frozen=True)
class CompressorResults:
    title: str
    texts: Sequence[str]
    scoreboard: Scoreboard
    table_6_ratios: Mapping[str, float]
    """By a system's label; empty unless the run is one that the subtree paper's Table 6 has."""
    notes: Sequence[str]
    signature: str
    seed: int


@dataclass(frozen=True)
class CompressorBenchmark:
    data: str
    models: Sequence[str]
    grid: Grid
    _: KW_ONLY
    split: str | None = None
    """By default a corpus's test split, or all of a file that no model learnt from."""
    limit: int | None = None
    output_files: Sequence[Path] = ()
    output_references: Path | None = None
    encoding: str | None = None
    parser: str | None = None
    plugins: Sequence[Path] = ()
    structure: bool = True
    seed: int = 1

    def run(self) -> CompressorResults:
        # Every file is read and every model loaded first, so that a slip costs no waiting.
        split, pairs, whole = self._sentences()
        peers = self._peers(pairs, whole)
        own_parser = None if parser_for(self.data) == DEFAULT_PARSER else parser_for(self.data)
        pipelines = load_pipelines(self.models, self.parser or own_parser, self.plugins)
        parser = self._scoring_parser(pipelines) if self.structure else None
        scorer = ReferenceScorer(pairs[: self.limit], load_parser(parser) if parser else None)

        texts = scorer.texts
        systems: list[System] = []
        for name, pipeline in pipelines.items():
            systems += run_grid(name, pipeline, texts, self.grid)
        if LLMLINGUA in self.models:
            ratios = self.grid.ratios or [round(scorer.score_references()["ratio"].value, 2)]
            systems += run_llmlingua(texts, ratios)

        return CompressorResults(
            f"Compressors on {self.data} ({split}, {len(texts)} sentences)",
            texts,
            score_systems(scorer, [*systems, *peers]),
            self._table_6_ratios(split, pipelines, texts),
            self._notes(),
            signature(
                data=self.data,
                split=split,
                sentences=len(texts),
                guards="on" if self.grid.guards else "off",
                parser=parser or self.parser,
                references=self.output_references,
                jobs=self.grid.jobs,
                seed=self.seed,
            ),
            self.seed,
        )

    def _sentences(self) -> tuple[str, list[Pair], list[Pair]]:
        """The name of the part to score, its pairs, and the pairs that it was taken from."""
        split = self.split or ("all" if is_pair_file(self.data) else "test")
        pairs = pairs_to_score(self.data, split, self.encoding)
        seen = {
            name: texts
            for name, model in short_names(self.models).items()
            # A corpus's own splits are held out by design.
            if model != LLMLINGUA and (is_pair_file(self.data) or split in ("train", "all"))
            if (texts := learnt_from(model, self.data, pairs, encoding=self.encoding))
        }
        if not seen:
            return split, pairs, pairs
        unseen = [pair for pair in pairs if not any(pair.text in texts for texts in seen.values())]
        overlap = (
            f"{' and '.join(seen)} {'were' if len(seen) > 1 else 'was'} trained on "
            f"{len(pairs) - len(unseen)} of these {len(pairs)} sentences"
        )
        if self.split:
            warn(f"{overlap}. For a fair score, leave out --split.")
            return split, pairs, pairs
        if not unseen:
            raise SentpruneError(f"{overlap}. Give others, or score them anyway with --split all.")
        warn(f"{overlap}, so only the other {len(unseen)} are scored. --split all scores them all.")
        is_test = unseen == load_pairs(self.data, "test", encoding=self.encoding)
        return "test" if is_test else "unseen", unseen, pairs

    def _peers(self, pairs: Sequence[Pair], whole: Sequence[Pair]) -> list[System]:
        def read(path: Path) -> list[str]:
            texts, among = [pair.text for pair in pairs], [pair.text for pair in whole]
            return read_outputs(path, texts, self.limit, among=among, encoding=self.encoding)

        references = read(self.output_references) if self.output_references else None
        files = list(dict.fromkeys(map(str, self.output_files)))
        taken = short_names(self.models)
        return [
            System(path if name in taken else name, read(Path(path)), references=references)
            for name, path in short_names(files).items()
        ]

    def _scoring_parser(self, pipelines: Mapping[str, Pipeline]) -> str:
        """One parser judges all systems; for a file of pairs, the first model's."""
        if self.parser or self.data in CORPORA or not pipelines:
            return self.parser or parser_for(self.data)
        return next(iter(pipelines.values())).method.parser

    def _table_6_ratios(
        self, split: str, pipelines: Mapping[str, Pipeline], texts: Sequence[str]
    ) -> dict[str, float]:
        """The paper's Algorithm 1 has no guards, so these runs have none, whatever the rest has."""
        is_table_6 = (self.data, split) == ("google", "test") and len(self.grid.runs) > 1
        if not is_table_6 or self.grid.ratios or len(texts) < TABLE_6_SENTENCES:
            return {}
        first, grid = texts[:TABLE_6_SENTENCES], replace(self.grid, guards=False)
        return {
            str(system): sum(map(size, system.outputs)) / sum(map(size, first))
            for name, pipeline in pipelines.items()
            for system in run_grid(name, pipeline, first, grid)
        }

    def _notes(self) -> list[str]:
        notes = [COUNTER_NOTE] if LLMLINGUA in self.models else []
        if self.output_references:
            notes.append(
                f"Files of outputs are scored against {self.output_references}, "
                "and all other rows against the corpus."
            )
        return notes
