"""One run of `bench compressors`: from names and files to tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sentprune.benchmarks.compressors.comparison import (
    TABLE_6_SENTENCES,
    Comparison,
    compare,
    default_pairs,
    differences_table,
    scores_table,
)
from sentprune.benchmarks.compressors.data import is_pair_file, pairs_to_score, short_names
from sentprune.benchmarks.compressors.output_files import read_outputs
from sentprune.benchmarks.compressors.scoring import Scorer, System
from sentprune.benchmarks.compressors.systems import LLMLINGUA, Grid, run_grid, run_llmlingua
from sentprune.benchmarks.llmlingua import COUNTER_NOTE
from sentprune.benchmarks.results import ResultTable, signature
from sentprune.compressors.pipeline import Pipeline
from sentprune.datasets.corpora import CORPORA, parser_for
from sentprune.errors import import_extra, warn
from sentprune.syntax.parser import DEFAULT_PARSER, load_parser


@dataclass(frozen=True)
class Outcome:
    texts: Sequence[str]
    comparison: Comparison
    scores: ResultTable
    differences: ResultTable


@dataclass(frozen=True)
class Experiment:
    data: str
    models: Sequence[str]
    grid: Grid
    split: str | None = None
    """By default a corpus's test split, or all of a file."""
    limit: int | None = None
    output_files: Sequence[Path] = ()
    output_references: Path | None = None
    parser: str | None = None
    plugins: Sequence[Path] = ()
    structure: bool = True
    seed: int = 1

    def run(self) -> Outcome:
        split = self.split or ("all" if is_pair_file(self.data) else "test")
        pairs = pairs_to_score(self.data, split)
        # Every file is read and every model loaded first, so that a slip costs no waiting.
        peers = self._peers([pair.text for pair in pairs])
        compressors = self._compressors(split)
        parser = self._scoring_parser(compressors) if self.structure else None
        scorer = Scorer(pairs[: self.limit], load_parser(parser) if parser else None)
        systems: list[System] = []
        for name, compressor in compressors.items():
            systems += run_grid(name, compressor, scorer.texts, self.grid)
        if LLMLINGUA in self.models:
            ratios = self.grid.ratios or [round(scorer.score_references()["ratio"].value, 2)]
            systems += run_llmlingua(scorer.texts, ratios)
        comparison = compare(scorer, [*systems, *peers])
        signed = signature(
            data=self.data,
            split=split,
            sentences=len(scorer.texts),
            guards="on" if self.grid.guards else "off",
            parser=parser or self.parser,
            references=self.output_references,
            jobs=self.grid.jobs,
            seed=self.seed,
        )
        table_6 = (
            (self.data, split) == ("google", "test")
            and len(scorer.texts) >= TABLE_6_SENTENCES
            and len(self.grid.runs) > 1
        )
        title = f"Compressors on {self.data} ({split}, {len(scorer.texts)} sentences)"
        scores = scores_table(comparison, title, signed, self.seed, table_6)
        return Outcome(
            scorer.texts,
            comparison,
            replace(scores, notes=[*scores.notes, *self._notes()]),
            differences_table(default_pairs(comparison), scorer.measures, signed, self.seed),
        )

    def _notes(self) -> list[str]:
        notes = [COUNTER_NOTE] if LLMLINGUA in self.models else []
        if self.output_references:
            notes.append(
                f"Files of outputs are scored against {self.output_references}, "
                "and all other rows against the corpus."
            )
        return notes

    def _peers(self, texts: Sequence[str]) -> list[System]:
        own = self.output_references
        references = read_outputs(own, texts, self.limit) if own else None
        files = list(dict.fromkeys(map(str, self.output_files)))
        taken = short_names(self.models)
        return [
            System(
                path if name in taken else name,
                read_outputs(Path(path), texts, self.limit),
                references=references,
            )
            for name, path in short_names(files).items()
        ]

    def _compressors(self, split: str) -> dict[str, Pipeline]:
        if LLMLINGUA in self.models:
            import_extra("llmlingua", "llmlingua")
        parser = self.parser
        if not parser and parser_for(self.data) != DEFAULT_PARSER:
            parser = parser_for(self.data)
        compressors = {
            name: Pipeline.load(model, parser, self.plugins)
            for name, model in short_names(self.models).items()
            if model != LLMLINGUA
        }
        for name, compressor in compressors.items():
            sources = {Path(source).name for source in compressor.method.data.split("+")}
            if split in ("train", "all") and Path(self.data).name in sources:
                warn(f"{name} was trained on these sentences. For a fair score, add --split test.")
        return compressors

    def _scoring_parser(self, compressors: Mapping[str, Pipeline]) -> str:
        """One parser judges all systems; for a file of pairs, the first model's."""
        if self.parser or self.data in CORPORA or not compressors:
            return self.parser or parser_for(self.data)
        return next(iter(compressors.values())).method.parser
