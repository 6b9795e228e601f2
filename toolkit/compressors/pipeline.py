"""From passages to their compressions: split, then parse, score, decode and mend, run after run."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from sentprune.compressors.budgets import budgets_for
from sentprune.compressors.decoding.decoder import Decoder
from sentprune.compressors.draft import Draft, assemble
from sentprune.compressors.method import (
    DEFAULT_MODEL,
    Choice,
    Method,
    load_method,
    restore_method,
    store_method,
)
from sentprune.compressors.passage import Compression, Passage, Settings
from sentprune.compressors.streaming import WINDOWS_WORTH_A_POOL, windows
from sentprune.encoder.costs import LANGUAGE, costs_of, shipped_encoder
from sentprune.errors import warn
from sentprune.storage.model_file import ModelFile
from sentprune.storage.plugins import load_plugins, loaded_plugin_files
from sentprune.syntax.lines import parse_lines
from sentprune.syntax.parser import MAX_SENTENCE_CHARS, MAX_SENTENCE_TOKENS, load_parser
from sentprune.syntax.sentence import Sentence, Span
from sentprune.text.lexicon import has_lexicon, load_lexicon
from sentprune.text.protected import disguise, keep_spans, protected_spans
from sentprune.text.words import Words
from sentprune.workers import Pool

MAX_BATCH_SENTENCES = 400
"""The most sentences that share one ratio, and are held in memory as trees together."""


class Pipeline:
    """A method with its parser."""

    def __init__(self, method: Method, parser: str | None = None) -> None:
        self.method = method
        self.parser = load_parser(parser or method.parser)

    @classmethod
    def load(
        cls,
        model: str | Path = DEFAULT_MODEL,
        parser: str | None = None,
        plugins: Iterable[str | Path] = (),
    ) -> Self:
        load_plugins(plugins)
        pipeline = cls(load_method(model), parser)
        if pipeline.method.reads_trees and pipeline.parser.name != pipeline.method.parser:
            warn(
                f"{model} was trained on trees from {pipeline.method.parser}, "
                f"and may do worse with {pipeline.parser.name}."
            )
        if not has_lexicon(pipeline.language):
            warn(
                f"There are no word lists for the language {pipeline.language!r}, so guards "
                "rely on its trees alone and may miss negations, conditions and units."
            )
        return pipeline

    @property
    def language(self) -> str:
        return self.parser.language

    def compress_passages(
        self, passages: Iterable[Passage], settings: Settings, jobs: int | None = 1
    ) -> Iterator[Compression]:
        """One result for each passage, lazily and in order; the same whatever `jobs` is."""
        with Pool(functools.partial(self._compress_window, settings), jobs) as pool:
            for results in pool.map(_windows(passages), min_items=WINDOWS_WORTH_A_POOL):
                yield from results

    def compress_texts(
        self, texts: Sequence[Sequence[Passage]], settings: Settings
    ) -> list[list[Compression]]:
        """What `compress_passages` gives for each text alone. Short texts share a batch."""
        split: list[list[list[Draft]]] = []
        waiting: list[list[Draft]] = []
        count = 0
        for passages in texts:
            split.append([])
            for window in _windows(passages):
                by_passage = [self.split(passage, settings) for passage in window]
                split[-1] += by_passage
                for batch in _batches(by_passage):
                    if count + len(batch) > MAX_BATCH_SENTENCES:
                        self._compress_batches(waiting, settings)
                        waiting, count = [], 0
                    waiting.append(batch)
                    count += len(batch)
        self._compress_batches(waiting, settings)
        return [list(map(assemble, *each)) for each in zip(texts, split, strict=True)]

    def _compress_window(
        self, settings: Settings, passages: Sequence[Passage]
    ) -> list[Compression]:
        return self.compress_texts([passages], settings)[0]

    def _compress_batches(self, batches: Sequence[list[Draft]], settings: Settings) -> None:
        """They are parsed and scored together, but each has budgets of its own."""
        drafts = [draft for batch in batches for draft in batch]
        budgets = [budget for batch in batches for budget in budgets_for(batch, settings)]
        for run in range(1, settings.runs + 1):
            parsed = self.parse([draft for draft in drafts if not draft.is_settled], run)
            decoders = self.score(parsed, settings)
            for budget in budgets:
                for draft, cut in budget.decode(decoders).items():
                    draft.apply(decoders[draft], cut, run)
                budget.settle_if_met()
        for budget in budgets:
            budget.drafts[0].warnings += budget.shortfalls()

    def split(self, passage: Passage, settings: Settings) -> list[Draft]:
        """A draft for each sentence of the passage."""
        text = passage.text
        if not text.strip():
            return []
        kept = keep_spans(settings.keep, text)
        if kept:
            passage = replace(passage, pinned=[*passage.pinned, *kept])
        if passage.tree:
            return [Draft(passage, 0, len(text))]
        if passage.one_sentence:
            return [Draft(passage, len(text) - len(text.lstrip()), len(text.rstrip()))]
        atoms = [*passage.atoms, *protected_spans(text)]
        return [Draft(passage, *span) for span in _rejoin(self.parser.split(text), atoms)]

    def parse(self, drafts: Sequence[Draft], run: int = 1) -> dict[Draft, Words]:
        """The drafts that have words to choose from. The others are settled as they are."""
        trees: dict[Draft, Sentence] = {
            draft: draft.passage.tree for draft in drafts if draft.passage.tree and run == 1
        }
        dateline_ends = {
            draft: load_lexicon(self.language).dateline_end(draft.text)
            for draft in drafts
            if draft not in trees and len(draft.text) <= MAX_SENTENCE_CHARS
        }
        texts = [disguise(draft.text) for draft in dateline_ends]
        starts = list(dateline_ends.values())
        found = parse_lines(self.parser, texts, starts, entities=self.method.needs_entities)
        for draft, tree in zip(dateline_ends, found, strict=True):
            trees[draft] = replace(tree, text=draft.text)
        parsed = {}
        for draft in drafts:
            if draft not in trees or len(trees[draft]) > MAX_SENTENCE_TOKENS:
                draft.warnings.append(
                    f"a sentence of over {MAX_SENTENCE_CHARS} characters or {MAX_SENTENCE_TOKENS} "
                    "tokens was left as it is; split it to have it compressed"
                )
            else:
                atoms = [*draft.locate(draft.passage.atoms), (0, dateline_ends.get(draft, 0))]
                if len(words := Words(trees[draft], atoms)) > 1:
                    parsed[draft] = words
            draft.is_settled = draft not in parsed
        return parsed

    def score(self, parsed: dict[Draft, Words], settings: Settings) -> dict[Draft, Decoder]:
        """Each sentence's search space: the method's scores, within the guards and the pins."""
        sentences = [words.sentence for words in parsed.values()]
        if self.language == LANGUAGE:
            (self.method.cost_encoder or shipped_encoder()).annotate(sentences)
        choices = self.choose(parsed) if parsed else []
        decoders = {}
        for (draft, words), choice in zip(parsed.items(), choices, strict=True):
            costs, pinned = costs_of(words.sentence), draft.locate(draft.passage.pinned)
            decoders[draft] = Decoder(words, choice, costs, pinned, guards=settings.guards)
            decoders[draft].keep_a_word_in_each(draft.region_spans())
        return decoders

    def choose(self, parsed: dict[Draft, Words]) -> list[Choice]:
        return self.method.choose([words.sentence for words in parsed.values()])

    def __reduce__(self) -> tuple[Any, ...]:
        """Parsers and onnxruntime do not pickle, so a spawned worker loads its own."""
        return _revive, (store_method(self.method), self.parser.name, loaded_plugin_files())


def _revive(file: ModelFile, parser: str, plugins: list[Path]) -> Pipeline:
    load_plugins(plugins)
    return Pipeline(restore_method(file), parser)


def _windows(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    return windows(passages, lambda passage: len(passage.text))


def _rejoin(sentences: Sequence[Span], atoms: Sequence[Span]) -> list[Span]:
    """Undo any sentence break that falls inside an atom."""
    inside = {position for start, end in atoms for position in range(start + 1, end)}
    joined: list[Span] = []
    for start, end in sentences:
        if joined and start in inside:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _batches(by_passage: Sequence[list[Draft]]) -> list[list[Draft]]:
    """Equal batches of a bounded size; the sentences that share a passage's cues stay together."""
    total = sum(map(len, by_passage))
    count = -(-total // MAX_BATCH_SENTENCES)
    batches: list[list[Draft]] = [[]]
    for drafts in by_passage:
        for draft in drafts:
            may_part = draft is drafts[0] or not draft.passage.has_limits
            if may_part and len(batches[-1]) * count >= total:
                batches.append([])
            batches[-1].append(draft)
    return batches
